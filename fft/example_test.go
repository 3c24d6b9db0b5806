package fft_test

import (
	"fmt"
	"log"
	"math"
	"math/cmplx"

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
