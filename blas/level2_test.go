package blas_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

// band stores a, or its transpose or conjugate transpose, and returns the view that is a again.
func (c *trial[T]) band(a dense[T], s shape) blas.Band[T] {
	turned, conj := c.coin(), c.coin()
	if turned {
		a, s.kl, s.ku = a.transposed(conj), s.ku, s.kl
	}
	b := blas.BandOf(c.place(build(a.batch, a.m, s.kl+s.ku+1, func(item, i, k int) T {
		if j := i + k - s.kl; 0 <= j && j < a.n {
			return a.at(item, i, j)
		}
		return nan[T]()
	})).Array, a.n, s.kl, s.ku)
	return turn(b, turned, conj)
}

func turn[M interface {
	T() M
	H() M
}](m M, turned, conj bool) M {
	switch {
	case turned && conj:
		return m.H()
	case turned:
		return m.T()
	}
	return m
}

// packed is band for packed storage. It also returns a function that reads the matrices back, with NaN in the other triangle.
func (c *trial[T]) packed(a dense[T], uplo blas.Uplo) (blas.Packed[T], func() []T) {
	turned, conj := c.coin(), c.coin()
	if turned {
		a, uplo = a.transposed(conj), blas.Upper+blas.Lower-uplo
	}
	var values []T
	var places []int
	for index, v := range a.values {
		if triangleShape(uplo, a.n).holds(index/a.n%a.n, index%a.n) {
			values, places = append(values, v), append(places, index)
		}
	}
	data := c.vector(dense[T]{a.batch, len(values) / a.batch, 1, values})
	return turn(blas.PackedOf(uplo, data.Array), turned, conj), func() []T {
		back := unless(0, a)
		for i, v := range data.Result(c, c.s) {
			back.values[places[i]] = v
		}
		if turned {
			back = back.transposed(conj)
		}
		return back.values
	}
}

func (c *trial[T]) bandwidth() int { return pick(c, 0, 1, 2, 7, 30, 100, 300) }

func TestMatrixVectorProducts(t *testing.T) {
	allTypesOf(t, kernels.MatVec, products[float32], products[float64], products[complex64], products[complex128])
}

func TestABatchOfTransposedProductsTakesOneLaunch(t *testing.T) {
	const batch, m, n = 4096, 128, 10
	variantsOf[float32](t, kernels.MatVec, func(t *testing.T, on target) {
		s := on.Stream()
		a := devtest.Upload(t, s, table(m, n, func(_, j int) float32 { return float32(j) }), m, n).Broadcast(batch, m, n)
		x, y := devtest.Upload(t, s, []float32{1}, 1).Broadcast(m), devtest.Upload(t, s, make([]float32, batch*n), batch, n)
		before := on.Stats().Launches
		require.NoError(t, blas.Gemv(s, 1, a.T(), x, 0, y))
		if on.variant == kernels.Portable {
			require.EqualValues(t, 1, on.Stats().Launches-before)
		}
		same(t, table(batch, n, func(_, j int) float32 { return float32(m * j) }), devtest.Download(t, s, y))
	})
}

func TestSymmetricMatrixVectorProducts(t *testing.T) {
	allTypesOf(t, kernels.Symv, mirrored[float32], mirrored[float64], mirrored[complex64], mirrored[complex128])
}

func products[T blas.Scalar](t *testing.T, on target) { productsOfKinds[T](t, on, 0, 1) }
func mirrored[T blas.Scalar](t *testing.T, on target) { productsOfKinds[T](t, on, 2, 3, 4) }

func productsOfKinds[T blas.Scalar](t *testing.T, on target, kinds ...int) {
	trials(t, on, 32*len(kinds), func(c *trial[T]) {
		s, m, n, uplo, alpha, beta := c.s, c.size(700), c.size(700), c.uplo(), c.factor(), c.factor()
		kind, form := pick(c, kinds...), everywhere
		switch {
		case kind == 0 && c.large && c.coin():
			m, n = pick(c, 1, 5, 17), 50*n
			if c.coin() {
				m, n = n, m
			}
		case kind == 1:
			form = shape{kl: c.bandwidth(), ku: c.bandwidth()}
		case kind > 1:
			m, form = n, triangleShape(uplo, map[bool]int{true: c.bandwidth(), false: n}[kind == 3])
			form.mirrored, form.hermitian = true, c.coin()
		}
		a, x, y := c.gaussian(m, n), c.gaussian(n, 1), c.gaussian(m, 1)
		stored, dx, dy := unless(alpha, poisoned(a, form)), c.vector(unless(alpha, x)).Array, c.vector(unless(beta, y))
		c.must(alpha != 0, func() error {
			switch kind {
			case 0:
				return blas.Gemv(s, alpha, c.place(stored).Array, dx, beta, dy.Array)
			case 1:
				return blas.Gbmv(s, alpha, c.band(stored, form), dx, beta, dy.Array)
			case 2:
				return either(form.hermitian, blas.Hemv[T], blas.Symv[T])(s, uplo, alpha, c.place(stored).Array, dx, beta, dy.Array)
			case 3:
				return either(form.hermitian, blas.Hbmv[T], blas.Sbmv[T])(s, alpha, c.band(stored, form), dx, beta, dy.Array)
			}
			p, _ := c.packed(stored, uplo)
			return either(form.hermitian, blas.Hpmv[T], blas.Spmv[T])(s, alpha, p, dx, beta, dy.Array)
		})
		c.isProduct(dy.Result(c, s), alpha, meant(a, form), x, beta, y, everywhere)
	})
}

func either[V any](first bool, a, b V) V {
	if first {
		return a
	}
	return b
}

// triangularVector runs a triangular product or solve in a random storage, and returns A and the new x.
func (c *trial[T]) triangularVector(solve bool, x dense[T]) (dense[T], shape, []T) {
	s, n, uplo, kind := c.s, x.m, c.uplo(), c.random.IntN(3)
	form := triangleShape(uplo, either(kind == 1, c.bandwidth(), n))
	form.unit = c.coin()
	a, dx, diag := c.wellConditioned(n), c.vector(x), either(form.unit, blas.Unit, blas.NonUnit)
	stored := poisoned(a, form)
	c.must(true, func() error {
		switch kind {
		case 0:
			return either(solve, blas.Trsv[T], blas.Trmv[T])(s, uplo, diag, c.place(stored).Array, dx.Array)
		case 1:
			return either(solve, blas.Tbsv[T], blas.Tbmv[T])(s, diag, c.band(stored, form), dx.Array)
		}
		p, _ := c.packed(stored, uplo)
		return either(solve, blas.Tpsv[T], blas.Tpmv[T])(s, diag, p, dx.Array)
	})
	return meant(a, form), form, dx.Result(c, s)
}

// spreadsOnlyThroughElements requires an Inf in x to reach the rows that depend on it, and no other.
func (c *trial[T]) spreadsOnlyThroughElements(solve bool, n int) {
	x, at := c.gaussian(n, 1), c.random.IntN(n)
	x.values[at] = of[T](math.Inf(1))
	_, form, got := c.triangularVector(solve, x)
	if solve {
		form.kl, form.ku = form.kl*n, form.ku*n
	}
	for i, v := range got {
		require.Equal(c, i < n && form.holds(i, at), isNaN(v), "element %d of %d, with Inf at %d and %+v", i, n, at, form)
	}
}

func TestTriangularProducts(t *testing.T) {
	allTypesOf(t, kernels.MatVec, trmv[float32], trmv[float64], trmv[complex64], trmv[complex128])
}

func trmv[T blas.Scalar](t *testing.T, on target) {
	trials(t, on, 48, func(c *trial[T]) {
		x := c.gaussian(c.size(600), 1)
		a, _, got := c.triangularVector(false, x)
		c.isProduct(got, 1, a, x, 0, x, everywhere)
		c.spreadsOnlyThroughElements(false, 1+x.m%200)
	})
}

func TestTriangularSolves(t *testing.T) {
	allTypesOf(t, kernels.Trsv, trsv[float32], trsv[float64], trsv[complex64], trsv[complex128])
}

func trsv[T blas.Scalar](t *testing.T, on target) {
	trials(t, on, 64, func(c *trial[T]) {
		x := c.gaussian(c.size(900), 1)
		a, _, got := c.triangularVector(true, x)
		c.solves(got, a, 1, x)
		c.spreadsOnlyThroughElements(true, 1+x.m%200)
	})

	s := on.Stream()
	huge, tiny := 0x1p126, 0x1p-140
	if kernels.TypeOf[T]().IsDouble() {
		huge, tiny = 0x1p1022, 0x1p-1060
	}
	for _, d := range []complex128{49, complex(1.5*huge, huge), complex(tiny, -tiny)} {
		a, x := devtest.Upload(t, s, []T{scalars.From[T](d)}, 1, 1), devtest.Upload(t, s, []T{scalars.From[T](d)})
		require.NoError(t, blas.Trsv(s, blas.Lower, blas.NonUnit, a, x))
		require.InDelta(t, 1, real(scalars.Wide(devtest.Download(t, s, x)[0])), either(d == 49, 0, 1e-6), d)
	}
	x := devtest.Upload(t, s, []T{1})
	require.NoError(t, blas.Trsv(s, blas.Upper, blas.NonUnit, devtest.Upload(t, s, []T{0}, 1, 1), x))
	require.True(t, math.IsInf(real(scalars.Wide(devtest.Download(t, s, x)[0])), 1))
}

func TestRankUpdates(t *testing.T) {
	allTypesOf(t, kernels.MatVec, updates[float32], updates[float64], updates[complex64], updates[complex128])
}

func updates[T blas.Scalar](t *testing.T, on target) {
	trials(t, on, 96, func(c *trial[T]) {
		s, n, uplo, kind, inPacked := c.s, c.size(400), c.uplo(), c.random.IntN(3), c.coin()
		m, form, alpha := n, triangleShape(uplo, n), c.factor()
		if form.hermitian = c.coin() && alpha != 0; kind == 0 {
			m, form = c.size(400), everywhere
		}
		realAlpha := real(scalars.Wide(alpha))
		a, x, y := c.gaussian(m, n), c.gaussian(m, 1), c.gaussian(n, 1)
		dx, dy, da := c.vector(unless(alpha, x)).Array, c.vector(unless(alpha, y)).Array, c.place(poisoned(a, form))
		result := func() []T { return da.Result(c, s) }
		var p blas.Packed[T]
		if inPacked && kind > 0 {
			p, result = c.packed(poisoned(a, form), uplo)
		}
		c.must(alpha != 0, func() error {
			switch {
			case kind == 0:
				return blas.Ger(s, alpha, dx, dy, da.Array)
			case kind == 2 && inPacked:
				return either(form.hermitian, blas.Hpr2[T], blas.Spr2[T])(s, alpha, dx, dy, p)
			case kind == 2:
				return either(form.hermitian, blas.Her2[T], blas.Syr2[T])(s, uplo, alpha, dx, dy, da.Array)
			case form.hermitian && inPacked:
				return blas.Hpr(s, realAlpha, dx, p)
			case form.hermitian:
				return blas.Her(s, uplo, realAlpha, dx, da.Array)
			case inPacked:
				return blas.Spr(s, alpha, dx, p)
			}
			return blas.Syr(s, uplo, alpha, dx, da.Array)
		})
		switch kind {
		case 0:
			c.isProduct(result(), alpha, x, y.transposed(false), 1, a, form)
		case 1:
			c.isProduct(result(), either(form.hermitian, of[T](realAlpha), alpha), x, x.transposed(form.hermitian), 1, meant(a, form), form)
		default:
			c.isRankTwo(result(), alpha, x, y, 1, meant(a, form), form)
		}
	})
}

// isRankTwo requires got to be alpha·A·Bᵀ + alpha·B·Aᵀ + beta·C, or its Hermitian form.
func (c *trial[T]) isRankTwo(got []T, alpha T, a, b dense[T], beta T, old dense[T], form shape) {
	c.Helper()
	times := func(f T, d dense[T]) dense[T] {
		return build(d.batch, d.m, d.n, func(item, i, j int) T { return f * d.at(item, i, j) })
	}
	c.isProduct(got, 1, times(alpha, a).beside(times(conjIf(form.hermitian, alpha), b)), b.beside(a).transposed(form.hermitian), beta, old, form)
}

func TestPackingAndUnpacking(t *testing.T) {
	allTypesOf(t, kernels.MatVec, repacks[float32], repacks[float64], repacks[complex64], repacks[complex128])
}

func repacks[T blas.Scalar](t *testing.T, on target) {
	trials(t, on, 16, func(c *trial[T]) {
		n, uplo := c.size(400), c.uplo()
		a, form := c.gaussian(n, n), triangleShape(uplo, n)
		p, packed := c.packed(unless(0, a), uplo)
		back := c.place(unless(0, a))
		c.must(true, func() error { return blas.Trttp(c.s, c.place(a).Array, p) })
		c.must(true, func() error { return blas.Tpttr(c.s, p, back.Array) })
		for _, got := range [][]T{packed(), back.Result(c, c.s)} {
			for i, v := range got {
				if inside := form.holds(i/n%n, i%n); inside && v != a.values[i] || !inside && !isNaN(v) {
					c.Fatalf("element %d is %v", i, v)
				}
			}
		}
	})
}
