package lapack_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/clnum/clnum/lapack"
)

var triangles = []lapack.Uplo{lapack.Lower, lapack.Upper}

// placeTriangle uploads one triangle of a, with NaN wherever nothing may be read.
func (r *rig[T]) placeTriangle(uplo lapack.Uplo, diag lapack.Diag, a mat.Matrix) placed[T] {
	return r.place(triangleOf(uplo, diag, a, math.NaN()))
}

// triangle downloads what [rig.placeTriangle] has uploaded, and requires the NaNs to be intact.
func (p placed[T]) triangle(uplo lapack.Uplo, diag lapack.Diag) *mat.Dense {
	p.r.Helper()
	got := p.dense()
	p.r.same("the other triangle", triangleOf(uplo, diag, got, math.NaN()), got)
	return triangleOf(uplo, diag, got, 0)
}

// checkCholesky scales A to a diagonal of ones first, so that a graded matrix is held to the size of each element.
func (r *rig[T]) checkCholesky(uplo lapack.Uplo, a, factor mat.Matrix) {
	r.Helper()
	if uplo == lapack.Upper {
		factor = factor.T()
	}
	n, _ := a.Dims()
	root := func(i int) float64 { return math.Sqrt(a.At(i, i)) }
	l := mapped(factor, func(i, _ int, x float64) float64 { return x / root(i) })
	scaled := mapped(a, func(i, j int, x float64) float64 { return x / root(i) / root(j) })
	for i := range n {
		require.Positive(r, l.At(i, i), r.about)
	}
	r.within("L·Lᵀ", product(l, l.T()), scaled, float64(n), oneNorm(scaled))
}

func TestPotrf(t *testing.T) { unchained(t, testPotrf, testPotrf) }

func testPotrf[T lapack.Float](r *rig[T]) {
	try := func(k kind, n int) {
		for _, uplo := range triangles {
			r.describe("triangle %c of a %s matrix of order %d", uplo, k.name, n)
			a := sample[T](k, uint64(n), n, n)
			factor := r.placeTriangle(uplo, lapack.NonUnit, a)
			r.run(func() error { return lapack.Potrf(r.s, uplo, factor.Array) })
			r.checkCholesky(uplo, a, factor.triangle(uplo, lapack.NonUnit))
		}
	}
	for _, n := range append(r.sizes("SMALL", "SIDE"), 3*max(r.params["SIDE"], r.params["SMALL"])+5) {
		try(definiteKind, n)
	}
	for _, k := range definiteKinds {
		try(k, 13)
		try(k, r.middling())
	}
}

func TestPosvAndPotrs(t *testing.T) { unchained(t, testPosv, testPosv) }

func testPosv[T lapack.Float](r *rig[T]) {
	r.eachSquare(definiteKinds, []string{"SMALL"}, func(a *mat.Dense) {
		for i, columns := range r.widths() {
			b, uplo := rightSideFor[T](a, columns), triangles[(i+a.RawMatrix().Rows)%2]
			factor, x, again := r.placeTriangle(uplo, lapack.NonUnit, a), r.place(b), r.place(b)
			r.run(func() error { return lapack.Posv(r.s, uplo, factor.Array, x.Array) })
			r.run(func() error { return lapack.Potrs(r.s, uplo, factor.Array, again.Array) })
			r.checkCholesky(uplo, a, factor.triangle(uplo, lapack.NonUnit))
			r.solves(a, x.dense(), b)
			r.solves(a, again.dense(), b)
		}
	})
}

func TestPotri(t *testing.T) { unchained(t, testPotri, testPotri) }

func testPotri[T lapack.Float](r *rig[T]) {
	r.eachSquare(definiteKinds, []string{"invert"}, func(a *mat.Dense) {
		for _, uplo := range triangles {
			x := r.placeTriangle(uplo, lapack.NonUnit, a)
			r.run(func() error { return lapack.Potrf(r.s, uplo, x.Array) })
			r.run(func() error { return lapack.Potri(r.s, uplo, x.Array) })
			r.inverts(a, symmetrised(uplo, x.triangle(uplo, lapack.NonUnit)))
		}
	})
}
