/* The calls that the NPP peer makes, for four channels of 8 bits, in the manner of fakecuda.c. */
#include <stddef.h>

#ifdef WITH_CUDA_HEADERS
#include <npp.h>
#else
typedef unsigned char Npp8u;
typedef int NppStatus, NppiBorderType, cudaError_t;
typedef struct { int width, height; } NppiSize;
typedef struct { int x, y; } NppiPoint;
typedef struct { int x, y, width, height; } NppiRect;
typedef struct {
	void *hStream;
	int nCudaDeviceId, nMultiProcessorCount, nMaxThreadsPerMultiProcessor, nMaxThreadsPerBlock;
	size_t nSharedMemPerBlock;
	int nCudaDevAttrComputeCapabilityMajor, nCudaDevAttrComputeCapabilityMinor, nStreamFlags, nReserved0;
} NppStreamContext;
enum cudaDeviceAttr {
	cudaDevAttrMaxThreadsPerBlock = 1, cudaDevAttrMaxSharedMemoryPerBlock = 8, cudaDevAttrMultiProcessorCount = 16,
	cudaDevAttrMaxThreadsPerMultiProcessor = 39, cudaDevAttrComputeCapabilityMajor = 75, cudaDevAttrComputeCapabilityMinor = 76
};
enum { NPP_BORDER_REPLICATE = 2, NPPI_INTER_NN = 1 };
#endif

static void *flip(const void *p) { return (void *)((size_t)p ^ (size_t)1 << 62); }

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device) { *value = attribute; return device != 1; }

static int sound(NppStreamContext c) {
	return !c.hStream && !c.nStreamFlags && c.nCudaDeviceId == 1 && c.nMultiProcessorCount == cudaDevAttrMultiProcessorCount &&
		c.nMaxThreadsPerMultiProcessor == cudaDevAttrMaxThreadsPerMultiProcessor && c.nMaxThreadsPerBlock == cudaDevAttrMaxThreadsPerBlock &&
		c.nSharedMemPerBlock == cudaDevAttrMaxSharedMemoryPerBlock && c.nCudaDevAttrComputeCapabilityMajor == cudaDevAttrComputeCapabilityMajor &&
		c.nCudaDevAttrComputeCapabilityMinor == cudaDevAttrComputeCapabilityMinor;
}

static int inside(int i, int n) { return i < 0 ? 0 : i < n ? i : n - 1; }

NppStatus nppiFilterGaussAdvancedBorder_8u_C4R_Ctx(const Npp8u *src, int srcStep, NppiSize size, NppiPoint offset, Npp8u *dst, int dstStep,
	NppiSize roi, const int taps, const float *kernel, NppiBorderType border, NppStreamContext context) {
	if (!sound(context) || border != NPP_BORDER_REPLICATE || offset.x || offset.y) return -1;
	src = flip(src), dst = flip(dst), kernel = flip(kernel);
	for (int y = 0; y < roi.height; y++)
		for (int j = 0; j < 4 * roi.width; j++) {
			float sum = 0.5;
			for (int i = 0; i < taps; i++)
				for (int k = 0; k < taps; k++)
					sum += kernel[i] * kernel[k] * src[inside(y + i - taps / 2, size.height) * srcStep + 4 * inside(j / 4 + k - taps / 2, size.width) + j % 4];
			dst[y * dstStep + j] = sum;
		}
	return 0;
}

NppStatus nppiResize_8u_C4R_Ctx(const Npp8u *src, int srcStep, NppiSize srcSize, NppiRect from, Npp8u *dst, int dstStep, NppiSize dstSize,
	NppiRect to, int interpolation, NppStreamContext context) {
	if (!sound(context) || interpolation != NPPI_INTER_NN || from.x || from.y || to.x || to.y) return -1;
	src = flip(src), dst = flip(dst);
	for (int y = 0; y < to.height; y++)
		for (int j = 0; j < 4 * to.width; j++)
			dst[y * dstStep + j] = src[(2 * y + 1) * from.height / (2 * dstSize.height) * srcStep + 4 * ((j / 4 * 2 + 1) * srcSize.width / (2 * to.width)) + j % 4];
	return 0;
}
