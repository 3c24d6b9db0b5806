package lapack_test

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
	"github.com/clnum/clnum/lapack"
)

// kind is a way to make test matrices. Ranges are those of the type under test.
type kind struct {
	name     string
	fullRank bool // To working precision, once its rows and columns are scaled.
	make     func(p precision, seed uint64, m, n int) *mat.Dense
}

// precision describes an element type.
type precision struct {
	u     float64 // The unit roundoff.
	reach int     // Elements of 2^±reach are a significand away from the ends of the range.
}

func precisionOf[T lapack.Float]() precision {
	if typ := kernels.TypeOf[T](); !typ.IsDouble() {
		return precision{typ.Roundoff(), 126 - 28}
	}
	return precision{kernels.Float64.Roundoff(), 1022 - 57}
}

var (
	gaussianKind = kind{"Gaussian", true, func(_ precision, seed uint64, m, n int) *mat.Dense { return gaussian(seed, m, n) }}

	generalKinds = []kind{
		gaussianKind,
		{"ill-conditioned", true, func(p precision, seed uint64, m, n int) *mat.Dense {
			return withSingularValues(seed, m, n, func(x float64) float64 { return math.Pow(1000*p.u, x) })
		}},
		{"rank-deficient", false, func(_ precision, seed uint64, m, n int) *mat.Dense {
			rank := (min(m, n) + 1) / 2
			return product(gaussian(seed, m, rank), gaussian(seed+1, rank, n))
		}},
		{"graded rows", false, func(p precision, seed uint64, m, n int) *mat.Dense { return gradedRows(p, gaussian(seed, m, n)) }},
		{"graded columns", false, func(p precision, seed uint64, m, n int) *mat.Dense {
			return mat.DenseCopyOf(gradedRows(p, gaussian(seed, n, m)).T())
		}},
		{"tiny", true, func(p precision, seed uint64, m, n int) *mat.Dense { return shifted(gaussian(seed, m, n), -p.reach) }},
		{"huge", true, func(p precision, seed uint64, m, n int) *mat.Dense { return shifted(gaussian(seed, m, n), p.reach) }},
	}

	definiteKind = kind{"well-conditioned", true, func(_ precision, seed uint64, n, _ int) *mat.Dense { return definite(seed, n, 0.1) }}

	definiteKinds = []kind{
		definiteKind,
		{"ill-conditioned", true, func(p precision, seed uint64, n, _ int) *mat.Dense { return definite(seed, n, 1000*p.u) }},
		{"graded", false, func(p precision, seed uint64, n, _ int) *mat.Dense {
			p.reach /= 2
			return gradedRows(p, gradedRows(p, definite(seed, n, 0.1)).T())
		}},
		{"tiny", true, func(p precision, seed uint64, n, _ int) *mat.Dense { return shifted(definite(seed, n, 0.1), -p.reach) }},
		{"huge", true, func(p precision, seed uint64, n, _ int) *mat.Dense { return shifted(definite(seed, n, 0.1), p.reach) }},
	}
)

// sample returns a matrix of this kind whose elements T holds exactly.
func sample[T lapack.Float](k kind, seed uint64, m, n int) *mat.Dense {
	return rounded[T](k.make(precisionOf[T](), seed, m, n))
}

func rounded[T lapack.Float](a mat.Matrix) *mat.Dense {
	return mapped(a, func(_, _ int, x float64) float64 { return float64(T(x)) })
}

func gaussian(seed uint64, m, n int) *mat.Dense {
	return mat.NewDense(m, n, scalars.Gaussian[float64](seed, m*n))
}

// mixed returns H·A, where H is a product of a few random reflections that the seed fixes.
func mixed(seed uint64, a mat.Matrix) *mat.Dense {
	m, _ := a.Dims()
	b := mat.DenseCopyOf(a)
	for i := range uint64(3) {
		v := gaussian(3*seed+i, m, 1).ColView(0)
		var w mat.VecDense
		w.MulVec(b.T(), v)
		b.RankOne(b, -2/mat.Dot(v, v), v, &w)
	}
	return b
}

// spread returns the m×n diagonal matrix of a function's values from 0 to 1, in random order.
func spread(seed uint64, m, n int, value func(float64) float64) *mat.Dense {
	d, k := mat.NewDense(m, n, nil), min(m, n)
	for i, place := range rand.New(rand.NewPCG(seed, 1)).Perm(k) {
		d.Set(i, i, value(float64(place)/float64(max(k-1, 1))))
	}
	return d
}

func withSingularValues(seed uint64, m, n int, value func(float64) float64) *mat.Dense {
	return mixed(seed, mixed(seed+1, spread(seed, n, m, value)).T())
}

// definite returns a symmetric matrix with eigenvalues from 1 down to least.
func definite(seed uint64, n int, least float64) *mat.Dense {
	a := mixed(seed, mixed(seed, spread(seed, n, n, func(x float64) float64 { return math.Pow(least, x) })).T())
	return symmetrised(lapack.Lower, a)
}

// gradedRows scales the rows down through so wide a range that squares of the last ones underflow.
func gradedRows(p precision, a mat.Matrix) *mat.Dense {
	m, _ := a.Dims()
	return mapped(a, func(i, _ int, x float64) float64 { return math.Ldexp(x, -p.reach*i/m) })
}

func mapped(a mat.Matrix, f func(i, j int, x float64) float64) *mat.Dense {
	var b mat.Dense
	b.Apply(f, a)
	return &b
}

func shifted(a mat.Matrix, exponent int) *mat.Dense {
	return mapped(a, func(_, _ int, x float64) float64 { return math.Ldexp(x, exponent) })
}

func product(a, b mat.Matrix) *mat.Dense {
	var c mat.Dense
	c.Mul(a, b)
	return &c
}

func identity(m, n int) *mat.Dense { return spread(0, m, n, func(float64) float64 { return 1 }) }

func inTriangle(uplo lapack.Uplo, i, j int) bool { return i == j || uplo == lapack.Lower == (i > j) }

// triangleOf returns one triangle of a, with filler in the other.
func triangleOf(uplo lapack.Uplo, diag lapack.Diag, a mat.Matrix, filler float64) *mat.Dense {
	return mapped(a, func(i, j int, x float64) float64 {
		switch {
		case i == j && diag == lapack.Unit:
			return 1 + filler
		case inTriangle(uplo, i, j):
			return x
		}
		return filler
	})
}

func symmetrised(uplo lapack.Uplo, a mat.Matrix) *mat.Dense {
	return mapped(a, func(i, j int, x float64) float64 {
		if inTriangle(uplo, i, j) {
			return x
		}
		return a.At(j, i)
	})
}
