package blas_test

import (
	"fmt"
	"log"

	"github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/device"
)

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func ExampleGemm() {
	dev := must(device.Open())
	defer dev.Close()
	s := dev.Stream()

	a := must(device.Upload(s, []float32{1, 2, 3, 4, 5, 6}, 2, 3))
	c := must(device.New[float32](s, 2, 2))
	if err := blas.Gemm(s, 1, a, a.T(), 0, c); err != nil {
		fmt.Println(err)
	}

	out := make([]float32, c.Len())
	fmt.Println(c.Download(s, out), out)
	// Output: <nil> [14 32 32 77]
}

// One matrix multiplies each of a batch.
func ExampleGemm_batch() {
	dev := must(device.Open())
	defer dev.Close()
	s := dev.Stream()

	swapRows := must(device.Upload(s, []float32{0, 1, 1, 0}, 2, 2))
	batch := must(device.Upload(s, []float32{1, 2, 3, 4, 5, 6, 7, 8}, 2, 2, 2))
	c := must(device.New[float32](s, 2, 2, 2))
	if err := blas.Gemm(s, 1, swapRows, batch, 0, c); err != nil {
		fmt.Println(err)
	}

	out := make([]float32, c.Len())
	fmt.Println(c.Download(s, out), out)
	// Output: <nil> [3 4 1 2 7 8 5 6]
}
