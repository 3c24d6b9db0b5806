package blas_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

func TestProductsThatFillOneTriangle(t *testing.T) {
	allTypes(t, oneTriangle[float32], oneTriangle[float64], oneTriangle[complex64], oneTriangle[complex128])
}

func oneTriangle[T blas.Scalar](t *testing.T, on target) {
	trials(t, on, 48, func(c *trial[T]) {
		n, k := c.size(330), c.size(400)
		if !c.large && c.random.IntN(8) == 0 {
			n, k = 1+n%10, 5000
		}
		oneTriangleTrial(c, n, k)
	})
}

func oneTriangleTrial[T blas.Scalar](c *trial[T], n, k int) {
	s, uplo, kind, alpha, beta := c.s, c.uplo(), c.random.IntN(3), c.factor(), c.factor()
	form := triangleShape(uplo, n)
	if form.hermitian = kind > 0 && c.coin() && (alpha != 0 || beta != 1); form.hermitian {
		beta = of[T](real(scalars.Wide(beta)))
		alpha = either(kind == 1, of[T](real(scalars.Wide(alpha))), alpha)
	}
	a, b, old := c.gaussian(n, k), c.gaussian(n, k), meant(c.gaussian(n, n), form)
	da, db, dc := c.place(unless(alpha, a)).Array, c.place(unless(alpha, b)).Array, c.place(unless(beta, poisoned(old, form)))
	c.must(alpha != 0, func() error {
		switch realBeta := real(scalars.Wide(beta)); {
		case kind == 0:
			return blas.Gemmt(s, uplo, alpha, da, db.T(), beta, dc.Array)
		case kind == 1 && form.hermitian:
			return blas.Herk(s, uplo, real(scalars.Wide(alpha)), da, realBeta, dc.Array)
		case kind == 1:
			return blas.Syrk(s, uplo, alpha, da, beta, dc.Array)
		case form.hermitian:
			return blas.Her2k(s, uplo, alpha, da, db, realBeta, dc.Array)
		}
		return blas.Syr2k(s, uplo, alpha, da, db, beta, dc.Array)
	})
	if kind == 2 {
		c.isRankTwo(dc.Result(c, s), alpha, a, b, beta, old, form)
	} else {
		c.isProduct(dc.Result(c, s), alpha, a, either(kind == 0, b, a).transposed(form.hermitian), beta, old, form)
	}
}

func TestProductsWithAStructuredMatrix(t *testing.T) {
	allTypes(t, structured[float32], structured[float64], structured[complex64], structured[complex128])
}

func structured[T blas.Scalar](t *testing.T, on target) {
	trials(t, on, 64, func(c *trial[T]) { structuredTrial(c, c.size(560), c.size(200)) })

	trials(t, on, 8, func(c *trial[T]) {
		const columns = 9
		n, uplo := c.size(400), c.uplo()
		b, at, form := c.gaussian(n, columns), c.random.IntN(n), triangleShape(uplo, n)
		b.values[at*columns+2] = of[T](math.Inf(1))
		db := c.place(b)
		c.must(true, func() error {
			return blas.Trmm(c.s, blas.Left, uplo, blas.NonUnit, 1, c.place(poisoned(c.gaussian(n, n), form)).Array, db.Array)
		})
		for i, v := range db.Result(c, c.s) {
			require.Equal(c, i < n*columns && i%columns == 2 && form.holds(i/columns, at), isNaN(v), "the Inf in row %d, and element %d", at, i)
		}
	})
}

func structuredTrial[T blas.Scalar](c *trial[T], n, other int) {
	s, uplo, left, alpha, beta := c.s, c.uplo(), c.coin(), c.factor(), c.factor()
	form, side := triangleShape(uplo, n), either(left, blas.Left, blas.Right)
	if form.mirrored = c.random.IntN(3) == 0; form.mirrored {
		form.hermitian = c.coin()
	} else {
		form.unit, beta = c.coin(), 0
	}
	rows, columns := either(left, n, other), either(left, other, n)
	a, b, old := c.gaussian(n, n), c.gaussian(rows, columns), c.gaussian(rows, columns)
	da, db, dc := c.place(unless(alpha, poisoned(a, form))).Array, c.place(unless(alpha, b)), c.place(unless(beta, old))
	c.must(alpha != 0 && other > 3, func() error {
		if form.mirrored {
			return either(form.hermitian, blas.Hemm[T], blas.Symm[T])(s, side, uplo, alpha, da, db.Array, beta, dc.Array)
		}
		dc = db
		return blas.Trmm(s, side, uplo, either(form.unit, blas.Unit, blas.NonUnit), alpha, da, db.Array)
	})
	a = meant(a, form)
	c.isProduct(dc.Result(c, s), alpha, either(left, a, b), either(left, b, a), beta, old, everywhere)
}

// A GPU has kernels of its own for many slices and for small structured products, and a CPU runtime must pose as one to run them.
func TestLevel3OnASmallGPU(t *testing.T) {
	d := devtest.OpenCL(t, devtest.Pose(func(t *kernels.Target) { devtest.SmallGPU(t); t.ComputeUnits = 64 }))
	on, s := target{d, kernels.GemmPortable}, d.Stream()
	launches := func(want int, call func() error) {
		t.Helper()
		before := d.Stats().Launches
		require.NoError(t, call())
		require.EqualValues(t, want, d.Stats().Launches-before)
	}

	trials(t, on, 100, func(c *trial[complex64]) { structuredTrial(c, 1+c.random.IntN(64), 1+c.random.IntN(40)) })
	a, b := devtest.Upload(t, s, scalars.Gaussian[complex64](1, 49), 7, 7), devtest.Upload(t, s, scalars.Gaussian[complex64](2, 49), 7, 7)
	out := devtest.Upload(t, s, make([]complex64, 49), 7, 7)
	launches(1, func() error { return blas.Trmm(s, blas.Left, blas.Lower, blas.Unit, 1, a, b) })
	launches(1, func() error { return blas.Hemm(s, blas.Right, blas.Upper, 1, a, b, 0, out) })
	launches(1, func() error { return blas.Herk(s, blas.Lower, 1, a, 0, out) })

	for _, k := range []int{2100, 4200, 40009} { // Each has a different number of work-items for an element.
		trials(t, on, 4, func(c *trial[complex64]) { oneTriangleTrial(c, 7, k) })
	}

	// Sums of ones are exact in float32, and float16 holds these.
	const deep = 1 << 14
	ones := devtest.Upload(t, s, slices.Repeat([]device.Float16{device.ToFloat16(1)}, 5*deep), 5, deep)
	sums := devtest.Upload(t, s, make([]device.Float16, 25), 5, 5)
	launches(2, func() error { return blas.GemmHalf(s, 1, ones, ones.T(), 0, sums) })
	launches(1, func() error { return blas.GemmHalf(s, 2, ones.Slice(1, 0, 32), ones.Slice(1, 0, 32).T(), 0.5, sums) })
	require.Equal(t, slices.Repeat([]device.Float16{device.ToFloat16(deep/2 + 64)}, 25), devtest.Download(t, s, sums))
}

func TestTrsm(t *testing.T) {
	allTypesOf(t, kernels.Trsm, trsm[float32], trsm[float64], trsm[complex64], trsm[complex128])
}

func trsm[T blas.Scalar](t *testing.T, on target) {
	trials(t, on, 64, func(c *trial[T]) {
		s, n, other, uplo, left, alpha := c.s, c.size(450), pick(c, c.size(150), c.size(150), 2), c.uplo(), c.coin(), c.factor()
		form := triangleShape(uplo, n)
		form.unit = c.coin()
		a, b := c.wellConditioned(n), c.gaussian(either(left, n, other), either(left, other, n))
		da, db := c.place(unless(alpha, poisoned(a, form))).Array, c.place(unless(alpha, b))
		c.must(alpha != 0 && other > 2, func() error {
			return blas.Trsm(s, either(left, blas.Left, blas.Right), uplo, either(form.unit, blas.Unit, blas.NonUnit), alpha, da, db.Array)
		})
		a, x := meant(a, form), dense[T]{b.batch, b.m, b.n, db.Result(c, s)}
		if !left {
			a, b, x = a.transposed(false), b.transposed(false), x.transposed(false)
		}
		c.solves(x.values, a, alpha, b)
	})

	s := on.Stream()
	a, b := devtest.Upload(t, s, []T{1, 0, 0, 2, -1, 0, 3, -2, 1}, 3, 3), devtest.Upload(t, s, []T{-1, -1, 0.5}, 3, 1)
	require.NoError(t, blas.Trsm(s, blas.Left, blas.Lower, blas.NonUnit, 1, a, b))
	same(t, []T{-1, -1, 1.5}, devtest.Download(t, s, b))
}

func TestGemmHalf(t *testing.T) {
	variants[float32](t, func(t *testing.T, on target) {
		halves(t, on, device.ToFloat16, device.Float16.Float32)
		halves(t, on, device.ToBFloat16, device.BFloat16.Float32)
	})
}

func TestGemmHalfOnMatrixUnits(t *testing.T) {
	devtest.EachOpenCL(t, func(t *testing.T, which device.Option) {
		on := target{devtest.Open(t, which, devtest.Force(kernels.Gemm, kernels.GemmHalf)), kernels.GemmHalf}
		if _, err := (*engine.Handle)(on.Device).Device().Choices(kernels.Gemm, kernels.Float16); err != nil {
			t.Skip(err)
		}
		halves(t, on, device.ToFloat16, device.Float16.Float32)
		halves(t, on, device.ToBFloat16, device.BFloat16.Float32)
	})
}

func mapped[A, B any](values []A, f func(A) B) []B {
	out := make([]B, len(values))
	for i, v := range values {
		out[i] = f(v)
	}
	return out
}

func halves[H blas.Half](t *testing.T, on target, down func(float32) H, up func(H) float32) {
	trials(t, on, 16, func(c *trial[float32]) {
		s, m, n, k, alpha, beta := c.s, c.size(200), c.size(200), c.size(400), c.factor(), c.factor()
		operand := func(rows, columns int, factor float32) (dense[float32], device.Array[H]) {
			d := c.gaussian(rows, columns)
			d.values = mapped(mapped(d.values, down), up)
			if c.coin() {
				return d, devtest.Upload(c, s, mapped(unless(factor, d).transposed(false).values, down), c.batch, columns, rows).T()
			}
			return d, devtest.Upload(c, s, mapped(unless(factor, d).values, down), c.batch, rows, columns)
		}
		a, da := operand(m, k, alpha)
		b, db := operand(k, n, alpha)
		if c.coin() { // One B serves the whole batch.
			b.values, db = slices.Repeat(b.values[:k*n], c.batch), db.Index(0, 0)
		}
		old, narrow := operand(m, n, beta)
		wide := c.place(unless(beta, old))
		c.must(alpha != 0, func() error { return blas.GemmHalf(s, alpha, da, db, beta, wide.Array) })
		c.must(alpha != 0, func() error { return blas.GemmHalf(s, alpha, da, db, beta, narrow) })
		want := wide.Result(c, s)
		c.isProduct(want, alpha, a, b, beta, old, everywhere)
		for i, got := range devtest.Download(c, s, narrow) {
			// The two calls may sum in different orders, and so round to neighbours.
			require.InDelta(c, want[i], up(got), math.Abs(float64(want[i]))*0x1p-8+1e-3)
		}
	})

	// Every value goes through unchanged, and products round as the host rounds them.
	s, all := on.Stream(), make([]H, 1<<16)
	for i := range all {
		all[i] = H(i)
	}
	x, y := devtest.Upload(t, s, all, len(all), 1), devtest.Upload(t, s, all, len(all), 1)
	for _, alpha := range []float32{1, 1.5} {
		require.NoError(t, blas.GemmHalf(s, alpha, x, devtest.Upload(t, s, []H{down(1)}, 1, 1), 0, y))
		for i, got := range devtest.Download(t, s, y) {
			if want := up(down(alpha * up(all[i]))); up(got) != want && !math.IsNaN(float64(want)) {
				t.Fatalf("%v times %v gives %v, and should give %v", alpha, up(all[i]), up(got), want)
			}
		}
	}
}
