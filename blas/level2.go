package blas

import (
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/scalars"
)

// Gemv computes y = alpha·A·x + beta·y, where A is m×n. If n is 0, y is scaled by beta.
func Gemv[T Scalar](s *device.Stream, alpha T, a, x device.Array[T], beta T, y device.Array[T]) error {
	return callMatVec("Gemv", s, asymmetric, alpha, general(a), x, beta, y)
}

// Gbmv is [Gemv] for a band matrix.
func Gbmv[T Scalar](s *device.Stream, alpha T, a Band[T], x device.Array[T], beta T, y device.Array[T]) error {
	return callMatVec("Gbmv", s, asymmetric, alpha, a.general(), x, beta, y)
}

// Symv is [Gemv] for a symmetric matrix, of which one triangle is read.
func Symv[T Scalar](s *device.Stream, uplo Uplo, alpha T, a, x device.Array[T], beta T, y device.Array[T]) error {
	return callMatVec("Symv", s, symmetric, alpha, triangle(uplo, a), x, beta, y)
}

// Sbmv is [Symv] for a band matrix.
func Sbmv[T Scalar](s *device.Stream, alpha T, a Band[T], x device.Array[T], beta T, y device.Array[T]) error {
	return callMatVec("Sbmv", s, symmetric, alpha, a.triangle(), x, beta, y)
}

// Spmv is [Symv] for a packed matrix.
func Spmv[T Scalar](s *device.Stream, alpha T, a Packed[T], x device.Array[T], beta T, y device.Array[T]) error {
	return callMatVec("Spmv", s, symmetric, alpha, a.triangle(), x, beta, y)
}

// Hemv is [Gemv] for a Hermitian matrix, of which one triangle is read.
func Hemv[T Scalar](s *device.Stream, uplo Uplo, alpha T, a, x device.Array[T], beta T, y device.Array[T]) error {
	return callMatVec("Hemv", s, hermitian, alpha, triangle(uplo, a), x, beta, y)
}

// Hbmv is [Hemv] for a band matrix.
func Hbmv[T Scalar](s *device.Stream, alpha T, a Band[T], x device.Array[T], beta T, y device.Array[T]) error {
	return callMatVec("Hbmv", s, hermitian, alpha, a.triangle(), x, beta, y)
}

// Hpmv is [Hemv] for a packed matrix.
func Hpmv[T Scalar](s *device.Stream, alpha T, a Packed[T], x device.Array[T], beta T, y device.Array[T]) error {
	return callMatVec("Hpmv", s, hermitian, alpha, a.triangle(), x, beta, y)
}

func callMatVec[T Scalar](routine string, s *device.Stream, mirror symmetry, alpha T, a storage, x device.Array[T], beta T, y device.Array[T]) error {
	return call(routine, s, func(j job) error {
		return matVec{
			a: a.lines(j.of[0]), x: j.of[1], y: j.of[2], batch: j.Batch, mirror: mirror,
			alpha: scalars.Wide(alpha), beta: scalars.Wide(beta),
		}.run(j.s)
	}, a.operand, in("x", x, "n"), out("y", y, a.Sizes[:1]))
}

// Trmv computes x = A·x, where A is triangular.
func Trmv[T Scalar](s *device.Stream, uplo Uplo, diag Diag, a, x device.Array[T]) error {
	return callTriangular("Trmv", s, multiplyInPlace, diag, triangle(uplo, a), x)
}

// Tbmv is [Trmv] for a band matrix.
func Tbmv[T Scalar](s *device.Stream, diag Diag, a Band[T], x device.Array[T]) error {
	return callTriangular("Tbmv", s, multiplyInPlace, diag, a.triangle(), x)
}

// Tpmv is [Trmv] for a packed matrix.
func Tpmv[T Scalar](s *device.Stream, diag Diag, a Packed[T], x device.Array[T]) error {
	return callTriangular("Tpmv", s, multiplyInPlace, diag, a.triangle(), x)
}

// Trsv computes x = A⁻¹·x by substitution, where A is triangular. A zero on
// the diagonal is no error: it gives Inf or NaN.
func Trsv[T Scalar](s *device.Stream, uplo Uplo, diag Diag, a, x device.Array[T]) error {
	return callTriangular("Trsv", s, solveVector, diag, triangle(uplo, a), x)
}

// Tbsv is [Trsv] for a band matrix.
func Tbsv[T Scalar](s *device.Stream, diag Diag, a Band[T], x device.Array[T]) error {
	return callTriangular("Tbsv", s, solveVector, diag, a.triangle(), x)
}

// Tpsv is [Trsv] for a packed matrix.
func Tpsv[T Scalar](s *device.Stream, diag Diag, a Packed[T], x device.Array[T]) error {
	return callTriangular("Tpsv", s, solveVector, diag, a.triangle(), x)
}

func callTriangular[T Scalar](routine string, s *device.Stream, do func(triangular) error, diag Diag, a storage, x device.Array[T]) error {
	if err := args.Diag(diag); err != nil {
		return refusal(routine, err)
	}
	return call(routine, s, func(j job) error {
		return do(triangular{s: j.s, a: a.lines(j.of[0]), unit: diag == Unit, b: j.of[1].transposed(), columns: 1, batch: j.Batch, alpha: 1})
	}, a.operand, out("x", x, "n"))
}
