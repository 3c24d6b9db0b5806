package bench

import (
	"fmt"
	"math"

	"github.com/clnum/clnum/kernels"
)

// scale holds the sizes that are large for a device: beyond a GPU's cache, or a few milliseconds on a CPU.
type scale struct{ vectorBytes, level2, level3 int }

func scaleOf(t kernels.Target) scale {
	switch t.Tier() {
	case kernels.DiscreteGPU:
		return scale{1 << 28, 8192, 4096}
	case kernels.ManyUnits:
		return scale{1 << 27, 6144, 1536}
	}
	return scale{1 << 25, 3072, 768}
}

func (s scale) copyName() string { return fmt.Sprintf("copy/%d", s.vectorBytes/kernels.Float32.Size()) }

// mostPoints is the size of the largest batch.
func (s scale) mostPoints() int { return s.vectorBytes / kernels.Complex128.Size() }

// affords reports whether p is about as large as the largest of the other lists, or smaller.
func (s scale) affords(p *problem) bool {
	return totalBytes(p.operands...) <= float64(2*s.vectorBytes) && (p.unit == bandwidthUnit || p.work <= 4*math.Pow(float64(s.level3), 3))
}

// libraries names the peers that are made for a device.
type libraries struct{ blas, fft, lapack string }

func ownLibraries(t kernels.Target) libraries {
	switch {
	case t.Kind != kernels.GPU:
		return libraries{"OpenBLAS", "FFTW", "OpenBLAS"}
	case t.Vendor == kernels.NVIDIA:
		return libraries{"cuBLAS", "cuFFT", "cuSOLVER"}
	}
	return libraries{"CLBlast", "clFFT", "OpenBLAS"}
}
