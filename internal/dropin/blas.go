package dropin

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/clnum/clnum/device"
)

// BLAS implements gonum's four BLAS interfaces. A method that it does not declare is gonum's.
type BLAS struct {
	gonum.Implementation

	sgemm gemm[float32]
	dgemm gemm[float64]
	cgemm gemm[complex64]
	zgemm gemm[complex128]
}

// NewBLAS returns a BLAS that sends calls to d as mode says.
func NewBLAS(d *device.Device, mode Mode) *BLAS {
	var host gonum.Implementation
	return &BLAS{
		sgemm: newGemm(d, mode, host.Sgemm),
		dgemm: newGemm(d, mode, host.Dgemm),
		cgemm: newGemm(d, mode, host.Cgemm),
		zgemm: newGemm(d, mode, host.Zgemm),
	}
}

// Sgemm computes C = alpha·op(A)·op(B) + beta·C.
func (impl *BLAS) Sgemm(tA, tB blas.Transpose, m, n, k int, alpha float32, a []float32, lda int, b []float32, ldb int, beta float32, c []float32, ldc int) {
	impl.sgemm.call(tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}

// Dgemm computes C = alpha·op(A)·op(B) + beta·C.
func (impl *BLAS) Dgemm(tA, tB blas.Transpose, m, n, k int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	impl.dgemm.call(tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}

// Cgemm computes C = alpha·op(A)·op(B) + beta·C.
func (impl *BLAS) Cgemm(tA, tB blas.Transpose, m, n, k int, alpha complex64, a []complex64, lda int, b []complex64, ldb int, beta complex64, c []complex64, ldc int) {
	impl.cgemm.call(tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}

// Zgemm computes C = alpha·op(A)·op(B) + beta·C.
func (impl *BLAS) Zgemm(tA, tB blas.Transpose, m, n, k int, alpha complex128, a []complex128, lda int, b []complex128, ldb int, beta complex128, c []complex128, ldc int) {
	impl.zgemm.call(tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}
