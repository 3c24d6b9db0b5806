package fft_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/cmplxs"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/fft"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/dft"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
	kernel "github.com/clnum/clnum/kernels/fft"
)

// reference transforms x by splitting off one prime at a time. Its sums are compensated, so each level adds about one
// rounding, far inside the bound. roots holds the roots of a multiple of the length.
func reference(x, roots []complex128) []complex128 {
	n := len(x)
	if n == 1 {
		return x
	}
	p := dft.Primes(n)[0]
	parts := make([][]complex128, p)
	for r := range parts {
		part := make([]complex128, n/p)
		for j := range part {
			part[j] = x[j*p+r]
		}
		parts[r] = reference(part, roots)
	}
	out := make([]complex128, n)
	for k := range out {
		var sum, lost complex128
		for r, part := range parts {
			term := part[k%len(part)]*roots[r*k%n*(len(roots)/n)] - lost
			next := sum + term
			sum, lost = next, next-sum-term
		}
		out[k] = sum
	}
	return out
}

// along applies a transform to each line of a row-major array along one axis.
func along(x []complex128, shape []int, axis int, transform func(line []complex128) []complex128) []complex128 {
	x = slices.Clone(x)
	n, stride := shape[axis], product(shape[axis+1:])
	for signal := range len(x) / n {
		at := x[signal/stride*stride*n+signal%stride:]
		line := make([]complex128, n)
		for j := range line {
			line[j] = at[j*stride]
		}
		for k, z := range transform(line) {
			at[k*stride] = z
		}
	}
	return x
}

// transformed returns the transform of a row-major array along axes.
func transformed(x []complex128, shape, axes []int, inverse bool) []complex128 {
	for _, axis := range axes {
		roots := dft.Roots(shape[axis])
		if inverse {
			slices.Reverse(roots[1:])
		}
		x = along(x, shape, axis, func(line []complex128) []complex128 { return reference(line, roots) })
	}
	return x
}

// resized returns a row-major array with one axis cut, or padded with zeros, to the given length.
func resized(x []complex128, shape []int, axis, length int) (out []complex128) {
	inner := product(shape[axis+1:])
	for run := range slices.Chunk(x, shape[axis]*inner) {
		piece := make([]complex128, length*inner)
		copy(piece, run)
		out = append(out, piece...)
	}
	return out
}

// trigByDefinition sums a cosine or sine transform of the real parts of x, with compensation.
func trigByDefinition(kind fft.Trig, x []complex128) []complex128 {
	n := len(x)
	// The angle is π·(2j+a)(2k+b)/4m, and the points in `half` count half.
	c := map[fft.Trig]struct {
		a, b, m int
		half    []int
	}{
		fft.DCT1: {0, 0, n - 1, []int{0, n - 1}}, fft.DCT2: {1, 0, n, nil}, fft.DCT3: {0, 1, n, []int{0}}, fft.DCT4: {1, 1, n, nil},
		fft.DST1: {2, 2, n + 1, nil}, fft.DST2: {1, 2, n, nil}, fft.DST3: {2, 1, n, []int{n - 1}}, fft.DST4: {1, 1, n, nil},
	}[kind]
	wave, terms := make([]float64, 8*c.m), make([]float64, n)
	for i, root := range dft.Roots(len(wave)) {
		if wave[i] = real(root); kind >= fft.DST1 {
			wave[i] = -imag(root)
		}
	}
	for j, z := range x {
		if terms[j] = 2 * real(z); slices.Contains(c.half, j) {
			terms[j] /= 2
		}
	}
	y := make([]complex128, n)
	for k := range y {
		var sum, lost float64
		phase, step := c.a*(2*k+c.b)%len(wave), 2*(2*k+c.b)%len(wave)
		for _, term := range terms {
			term *= wave[phase]
			next := sum + term
			added := next - sum
			sum, lost = next, lost+((sum-(next-added))+(term-added))
			if phase += step; phase >= len(wave) {
				phase -= len(wave)
			}
		}
		y[k] = complex(sum+lost, 0)
	}
	return y
}

func product(shape []int) int {
	n := 1
	for _, extent := range shape {
		n *= extent
	}
	return n
}

// bound is the promised relative error of a transform of n points.
func bound[T fft.Scalar](n int) float64 {
	return (2*math.Log2(float64(n)) + 4) * kernels.TypeOf[T]().Roundoff()
}

// requireClose requires a relative error of at most limit in the 2-norm. A NaN fails.
func requireClose[T fft.Scalar](t require.TestingT, want []complex128, got []T, limit float64) {
	require.Len(t, got, len(want))
	distance, size := cmplxs.Distance(scalars.Widen(got), want, 2), cmplxs.Norm(want, 2)
	require.Truef(t, distance <= limit*size, "the error is %.3g, and the bound %.3g", distance/size, limit)
}

func newPlan[T fft.Complex](t require.TestingT, d *device.Device, shape []int, axes ...int) *fft.Plan[T] {
	plan, err := fft.NewPlan[T](d, shape, fft.Axes(axes...))
	require.NoError(t, err)
	return plan
}

// trial is one transform of random data.
type trial struct {
	shape, axes      []int
	dst, src         devtest.Layout
	inPlace, inverse bool
}

func (c *trial) points() int {
	points := 1
	for _, axis := range c.axes {
		points *= c.shape[axis]
	}
	return points
}

// gaussian returns seeded values that both precisions hold exactly.
func gaussian[T fft.Scalar](n int) []T {
	values := make([]T, n)
	for i, z := range scalars.Gaussian[complex64](uint64(n), n) {
		values[i] = scalars.From[T](complex128(z))
	}
	return values
}

// outcome makes a call on guarded arrays and returns its result. The call must run a kernel, and leave x as it is unless
// it is in place.
func outcome[D, S fft.Scalar](t require.TestingT, d *device.Device, c trial, x []S, dstShape, srcShape []int,
	call func(s *device.Stream, dst device.Array[D], src device.Array[S]) error,
) []D {
	s := d.Stream()
	src := devtest.NewGuarded(t, s, x, c.src, srcShape...)
	defer src.Close()
	dst, alike := any(src).(devtest.Guarded[D])
	if !alike || !c.inPlace {
		dst = devtest.NewGuarded[D](t, s, nil, c.dst, dstShape...)
		defer dst.Close()
	}
	devtest.RanKernel(t, d, func() error { return call(s, dst.Array, src.Array) })
	if !c.inPlace {
		require.True(t, slices.Equal(x, src.Result(t, s)), "src changed")
	}
	return dst.Result(t, s)
}

// references keeps what has been computed, since every device and precision asks for the same.
var references sync.Map

func remembered(c trial, kind string, compute func() []complex128) []complex128 {
	key := fmt.Sprint(kind, c.shape, c.axes, c.inverse)
	if want, ok := references.Load(key); ok {
		return want.([]complex128)
	}
	want := compute()
	if len(want) <= 1<<14 {
		references.Store(key, want)
	}
	return want
}

// try checks the result, the guard cells and the input of a complex transform.
func try[T fft.Complex](t require.TestingT, d *device.Device, c trial) {
	x, plan := gaussian[T](product(c.shape)), newPlan[T](t, d, c.shape, c.axes...)
	defer plan.Close()
	call := plan.Forward
	if c.inverse {
		call = plan.Inverse
	}
	want := remembered(c, "complex", func() []complex128 { return transformed(scalars.Widen(x), c.shape, c.axes, c.inverse) })
	requireClose(t, want, outcome(t, d, c, x, c.shape, c.shape, call), bound[T](c.points()))
}

func newRealPlan[R fft.Real, C fft.Complex](t require.TestingT, d *device.Device, shape []int, axes ...int) *fft.RealPlan[R, C] {
	plan, err := fft.NewRealPlan[R, C](d, shape, fft.Axes(axes...))
	require.NoError(t, err)
	return plan
}

// tryReal is try for a real transform, out of place. The inverse is given any bins, not only those of real data.
func tryReal[R fft.Real, C fft.Complex](t require.TestingT, d *device.Device, c trial) {
	plan := newRealPlan[R, C](t, d, c.shape, c.axes...)
	defer plan.Close()
	halved, bins := c.axes[len(c.axes)-1], plan.SpectrumShape()
	n := c.shape[halved]
	if c.inPlace = false; !c.inverse {
		x := gaussian[R](product(c.shape))
		want := remembered(c, "real", func() []complex128 {
			return resized(transformed(scalars.Widen(x), c.shape, c.axes, false), c.shape, halved, n/2+1)
		})
		requireClose(t, want, outcome(t, d, c, x, bins, c.shape, plan.Forward), bound[R](c.points()))
		return
	}
	x := gaussian[C](product(bins))
	want := remembered(c, "real", func() []complex128 {
		whole := along(resized(scalars.Widen(x), bins, halved, n), c.shape, halved, func(line []complex128) []complex128 {
			cmplxs.ScaleReal(2, line[1:(n+1)/2]) // These stand for their mirror images too.
			return line
		})
		whole = transformed(whole, c.shape, c.axes, true)
		for i, z := range whole {
			whole[i] = complex(real(z), 0)
		}
		return whole
	})
	requireClose(t, want, outcome(t, d, c, x, c.shape, bins, plan.Inverse), bound[R](c.points()))
}

var trigs = []fft.Trig{fft.DCT1, fft.DCT2, fft.DCT3, fft.DCT4, fft.DST1, fft.DST2, fft.DST3, fft.DST4}

// tryTrig is try for a cosine or sine transform.
func tryTrig[R fft.Real](t require.TestingT, d *device.Device, kind fft.Trig, c trial) {
	plan, err := fft.NewTrigPlan[R](d, kind, c.shape, fft.Axes(c.axes...))
	if kind == fft.DCT1 && slices.ContainsFunc(c.axes, func(axis int) bool { return c.shape[axis] == 1 }) {
		require.ErrorContains(t, err, "DCT1 needs two points")
		return
	}
	require.NoError(t, err)
	defer plan.Close()
	x, call := gaussian[R](product(c.shape)), plan.Forward
	if c.inverse {
		call = plan.Inverse
		kind = cmp.Or(map[fft.Trig]fft.Trig{fft.DCT2: fft.DCT3, fft.DCT3: fft.DCT2, fft.DST2: fft.DST3, fft.DST3: fft.DST2}[kind], kind)
	}
	want := remembered(c, kind.String(), func() []complex128 {
		want := scalars.Widen(x)
		for _, axis := range c.axes {
			want = along(want, c.shape, axis, func(line []complex128) []complex128 { return trigByDefinition(kind, line) })
		}
		return want
	})
	requireClose(t, want, outcome(t, d, c, x, c.shape, c.shape, call), bound[R](c.points()))
}

// tryAll tries every kind of transform, and names the one that fails.
func tryAll[R fft.Real, C fft.Complex](t require.TestingT, d *device.Device, c trial) {
	try[C](labelled{t, "complex", c}, d, c)
	tryReal[R, C](labelled{t, "real", c}, d, c)
	c.inverse = !c.inverse
	tryReal[R, C](labelled{t, "real", c}, d, c)
	for _, kind := range trigs {
		tryTrig[R](labelled{t, kind.String(), c}, d, kind, c)
	}
}

// labelled is cheaper than a subtest, of which there would be tens of thousands.
type labelled struct {
	require.TestingT
	kind  string
	trial trial
}

func (l labelled) Errorf(format string, args ...any) {
	l.TestingT.Errorf("%s %+v: %s", l.kind, l.trial, fmt.Sprintf(format, args...))
}

type variantTest func(t *testing.T, d *device.Device, variant string)

// eachVariant runs a test's two instances on the host and on every variant of every device. A nil one is left out.
func eachVariant(t *testing.T, single, double variantTest) {
	for i, typ := range []kernels.Type{kernels.Complex64, kernels.Complex128} {
		test := []variantTest{single, double}[i]
		if test == nil {
			continue
		}
		t.Run(typ.String(), func(t *testing.T) {
			devtest.Variants(t, kernel.Family, typ, func(t *testing.T, d *device.Device, variant string) {
				test(t, d, variant)
				require.Equal(t, variant, devtest.LastVariant(d.Stream()))
			})
		})
	}
}
