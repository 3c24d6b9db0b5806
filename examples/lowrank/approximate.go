package main

import (
	"errors"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	spareColumns = 10 // They make it unlikely that the random start misses a direction.
	passes       = 3  // Each sharpens the gap between the singular values kept and dropped.
)

// approximate returns a matrix of the given rank that is nearly the closest to a.
// It finds the range of a by randomised subspace iteration, so that nearly all
// the work is in products, and only narrow matrices are factorised.
func approximate(a *mat.Dense, rank int) (*mat.Dense, error) {
	rows, cols := a.Dims()
	width := min(rank+spareColumns, rows, cols)
	rng := rand.New(rand.NewPCG(1, 2))
	z := mat.NewDense(cols, width, nil)
	z.Apply(func(_, _ int, _ float64) float64 { return rng.NormFloat64() }, z)

	var y mat.Dense
	var q mat.Matrix
	for range passes {
		var err error
		y.Mul(a, z)
		if q, err = leadingVectors(&y, width); err != nil {
			return nil, err
		}
		z.Mul(a.T(), q)
	}

	// Now a is close to q·zᵀ, whose best directions are those of the small matrix zᵀ·z.
	var gram, left, right, approx mat.Dense
	gram.Mul(z.T(), z)
	best, err := leadingVectors(&gram, rank)
	if err != nil {
		return nil, err
	}
	left.Mul(q, best)
	right.Mul(z, best)
	approx.Mul(&left, right.T())
	return &approx, nil
}

// leadingVectors returns the first n left singular vectors of m.
func leadingVectors(m mat.Matrix, n int) (mat.Matrix, error) {
	var svd mat.SVD
	if !svd.Factorize(m, mat.SVDThinU) {
		return nil, errors.New("a singular value decomposition did not converge")
	}
	var u mat.Dense
	svd.UTo(&u)
	return u.Slice(0, u.RawMatrix().Rows, 0, n), nil
}

// relativeError returns ‖a − approx‖ / ‖a‖ in the Frobenius norm, or 0 for a black picture.
func relativeError(a, approx *mat.Dense) float64 {
	distance := floats.Distance(a.RawMatrix().Data, approx.RawMatrix().Data, 2)
	return distance / max(a.Norm(2), math.SmallestNonzeroFloat64)
}
