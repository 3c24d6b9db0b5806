package fourier_test

import (
	"fmt"
	"math"
	"math/cmplx"

	"github.com/clnum/clnum/fft/fourier"
)

// Find the period of a signal whose length is prime, which takes gonum seconds.
func Example() {
	samples := make([]float64, 65537)
	for j := range samples {
		samples[j] = math.Sin(2 * math.Pi * float64(j) / 40)
	}
	t := fourier.NewFFT(len(samples))
	peak, coeff := 0, t.Coefficients(nil, samples)
	for k, c := range coeff {
		if cmplx.Abs(c) > cmplx.Abs(coeff[peak]) {
			peak = k
		}
	}
	fmt.Printf("%.0f samples\n", 1/t.Freq(peak))
	// Output: 40 samples
}
