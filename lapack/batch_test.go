package lapack_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/lapack"
)

// batch is a number of matrices along two axes.
type batch struct {
	shape  [2]int
	layout devtest.Layout
}

var (
	plainBatch = batch{shape: [2]int{2, 3}}
	// Its axes do not step as one.
	awkwardBatch = batch{[2]int{2, 3}, devtest.Layout{Order: []int{1, 0, 3, 2}, Reverse: []int{1}, Pad: 1}}
	longBatch    = batch{shape: [2]int{67, 1}}
)

func (b batch) count() int { return b.shape[0] * b.shape[1] }

// stack uploads the matrices that a function makes.
func (r *rig[T]) stack(b batch, matrix func(i int) *mat.Dense) ([]mat.Matrix, placed[T]) {
	all := make([]mat.Matrix, b.count())
	for i := range all {
		all[i] = rounded[T](matrix(i))
	}
	m, n := all[0].Dims()
	return all, r.guard(narrowed[T](all...), b.layout, b.shape[0], b.shape[1], m, n)
}

// each downloads a batch.
func (p placed[T]) each() (all []*mat.Dense) {
	stacked, m := p.dense(), p.Shape()[2]
	for rows, n := stacked.Dims(); len(all)*m < rows; {
		all = append(all, mat.DenseCopyOf(stacked.Slice(len(all)*m, (len(all)+1)*m, 0, n)))
	}
	return all
}

// eachBatch calls test with orders that one launch takes, and with one that it does not.
func (r *rig[T]) eachBatch(test func(b batch, n int, failures []lapack.Failure)) {
	try := func(b batch, n int) {
		r.describe("a batch of %v and order %d", b.shape, n)
		test(b, n, []lapack.Failure{{Matrix: 1, Index: n / 2}, {Matrix: 2, Index: 0}, {Matrix: b.count() - 1, Index: n - 1}})
	}
	for _, n := range []int{1, 3, 17} {
		try(longBatch, n)
	}
	for _, n := range []int{r.params["SMALL"], r.middling()} {
		try(plainBatch, n)
		try(awkwardBatch, n)
	}
}

func failing(failures []lapack.Failure, matrix int) (index int, fails bool) {
	if at := slices.IndexFunc(failures, func(f lapack.Failure) bool { return f.Matrix == matrix }); at >= 0 {
		return failures[at].Index, true
	}
	return 0, false
}

// spoilt returns matrices of a kind, in which those that are to fail have zeros for the column of their index and for the last.
func spoilt[T lapack.Float](k kind, m, n int, failures []lapack.Failure) func(int) *mat.Dense {
	return func(i int) *mat.Dense {
		a := sample[T](k, uint64(i), m, n)
		if index, fails := failing(failures, i); fails {
			a.SetCol(index, make([]float64, m))
			a.SetCol(n-1, make([]float64, m))
		}
		return a
	}
}

func (r *rig[T]) rightSides(b batch, m int) ([]mat.Matrix, placed[T]) {
	return r.stack(b, func(i int) *mat.Dense { return gaussian(uint64(1000+i), m, 2) })
}

func (r *rig[T]) requireSingular(failures []lapack.Failure, err error) {
	r.Helper()
	var got *lapack.SingularError
	require.ErrorAs(r, err, &got, r.about)
	require.Equal(r, &lapack.SingularError{Failure: failures[0], All: failures}, got, r.about)
}

// requireSolved takes the right sides of matrices that fail to be left alone.
func (r *rig[T]) requireSolved(a, b []mat.Matrix, x placed[T], failures []lapack.Failure) {
	r.Helper()
	for i, x := range x.each() {
		if _, fails := failing(failures, i); fails {
			r.same("B", b[i], x)
		} else {
			r.solves(a[i], x, b[i])
		}
	}
}

func TestBatchesOfLU(t *testing.T) { bothTypes(t, testBatchesOfLU, testBatchesOfLU) }

func testBatchesOfLU[T lapack.Float](r *rig[T]) {
	r.eachBatch(func(b batch, n int, failures []lapack.Failure) {
		a, factors := r.stack(b, spoilt[T](gaussianKind, n, n, failures))
		rhs, x := r.rightSides(b, n)
		pivots := r.pivots(b.shape[0], b.shape[1], n)
		r.requireSingular(failures, lapack.Gesv(r.s, factors.Array, pivots, x.Array))
		r.requireSolved(a, rhs, x, failures)
		lu, rows := factors.each(), devtest.Download(r, r.s, pivots)
		for i := range a {
			r.checkLU(a[i], lu[i], rows[i*n:][:n])
		}

		_, x = r.rightSides(b, n)
		r.run(func() error {
			return lapack.Getrs(r.s, lapack.Trans, factors.Index(0, 0).Index(0, 0), pivots.Index(0, 0).Index(0, 0), x.Array)
		})
		r.requireSolved(slices.Repeat([]mat.Matrix{a[0].T()}, len(a)), rhs, x, nil)

		r.requireSingular(failures, lapack.Getri(r.s, factors.Array, pivots))
		for i, inverse := range factors.each() {
			if _, fails := failing(failures, i); fails {
				r.same("the factors", lu[i], inverse)
			} else {
				r.inverts(a[i], inverse)
			}
		}

		_, tall := r.stack(b, spoilt[T](gaussianKind, n+n%2*5, n, failures))
		r.requireSingular(failures, lapack.Getrf(r.s, tall.Array, pivots))
	})
}

func TestBatchesOfCholesky(t *testing.T) { unchained(t, testBatchesOfCholesky, testBatchesOfCholesky) }

func testBatchesOfCholesky[T lapack.Float](r *rig[T]) {
	r.eachBatch(func(b batch, n int, failures []lapack.Failure) {
		for _, uplo := range triangles {
			a, factors := r.stack(b, func(i int) *mat.Dense {
				a := definite(uint64(i), n, 0.1)
				if index, fails := failing(failures, i); fails {
					a.Set(index, index, []float64{-1, 0, math.NaN()}[min(i-1, 2)])
				}
				return a
			})
			rhs, x := r.rightSides(b, n)
			var got *lapack.IndefiniteError
			require.ErrorAs(r, lapack.Posv(r.s, uplo, factors.Array, x.Array), &got, r.about)
			require.Equal(r, &lapack.IndefiniteError{Failure: failures[0], All: failures}, got, r.about)
			r.requireSolved(a, rhs, x, failures)
			for i, factor := range factors.each() {
				k, fails := failing(failures, i)
				if !fails {
					k = n
				}
				if k > 0 {
					r.checkCholesky(uplo, a[i].(*mat.Dense).Slice(0, k, 0, k), triangleOf(uplo, lapack.NonUnit, factor.Slice(0, k, 0, k), 0))
				}
			}
		}
	})
}

func TestBatchesOfTriangles(t *testing.T) {
	unchained(t, testBatchesOfTriangles, testBatchesOfTriangles)
}

func testBatchesOfTriangles[T lapack.Float](r *rig[T]) {
	const uplo, diag = lapack.Upper, lapack.NonUnit
	r.eachBatch(func(b batch, n int, failures []lapack.Failure) {
		triangle := func(i int) *mat.Dense { return triangleOf(uplo, diag, spoilt[T](definiteKind, n, n, failures)(i), 0) }
		a, inverses := r.stack(b, triangle)
		_, squared := r.stack(b, triangle)
		rhs, x := r.rightSides(b, n)
		r.requireSingular(failures, lapack.Trtrs(r.s, uplo, diag, inverses.Array, x.Array))
		r.requireSolved(a, rhs, x, failures)
		r.requireSingular(failures, lapack.Trtri(r.s, uplo, diag, inverses.Array))
		r.requireSingular(failures, lapack.Potri(r.s, uplo, squared.Array))
		ofSquares := squared.each()
		for i, inverse := range inverses.each() {
			if _, fails := failing(failures, i); fails {
				r.same("the triangle", a[i], inverse)
				r.same("the factor", a[i], ofSquares[i])
			} else {
				r.inverts(a[i], inverse)
				r.inverts(product(a[i].T(), a[i]), symmetrised(uplo, ofSquares[i]))
			}
		}
	})
}

func TestBatchesOfLeastSquares(t *testing.T) { unchained(t, testBatchesOfGels, testBatchesOfGels) }

func testBatchesOfGels[T lapack.Float](r *rig[T]) {
	r.eachBatch(func(b batch, n int, failures []lapack.Failure) {
		if n == 1 {
			failures = nil // With a column of zeros, such a matrix is all zeros, which is no failure.
		}
		const zero = 4
		m := n + 5
		a, factors := r.stack(b, func(i int) *mat.Dense {
			if i == zero {
				return mat.NewDense(m, n, nil)
			}
			return spoilt[T](gaussianKind, m, n, failures)(i)
		})
		rhs, x := r.stack(b, func(i int) *mat.Dense { return rightSideFor[T](sample[T](gaussianKind, uint64(i), m, n), 2) })
		if err := lapack.Gels(r.s, factors.Array, x.Array); failures == nil {
			require.NoError(r, err)
		} else {
			r.requireSingular(failures, err)
		}
		for i, x := range x.each() {
			switch _, fails := failing(failures, i); {
			case fails:
				r.same("B", rhs[i], x)
			case i == zero:
				r.same("X", mat.NewDense(n, 2, nil), x.Slice(0, n, 0, 2))
			default:
				r.solves(a[i], x.Slice(0, n, 0, 2), rhs[i])
			}
		}
	})
}

func TestBatchesOfTallPanels(t *testing.T) { bothTypes(t, testTallBatches, testTallBatches) }

func testTallBatches[T lapack.Float](r *rig[T]) {
	b, m, n := batch{shape: [2]int{1, 2}}, r.tallSizes()[len(r.tallSizes())-1], r.params["WIDE"]+2
	r.describe("two %d×%d matrices", m, n)
	a, lu := r.stack(b, spoilt[T](gaussianKind, m, n, nil))
	_, q := r.stack(b, spoilt[T](gaussianKind, m, n, nil))
	pivots, tau := r.pivots(1, 2, n), r.guard(nil, devtest.Layout{}, 1, 2, n)
	r.run(func() error { return lapack.Getrf(r.s, lu.Array, pivots) })
	r.run(func() error { return lapack.Geqrf(r.s, q.Array, tau.Array) })
	qr := q.each()
	r.run(func() error { return lapack.Orgqr(r.s, q.Array, tau.Array) })
	for i := range a {
		r.checkLU(a[i], lu.each()[i], devtest.Download(r, r.s, pivots)[i*n:][:n])
		r.checkQR(a[i], qr[i], tau.dense().RawRowView(i))
		r.within("Q", q.each()[i], gonumQ(qr[i], tau.dense().RawRowView(i), n), float64(m))
	}
}

func TestSmallBatchesTakeOneLaunch(t *testing.T) {
	onVariants(t, func(r *rig[float32]) {
		if r.variant == "host" {
			return
		}
		s, n := r.s, r.params["SMALL"]
		pivots, err := device.New[int32](s, 67, 1, n)
		require.NoError(r, err)
		for i, call := range []func(a, b device.Array[float32]) error{
			func(a, _ device.Array[float32]) error { return lapack.Getrf(s, a, pivots) },
			func(a, b device.Array[float32]) error { return lapack.Gesv(s, a, pivots, b) },
			func(a, b device.Array[float32]) error { return lapack.Getrs(s, lapack.Trans, a, pivots, b) },
			func(a, _ device.Array[float32]) error { return lapack.Potrf(s, lapack.Lower, a) },
			func(a, b device.Array[float32]) error { return lapack.Posv(s, lapack.Upper, a, b) },
			func(a, b device.Array[float32]) error { return lapack.Potrs(s, lapack.Lower, a, b) },
			func(a, b device.Array[float32]) error { return lapack.Trtrs(s, lapack.Lower, lapack.NonUnit, a, b) },
		} {
			one := definite(1, n, 0.1)
			_, a := r.stack(longBatch, func(int) *mat.Dense { return one })
			_, b := r.rightSides(longBatch, n)
			require.NoError(r, lapack.Getrf(s, r.place(one).Array, r.pivots(n))) // A variant's first use may launch its own check.
			before := s.Device().Stats().Launches
			require.NoError(r, call(a.Array, b.Array))
			require.Equal(r, before+1, s.Device().Stats().Launches, fmt.Sprint("call ", i))
		}
	})
}
