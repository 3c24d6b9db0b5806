package lapack_test

import (
	"errors"
	"fmt"
	"math"

	"github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/lapack"
)

func ExampleSyev() {
	dev := must(device.Open())
	defer dev.Close()
	s := dev.Stream()

	a := must(device.Upload(s, []float32{2, 1, 1, 1, 3, 2, 1, 2, 3}, 3, 3))
	w, z := must(device.New[float32](s, 3)), must(device.New[float32](s, 3, 3))
	check(lapack.Syev(s, lapack.Lower, a, w, z))
	fmt.Printf("values %.3f\n", values(s, w))

	last := values(s, z.Index(1, 2))
	fmt.Printf("the last vector is a multiple of [1 %.3f %.3f]\n", last[1]/last[0], last[2]/last[0])
	// Output:
	// values [1.000 1.438 5.562]
	// the last vector is a multiple of [1 1.781 1.781]
}

// The best approximation of rank one.
func ExampleGesvd() {
	dev := must(device.Open())
	defer dev.Close()
	s := dev.Stream()

	a := must(device.Upload(s, []float32{3, 2, 2, 3, 2, 2}, 3, 2))
	sigma, u, vt := must(device.New[float32](s, 2)), must(device.New[float32](s, 3, 2)), must(device.New[float32](s, 2, 2))
	check(lapack.Gesvd(s, a, sigma, u, vt))
	found := values(s, sigma)
	check(blas.Gemm(s, found[0], u.Slice(1, 0, 1), vt.Slice(0, 0, 1), 0, a))
	fmt.Printf("%.3f\n%.3f\n", found, values(s, a))
	// Output:
	// [5.745 1.000]
	// [2.500 2.500 2.500 2.500 2.000 2.000]
}

func ExampleConvergenceError() {
	dev := must(device.Open())
	defer dev.Close()
	s := dev.Stream()

	batch := must(device.Upload(s, []float32{0, 2, 3, 0, 1, float32(math.NaN()), 0, 1}, 2, 2, 2))
	sigma := must(device.New[float32](s, 2, 2))
	var none device.Array[float32]
	if e, ok := errors.AsType[*lapack.ConvergenceError](lapack.Gesvd(s, batch, sigma, none, none)); ok {
		fmt.Println(e)
	}
	fmt.Printf("%.3f\n", values(s, sigma.Index(0, 0)))
	// Output:
	// matrix 1 cannot be decomposed: it holds a NaN or Inf
	// [3.000 2.000]
}
