package lapack_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/lapack"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[V any](v V, err error) V {
	check(err)
	return v
}

func values(s *device.Stream, a device.Array[float32]) []float32 {
	out := make([]float32, a.Len())
	check(a.Download(s, out))
	return out
}

func ExampleGesv() {
	dev := must(device.Open())
	defer dev.Close()
	s := dev.Stream()

	a := must(device.Upload(s, []float32{2, 1, -1, -3, -1, 2, -2, 1, 2}, 3, 3))
	b := must(device.Upload(s, []float32{8, -11, -3}))
	pivots := must(device.New[int32](s, 3))
	check(lapack.Gesv(s, a, pivots, b))
	fmt.Printf("%.3f\n", values(s, b))
	// Output: [2.000 3.000 -1.000]
}

// A matrix that fails does not stop the rest of its batch.
func ExamplePosv() {
	dev := must(device.Open())
	defer dev.Close()
	s := dev.Stream()

	a := must(device.Upload(s, []float32{4, 2, 2, 2, 1, 2, 2, 1, 9, 0, 0, 4}, 3, 2, 2))
	b := must(device.Upload(s, []float32{8, 6, 7, 7, 27, 16}, 3, 2, 1))
	err := lapack.Posv(s, lapack.Lower, a, b)
	if bad, ok := errors.AsType[*lapack.IndefiniteError](err); ok {
		fmt.Println("matrix", bad.Matrix, "fails at", bad.Index)
	}
	fmt.Printf("%.3f\n", values(s, b))
	// Output:
	// matrix 1 fails at 1
	// [1.000 2.000 7.000 7.000 3.000 4.000]
}

// This fits a line to four points.
func ExampleGels() {
	dev := must(device.Open())
	defer dev.Close()
	s := dev.Stream()

	a := must(device.Upload(s, []float32{1, 1, 1, 2, 1, 3, 1, 4}, 4, 2))
	y := must(device.Upload(s, []float32{6, 5, 7, 10}))
	check(lapack.Gels(s, a, y))
	line := values(s, y.Slice(0, 0, 2))
	fmt.Printf("y = %.2f + %.2f·x\n", line[0], line[1])
	// Output: y = 3.50 + 1.40·x
}

// This finds an orthonormal basis for the columns of a matrix.
func ExampleOrgqr() {
	dev := must(device.Open())
	defer dev.Close()
	s := dev.Stream()

	a := must(device.Upload(s, []float32{1, 3, 2, 3, 2, 0}, 3, 2))
	tau := must(device.New[float32](s, 2))
	check(lapack.Geqrf(s, a, tau))
	check(lapack.Orgqr(s, a, tau))
	fmt.Printf("%.3f\n", values(s, a.T()))
	// Output: [-0.333 -0.667 -0.667 -0.667 -0.333 0.667]
}

func ExampleGecon() {
	dev := must(device.Open())
	defer dev.Close()
	s := dev.Stream()

	a := must(device.Upload(s, []float32{1, 2, 3, 4}, 2, 2))
	norm := must(lapack.Lange(s, lapack.MaxColumnSum, a))
	check(lapack.Getrf(s, a, must(device.New[int32](s, 2))))
	fmt.Printf("%.1f\n", 1/must(lapack.Gecon(s, lapack.MaxColumnSum, a, norm)))
	// Output: 21.0
}
