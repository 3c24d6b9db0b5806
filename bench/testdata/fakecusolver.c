/* The calls that the cuSOLVER peer makes, in float64, handed to OpenBLAS's LAPACK. It is built with fakecuda.c. */
#include <dlfcn.h>
#include <stddef.h>

#ifdef WITH_CUDA_HEADERS
#include <cusolverDn.h>
#else
typedef int cusolverStatus_t, cublasStatus_t, libraryPropertyType;
typedef int cublasOperation_t, cublasFillMode_t, cublasSideMode_t, cusolverEigMode_t;
typedef void *cusolverDnHandle_t, *cublasHandle_t;
enum { CUBLAS_OP_N = 0, CUBLAS_FILL_MODE_UPPER = 1, CUBLAS_SIDE_LEFT = 0, CUSOLVER_EIG_MODE_VECTOR = 1 };
#endif

typedef cusolverDnHandle_t handle;
static int context;
enum { WORK = 4096 };

static void *flip(const void *p) { return (void *)((size_t)p ^ (size_t)1 << 62); }

/* Fortran takes the lengths of any flags last, and does not mind more. */
typedef void fortran(const void *, ...);
#define LAPACK(name, ...) ((fortran *)dlsym(dlopen("libopenblas.so.0", RTLD_NOW), #name "_"))(__VA_ARGS__, 1L, 1L)
#define UPLO (uplo == CUBLAS_FILL_MODE_UPPER ? "U" : "L")
#define OP (op == CUBLAS_OP_N ? "N" : "T")
#define DONE return h != (void *)&context
#define SIZE { *lwork = WORK; DONE; }

cusolverStatus_t cusolverGetProperty(libraryPropertyType part, int *value) { *value = 12 - part; return 0; }
cusolverStatus_t cusolverDnCreate(handle *h) { *h = (void *)&context; return 0; }
cusolverStatus_t cusolverDnDestroy(handle h) { DONE; }

cusolverStatus_t cusolverDnDgetrf_bufferSize(handle h, int m, int n, double *A, int lda, int *lwork) SIZE
cusolverStatus_t cusolverDnDgetrf(handle h, int m, int n, double *A, int lda, double *work, int *ipiv, int *info) {
	LAPACK(dgetrf, &m, &n, flip(A), &lda, flip(ipiv), flip(info));
	DONE;
}

cusolverStatus_t cusolverDnDgetrs(handle h, cublasOperation_t op, int n, int k, const double *A, int lda,
	const int *ipiv, double *B, int ldb, int *info) {
	LAPACK(dgetrs, OP, &n, &k, flip(A), &lda, flip(ipiv), flip(B), &ldb, flip(info));
	DONE;
}

cusolverStatus_t cusolverDnDpotrf_bufferSize(handle h, cublasFillMode_t uplo, int n, double *A, int lda, int *lwork) SIZE
cusolverStatus_t cusolverDnDpotrf(handle h, cublasFillMode_t uplo, int n, double *A, int lda, double *work, int lwork,
	int *info) {
	LAPACK(dpotrf, UPLO, &n, flip(A), &lda, flip(info));
	DONE || lwork != WORK;
}

cusolverStatus_t cusolverDnDpotrs(handle h, cublasFillMode_t uplo, int n, int k, const double *A, int lda, double *B,
	int ldb, int *info) {
	LAPACK(dpotrs, UPLO, &n, &k, flip(A), &lda, flip(B), &ldb, flip(info));
	DONE;
}

cusolverStatus_t cusolverDnDpotri_bufferSize(handle h, cublasFillMode_t uplo, int n, double *A, int lda, int *lwork) SIZE
cusolverStatus_t cusolverDnDpotri(handle h, cublasFillMode_t uplo, int n, double *A, int lda, double *work, int lwork,
	int *info) {
	LAPACK(dpotri, UPLO, &n, flip(A), &lda, flip(info));
	DONE || lwork != WORK;
}

cusolverStatus_t cusolverDnDgeqrf_bufferSize(handle h, int m, int n, double *A, int lda, int *lwork) SIZE
cusolverStatus_t cusolverDnDgeqrf(handle h, int m, int n, double *A, int lda, double *tau, double *work, int lwork,
	int *info) {
	LAPACK(dgeqrf, &m, &n, flip(A), &lda, flip(tau), flip(work), &lwork, flip(info));
	DONE;
}

cusolverStatus_t cusolverDnDorgqr_bufferSize(handle h, int m, int n, int k, const double *A, int lda,
	const double *tau, int *lwork) SIZE
cusolverStatus_t cusolverDnDorgqr(handle h, int m, int n, int k, double *A, int lda, const double *tau, double *work,
	int lwork, int *info) {
	LAPACK(dorgqr, &m, &n, &k, flip(A), &lda, flip(tau), flip(work), &lwork, flip(info));
	DONE;
}

cusolverStatus_t cusolverDnDormqr_bufferSize(handle h, cublasSideMode_t side, cublasOperation_t op, int m, int n,
	int k, const double *A, int lda, const double *tau, const double *C, int ldc, int *lwork) SIZE
cusolverStatus_t cusolverDnDormqr(handle h, cublasSideMode_t side, cublasOperation_t op, int m, int n, int k,
	const double *A, int lda, const double *tau, double *C, int ldc, double *work, int lwork, int *info) {
	LAPACK(dormqr, side == CUBLAS_SIDE_LEFT ? "L" : "R", OP, &m, &n, &k, flip(A), &lda, flip(tau), flip(C), &ldc,
		flip(work), &lwork, flip(info));
	DONE;
}

cusolverStatus_t cusolverDnDsyevd_bufferSize(handle h, cusolverEigMode_t jobz, cublasFillMode_t uplo, int n,
	const double *A, int lda, const double *W, int *lwork) SIZE
cusolverStatus_t cusolverDnDsyevd(handle h, cusolverEigMode_t jobz, cublasFillMode_t uplo, int n, double *A, int lda,
	double *W, double *work, int lwork, int *info) {
	LAPACK(dsyev, jobz == CUSOLVER_EIG_MODE_VECTOR ? "V" : "N", UPLO, &n, flip(A), &lda, flip(W), flip(work), &lwork,
		flip(info));
	DONE;
}

cusolverStatus_t cusolverDnDgesvd_bufferSize(handle h, int m, int n, int *lwork) SIZE
cusolverStatus_t cusolverDnDgesvd(handle h, signed char jobu, signed char jobvt, int m, int n, double *A, int lda,
	double *S, double *U, int ldu, double *VT, int ldvt, double *work, int lwork, double *rwork, int *info) {
	LAPACK(dgesvd, &jobu, &jobvt, &m, &n, flip(A), &lda, flip(S), flip(U), &ldu, flip(VT), &ldvt, flip(work), &lwork,
		flip(info));
	DONE || m < n;
}

/* A batch is a table of addresses, which is on the device too. */
#define ITEM(table) flip(((double **)flip(table))[i])

cusolverStatus_t cusolverDnDpotrfBatched(handle h, cublasFillMode_t uplo, int n, double *A[], int lda, int *info,
	int batch) {
	for (int i = 0; i < batch; i++) LAPACK(dpotrf, UPLO, &n, ITEM(A), &lda, flip(info + i));
	DONE;
}

cusolverStatus_t cusolverDnDpotrsBatched(handle h, cublasFillMode_t uplo, int n, int k, double *A[], int lda,
	double *B[], int ldb, int *info, int batch) {
	for (int i = 0; i < batch; i++) LAPACK(dpotrs, UPLO, &n, &k, ITEM(A), &lda, ITEM(B), &ldb, flip(info));
	DONE || k != 1;
}

cublasStatus_t cublasDgetrfBatched(cublasHandle_t h, int n, double *const A[], int lda, int *ipiv, int *info, int batch) {
	for (int i = 0; i < batch; i++) LAPACK(dgetrf, &n, &n, ITEM(A), &lda, flip(ipiv + i * n), flip(info + i));
	return h == (void *)&context;
}

cublasStatus_t cublasDgetrsBatched(cublasHandle_t h, cublasOperation_t op, int n, int k, const double *const A[],
	int lda, const int *ipiv, double *const B[], int ldb, int *hostInfo, int batch) {
	for (int i = 0; i < batch; i++)
		LAPACK(dgetrs, OP, &n, &k, ITEM(A), &lda, flip(ipiv + i * n), ITEM(B), &ldb, hostInfo);
	return h == (void *)&context;
}
