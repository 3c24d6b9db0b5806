package dft

import (
	"math"
	"math/cmplx"
	"slices"
)

// TrigKind is a cosine or sine transform, scaled as FFTW scales it.
type TrigKind struct {
	Type  int // 1 to 4.
	Sine  bool
	Ortho bool // Points without a mirror image are weighted so that the transform is orthogonal.
}

// Trig is a cosine or sine transform of one length. It is safe for concurrent use.
type Trig struct {
	TrigKind
	real         *Real     // For types 1 to 3.
	complex      Transform // For type 4.
	roots, turns []complex128
	samples      *slicePool[float64]
	bins         *slicePool[complex128]
}

// NewTrig returns the transform of n ≥ 1 points. The cosine transform of type 1 needs two.
func NewTrig(kind TrigKind, n int) *Trig {
	t, period := &Trig{TrigKind: kind}, n
	switch {
	case kind.Type == 4:
		t.complex, t.bins = New(n), newSlicePool[complex128](n)
		t.roots, t.turns = Progression{2 * n, 0, 1, n}.Roots(), Progression{8 * n, 1, 2, n}.Roots()
		return t
	case kind.Type != 1:
		t.turns = Progression{4 * n, 0, 1, n/2 + 1}.Roots()
	case kind.Sine:
		period = 2 * (n + 1)
	default:
		period = 2 * (n - 1)
	}
	t.real, t.samples, t.bins = NewReal(period), newSlicePool[float64](period), newSlicePool[complex128](period/2+1)
	return t
}

// Transform replaces x by its transform. Beyond type 1, a sine transform is the cosine one with the odd points negated
// at one end and all reversed at the other.
func (t *Trig) Transform(x []float64) {
	bins := t.bins.get()
	defer t.bins.put(bins)
	if t.Type == 4 {
		t.fourth(x, *bins)
		return
	}
	samples := t.samples.get()
	defer t.samples.put(samples)
	switch {
	case t.Type == 2:
		t.second(x, *samples, *bins)
	case t.Type == 3:
		t.third(x, *samples, *bins)
	case t.Sine:
		t.firstSine(x, *samples, *bins)
	default:
		t.firstCosine(x, *samples, *bins)
	}
}

func (t *Trig) edge() float64 {
	if t.Ortho {
		return math.Sqrt2
	}
	return 1
}

// shuffled returns the point that is number i when the even ones are followed by the odd ones backwards, and its sign.
func shuffled(i, n int, negateOdd bool) (int, float64) {
	switch {
	case 2*i < n:
		return 2 * i, 1
	case negateOdd:
		return 2*(n-i) - 1, -1
	default:
		return 2*(n-i) - 1, 1
	}
}

func (t *Trig) reverseSine(x []float64) {
	if t.Sine {
		slices.Reverse(x)
	}
}

func (t *Trig) firstCosine(x, samples []float64, bins []complex128) {
	last := len(x) - 1
	for j := 1; j < last; j++ {
		samples[j], samples[2*last-j] = x[j], x[j]
	}
	samples[0], samples[last] = x[0]*t.edge(), x[last]*t.edge()
	t.real.Forward(bins, samples)
	for k, bin := range bins {
		x[k] = real(bin)
	}
	x[0], x[last] = x[0]/t.edge(), x[last]/t.edge()
}

func (t *Trig) firstSine(x, samples []float64, bins []complex128) {
	samples[0], samples[len(x)+1] = 0, 0
	for j, v := range x {
		samples[j+1], samples[len(samples)-1-j] = v, -v
	}
	t.real.Forward(bins, samples)
	for k := range x {
		x[k] = -imag(bins[k+1])
	}
}

func (t *Trig) second(x, samples []float64, bins []complex128) {
	n := len(x)
	for i := range samples {
		j, sign := shuffled(i, n, t.Sine)
		samples[i] = 2 * sign * x[j]
	}
	t.real.Forward(bins, samples)
	x[0] = real(bins[0]) / t.edge()
	for k := 1; k < len(bins); k++ {
		points := bins[k] * t.turns[k]
		x[n-k], x[k] = -imag(points), real(points)
	}
	t.reverseSine(x)
}

func (t *Trig) third(x, samples []float64, bins []complex128) {
	n := len(x)
	t.reverseSine(x)
	bins[0] = complex(x[0]*t.edge(), 0)
	for k := 1; k < len(bins); k++ {
		bins[k] = cmplx.Conj(complex(x[k], x[n-k]) * t.turns[k])
	}
	t.real.Inverse(samples, bins)
	for i, v := range samples {
		j, sign := shuffled(i, n, t.Sine)
		x[j] = sign * v
	}
}

func (t *Trig) fourth(x []float64, z []complex128) {
	for i, root := range t.roots {
		j, sign := shuffled(i, len(x), !t.Sine)
		z[i] = complex(2*sign*x[j], 0) * root
	}
	t.complex.Forward(z)
	for k, turn := range t.turns {
		x[k] = real(z[k] * turn)
	}
	t.reverseSine(x)
}
