package bench

import (
	"fmt"

	"github.com/clnum/clnum/fft"
	"github.com/clnum/clnum/kernels"
	fftkernels "github.com/clnum/clnum/kernels/fft"
)

func fftRoutines() map[string]routine {
	return map[string]routine{
		"cfft": {fftkernels.Family, fftOptions, describeFFT[complex64]},
		"zfft": {fftkernels.Family, fftOptions, describeFFT[complex128]},
		"sfft": {fftkernels.Family, realOptions, describeReal[float32, complex64]},
		"dfft": {fftkernels.Family, realOptions, describeReal[float64, complex128]},
		"sdct": {fftkernels.Family, trigOptions, describeTrig[float32](fft.DCT1)},
		"ddct": {fftkernels.Family, trigOptions, describeTrig[float64](fft.DCT1)},
		"sdst": {fftkernels.Family, trigOptions, describeTrig[float32](fft.DST1)},
		"ddst": {fftkernels.Family, trigOptions, describeTrig[float64](fft.DST1)},

		"sconv": {fftkernels.Family, convolutionOptions, describeConvolution[float32, float64]},
		"dconv": {fftkernels.Family, convolutionOptions, describeConvolution[float64, float64]},
		"cconv": {fftkernels.Family, convolutionOptions, describeConvolution[complex64, complex128]},
		"zconv": {fftkernels.Family, convolutionOptions, describeConvolution[complex128, complex128]},
		"sstft": {fftkernels.Family, shortTimeOptions, describeShortTime[float32, complex64]},
		"dstft": {fftkernels.Family, shortTimeOptions, describeShortTime[float64, complex128]},
	}
}

// transforms names a batch of each length, in both precisions, that holds about this many elements.
func transforms(elements int, lengths ...int) (names []string) {
	for _, n := range lengths {
		for _, routine := range []string{"cfft", "zfft"} {
			names = append(names, fmt.Sprintf("%s/%d/batch=%d", routine, n, elements/n))
		}
	}
	return names
}

// fftTimeCases returns the headline cases, and then prime, two-dimensional and real ones and convolutions.
func fftTimeCases(t kernels.Target) (headline, assorted []Case) {
	if t.Tier() == kernels.DiscreteGPU {
		rivals := []string{"cuFFT"}
		return list(rivals, transforms(1<<25, 256, 1000, 4096)...), list(rivals, "cfft/1009/batch=8192", "cfft/1080x1920/batch=4",
			"sfft/256/batch=262144", "sfft/1000/batch=67108", "sfft/4096/batch=16384", "sdct/1024/batch=65536",
			"cconv/4096x4096/batch=8192/circular", "sstft/16777216x1024x256", "zfft/1048576/use")
	}
	rivals, elements := []string{"FFTW"}, 1<<21
	if t.Kind == kernels.Host {
		elements /= 2
	}
	return list(rivals, transforms(elements, 1000, 1024, 65536)...), list(rivals, "zfft/1009/batch=256", "cfft/480x640/batch=2",
		"sfft/1024/batch=2048", "ddct/1024/batch=1024", "cconv/1024x1024/batch=512/circular", "sstft/480000x1024x256", "zfft/1048576/use")
}

func fftCheckNames() (names []string) {
	for _, routine := range []string{"cfft", "zfft"} {
		for _, rest := range []string{
			"1000/batch=263",                // Enough signals for a kernel of its own.
			"65536/batch=5/inverse/inplace", // Several passes.
			"1013/batch=7",                  // Bluestein's algorithm.
			"1009/batch=7",                  // Rader's, in the variant that has it.
			"35x39/batch=3/inverse/views",
		} {
			names = append(names, routine+"/"+rest)
		}
	}
	// Forced on the variant that is compiled for each length, every one of these builds a program or two.
	return append(names,
		"sfft/1000/batch=263", "dfft/12x35/batch=3/inverse/views",
		"sdct/1024/batch=259/inplace", "ddct/33/batch=5/type=1/views", "sdst/45/batch=5/type=4", "ddst/34/batch=5/type=3",
		"cconv/256x256/batch=5/circular", "dconv/5000x31/batch=3/same/correlate/views", "sstft/3000x64x16/batch=2",
	)
}

// fftSliceNames are long enough for a device, or have a prime factor that takes them from gonum on the host. Its real
// transforms do not keep our bound.
func fftSliceNames() []string {
	return []string{"zfft/65536/use", "dfft/20011/inverse/use", "ddct/8198/type=3/use"}
}
