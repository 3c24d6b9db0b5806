package blas_test

import (
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	gonumblas "gonum.org/v1/gonum/blas"

	"github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

// isSum requires got to be alpha·x + beta·y.
func (c *trial[T]) isSum(got []T, alpha T, x dense[T], beta T, y dense[T]) {
	c.Helper()
	for i := range got {
		p, q := scalars.Wide(alpha)*scalars.Wide(x.values[i]), scalars.Wide(beta)*scalars.Wide(y.values[i])
		c.near(i, got[i], p+q, cmplx.Abs(p)+cmplx.Abs(q), 3)
	}
}

func TestElementWiseRoutines(t *testing.T) {
	allTypesOf(t, kernels.Map, elementWise[float32], elementWise[float64], elementWise[complex64], elementWise[complex128])
}

func elementWise[T blas.Scalar](t *testing.T, on target) {
	trials(t, on, 32, func(c *trial[T]) {
		s, m, n := c.s, c.size(300), c.size(300)
		if c.random.IntN(3) == 0 {
			m, n = 1, m*n
		}
		x, y, alpha, beta := c.gaussian(m, n), c.gaussian(m, n), c.factor(), c.factor()

		dx, dy := c.place(x), c.place(unless(0, y))
		c.must(true, func() error { return blas.Copy(s, dx.Array, dy.Array) })
		same(c, x.values, dy.Result(c, s))

		dy = c.place(y)
		c.must(true, func() error { return blas.Swap(s, dx.Array, dy.Array) })
		same(c, x.values, dy.Result(c, s))
		same(c, y.values, dx.Result(c, s))

		c.must(true, func() error { return blas.Scal(s, alpha, dy.Array) })
		c.isSum(dy.Result(c, s), alpha, x, 0, y)

		dx, dy = c.place(unless(alpha, x)), c.place(y)
		c.must(true, func() error { return blas.Axpy(s, alpha, dx.Array, dy.Array) })
		c.isSum(dy.Result(c, s), alpha, x, 1, y)

		dy, dz := c.place(unless(beta, y)), c.place(unless(0, y))
		c.must(true, func() error { return blas.Geam(s, alpha, dx.Array, beta, dy.Array, dz.Array) })
		c.isSum(dz.Result(c, s), alpha, x, beta, y)
		c.must(true, func() error { return blas.Axpby(s, alpha, dx.Array, beta, dy.Array) })
		c.isSum(dy.Result(c, s), alpha, x, beta, y)

		dx, dy = c.place(x), c.place(y)
		c.must(true, func() error { return blas.Rot(s, dx.Array, dy.Array, 0.75, alpha) })
		c.isSum(dx.Result(c, s), 0.75, x, alpha, y)
		c.isSum(dy.Result(c, s), -scalars.Conj(alpha), x, 0.75, y)

		side, d := blas.Left, c.gaussian(m, 1)
		if c.coin() {
			side, d = blas.Right, c.gaussian(n, 1)
		}
		dx, dd := c.place(x), c.vector(d)
		if c.coin() {
			dz = dx
		}
		c.must(true, func() error { return blas.Dgmm(s, side, dx.Array, dd.Array, dz.Array) })
		for index, got := range dz.Result(c, s) {
			k := map[blas.Side]int{blas.Left: index / n % m, blas.Right: index % n}[side]
			want := scalars.Wide(x.values[index]) * scalars.Wide(d.at(index/n/m, k, 0))
			c.near(index, got, want, cmplx.Abs(want), 1)
		}
	})

	s, inf := on.Stream(), of[T](math.Inf(1))
	x := devtest.Upload(t, s, []T{inf})
	require.NoError(t, blas.Scal(s, 2, x))
	same(t, []T{inf}, devtest.Download(t, s, x))

	// An operand whose factor is 0 takes no part, even in the sign of a zero.
	zero := devtest.Upload(t, s, []T{0})
	isNegative := func(err error) bool {
		require.NoError(t, err)
		return math.Signbit(real(scalars.Wide(devtest.Download(t, s, zero)[0])))
	}
	require.True(t, isNegative(blas.Geam(s, -1, zero, 0, x, zero)))
	require.True(t, isNegative(blas.Axpy(s, 0, x, zero)))
	require.False(t, isNegative(blas.Axpby(s, 0, x, 0, zero)))

	// Five axes that do not merge, and a broadcast input.
	y := devtest.Upload(t, s, make([]T, 3*3*3*3*3), 3, 3, 3, 3, 3)
	corner := y.Slice(0, 0, 2).Slice(1, 0, 2).Slice(2, 0, 2).Slice(3, 0, 2).Slice(4, 0, 2)
	require.NoError(t, blas.Axpy(s, 2, devtest.Upload(t, s, []T{1, 2}), corner))
	same(t, slices.Repeat([]T{2, 4}, 16), devtest.Download(t, s, corner))
}

func TestRatiosComeFromTheDevice(t *testing.T) {
	allTypesOf(t, kernels.Map, ratios[float32], ratios[float64], ratios[complex64], ratios[complex128])
}

func ratios[T blas.Scalar](t *testing.T, on target) {
	s, z := on.Stream(), scalars.From[T](3+4i)
	parts := devtest.Upload(t, s, []T{0, 2 * z, z, 4})
	part := func(i int) device.Array[T] { return parts.Index(0, i) }
	x, y := devtest.Upload(t, s, []T{1, 2}), devtest.Upload(t, s, []T{8, 16})
	devtest.RanKernel(t, on.Device, func() error {
		return blas.AxpbyRatio(s, blas.Ratio[T]{Const: -1, Num: part(1).Conj(), Den: part(2).Conj()}, x, blas.Ratio[T]{Const: 2, Den: part(3)}, y)
	})
	same(t, []T{2, 4}, devtest.Download(t, s, y))
	require.NoError(t, blas.ScalRatio(s, blas.Ratio[T]{Const: 1, Num: part(2).Conj()}, y))
	same(t, []T{2 * scalars.Conj(z), 4 * scalars.Conj(z)}, devtest.Download(t, s, y))
	require.NoError(t, blas.AxpbyRatio(s, blas.Ratio[T]{Const: 1, Num: part(0), Den: part(0)}, y, blas.Ratio[T]{Const: 1}, x))
	same(t, []T{1, 2}, devtest.Download(t, s, x))
}

func TestRotationsZeroTheSecondElement(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		s := d.Stream()
		for _, pair := range [][2]complex128{{3, 4i}, {1 - 2i, -2 + 1i}, {0, 2i}, {5i, 0}, {3e300, 4e300i}, {3e-300i, 4e-300}} {
			c, sin, r := blas.Rotg(pair[0], pair[1])
			v := devtest.Upload(t, s, pair[:])
			require.NoError(t, blas.Rot(s, v.Index(0, 0), v.Index(0, 1), c, sin))
			got := devtest.Download(t, s, v)
			require.InEpsilon(t, math.Hypot(cmplx.Abs(pair[0]), cmplx.Abs(pair[1])), cmplx.Abs(r), 1e-15)
			require.Less(t, (cmplx.Abs(got[0]-r)+cmplx.Abs(got[1]))/cmplx.Abs(r), 1e-15, pair)
		}
		c, sin, r := blas.Rotg[float32](3, 4)
		require.InDeltaSlice(t, []float64{0.6, 0.8, 5}, []float64{c, float64(sin), float64(r)}, 1e-7)

		flags := map[gonumblas.Flag]bool{}
		for _, in := range [][4]float64{{1, 1, 2, 1}, {1, 1, 1, 2}, {1e10, 1, 1, 3}, {1, 1, 2, 0}} {
			p, _, _, x1 := blas.Rotmg(in[0], in[1], in[2], in[3])
			v := devtest.Upload(t, s, in[2:])
			require.NoError(t, blas.Rotm(s, v.Index(0, 0), v.Index(0, 1), p))
			require.InDeltaSlice(t, []float64{x1, 0}, devtest.Download(t, s, v), 1e-12*x1)
			flags[p.Flag] = true
		}
		require.Len(t, flags, 4)
	})
}
