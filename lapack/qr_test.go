package lapack_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/lapack/gonum"
	"gonum.org/v1/gonum/mat"

	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/lapack"
)

// gonumQ returns the first n columns of Q, as gonum forms them from the reflectors.
func gonumQ(factors mat.Matrix, tau []float64, n int) *mat.Dense {
	m, _ := factors.Dims()
	q, work := mat.NewDense(m, n, nil), make([]float64, n)
	q.Copy(factors)
	gonum.Implementation{}.Dorg2r(m, n, len(tau), q.RawMatrix().Data, n, tau, work)
	return q
}

func gonumQR(a mat.Matrix) (factors *mat.Dense, tau []float64) {
	m, n := a.Dims()
	factors, tau, work := mat.DenseCopyOf(a), make([]float64, min(m, n)), make([]float64, n)
	gonum.Implementation{}.Dgeqr2(m, n, factors.RawMatrix().Data, n, tau, work)
	return factors, tau
}

// checkQR scales each column to one size first, since Householder's method keeps each to its own.
func (r *rig[T]) checkQR(a, factors mat.Matrix, tau []float64) {
	r.Helper()
	m, n := a.Dims()
	k, sizes := len(tau), make([]float64, n)
	for j := range sizes {
		sizes[j] = mat.Norm(mat.NewVecDense(m, mat.Col(nil, j, a)), math.Inf(1))
	}
	levelled := func(_, j int, x float64) float64 { return x / max(sizes[j], math.SmallestNonzeroFloat64) }
	q, upper := gonumQ(factors, tau, k), triangleOf(lapack.Upper, lapack.NonUnit, mat.DenseCopyOf(factors).Slice(0, k, 0, n), 0)
	r.within("Q·R", product(q, mapped(upper, levelled)), mapped(a, levelled), float64(m), oneNorm(mapped(a, levelled)))
	r.within("Qᵀ·Q", product(q.T(), q), identity(k, k), float64(m))
}

func (r *rig[T]) geqrf(a mat.Matrix) (factors *mat.Dense, tau []float64) {
	r.Helper()
	m, n := a.Dims()
	onDevice, scalars := r.place(a), r.vector(min(m, n))
	r.run(func() error { return lapack.Geqrf(r.s, onDevice.Array, scalars.Array) })
	return onDevice.dense(), scalars.dense().RawRowView(0)
}

func TestGeqrf(t *testing.T) { bothTypes(t, testGeqrf, testGeqrf) }

func testGeqrf[T lapack.Float](r *rig[T]) {
	r.eachShape(func(k kind, a *mat.Dense) {
		factors, tau := r.geqrf(a)
		r.checkQR(a, factors, tau)
		if k.name == gaussianKind.name && r.u < 1e-10 {
			want, wantTau := gonumQR(a)
			require.True(r, mat.EqualApprox(want, factors, 1e-9), r.about)
			require.InDeltaSlice(r, wantTau, tau, 1e-9, r.about)
		}
	})
}

func TestGeqrfOfDegenerateMatrices(t *testing.T) { bothTypes(t, testDegenerateQR, testDegenerateQR) }

func testDegenerateQR[T lapack.Float](r *rig[T]) {
	m, n := r.tallSizes()[len(r.tallSizes())-2], r.params["WIDE"]+9
	g := rounded[T](gaussian(5, m, n))

	r.describe("a matrix of ones") // What is left of each column shrinks by a factor of u, down into the subnormal numbers.
	ones := mapped(g, func(_, _ int, _ float64) float64 { return 1 })
	factors, tau := r.geqrf(ones)
	r.checkQR(ones, factors, tau)

	r.describe("subnormal numbers")
	factors, tau = r.geqrf(shifted(g, -r.reach+int(math.Log2(r.u))-16))
	q := gonumQ(factors, tau, n)
	r.within("Qᵀ·Q", product(q.T(), q), identity(n, n), float64(m))

	r.describe("a second reflector that is shorter than the first and third") // gonum's blocked routines get this wrong.
	short := mat.DenseCopyOf(g)
	short.Slice(0, m, 0, 2).(*mat.Dense).Zero()
	for _, at := range [][2]int{{0, 0}, {m - 1, 0}, {1, 1}, {2, 1}} {
		short.Set(at[0], at[1], 1)
	}
	factors, tau = r.geqrf(short)
	r.checkQR(short, factors, tau)

	r.describe("a triangle")
	upper := triangleOf(lapack.Upper, lapack.NonUnit, g, 0)
	factors, tau = r.geqrf(upper)
	r.same("R", upper, factors)
	require.Equal(r, make([]float64, n), tau)

	r.describe("rows so graded that their squares underflow")
	graded := rounded[T](gradedRows(r.precision, gaussian(6, 12, 12)))
	factors, _ = r.geqrf(graded)
	want, _ := gonumQR(graded)
	for i := range 12 {
		require.InEpsilon(r, want.At(i, i), factors.At(i, i), math.Sqrt(r.u)*10, "element %d of R's diagonal", i)
	}
}

func TestGeqrfOfASubnormalColumn(t *testing.T) {
	bothTypes(t, testSubnormalColumn, testSubnormalColumn)
}

// Its products with the columns after it, which are barely normal, underflow unless it is scaled all the way to 1.
func testSubnormalColumn[T lapack.Float](r *rig[T]) {
	least := r.leastNormal()
	for _, m := range []int{5, r.tallSizes()[len(r.tallSizes())-1]} {
		r.describe("%d rows", m)
		a := rounded[T](mapped(gaussian(1, m, 4), func(_, j int, x float64) float64 { return x * least * []float64{16 * r.u, 256}[min(j, 1)] }))
		factors, tau := r.geqrf(a)
		rest := func(a *mat.Dense, rows int) *mat.Dense { return shifted(a.Slice(0, rows, 1, 4), r.reach) }
		upper := triangleOf(lapack.Upper, lapack.NonUnit, factors, 0)
		r.within("Q·R", product(gonumQ(factors, tau, 4), rest(upper, 4)), rest(a, m), float64(m), oneNorm(rest(a, m)))
	}
}

// reflectors returns k of order m, with NaN wherever nothing may be read. One of them does nothing.
func (r *rig[T]) reflectors(m, n, k int) (v *mat.Dense, tau []float64, onDevice placed[T]) {
	v, tau = gonumQR(gaussian(uint64(m+k), m, n))
	tau[k/2] = 0
	tau = rounded[T](mat.NewDense(1, k, tau[:k])).RawRowView(0)
	v = mapped(v, func(i, j int, x float64) float64 {
		if i <= j || j >= k {
			return math.NaN()
		}
		return float64(T(x))
	})
	return v, tau, r.guard(narrowed[T](mat.NewDense(1, k, tau)), devtest.Layout{Gap: k % 2}, k)
}

func TestOrgqr(t *testing.T) { unchained(t, testOrgqr, testOrgqr) }

func testOrgqr[T lapack.Float](r *rig[T]) {
	for _, k := range r.sizes("block") {
		for _, shape := range [][2]int{{k, k}, {k + 40, k}, {k + 40, k + 9}, {k + 3, k + 3}} {
			m, n := shape[0], shape[1]
			r.describe("%d reflectors in a %d×%d matrix", k, m, n)
			v, tau, scalars := r.reflectors(m, n, k)
			q := r.place(v)
			r.run(func() error { return lapack.Orgqr(r.s, q.Array, scalars.Array) })
			r.within("Q", q.dense(), gonumQ(v, tau, n), float64(m))
		}
	}
	r.describe("no reflectors")
	q := r.guard(nil, devtest.Layout{}, 5, 3)
	r.run(func() error { return lapack.Orgqr(r.s, q.Array, r.vector(0).Array) })
	r.same("Q", identity(5, 3), q.dense())
}

func TestOrmqr(t *testing.T) { unchained(t, testOrmqr, testOrmqr) }

func testOrmqr[T lapack.Float](r *rig[T]) {
	for i, k := range r.sizes("WIDE", "block") {
		m := k + i%2*21
		v, tau, scalars := r.reflectors(m, min(k+2, m), k)
		q := gonumQ(v, tau, m)
		for turn, q := range []mat.Matrix{q, q.T()} {
			trans := []lapack.Transpose{lapack.NoTrans, lapack.Trans}[turn]
			for _, columns := range []int{1, r.params["block"] + 3} {
				r.describe("%d reflectors of order %d, %c, and %d columns", k, m, trans, columns)
				c := rounded[T](gaussian(3, m, columns))
				left, right := r.place(c), r.place(c.T())
				r.run(func() error {
					return lapack.Ormqr(r.s, lapack.Left, trans, r.place(v).Array, scalars.Array, left.Array)
				})
				r.run(func() error {
					return lapack.Ormqr(r.s, lapack.Right, trans, r.place(v).Array, scalars.Array, right.Array)
				})
				r.within("Q·C", left.dense(), product(q, c), float64(m), oneNorm(c))
				r.within("C·Q", right.dense(), product(c.T(), q), float64(m), oneNorm(c.T()))
			}
		}
	}
}

func TestOrmqrTakesAVectorOnEitherSide(t *testing.T) {
	onVariants(t, unlessTwin(func(r *rig[float64]) {
		v, tau, scalars := r.reflectors(5, 3, 3)
		q, c := gonumQ(v, tau, 5), gaussian(1, 1, 5)
		for side, want := range map[lapack.Side]mat.Matrix{lapack.Left: product(c, q.T()), lapack.Right: product(c, q)} {
			x := r.guard(narrowed[float64](c), devtest.Layout{Gap: 1}, 5)
			r.run(func() error { return lapack.Ormqr(r.s, side, lapack.NoTrans, r.place(v).Array, scalars.Array, x.Array) })
			r.within("the product", x.dense(), want, 5, oneNorm(c))
		}
	}))
}
