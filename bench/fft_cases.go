package bench

import (
	"fmt"

	"github.com/clnum/clnum/kernels"
	fftkernels "github.com/clnum/clnum/kernels/fft"
)

func fftRoutines() map[string]routine {
	return map[string]routine{
		"cfft": {fftkernels.Family, fftOptions, describeFFT[complex64]},
		"zfft": {fftkernels.Family, fftOptions, describeFFT[complex128]},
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

// fftTimeCases returns the headline cases, and then prime and two-dimensional ones.
func fftTimeCases(t kernels.Target) (headline, assorted []Case) {
	if t.Kind == kernels.GPU && !t.Unified {
		rivals := []string{"cuFFT"}
		return list(rivals, transforms(1<<25, 256, 1000, 4096)...), list(rivals, "cfft/1009/batch=8192", "cfft/1080x1920/batch=4")
	}
	rivals, elements := []string{"FFTW"}, 1<<21
	if t.Kind == kernels.Host {
		elements /= 2
	}
	return list(rivals, transforms(elements, 1000, 1024, 65536)...), list(rivals, "zfft/1009/batch=256", "cfft/480x640/batch=2")
}

func fftCheckNames() (names []string) {
	for _, routine := range []string{"cfft", "zfft"} {
		for _, rest := range []string{
			"1000/batch=263",                // Enough signals for a kernel of its own.
			"65536/batch=5/inverse/inplace", // Several passes.
			"1009/batch=7",                  // Bluestein's algorithm.
			"35x39/batch=3/inverse/views",
		} {
			names = append(names, routine+"/"+rest)
		}
	}
	return names
}
