/* The calls that the CUDA peers make, done slowly on the host. Like CUDA, it keeps the current device for each
   thread. With WITH_CUDA_HEADERS, the compiler holds each definition to NVIDIA's declaration. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#ifdef WITH_CUDA_HEADERS
#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cufft.h>
#else
typedef int cudaError_t, cublasStatus_t, cufftResult, cublasOperation_t, libraryPropertyType, cufftType, cufftHandle;
typedef int cublasPointerMode_t, cublasFillMode_t, cublasSideMode_t, cublasDiagType_t;
typedef void *cublasHandle_t;
typedef struct { float x, y; } cuComplex, cufftComplex;
typedef struct { double x, y; } cuDoubleComplex, cufftDoubleComplex;
struct cudaDeviceProp { char name[256]; };
enum cudaMemcpyKind { cudaMemcpyHostToDevice = 1, cudaMemcpyDeviceToHost = 2 };
enum { CUBLAS_POINTER_MODE_DEVICE = 1, CUBLAS_FILL_MODE_UPPER = 1, CUBLAS_SIDE_RIGHT = 1, CUBLAS_DIAG_UNIT = 1 };
enum { CUBLAS_OP_N = 0, CUFFT_C2C = 0x29, CUFFT_Z2Z = 0x69 };
#endif

typedef _Complex double wide;
enum { WANTED = 1, REFUSED_LENGTH = 13 };
static _Thread_local int current;
static int context, pointerMode;

/* Device addresses are disguised, so that a mix-up with a host address faults. */
static void *flip(const void *p) { return (void *)((size_t)p ^ (size_t)1 << 62); }

const char *cudaGetErrorString(cudaError_t e) { return e ? "a fake error" : "no error"; }
cudaError_t cudaGetDeviceCount(int *count) { *count = 2; return 0; }
cudaError_t cudaSetDevice(int device) { current = device; return 0; }
cudaError_t cudaDeviceSynchronize(void) { return current != WANTED; }
cudaError_t cudaMalloc(void **p, size_t size) { *p = flip(malloc(size)); return current != WANTED; }
cudaError_t cudaFree(void *p) { free(flip(p)); return 0; }

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *p, int device) {
	strcpy(p->name, device == WANTED ? "Fake GPU" : "Fake GPU Ti");
	return 0;
}

cudaError_t cudaMemcpy(void *dst, const void *src, size_t size, enum cudaMemcpyKind kind) {
	memcpy(kind == cudaMemcpyHostToDevice ? flip(dst) : dst, kind == cudaMemcpyDeviceToHost ? flip(src) : src, size);
	return 0;
}

cublasStatus_t cublasGetProperty(libraryPropertyType part, int *value) { *value = 13 - part; return 0; }
cublasStatus_t cublasCreate_v2(cublasHandle_t *h) { *h = (void *)&context; return current != WANTED; }
cublasStatus_t cublasDestroy_v2(cublasHandle_t h) { return h != (void *)&context; }
cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t h, cublasPointerMode_t mode) { pointerMode = mode; return 0; }

static void *scalar(const void *p) { return pointerMode == CUBLAS_POINTER_MODE_DEVICE ? flip(p) : (void *)p; }

static float *at(const float *A, int ld, cublasOperation_t op, int i, int j) {
	return (float *)flip(A) + (op == CUBLAS_OP_N ? i + j * ld : j + i * ld);
}

static float scaled(const float *beta, const float *x) { return *(float *)scalar(beta) == 0 ? 0 : *beta * *x; }

/* One routine for each way in which cuBLAS departs from the reference BLAS. */

cublasStatus_t cublasIsamax_v2(cublasHandle_t h, int n, const float *x, int inc, int *result) {
	int best = 0;
	for (int i = 0; i < n; i++)
		if (fabsf(*at(x, inc, 0, 0, i)) > fabsf(*at(x, inc, 0, 0, best))) best = i;
	*(int *)scalar(result) = best + 1;
	return 0;
}

cublasStatus_t cublasSgeam(cublasHandle_t h, cublasOperation_t ta, cublasOperation_t tb, int m, int n,
	const float *alpha, const float *A, int lda, const float *beta, const float *B, int ldb, float *C, int ldc) {
	for (int e = 0; e < m * n; e++) {
		int i = e % m, j = e / m;
		*at(C, ldc, 0, i, j) = scaled(alpha, at(A, lda, ta, i, j)) + scaled(beta, at(B, ldb, tb, i, j));
	}
	return 0;
}

cublasStatus_t cublasSsyrkx(cublasHandle_t h, cublasFillMode_t uplo, cublasOperation_t op, int n, int k,
	const float *alpha, const float *A, int lda, const float *B, int ldb, const float *beta, float *C, int ldc) {
	for (int e = 0; e < n * n; e++) {
		int i = e % n, j = e / n;
		float sum = 0, *c = at(C, ldc, 0, i, j);
		for (int l = 0; l < k; l++) sum += *at(A, lda, op, i, l) * *at(B, ldb, op, j, l);
		if (uplo == CUBLAS_FILL_MODE_UPPER ? i <= j : i >= j) *c = scaled(alpha, &sum) + scaled(beta, c);
	}
	return 0;
}

/* Only C = alpha·B·A for a lower triangle, which can run in place from the first column on. */
cublasStatus_t cublasStrmm_v2(cublasHandle_t h, cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t op,
	cublasDiagType_t diag, int m, int n, const float *alpha, const float *A, int lda, const float *B, int ldb,
	float *C, int ldc) {
	for (int e = 0; e < m * n; e++) {
		int i = e % m, j = e / m;
		float sum = 0;
		for (int l = j; l < n; l++) sum += *at(B, ldb, 0, i, l) * *at(A, lda, op, l, j);
		*at(C, ldc, 0, i, j) = scaled(alpha, &sum);
	}
	return side != CUBLAS_SIDE_RIGHT || uplo == CUBLAS_FILL_MODE_UPPER || diag == CUBLAS_DIAG_UNIT;
}

#define GEMM(X, T, C)                                                                                                  \
	cublasStatus_t cublas##X##gemmStridedBatched(cublasHandle_t h, cublasOperation_t ta, cublasOperation_t tb, int m,  \
		int n, int k, const T *alpha, const T *A, int lda, long long sa, const T *B, int ldb, long long sb,            \
		const T *beta, T *Out, int ldc, long long sc, int batch) {                                                     \
		C *a = flip(A), *b = flip(B), *c = flip(Out), x = *(C *)scalar(alpha), y = *(C *)scalar(beta);                 \
		for (; batch--; a += sa, b += sb, c += sc)                                                                     \
			for (int e = 0; e < m * n; e++) {                                                                          \
				int i = e % m, j = e / m;                                                                              \
				C sum = 0;                                                                                             \
				for (int l = 0; l < k; l++)                                                                            \
					sum += a[ta == CUBLAS_OP_N ? i + l * lda : l + i * lda] *                                          \
					       b[tb == CUBLAS_OP_N ? l + j * ldb : j + l * ldb];                                           \
				c[i + j * ldc] = x * sum + (y == 0 ? 0 : y * c[i + j * ldc]);                                          \
			}                                                                                                          \
		return h != (void *)&context || current != WANTED;                                                             \
	}                                                                                                                  \
	cublasStatus_t cublas##X##gemm_v2(cublasHandle_t h, cublasOperation_t ta, cublasOperation_t tb, int m, int n,      \
		int k, const T *alpha, const T *A, int lda, const T *B, int ldb, const T *beta, T *Out, int ldc) {             \
		return cublas##X##gemmStridedBatched(h, ta, tb, m, n, k, alpha, A, lda, 0, B, ldb, 0, beta, Out, ldc, 0, 1);   \
	}
GEMM(S, float, float)
GEMM(D, double, double)
GEMM(C, cuComplex, _Complex float)
GEMM(Z, cuDoubleComplex, wide)

enum { HANDLE = 7 };
static struct { int rank, n[3], size, batch, type; } plan;

cufftResult cufftGetProperty(libraryPropertyType part, int *value) { *value = 12 - part; return 0; }
cufftResult cufftDestroy(cufftHandle h) { return h != HANDLE; }

cufftResult cufftPlanMany(cufftHandle *h, int rank, int *n, int *inembed, int istride, int idist, int *onembed,
	int ostride, int odist, cufftType type, int batch) {
	plan.rank = rank, plan.size = idist, plan.batch = batch, plan.type = type, *h = HANDLE;
	memcpy(plan.n, n, rank * sizeof *n);
	return n[0] == REFUSED_LENGTH || inembed || onembed || istride != 1 || ostride != 1 || idist != odist;
}

static wide twiddle(int j, int k, int sign) {
	double turns = 0;
	for (int axis = plan.rank; axis--; j /= plan.n[axis], k /= plan.n[axis])
		turns += (double)(j % plan.n[axis] * (k % plan.n[axis]) % plan.n[axis]) / plan.n[axis];
	return __builtin_complex(cos(2 * M_PI * turns), sign * sin(2 * M_PI * turns));
}

#define EXEC(X, T, C)                                                                                                  \
	cufftResult cufftExec##X(cufftHandle h, T *In, T *Out, int sign) {                                                 \
		C *in = flip(In), *out = flip(Out);                                                                            \
		for (int e = 0; e < plan.size * plan.batch; e++) {                                                             \
			wide sum = 0;                                                                                              \
			for (int j = 0; j < plan.size; j++)                                                                        \
				sum += in[e - e % plan.size + j] * twiddle(j, e % plan.size, sign);                                    \
			out[e] = sum;                                                                                              \
		}                                                                                                              \
		return h != HANDLE || plan.type != CUFFT_##X || current != WANTED;                                             \
	}
EXEC(C2C, cufftComplex, _Complex float)
EXEC(Z2Z, cufftDoubleComplex, wide)
