package fft_test

import (
	"fmt"
	"log"
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/dsp/window"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/fft"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Find the pitch of a tone: one second of it, sampled 1000 times.
func Example() {
	dev, err := device.Open()
	check(err)
	defer dev.Close()
	s := dev.Stream()

	samples := make([]complex64, 1000)
	for j := range samples {
		samples[j] = complex(float32(math.Sin(2*math.Pi*440*float64(j)/1000)), 0)
	}
	x, err := device.Upload(s, samples)
	check(err)

	plan, err := fft.NewPlan[complex64](dev, x.Shape())
	check(err)
	defer plan.Close()
	check(plan.Forward(s, x, x))
	check(x.Download(s, samples))

	for hertz, bin := range samples[:500] {
		if amplitude := cmplx.Abs(complex128(bin)) / 500; amplitude > 0.01 {
			fmt.Printf("%d Hz, amplitude %.2f\n", hertz, amplitude)
		}
	}
	// Output: 440 Hz, amplitude 1.00
}

// Transform each column of a matrix.
func ExampleAxes() {
	dev, err := device.Open()
	check(err)
	defer dev.Close()
	s := dev.Stream()

	values := []complex64{
		1, 2, 3,
		10, 20, 30,
	}
	x, err := device.Upload(s, values, 2, 3)
	check(err)

	plan, err := fft.NewPlan[complex64](dev, x.Shape(), fft.Axes(0))
	check(err)
	defer plan.Close()
	check(plan.Forward(s, x, x))
	check(x.Download(s, values))

	fmt.Println(real(values[0]), real(values[1]), real(values[2]))
	fmt.Println(real(values[3]), real(values[4]), real(values[5]))
	// Output:
	// 11 22 33
	// -9 -18 -27
}

// A round trip multiplies the signal by its length.
func ExamplePlan_Inverse() {
	dev, err := device.Open()
	check(err)
	defer dev.Close()
	s := dev.Stream()

	values := []complex64{1, 2, 3, 4, 5}
	x, err := device.Upload(s, values)
	check(err)
	spectrum, err := device.New[complex64](s, len(values))
	check(err)

	plan, err := fft.NewPlan[complex64](dev, x.Shape())
	check(err)
	defer plan.Close()
	check(plan.Forward(s, spectrum, x))
	check(plan.Inverse(s, x, spectrum))
	check(x.Download(s, values))

	for _, z := range values {
		fmt.Printf("%.0f ", real(z))
	}
	// Output: 5 10 15 20 25
}

// A real signal needs only the lower half of its spectrum.
func ExampleRealPlan() {
	dev, err := device.Open()
	check(err)
	defer dev.Close()
	s := dev.Stream()

	signal, err := device.Upload(s, []float32{1, 2, 3, 4})
	check(err)
	plan, err := fft.NewRealPlan[float32, complex64](dev, signal.Shape())
	check(err)
	defer plan.Close()
	spectrum, err := device.New[complex64](s, plan.SpectrumShape()...)
	check(err)
	check(plan.Forward(s, spectrum, signal))

	bins := make([]complex64, spectrum.Len())
	check(spectrum.Download(s, bins))
	for k, hertz := range fft.RealFrequencies(4, 8000) {
		fmt.Printf("%.0f Hz: %.2f\n", hertz, cmplx.Abs(complex128(bins[k])))
	}
	// Output:
	// 0 Hz: 10.00
	// 2000 Hz: 2.83
	// 4000 Hz: 2.00
}

// The cosine transform of JPEG gathers a smooth block into its first coefficients.
func ExampleTrigForward() {
	dev, err := device.Open()
	check(err)
	defer dev.Close()
	s := dev.Stream()

	values := []float32{10, 12, 15, 17}
	block, err := device.Upload(s, values)
	check(err)
	check(fft.TrigForward(s, fft.DCT2, block, block, fft.Norm(fft.Orthonormal)))
	check(block.Download(s, values))
	fmt.Printf("%.1f\n", values[:2])
	// Output: [27.0 -5.4]
}

// Smooth each row with a moving average.
func ExampleConvolution() {
	dev, err := device.Open()
	check(err)
	defer dev.Close()
	s := dev.Stream()

	values := []float32{3, 3, 9, 3, 3, 6, 6, 6, 6, 6}
	rows, err := device.Upload(s, values, 2, 5)
	check(err)
	average, err := device.Upload(s, []float32{1. / 3, 1. / 3, 1. / 3})
	check(err)
	plan, err := fft.NewConvolution(s, rows.Shape(), average, fft.Same, fft.Axes(1))
	check(err)
	defer plan.Close()
	check(plan.Apply(s, rows, rows))
	check(rows.Download(s, values))
	fmt.Printf("%.0f\n", values)
	// Output: [2 5 5 5 2 4 6 6 6 4]
}

// Cut a signal into the spectra of overlapping frames, and put it together again.
func ExampleShortTime() {
	dev, err := device.Open()
	check(err)
	defer dev.Close()
	s := dev.Stream()

	values := []float32{3, 1, 4, 1, 5, 9, 2, 6, 5, 3}
	signal, err := device.Upload(s, values)
	check(err)
	plan, err := fft.NewShortTime[float32, complex64](dev, signal.Shape(), window.NewValues(window.Hann, 8), 2, fft.Same)
	check(err)
	defer plan.Close()
	spectra, err := device.New[complex64](s, plan.SpectrumShape()...)
	check(err)
	check(plan.Forward(s, spectra, signal))
	check(plan.Inverse(s, signal, spectra))
	check(signal.Download(s, values))
	fmt.Printf("%v %.0f\n", spectra, values)
	// Output: complex64[6 5] [3 1 4 1 5 9 2 6 5 3]
}
