package lapack_test

import (
	"testing"

	"gonum.org/v1/gonum/lapack/gonum"
	"gonum.org/v1/gonum/mat"

	"github.com/clnum/clnum/lapack"
)

// eachTriangle calls test with the factors of a's LU factorisation and their transposes.
// A random triangle would have an inverse that overflows.
func (r *rig[T]) eachTriangle(a mat.Matrix, test func(lapack.Uplo, lapack.Diag, *mat.Dense)) {
	n, _ := a.Dims()
	lu := mat.DenseCopyOf(a)
	gonum.Implementation{}.Dgetrf(n, n, lu.RawMatrix().Data, n, make([]int, n))
	l, u := rounded[T](triangleOf(lapack.Lower, lapack.Unit, lu, 0)), rounded[T](triangleOf(lapack.Upper, lapack.NonUnit, lu, 0))
	test(lapack.Lower, lapack.Unit, l)
	test(lapack.Upper, lapack.Unit, mat.DenseCopyOf(l.T()))
	test(lapack.Upper, lapack.NonUnit, u)
	test(lapack.Lower, lapack.NonUnit, mat.DenseCopyOf(u.T()))
}

func TestTrtrs(t *testing.T) { unchained(t, testTrtrs, testTrtrs) }

func testTrtrs[T lapack.Float](r *rig[T]) {
	r.eachSquare(generalKinds, []string{"SMALL"}, func(a *mat.Dense) {
		r.eachTriangle(a, func(uplo lapack.Uplo, diag lapack.Diag, a *mat.Dense) {
			b := rightSideFor[T](a, r.widths()[r.turn%3])
			x := r.place(b)
			r.run(func() error { return lapack.Trtrs(r.s, uplo, diag, r.placeTriangle(uplo, diag, a).Array, x.Array) })
			r.solves(a, x.dense(), b)
		})
	})
}

func TestTrtri(t *testing.T) { unchained(t, testTrtri, testTrtri) }

func testTrtri[T lapack.Float](r *rig[T]) {
	r.eachSquare(generalKinds, []string{"invert"}, func(a *mat.Dense) {
		r.eachTriangle(a, func(uplo lapack.Uplo, diag lapack.Diag, a *mat.Dense) {
			x := r.placeTriangle(uplo, diag, a)
			r.run(func() error { return lapack.Trtri(r.s, uplo, diag, x.Array) })
			r.inverts(a, x.triangle(uplo, diag))
		})
	})
}
