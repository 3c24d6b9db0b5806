package lapack

import (
	gonumblas "gonum.org/v1/gonum/blas"
	gonumlapack "gonum.org/v1/gonum/lapack"

	"github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/internal/args"
)

// The options are gonum's, and the first three those of package blas.
type (
	// Uplo names a triangle of a view as it is passed: the transpose of an upper triangular matrix is Lower.
	Uplo = blas.Uplo
	// Side says on which side of the other operand the special matrix stands.
	Side = blas.Side
	// Diag says whether a triangular matrix has a diagonal of ones, which is then not read.
	Diag = blas.Diag
	// Transpose says whether a factorised matrix is to be transposed, which no view of its factors can express.
	Transpose = gonumblas.Transpose
	// Norm is a kind of matrix norm.
	Norm = gonumlapack.MatrixNorm
)

// The values of the options.
const (
	Upper   = blas.Upper
	Lower   = blas.Lower
	Left    = blas.Left
	Right   = blas.Right
	Unit    = blas.Unit
	NonUnit = blas.NonUnit
	NoTrans = gonumblas.NoTrans
	Trans   = gonumblas.Trans

	MaxAbs       = gonumlapack.MaxAbs       // The largest magnitude of an element.
	MaxColumnSum = gonumlapack.MaxColumnSum // The 1-norm.
	MaxRowSum    = gonumlapack.MaxRowSum    // The ∞-norm.
	Frobenius    = gonumlapack.Frobenius    // The root of the sum of squares.
)

func checkTrans(trans Transpose) error {
	return args.Option("trans", byte(trans), trans == NoTrans || trans == Trans || trans == gonumblas.ConjTrans, "NoTrans or Trans")
}

func checkNorm(norm Norm) error {
	valid := norm == MaxAbs || norm == MaxColumnSum || norm == MaxRowSum || norm == Frobenius
	return args.Option("norm", byte(norm), valid, "MaxAbs, MaxColumnSum, MaxRowSum or Frobenius")
}

func checkSumNorm(norm Norm) error {
	return args.Option("norm", byte(norm), norm == MaxColumnSum || norm == MaxRowSum, "MaxColumnSum or MaxRowSum")
}
