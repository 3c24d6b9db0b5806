package dropin

// This file binds each of gonum's methods to the generic routine that serves it.

import "gonum.org/v1/gonum/blas"

func (impl *adapter) Sswap(n int, x []float32, incX int, y []float32, incY int) {
	swap(impl.s, native.Sswap, n, x, incX, y, incY)
}

func (impl *adapter) Dswap(n int, x []float64, incX int, y []float64, incY int) {
	swap(impl.d, native.Dswap, n, x, incX, y, incY)
}

func (impl *adapter) Cswap(n int, x []complex64, incX int, y []complex64, incY int) {
	swap(impl.c, native.Cswap, n, x, incX, y, incY)
}

func (impl *adapter) Zswap(n int, x []complex128, incX int, y []complex128, incY int) {
	swap(impl.z, native.Zswap, n, x, incX, y, incY)
}

func (impl *adapter) Scopy(n int, x []float32, incX int, y []float32, incY int) {
	copyVector(impl.s, native.Scopy, n, x, incX, y, incY)
}

func (impl *adapter) Dcopy(n int, x []float64, incX int, y []float64, incY int) {
	copyVector(impl.d, native.Dcopy, n, x, incX, y, incY)
}

func (impl *adapter) Ccopy(n int, x []complex64, incX int, y []complex64, incY int) {
	copyVector(impl.c, native.Ccopy, n, x, incX, y, incY)
}

func (impl *adapter) Zcopy(n int, x []complex128, incX int, y []complex128, incY int) {
	copyVector(impl.z, native.Zcopy, n, x, incX, y, incY)
}

func (impl *adapter) Saxpy(n int, alpha float32, x []float32, incX int, y []float32, incY int) {
	axpy(impl.s, native.Saxpy, n, alpha, x, incX, y, incY)
}

func (impl *adapter) Daxpy(n int, alpha float64, x []float64, incX int, y []float64, incY int) {
	axpy(impl.d, native.Daxpy, n, alpha, x, incX, y, incY)
}

func (impl *adapter) Caxpy(n int, alpha complex64, x []complex64, incX int, y []complex64, incY int) {
	axpy(impl.c, native.Caxpy, n, alpha, x, incX, y, incY)
}

func (impl *adapter) Zaxpy(n int, alpha complex128, x []complex128, incX int, y []complex128, incY int) {
	axpy(impl.z, native.Zaxpy, n, alpha, x, incX, y, incY)
}

func (impl *adapter) Sscal(n int, alpha float32, x []float32, incX int) {
	scal(impl.s, native.Sscal, n, alpha, x, incX)
}

func (impl *adapter) Dscal(n int, alpha float64, x []float64, incX int) {
	scal(impl.d, native.Dscal, n, alpha, x, incX)
}

func (impl *adapter) Cscal(n int, alpha complex64, x []complex64, incX int) {
	scal(impl.c, native.Cscal, n, alpha, x, incX)
}

func (impl *adapter) Csscal(n int, alpha float32, x []complex64, incX int) {
	scal(impl.c, native.Csscal, n, alpha, x, incX)
}

func (impl *adapter) Zscal(n int, alpha complex128, x []complex128, incX int) {
	scal(impl.z, native.Zscal, n, alpha, x, incX)
}

func (impl *adapter) Zdscal(n int, alpha float64, x []complex128, incX int) {
	scal(impl.z, native.Zdscal, n, alpha, x, incX)
}

func (impl *adapter) Srot(n int, x []float32, incX int, y []float32, incY int, c, s float32) {
	rot(impl.s, native.Srot, n, x, incX, y, incY, c, s)
}

func (impl *adapter) Drot(n int, x []float64, incX int, y []float64, incY int, c, s float64) {
	rot(impl.d, native.Drot, n, x, incX, y, incY, c, s)
}

func (impl *adapter) Srotm(n int, x []float32, incX int, y []float32, incY int, p blas.SrotmParams) {
	rotm(impl.s, native.Srotm, n, x, incX, y, incY, p, p.Flag, &p.H)
}

func (impl *adapter) Drotm(n int, x []float64, incX int, y []float64, incY int, p blas.DrotmParams) {
	rotm(impl.d, native.Drotm, n, x, incX, y, incY, p, p.Flag, &p.H)
}

func (impl *adapter) Sdot(n int, x []float32, incX int, y []float32, incY int) float32 {
	return dot(impl.s, native.Sdot, plain, n, x, incX, y, incY)
}

func (impl *adapter) Ddot(n int, x []float64, incX int, y []float64, incY int) float64 {
	return dot(impl.d, native.Ddot, plain, n, x, incX, y, incY)
}

func (impl *adapter) Cdotu(n int, x []complex64, incX int, y []complex64, incY int) complex64 {
	return dot(impl.c, native.Cdotu, plain, n, x, incX, y, incY)
}

func (impl *adapter) Zdotu(n int, x []complex128, incX int, y []complex128, incY int) complex128 {
	return dot(impl.z, native.Zdotu, plain, n, x, incX, y, incY)
}

func (impl *adapter) Cdotc(n int, x []complex64, incX int, y []complex64, incY int) complex64 {
	return dot(impl.c, native.Cdotc, conjugated, n, x, incX, y, incY)
}

func (impl *adapter) Zdotc(n int, x []complex128, incX int, y []complex128, incY int) complex128 {
	return dot(impl.z, native.Zdotc, conjugated, n, x, incX, y, incY)
}

func (impl *adapter) Sasum(n int, x []float32, incX int) float32 {
	return asum(impl.s, native.Sasum, n, x, incX)
}

func (impl *adapter) Dasum(n int, x []float64, incX int) float64 {
	return asum(impl.d, native.Dasum, n, x, incX)
}

func (impl *adapter) Scasum(n int, x []complex64, incX int) float32 {
	return asum(impl.c, native.Scasum, n, x, incX)
}

func (impl *adapter) Dzasum(n int, x []complex128, incX int) float64 {
	return asum(impl.z, native.Dzasum, n, x, incX)
}

func (impl *adapter) Snrm2(n int, x []float32, incX int) float32 {
	return nrm2(impl.s, native.Snrm2, n, x, incX)
}

func (impl *adapter) Dnrm2(n int, x []float64, incX int) float64 {
	return nrm2(impl.d, native.Dnrm2, n, x, incX)
}

func (impl *adapter) Scnrm2(n int, x []complex64, incX int) float32 {
	return nrm2(impl.c, native.Scnrm2, n, x, incX)
}

func (impl *adapter) Dznrm2(n int, x []complex128, incX int) float64 {
	return nrm2(impl.z, native.Dznrm2, n, x, incX)
}

func (impl *adapter) Isamax(n int, x []float32, incX int) int {
	return iamax(impl.s, native.Isamax, n, x, incX)
}

func (impl *adapter) Idamax(n int, x []float64, incX int) int {
	return iamax(impl.d, native.Idamax, n, x, incX)
}

func (impl *adapter) Icamax(n int, x []complex64, incX int) int {
	return iamax(impl.c, native.Icamax, n, x, incX)
}

func (impl *adapter) Izamax(n int, x []complex128, incX int) int {
	return iamax(impl.z, native.Izamax, n, x, incX)
}

func (impl *adapter) Sgemv(tA blas.Transpose, m, n int, alpha float32, a []float32, lda int, x []float32, incX int, beta float32, y []float32, incY int) {
	gemv(impl.s, native.Sgemv, tA, m, n, alpha, a, lda, x, incX, beta, y, incY)
}

func (impl *adapter) Dgemv(tA blas.Transpose, m, n int, alpha float64, a []float64, lda int, x []float64, incX int, beta float64, y []float64, incY int) {
	gemv(impl.d, native.Dgemv, tA, m, n, alpha, a, lda, x, incX, beta, y, incY)
}

func (impl *adapter) Cgemv(tA blas.Transpose, m, n int, alpha complex64, a []complex64, lda int, x []complex64, incX int, beta complex64, y []complex64, incY int) {
	gemv(impl.c, native.Cgemv, tA, m, n, alpha, a, lda, x, incX, beta, y, incY)
}

func (impl *adapter) Zgemv(tA blas.Transpose, m, n int, alpha complex128, a []complex128, lda int, x []complex128, incX int, beta complex128, y []complex128, incY int) {
	gemv(impl.z, native.Zgemv, tA, m, n, alpha, a, lda, x, incX, beta, y, incY)
}

func (impl *adapter) Sgbmv(tA blas.Transpose, m, n, kL, kU int, alpha float32, a []float32, lda int, x []float32, incX int, beta float32, y []float32, incY int) {
	gbmv(impl.s, native.Sgbmv, tA, m, n, kL, kU, alpha, a, lda, x, incX, beta, y, incY)
}

func (impl *adapter) Dgbmv(tA blas.Transpose, m, n, kL, kU int, alpha float64, a []float64, lda int, x []float64, incX int, beta float64, y []float64, incY int) {
	gbmv(impl.d, native.Dgbmv, tA, m, n, kL, kU, alpha, a, lda, x, incX, beta, y, incY)
}

func (impl *adapter) Cgbmv(tA blas.Transpose, m, n, kL, kU int, alpha complex64, a []complex64, lda int, x []complex64, incX int, beta complex64, y []complex64, incY int) {
	gbmv(impl.c, native.Cgbmv, tA, m, n, kL, kU, alpha, a, lda, x, incX, beta, y, incY)
}

func (impl *adapter) Zgbmv(tA blas.Transpose, m, n, kL, kU int, alpha complex128, a []complex128, lda int, x []complex128, incX int, beta complex128, y []complex128, incY int) {
	gbmv(impl.z, native.Zgbmv, tA, m, n, kL, kU, alpha, a, lda, x, incX, beta, y, incY)
}

func (impl *adapter) Ssymv(ul blas.Uplo, n int, alpha float32, a []float32, lda int, x []float32, incX int, beta float32, y []float32, incY int) {
	hemv(impl.s, native.Ssymv, ul, n, alpha, a, lda, x, incX, beta, y, incY)
}

func (impl *adapter) Dsymv(ul blas.Uplo, n int, alpha float64, a []float64, lda int, x []float64, incX int, beta float64, y []float64, incY int) {
	hemv(impl.d, native.Dsymv, ul, n, alpha, a, lda, x, incX, beta, y, incY)
}

func (impl *adapter) Chemv(ul blas.Uplo, n int, alpha complex64, a []complex64, lda int, x []complex64, incX int, beta complex64, y []complex64, incY int) {
	hemv(impl.c, native.Chemv, ul, n, alpha, a, lda, x, incX, beta, y, incY)
}

func (impl *adapter) Zhemv(ul blas.Uplo, n int, alpha complex128, a []complex128, lda int, x []complex128, incX int, beta complex128, y []complex128, incY int) {
	hemv(impl.z, native.Zhemv, ul, n, alpha, a, lda, x, incX, beta, y, incY)
}

func (impl *adapter) Ssbmv(ul blas.Uplo, n, k int, alpha float32, a []float32, lda int, x []float32, incX int, beta float32, y []float32, incY int) {
	hbmv(impl.s, native.Ssbmv, ul, n, k, alpha, a, lda, x, incX, beta, y, incY)
}

func (impl *adapter) Dsbmv(ul blas.Uplo, n, k int, alpha float64, a []float64, lda int, x []float64, incX int, beta float64, y []float64, incY int) {
	hbmv(impl.d, native.Dsbmv, ul, n, k, alpha, a, lda, x, incX, beta, y, incY)
}

func (impl *adapter) Chbmv(ul blas.Uplo, n, k int, alpha complex64, a []complex64, lda int, x []complex64, incX int, beta complex64, y []complex64, incY int) {
	hbmv(impl.c, native.Chbmv, ul, n, k, alpha, a, lda, x, incX, beta, y, incY)
}

func (impl *adapter) Zhbmv(ul blas.Uplo, n, k int, alpha complex128, a []complex128, lda int, x []complex128, incX int, beta complex128, y []complex128, incY int) {
	hbmv(impl.z, native.Zhbmv, ul, n, k, alpha, a, lda, x, incX, beta, y, incY)
}

func (impl *adapter) Sspmv(ul blas.Uplo, n int, alpha float32, ap []float32, x []float32, incX int, beta float32, y []float32, incY int) {
	hpmv(impl.s, native.Sspmv, ul, n, alpha, ap, x, incX, beta, y, incY)
}

func (impl *adapter) Dspmv(ul blas.Uplo, n int, alpha float64, ap []float64, x []float64, incX int, beta float64, y []float64, incY int) {
	hpmv(impl.d, native.Dspmv, ul, n, alpha, ap, x, incX, beta, y, incY)
}

func (impl *adapter) Chpmv(ul blas.Uplo, n int, alpha complex64, ap []complex64, x []complex64, incX int, beta complex64, y []complex64, incY int) {
	hpmv(impl.c, native.Chpmv, ul, n, alpha, ap, x, incX, beta, y, incY)
}

func (impl *adapter) Zhpmv(ul blas.Uplo, n int, alpha complex128, ap []complex128, x []complex128, incX int, beta complex128, y []complex128, incY int) {
	hpmv(impl.z, native.Zhpmv, ul, n, alpha, ap, x, incX, beta, y, incY)
}

func (impl *adapter) Strmv(ul blas.Uplo, tA blas.Transpose, d blas.Diag, n int, a []float32, lda int, x []float32, incX int) {
	trxv(impl.s, native.Strmv, multiply, ul, tA, d, n, a, lda, x, incX)
}

func (impl *adapter) Dtrmv(ul blas.Uplo, tA blas.Transpose, d blas.Diag, n int, a []float64, lda int, x []float64, incX int) {
	trxv(impl.d, native.Dtrmv, multiply, ul, tA, d, n, a, lda, x, incX)
}

func (impl *adapter) Ctrmv(ul blas.Uplo, tA blas.Transpose, d blas.Diag, n int, a []complex64, lda int, x []complex64, incX int) {
	trxv(impl.c, native.Ctrmv, multiply, ul, tA, d, n, a, lda, x, incX)
}

func (impl *adapter) Ztrmv(ul blas.Uplo, tA blas.Transpose, d blas.Diag, n int, a []complex128, lda int, x []complex128, incX int) {
	trxv(impl.z, native.Ztrmv, multiply, ul, tA, d, n, a, lda, x, incX)
}

func (impl *adapter) Strsv(ul blas.Uplo, tA blas.Transpose, d blas.Diag, n int, a []float32, lda int, x []float32, incX int) {
	trxv(impl.s, native.Strsv, solve, ul, tA, d, n, a, lda, x, incX)
}

func (impl *adapter) Dtrsv(ul blas.Uplo, tA blas.Transpose, d blas.Diag, n int, a []float64, lda int, x []float64, incX int) {
	trxv(impl.d, native.Dtrsv, solve, ul, tA, d, n, a, lda, x, incX)
}

func (impl *adapter) Ctrsv(ul blas.Uplo, tA blas.Transpose, d blas.Diag, n int, a []complex64, lda int, x []complex64, incX int) {
	trxv(impl.c, native.Ctrsv, solve, ul, tA, d, n, a, lda, x, incX)
}

func (impl *adapter) Ztrsv(ul blas.Uplo, tA blas.Transpose, d blas.Diag, n int, a []complex128, lda int, x []complex128, incX int) {
	trxv(impl.z, native.Ztrsv, solve, ul, tA, d, n, a, lda, x, incX)
}

func (impl *adapter) Stbmv(ul blas.Uplo, tA blas.Transpose, d blas.Diag, n, k int, a []float32, lda int, x []float32, incX int) {
	tbxv(impl.s, native.Stbmv, multiply, ul, tA, d, n, k, a, lda, x, incX)
}

func (impl *adapter) Dtbmv(ul blas.Uplo, tA blas.Transpose, d blas.Diag, n, k int, a []float64, lda int, x []float64, incX int) {
	tbxv(impl.d, native.Dtbmv, multiply, ul, tA, d, n, k, a, lda, x, incX)
}

func (impl *adapter) Ctbmv(ul blas.Uplo, tA blas.Transpose, d blas.Diag, n, k int, a []complex64, lda int, x []complex64, incX int) {
	tbxv(impl.c, native.Ctbmv, multiply, ul, tA, d, n, k, a, lda, x, incX)
}

func (impl *adapter) Ztbmv(ul blas.Uplo, tA blas.Transpose, d blas.Diag, n, k int, a []complex128, lda int, x []complex128, incX int) {
	tbxv(impl.z, native.Ztbmv, multiply, ul, tA, d, n, k, a, lda, x, incX)
}

func (impl *adapter) Stbsv(ul blas.Uplo, tA blas.Transpose, d blas.Diag, n, k int, a []float32, lda int, x []float32, incX int) {
	tbxv(impl.s, native.Stbsv, solve, ul, tA, d, n, k, a, lda, x, incX)
}

func (impl *adapter) Dtbsv(ul blas.Uplo, tA blas.Transpose, d blas.Diag, n, k int, a []float64, lda int, x []float64, incX int) {
	tbxv(impl.d, native.Dtbsv, solve, ul, tA, d, n, k, a, lda, x, incX)
}

func (impl *adapter) Ctbsv(ul blas.Uplo, tA blas.Transpose, d blas.Diag, n, k int, a []complex64, lda int, x []complex64, incX int) {
	tbxv(impl.c, native.Ctbsv, solve, ul, tA, d, n, k, a, lda, x, incX)
}

func (impl *adapter) Ztbsv(ul blas.Uplo, tA blas.Transpose, d blas.Diag, n, k int, a []complex128, lda int, x []complex128, incX int) {
	tbxv(impl.z, native.Ztbsv, solve, ul, tA, d, n, k, a, lda, x, incX)
}

func (impl *adapter) Stpmv(ul blas.Uplo, tA blas.Transpose, d blas.Diag, n int, ap []float32, x []float32, incX int) {
	tpxv(impl.s, native.Stpmv, multiply, ul, tA, d, n, ap, x, incX)
}

func (impl *adapter) Dtpmv(ul blas.Uplo, tA blas.Transpose, d blas.Diag, n int, ap []float64, x []float64, incX int) {
	tpxv(impl.d, native.Dtpmv, multiply, ul, tA, d, n, ap, x, incX)
}

func (impl *adapter) Ctpmv(ul blas.Uplo, tA blas.Transpose, d blas.Diag, n int, ap []complex64, x []complex64, incX int) {
	tpxv(impl.c, native.Ctpmv, multiply, ul, tA, d, n, ap, x, incX)
}

func (impl *adapter) Ztpmv(ul blas.Uplo, tA blas.Transpose, d blas.Diag, n int, ap []complex128, x []complex128, incX int) {
	tpxv(impl.z, native.Ztpmv, multiply, ul, tA, d, n, ap, x, incX)
}

func (impl *adapter) Stpsv(ul blas.Uplo, tA blas.Transpose, d blas.Diag, n int, ap []float32, x []float32, incX int) {
	tpxv(impl.s, native.Stpsv, solve, ul, tA, d, n, ap, x, incX)
}

func (impl *adapter) Dtpsv(ul blas.Uplo, tA blas.Transpose, d blas.Diag, n int, ap []float64, x []float64, incX int) {
	tpxv(impl.d, native.Dtpsv, solve, ul, tA, d, n, ap, x, incX)
}

func (impl *adapter) Ctpsv(ul blas.Uplo, tA blas.Transpose, d blas.Diag, n int, ap []complex64, x []complex64, incX int) {
	tpxv(impl.c, native.Ctpsv, solve, ul, tA, d, n, ap, x, incX)
}

func (impl *adapter) Ztpsv(ul blas.Uplo, tA blas.Transpose, d blas.Diag, n int, ap []complex128, x []complex128, incX int) {
	tpxv(impl.z, native.Ztpsv, solve, ul, tA, d, n, ap, x, incX)
}

func (impl *adapter) Sger(m, n int, alpha float32, x []float32, incX int, y []float32, incY int, a []float32, lda int) {
	ger(impl.s, native.Sger, plain, m, n, alpha, x, incX, y, incY, a, lda)
}

func (impl *adapter) Dger(m, n int, alpha float64, x []float64, incX int, y []float64, incY int, a []float64, lda int) {
	ger(impl.d, native.Dger, plain, m, n, alpha, x, incX, y, incY, a, lda)
}

func (impl *adapter) Cgeru(m, n int, alpha complex64, x []complex64, incX int, y []complex64, incY int, a []complex64, lda int) {
	ger(impl.c, native.Cgeru, plain, m, n, alpha, x, incX, y, incY, a, lda)
}

func (impl *adapter) Zgeru(m, n int, alpha complex128, x []complex128, incX int, y []complex128, incY int, a []complex128, lda int) {
	ger(impl.z, native.Zgeru, plain, m, n, alpha, x, incX, y, incY, a, lda)
}

func (impl *adapter) Cgerc(m, n int, alpha complex64, x []complex64, incX int, y []complex64, incY int, a []complex64, lda int) {
	ger(impl.c, native.Cgerc, conjugated, m, n, alpha, x, incX, y, incY, a, lda)
}

func (impl *adapter) Zgerc(m, n int, alpha complex128, x []complex128, incX int, y []complex128, incY int, a []complex128, lda int) {
	ger(impl.z, native.Zgerc, conjugated, m, n, alpha, x, incX, y, incY, a, lda)
}

func (impl *adapter) Ssyr(ul blas.Uplo, n int, alpha float32, x []float32, incX int, a []float32, lda int) {
	her(impl.s, native.Ssyr, ul, n, alpha, x, incX, a, lda)
}

func (impl *adapter) Dsyr(ul blas.Uplo, n int, alpha float64, x []float64, incX int, a []float64, lda int) {
	her(impl.d, native.Dsyr, ul, n, alpha, x, incX, a, lda)
}

func (impl *adapter) Cher(ul blas.Uplo, n int, alpha float32, x []complex64, incX int, a []complex64, lda int) {
	her(impl.c, native.Cher, ul, n, alpha, x, incX, a, lda)
}

func (impl *adapter) Zher(ul blas.Uplo, n int, alpha float64, x []complex128, incX int, a []complex128, lda int) {
	her(impl.z, native.Zher, ul, n, alpha, x, incX, a, lda)
}

func (impl *adapter) Sspr(ul blas.Uplo, n int, alpha float32, x []float32, incX int, ap []float32) {
	hpr(impl.s, native.Sspr, ul, n, alpha, x, incX, ap)
}

func (impl *adapter) Dspr(ul blas.Uplo, n int, alpha float64, x []float64, incX int, ap []float64) {
	hpr(impl.d, native.Dspr, ul, n, alpha, x, incX, ap)
}

func (impl *adapter) Chpr(ul blas.Uplo, n int, alpha float32, x []complex64, incX int, a []complex64) {
	hpr(impl.c, native.Chpr, ul, n, alpha, x, incX, a)
}

func (impl *adapter) Zhpr(ul blas.Uplo, n int, alpha float64, x []complex128, incX int, a []complex128) {
	hpr(impl.z, native.Zhpr, ul, n, alpha, x, incX, a)
}

func (impl *adapter) Ssyr2(ul blas.Uplo, n int, alpha float32, x []float32, incX int, y []float32, incY int, a []float32, lda int) {
	her2(impl.s, native.Ssyr2, ul, n, alpha, x, incX, y, incY, a, lda)
}

func (impl *adapter) Dsyr2(ul blas.Uplo, n int, alpha float64, x []float64, incX int, y []float64, incY int, a []float64, lda int) {
	her2(impl.d, native.Dsyr2, ul, n, alpha, x, incX, y, incY, a, lda)
}

func (impl *adapter) Cher2(ul blas.Uplo, n int, alpha complex64, x []complex64, incX int, y []complex64, incY int, a []complex64, lda int) {
	her2(impl.c, native.Cher2, ul, n, alpha, x, incX, y, incY, a, lda)
}

func (impl *adapter) Zher2(ul blas.Uplo, n int, alpha complex128, x []complex128, incX int, y []complex128, incY int, a []complex128, lda int) {
	her2(impl.z, native.Zher2, ul, n, alpha, x, incX, y, incY, a, lda)
}

func (impl *adapter) Sspr2(ul blas.Uplo, n int, alpha float32, x []float32, incX int, y []float32, incY int, a []float32) {
	hpr2(impl.s, native.Sspr2, ul, n, alpha, x, incX, y, incY, a)
}

func (impl *adapter) Dspr2(ul blas.Uplo, n int, alpha float64, x []float64, incX int, y []float64, incY int, a []float64) {
	hpr2(impl.d, native.Dspr2, ul, n, alpha, x, incX, y, incY, a)
}

func (impl *adapter) Chpr2(ul blas.Uplo, n int, alpha complex64, x []complex64, incX int, y []complex64, incY int, ap []complex64) {
	hpr2(impl.c, native.Chpr2, ul, n, alpha, x, incX, y, incY, ap)
}

func (impl *adapter) Zhpr2(ul blas.Uplo, n int, alpha complex128, x []complex128, incX int, y []complex128, incY int, ap []complex128) {
	hpr2(impl.z, native.Zhpr2, ul, n, alpha, x, incX, y, incY, ap)
}

func (impl *adapter) Sgemm(tA, tB blas.Transpose, m, n, k int, alpha float32, a []float32, lda int, b []float32, ldb int, beta float32, c []float32, ldc int) {
	gemm(impl.s, tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}

func (impl *adapter) Dgemm(tA, tB blas.Transpose, m, n, k int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	gemm(impl.d, tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}

func (impl *adapter) Cgemm(tA, tB blas.Transpose, m, n, k int, alpha complex64, a []complex64, lda int, b []complex64, ldb int, beta complex64, c []complex64, ldc int) {
	gemm(impl.c, tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}

func (impl *adapter) Zgemm(tA, tB blas.Transpose, m, n, k int, alpha complex128, a []complex128, lda int, b []complex128, ldb int, beta complex128, c []complex128, ldc int) {
	gemm(impl.z, tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}

func (impl *adapter) Ssymm(s blas.Side, ul blas.Uplo, m, n int, alpha float32, a []float32, lda int, b []float32, ldb int, beta float32, c []float32, ldc int) {
	symm(impl.s, native.Ssymm, symmetric, s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc)
}

func (impl *adapter) Dsymm(s blas.Side, ul blas.Uplo, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	symm(impl.d, native.Dsymm, symmetric, s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc)
}

func (impl *adapter) Csymm(s blas.Side, ul blas.Uplo, m, n int, alpha complex64, a []complex64, lda int, b []complex64, ldb int, beta complex64, c []complex64, ldc int) {
	symm(impl.c, native.Csymm, symmetric, s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc)
}

func (impl *adapter) Zsymm(s blas.Side, ul blas.Uplo, m, n int, alpha complex128, a []complex128, lda int, b []complex128, ldb int, beta complex128, c []complex128, ldc int) {
	symm(impl.z, native.Zsymm, symmetric, s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc)
}

func (impl *adapter) Chemm(s blas.Side, ul blas.Uplo, m, n int, alpha complex64, a []complex64, lda int, b []complex64, ldb int, beta complex64, c []complex64, ldc int) {
	symm(impl.c, native.Chemm, hermitian, s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc)
}

func (impl *adapter) Zhemm(s blas.Side, ul blas.Uplo, m, n int, alpha complex128, a []complex128, lda int, b []complex128, ldb int, beta complex128, c []complex128, ldc int) {
	symm(impl.z, native.Zhemm, hermitian, s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc)
}

func (impl *adapter) Ssyrk(ul blas.Uplo, t blas.Transpose, n, k int, alpha float32, a []float32, lda int, beta float32, c []float32, ldc int) {
	rankK(impl.s, native.Ssyrk, symmetric, ul, t, n, k, alpha, a, lda, beta, c, ldc)
}

func (impl *adapter) Dsyrk(ul blas.Uplo, t blas.Transpose, n, k int, alpha float64, a []float64, lda int, beta float64, c []float64, ldc int) {
	rankK(impl.d, native.Dsyrk, symmetric, ul, t, n, k, alpha, a, lda, beta, c, ldc)
}

func (impl *adapter) Csyrk(ul blas.Uplo, t blas.Transpose, n, k int, alpha complex64, a []complex64, lda int, beta complex64, c []complex64, ldc int) {
	rankK(impl.c, native.Csyrk, symmetric, ul, t, n, k, alpha, a, lda, beta, c, ldc)
}

func (impl *adapter) Zsyrk(ul blas.Uplo, t blas.Transpose, n, k int, alpha complex128, a []complex128, lda int, beta complex128, c []complex128, ldc int) {
	rankK(impl.z, native.Zsyrk, symmetric, ul, t, n, k, alpha, a, lda, beta, c, ldc)
}

func (impl *adapter) Cherk(ul blas.Uplo, t blas.Transpose, n, k int, alpha float32, a []complex64, lda int, beta float32, c []complex64, ldc int) {
	rankK(impl.c, native.Cherk, hermitian, ul, t, n, k, alpha, a, lda, beta, c, ldc)
}

func (impl *adapter) Zherk(ul blas.Uplo, t blas.Transpose, n, k int, alpha float64, a []complex128, lda int, beta float64, c []complex128, ldc int) {
	rankK(impl.z, native.Zherk, hermitian, ul, t, n, k, alpha, a, lda, beta, c, ldc)
}

func (impl *adapter) Ssyr2k(ul blas.Uplo, t blas.Transpose, n, k int, alpha float32, a []float32, lda int, b []float32, ldb int, beta float32, c []float32, ldc int) {
	rank2K(impl.s, native.Ssyr2k, symmetric, ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}

func (impl *adapter) Dsyr2k(ul blas.Uplo, t blas.Transpose, n, k int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	rank2K(impl.d, native.Dsyr2k, symmetric, ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}

func (impl *adapter) Csyr2k(ul blas.Uplo, t blas.Transpose, n, k int, alpha complex64, a []complex64, lda int, b []complex64, ldb int, beta complex64, c []complex64, ldc int) {
	rank2K(impl.c, native.Csyr2k, symmetric, ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}

func (impl *adapter) Zsyr2k(ul blas.Uplo, t blas.Transpose, n, k int, alpha complex128, a []complex128, lda int, b []complex128, ldb int, beta complex128, c []complex128, ldc int) {
	rank2K(impl.z, native.Zsyr2k, symmetric, ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}

func (impl *adapter) Cher2k(ul blas.Uplo, t blas.Transpose, n, k int, alpha complex64, a []complex64, lda int, b []complex64, ldb int, beta float32, c []complex64, ldc int) {
	rank2K(impl.c, native.Cher2k, hermitian, ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}

func (impl *adapter) Zher2k(ul blas.Uplo, t blas.Transpose, n, k int, alpha complex128, a []complex128, lda int, b []complex128, ldb int, beta float64, c []complex128, ldc int) {
	rank2K(impl.z, native.Zher2k, hermitian, ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}

func (impl *adapter) Strmm(s blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha float32, a []float32, lda int, b []float32, ldb int) {
	trxm(impl.s, native.Strmm, multiply, s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
}

func (impl *adapter) Dtrmm(s blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int) {
	trxm(impl.d, native.Dtrmm, multiply, s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
}

func (impl *adapter) Ctrmm(s blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha complex64, a []complex64, lda int, b []complex64, ldb int) {
	trxm(impl.c, native.Ctrmm, multiply, s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
}

func (impl *adapter) Ztrmm(s blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha complex128, a []complex128, lda int, b []complex128, ldb int) {
	trxm(impl.z, native.Ztrmm, multiply, s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
}

func (impl *adapter) Strsm(s blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha float32, a []float32, lda int, b []float32, ldb int) {
	trxm(impl.s, native.Strsm, solve, s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
}

func (impl *adapter) Dtrsm(s blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int) {
	trxm(impl.d, native.Dtrsm, solve, s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
}

func (impl *adapter) Ctrsm(s blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha complex64, a []complex64, lda int, b []complex64, ldb int) {
	trxm(impl.c, native.Ctrsm, solve, s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
}

func (impl *adapter) Ztrsm(s blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha complex128, a []complex128, lda int, b []complex128, ldb int) {
	trxm(impl.z, native.Ztrsm, solve, s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
}
