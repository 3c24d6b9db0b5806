package array_test

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/array"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/engine"
)

// Each formula is a program, which a CPU runtime takes half a second to build. So there each kernel is tested with a
// few types, and a GPU runs every test.
var everywhere = flag.Bool("everywhere", false, "run every test on every device, however many programs that builds")

// reach says how many devices a test is worth building programs for.
type reach int

const (
	hostOnly    reach = iota // Its kernels are others' with another type or operator.
	oneVariant               // It tests a formula, and not the kernel around that.
	allVariants              // It tests a kernel.
)

// on runs a test on the host and on real GPUs, and on a CPU runtime as far as it reaches.
func on(t *testing.T, r reach, test func(*testing.T, *device.Stream)) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		e := devtest.Engine(d)
		needs := hostOnly
		if e.CL.CPU {
			if needs = oneVariant; d.Info().Kind != device.CPU {
				needs = allVariants
			}
		}
		if r < needs && !*everywhere {
			t.Skip("needs -everywhere")
		}
		test(t, d.Stream())
	})
}

func ran(t *testing.T, s *device.Stream, call func() error) {
	t.Helper()
	devtest.RanKernel(t, s.Device(), call)
}

func zeros[T device.Element](t *testing.T, s *device.Stream, shape ...int) device.Array[T] {
	a, err := device.New[T](s, shape...)
	require.NoError(t, err)
	return a
}

func of[T device.Element](t *testing.T, s *device.Stream, values []T, shape ...int) array.Expr[T] {
	return array.Of(devtest.Upload(t, s, values, shape...))
}

func eval[T device.Element](t *testing.T, s *device.Stream, x array.Expr[T]) []T {
	t.Helper()
	var a device.Array[T]
	ran(t, s, func() (err error) {
		a, err = array.Eval(s, x)
		return err
	})
	defer a.Close()
	return devtest.Download(t, s, a)
}

// stack evaluates vectors of one length in one program, and returns the elements of each.
func stack[T device.Element](t *testing.T, s *device.Stream, rows ...array.Expr[T]) [][]T {
	t.Helper()
	all, left := rows[0], array.Index(0, len(rows), 1)
	zero, one := array.Const[int64](0), array.Const[int64](1)
	for _, row := range rows[1:] {
		left = left.Sub(one)
		all = array.Where(array.Equal(left, zero), row, all)
	}
	values := eval(t, s, all)
	return slices.Collect(slices.Chunk(values, len(values)/len(rows)))
}

// pairs returns every pair of the values.
func pairs[T any](values ...T) (x, y []T) {
	for _, a := range values {
		for _, b := range values {
			x, y = append(x, a), append(y, b)
		}
	}
	return x, y
}

// small returns whole numbers from -8 to 8, whose sums are exact in any order.
func small[T array.Ordered](n int) []T {
	rng, values := rand.New(rand.NewPCG(uint64(n), 1)), make([]T, n)
	for i := range values {
		values[i] = T(rng.IntN(17) - 8)
	}
	return values
}

func size(shape []int) int {
	n := 1
	for _, extent := range shape {
		n *= extent
	}
	return n
}

// boundaries are lengths around those of work-groups, tiles and slices.
func boundaries() []int {
	lengths := []int{1, 2, 3, 300_001}
	for _, edge := range []int{8, 15, 64, 256, 448, 512, 960, 1792, 2048, 3840, 7680, 32768, 131072} {
		lengths = append(lengths, edge-1, edge, edge+1)
	}
	return lengths
}

// randomShape returns up to eight axes, with some thousands of elements at most.
func randomShape(rng *rand.Rand, rank int) []int {
	shape, room := make([]int, rank), 20_000.0
	for left, axis := range rng.Perm(rank) {
		most := min(room, 2*math.Pow(room, 1/float64(rank-left)))
		shape[axis] = 1 + rng.IntN(max(int(most), 1))
		room /= float64(shape[axis])
	}
	return shape
}

// randomLayout has gaps, so that all its strides reach one program.
func randomLayout(rng *rand.Rand, rank int) devtest.Layout {
	return devtest.Layout{Offset: rng.IntN(3), Pad: rng.IntN(2), Gap: 1, Order: rng.Perm(rank), Reverse: rng.Perm(rank)[:rng.IntN(rank+1)]}
}

// sameBits is require.Equal that tells zeros and NaNs apart, and is brief about long slices.
func sameBits[T device.Element](t *testing.T, want, got []T, about ...any) {
	t.Helper()
	require.Len(t, got, len(want), about...)
	for i := range want {
		if string(engine.Bytes(want[i:i+1])) != string(engine.Bytes(got[i:i+1])) {
			t.Fatalf("%v: element %d of %d is %v, and should be %v", about, i, len(want), got[i], want[i])
		}
	}
}

// same reports whether two numbers are equal with the same sign, or both NaN.
func same(a, b float64) bool {
	return a == b && math.Signbit(a) == math.Signbit(b) || math.IsNaN(a) && math.IsNaN(b)
}

var (
	nan, inf     = math.NaN(), math.Inf(1)
	negativeZero = math.Copysign(0, -1)
)
