package blas

import gonumblas "gonum.org/v1/gonum/blas"

// The options are gonum's, so that a program needs only one blas import.
type (
	// Uplo names a triangle of a view as it is passed: the transpose of an upper triangular matrix is Lower.
	Uplo = gonumblas.Uplo
	// Side says on which side of the other operand the special matrix stands.
	Side = gonumblas.Side
	// Diag says whether a triangular matrix has a diagonal of ones, which is then not read.
	Diag = gonumblas.Diag
)

// The values of the options.
const (
	Upper   = gonumblas.Upper
	Lower   = gonumblas.Lower
	Left    = gonumblas.Left
	Right   = gonumblas.Right
	Unit    = gonumblas.Unit
	NonUnit = gonumblas.NonUnit
)

// order returns the sizes of a square matrix on one side of an m×n one.
func order(side Side) string {
	if side == Right {
		return "nn"
	}
	return "mm"
}

func flipped(uplo Uplo) Uplo {
	if uplo == Upper {
		return Lower
	}
	return Upper
}
