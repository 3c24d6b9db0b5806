package bench

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/clnum/clnum/internal/dft"
)

// SweepCases returns random routines, types, shapes and options, on device arrays and on Go slices. The seed and the
// kind of device decide which. Every seed has as many cases of each sort, so that their means can be compared.
func (r *Runner) SweepCases(seed uint64) []Case {
	t := r.target()
	s := &sweep{Rand: rand.New(rand.NewPCG(seed, 0)), scale: scaleOf(t)}
	own := ownLibraries(t)
	s.addBLAS(own.blas)
	s.addTransforms(own.fft)
	s.addSlices()
	return s.cases
}

// sweep draws cases.
type sweep struct {
	*rand.Rand
	scale
	cases []Case
}

// add draws names until it has count new cases that suit the device.
func (s *sweep) add(count int, draw func() string, rivals ...string) {
	for count > 0 {
		c, err := NewCase(draw())
		if err == nil && s.affords(c.problem) && !slices.ContainsFunc(s.cases, func(other Case) bool { return other.Name == c.Name }) {
			c.rivals = rivals
			s.cases, count = append(s.cases, c), count-1
		}
	}
}

func (s *sweep) addSlices() {
	s.scale = scale{s.vectorBytes / 4, s.level2 / 2, s.level3 / 2} // gonum runs these too, on one core for the most part.
	rivals := []string{gonumName, "OpenBLAS", "FFTW"}
	s.add(6, func() string { return caseName("mul", s.productShape(pick(s, unbatched...))) }, rivals...)
	for _, share := range []blasShare{{4, isGemm}, {4, isOtherLevel3}, {3, isLevel(2)}, {2, isLevel(1)}} {
		routines := routinesWhere(share.has, typedRoutine.inGonum)
		s.add(share.count, func() string { return s.blasName(pick(s, routines...), pick(s, unbatched...), useOption) }, rivals...)
	}
	// The real transforms that stay with gonum do not keep our bound.
	s.add(5, func() string {
		return caseName("zfft", []int{s.length(s.anyKind(), s.mostPoints())}, s.maybe(inverseOption), useOption)
	}, rivals...)
}

func pick[T any](s *sweep, from ...T) T { return from[s.IntN(len(from))] }

// maybe returns the option half the time.
func (s *sweep) maybe(option string) string { return pick(s, "", option) }

// between returns a size from least to most, with each octave as likely as any other.
func (s *sweep) between(least, most int) int {
	return int(math.Round(float64(least) * math.Pow(float64(most)/float64(least), s.Float64())))
}

// batchFor returns the option that repeats an item of this size to about the total, if that takes more than one.
func batchFor(item, total float64) string {
	if total < 2*item {
		return ""
	}
	return "batch=" + strconv.Itoa(int(total/item))
}

func asDrawn(n int) int { return n }

func odd(n int) int { return n | 1 }

func nextPrime(n int) int {
	for n = max(n, 2); dft.LargestPrime(n) != n; {
		n++
	}
	return n
}

func powerOfTwo(n int) int { return 1 << int(math.Round(math.Log2(float64(n)))) }

// roundSize keeps the three leading bits, as in 96, 320 or 1536.
func roundSize(n int) int {
	step := max(1, powerOfTwo(n)/4)
	return n / step * step
}
