/* The calls that the cuRAND and cuSPARSE peers make, done slowly on the host, for real types. With WITH_CUDA_HEADERS,
   the compiler holds each definition to NVIDIA's declaration. */
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#ifdef WITH_CUDA_HEADERS
#include <curand.h>
#include <cusparse.h>
#else
typedef int curandStatus_t, curandRngType_t, libraryPropertyType, cudaDataType, cusparseStatus_t, cusparseIndexType_t;
typedef int cusparseIndexBase_t, cusparseOrder_t, cusparseOperation_t, cusparseSpMVAlg_t, cusparseSpMMAlg_t;
typedef void *curandGenerator_t, *cusparseHandle_t, *cusparseSpMatDescr_t, *cusparseDnVecDescr_t, *cusparseDnMatDescr_t;
typedef const void *cusparseConstSpMatDescr_t, *cusparseConstDnVecDescr_t, *cusparseConstDnMatDescr_t;
enum { CURAND_RNG_PSEUDO_PHILOX4_32_10 = 161, CUDA_R_32F = 0, CUDA_R_64F = 1, CUSPARSE_INDEX_32I = 2, CUSPARSE_INDEX_BASE_ZERO = 0 };
enum { CUSPARSE_ORDER_ROW = 2, CUSPARSE_OPERATION_NON_TRANSPOSE = 0, CUSPARSE_SPMV_ALG_DEFAULT = 0, CUSPARSE_SPMM_CSR_ALG2 = 6 };
#endif

/* As in fakecuda.c, device addresses are disguised. */
static void *flip(const void *p) { return (void *)((size_t)p ^ (size_t)1 << 62); }
static int release(const void *p) { free((void *)p); return 0; }

static double gaussian(void) { return sqrt(-2 * log(1 - drand48())) * cos(2 * M_PI * drand48()); }
static unsigned poisson(double mean) {
	unsigned k = 0;
	while ((mean += log(1 - drand48())) > 0) k++;
	return k;
}
#define FILL(value) { for (size_t i = 0; i < n; i++) ((__typeof__(x))flip(x))[i] = value; return 0; }

curandStatus_t curandGetProperty(libraryPropertyType part, int *value) { *value = 10 - part; return 0; }
curandStatus_t curandCreateGenerator(curandGenerator_t *g, curandRngType_t t) { *g = malloc(1); return t != CURAND_RNG_PSEUDO_PHILOX4_32_10; }
curandStatus_t curandDestroyGenerator(curandGenerator_t g) { return release(g); }
curandStatus_t curandGenerate(curandGenerator_t g, unsigned *x, size_t n) FILL(mrand48())
curandStatus_t curandGeneratePoisson(curandGenerator_t g, unsigned *x, size_t n, double mean) FILL(poisson(mean))
curandStatus_t curandGenerateUniform(curandGenerator_t g, float *x, size_t n) FILL(drand48())
curandStatus_t curandGenerateUniformDouble(curandGenerator_t g, double *x, size_t n) FILL(drand48())
curandStatus_t curandGenerateNormal(curandGenerator_t g, float *x, size_t n, float m, float s) FILL(m + s * gaussian())
curandStatus_t curandGenerateNormalDouble(curandGenerator_t g, double *x, size_t n, double m, double s) FILL(m + s * gaussian())
curandStatus_t curandGenerateLogNormal(curandGenerator_t g, float *x, size_t n, float m, float s) FILL(exp(m + s * gaussian()))

typedef struct { int64_t rows, columns, pitch; int *starts, *indices; void *values; } matrix;
static void *keep(matrix m) { matrix *p = malloc(sizeof m); *p = m; return p; }

cusparseStatus_t cusparseGetProperty(libraryPropertyType part, int *value) { *value = 12 - part; return 0; }
cusparseStatus_t cusparseCreate(cusparseHandle_t *h) { *h = malloc(1); return 0; }
cusparseStatus_t cusparseDestroy(cusparseHandle_t h) { return release(h); }
cusparseStatus_t cusparseDestroySpMat(cusparseConstSpMatDescr_t d) { return release(d); }
cusparseStatus_t cusparseDestroyDnVec(cusparseConstDnVecDescr_t d) { return release(d); }
cusparseStatus_t cusparseDestroyDnMat(cusparseConstDnMatDescr_t d) { return release(d); }

cusparseStatus_t cusparseCreateCsr(cusparseSpMatDescr_t *d, int64_t rows, int64_t columns, int64_t entries, void *starts, void *indices,
		void *values, cusparseIndexType_t startType, cusparseIndexType_t indexType, cusparseIndexBase_t base, cudaDataType t) {
	*d = keep((matrix){rows, columns, entries, flip(starts), flip(indices), flip(values)});
	return startType != CUSPARSE_INDEX_32I || indexType != CUSPARSE_INDEX_32I || base != CUSPARSE_INDEX_BASE_ZERO;
}

cusparseStatus_t cusparseCreateDnVec(cusparseDnVecDescr_t *d, int64_t n, void *values, cudaDataType t) {
	*d = keep((matrix){n, 1, 1, .values = flip(values)});
	return 0;
}

cusparseStatus_t cusparseCreateDnMat(cusparseDnMatDescr_t *d, int64_t rows, int64_t columns, int64_t pitch, void *values, cudaDataType t,
		cusparseOrder_t order) {
	*d = keep((matrix){rows, columns, pitch, .values = flip(values)});
	return order != CUSPARSE_ORDER_ROW;
}

#define AT(p, i) (t == CUDA_R_64F ? ((double *)(p))[i] : ((float *)(p))[i])

static int multiply(const void *alpha, const matrix *a, const matrix *b, const void *beta, const matrix *c, cudaDataType t, void *work) {
	if (*(char *)flip(work) != 'p' || AT(beta, 0) != 0 || a->columns != b->rows || a->starts[a->rows] != a->pitch) return 1;
	for (int64_t i = 0; i < c->rows; i++)
		for (int64_t j = 0; j < c->columns; j++) {
			long double sum = 0;
			for (int e = a->starts[i]; e < a->starts[i + 1]; e++) sum += AT(alpha, 0) * AT(a->values, e) * AT(b->values, a->indices[e] * b->pitch + j);
			if (t == CUDA_R_64F) ((double *)c->values)[i * c->pitch + j] = sum;
			if (t == CUDA_R_32F) ((float *)c->values)[i * c->pitch + j] = sum;
		}
	return 0;
}

#define MV cusparseHandle_t h, cusparseOperation_t op, const void *alpha, cusparseConstSpMatDescr_t a, cusparseConstDnVecDescr_t b, \
	const void *beta, cusparseDnVecDescr_t c, cudaDataType t, cusparseSpMVAlg_t algorithm
#define MM cusparseHandle_t h, cusparseOperation_t op, cusparseOperation_t opB, const void *alpha, cusparseConstSpMatDescr_t a, \
	cusparseConstDnMatDescr_t b, const void *beta, cusparseDnMatDescr_t c, cudaDataType t, cusparseSpMMAlg_t algorithm
#define PRODUCT(name, ARGS, wanted) \
	cusparseStatus_t name##_bufferSize(ARGS, size_t *bytes) { *bytes = 1; return op != CUSPARSE_OPERATION_NON_TRANSPOSE || algorithm != wanted; } \
	cusparseStatus_t name##_preprocess(ARGS, void *work) { *(char *)flip(work) = 'p'; return 0; } \
	cusparseStatus_t name(ARGS, void *work) { return multiply(alpha, (void *)a, (void *)b, beta, (void *)c, t, work); }

PRODUCT(cusparseSpMV, MV, CUSPARSE_SPMV_ALG_DEFAULT)
PRODUCT(cusparseSpMM, MM, CUSPARSE_SPMM_CSR_ALG2)
