package lapack_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/clnum/clnum/lapack"
)

var sumNorms = []lapack.Norm{lapack.MaxColumnSum, lapack.MaxRowSum}

// checkEstimate compares with the norm of the inverse itself, after a scaling that keeps that in range.
func (r *rig[T]) checkEstimate(norm lapack.Norm, a mat.Matrix, estimate float64) {
	r.Helper()
	_, e := math.Frexp(oneNorm(a))
	var inverse mat.Dense
	a = shifted(a, -e)
	_ = inverse.Inverse(a) // Its only error is that the matrix is ill-conditioned.
	ratio := estimate * gonumNorm(norm, a) * gonumNorm(norm, &inverse)
	require.True(r, 0.9 < ratio && ratio < 3, "the estimate in norm %c of %s is %v times the truth", norm, r.about, ratio)
}

// gecon takes a singular matrix too.
func (r *rig[T]) gecon(norm lapack.Norm, a mat.Matrix, anorm float64) float64 {
	n, _ := a.Dims()
	factors := r.place(a)
	_ = lapack.Getrf(r.s, factors.Array, r.pivots(n))
	return r.number(func() (float64, error) { return lapack.Gecon(r.s, norm, factors.Array, anorm) })
}

func TestConditionEstimates(t *testing.T) { unchained(t, testCondition, testCondition) }

func testCondition[T lapack.Float](r *rig[T]) {
	// One heavy row sets the two norms far apart, so that mixing them up shows.
	lopsided := kind{"lopsided", true, func(_ precision, _ uint64, n, _ int) *mat.Dense {
		return mapped(identity(n, n), func(i, j int, x float64) float64 { return x + float64(max(1-i, 0)*min(j, 1)) })
	}}
	r.eachSquare(append([]kind{lopsided}, generalKinds...), nil, func(a *mat.Dense) {
		for _, norm := range sumNorms {
			r.checkEstimate(norm, a, r.gecon(norm, a, gonumNorm(norm, a)))
			r.eachTriangle(a, func(uplo lapack.Uplo, diag lapack.Diag, a *mat.Dense) {
				r.checkEstimate(norm, a, r.number(func() (float64, error) {
					return lapack.Trcon(r.s, norm, uplo, diag, r.placeTriangle(uplo, diag, a).Array)
				}))
			})
		}
	})
	r.eachSquare(definiteKinds, nil, func(a *mat.Dense) {
		for _, uplo := range triangles {
			factor := r.placeTriangle(uplo, lapack.NonUnit, a)
			r.run(func() error { return lapack.Potrf(r.s, uplo, factor.Array) })
			r.checkEstimate(lapack.MaxColumnSum, a, r.number(func() (float64, error) { return lapack.Pocon(r.s, uplo, factor.Array, oneNorm(a)) }))
		}
	})
}

func TestConditionAtTheExtremes(t *testing.T) {
	unchained(t, testExtremeCondition, testExtremeCondition)
}

func testExtremeCondition[T lapack.Float](r *rig[T]) {
	const n, norm = 20, lapack.MaxColumnSum
	with := func(i, j int, x float64) *mat.Dense {
		a := identity(n, n)
		a.Set(i, j, x)
		return a
	}
	faint := math.Ldexp(1, -r.reach)
	require.Equal(r, faint, r.gecon(norm, with(7, 7, faint), 1))
	require.Zero(r, r.gecon(norm, with(7, 7, 0), 1))
	require.True(r, math.IsNaN(r.gecon(norm, with(3, 9, math.NaN()), 1)))

	overflowing := mapped(identity(n, n), func(i, j int, x float64) float64 { return x*faint + float64(min(max(j-i, 0), 1)) })
	require.Zero(r, r.gecon(norm, overflowing, n))

	one := r.place(identity(n, n))
	for anorm, want := range map[float64]float64{0: 0, math.Inf(1): 0, 1: 1} {
		got, err := lapack.Gecon(r.s, norm, one.Array, anorm)
		require.NoError(r, err)
		require.InDelta(r, want, got, 10*r.u)
	}
}
