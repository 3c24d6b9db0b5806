package fft_test

import (
	"math"
	"math/cmplx"
	"slices"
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

// transformed returns the transform of a row-major array along axes.
func transformed(x []complex128, shape, axes []int, inverse bool) []complex128 {
	x = slices.Clone(x)
	for _, axis := range axes {
		n, stride := shape[axis], product(shape[axis+1:])
		roots := dft.Roots(n)
		if inverse {
			for k, w := range roots {
				roots[k] = cmplx.Conj(w)
			}
		}
		for signal := range len(x) / n {
			at := x[signal/stride*stride*n+signal%stride:]
			line := make([]complex128, n)
			for j := range line {
				line[j] = at[j*stride]
			}
			for k, z := range reference(line, roots) {
				at[k*stride] = z
			}
		}
	}
	return x
}

func product(shape []int) int {
	n := 1
	for _, extent := range shape {
		n *= extent
	}
	return n
}

// bound is the promised relative error of a transform of n points.
func bound[T fft.Complex](n int) float64 {
	return (2*math.Log2(float64(n)) + 4) * kernels.TypeOf[T]().Roundoff()
}

// requireClose requires a relative error of at most limit in the 2-norm. A NaN fails.
func requireClose[T fft.Complex](t require.TestingT, want []complex128, got []T, limit float64) {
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

// try checks the result, the guard cells and the input of a trial.
func try[T fft.Complex](t require.TestingT, d *device.Device, c trial) {
	s := d.Stream()
	x := scalars.Gaussian[T](uint64(product(c.shape)), product(c.shape))
	src := devtest.NewGuarded(t, s, x, c.src, c.shape...)
	dst := src
	if !c.inPlace {
		dst = devtest.NewGuarded[T](t, s, nil, c.dst, c.shape...)
	}
	plan := newPlan[T](t, d, c.shape, c.axes...)
	call := plan.Forward
	if c.inverse {
		call = plan.Inverse
	}
	devtest.RanKernel(t, d, func() error { return call(s, dst.Array, src.Array) })
	require.NoError(t, plan.Close())

	points := 1
	for _, axis := range c.axes {
		points *= c.shape[axis]
	}
	requireClose(t, transformed(scalars.Widen(x), c.shape, c.axes, c.inverse), dst.Result(t, s), bound[T](points))
	if !c.inPlace {
		require.True(t, slices.Equal(x, src.Result(t, s)), "src changed")
	}
	require.NoError(t, src.Close())
	require.NoError(t, dst.Close())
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
