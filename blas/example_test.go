package blas_test

import (
	"errors"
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

// Buffers as cuBLAS has them: flat, column-major, and with a leading dimension.
func ExampleGemm_columnMajor() {
	dev := must(device.Open())
	defer dev.Close()
	s := dev.Stream()

	// cublasSgemm(h, CUBLAS_OP_T, CUBLAS_OP_N, m, n, k, &one, A, lda, B, ldb, &zero, C, ldc)
	const m, n, k, lda, ldb, ldc = 2, 2, 2, 3, 2, 3
	bufA := must(device.Upload(s, []float32{1, 2, -1, 3, 4, -1}))
	bufB := must(device.Upload(s, []float32{5, 6, 7, 8}))
	bufC := must(device.New[float32](s, ldc*n))
	a := bufA.Strided(0, []int{k, m}, []int{1, lda})
	b := bufB.Strided(0, []int{k, n}, []int{1, ldb})
	c := bufC.Strided(0, []int{m, n}, []int{1, ldc})
	if err := blas.Gemm(s, 1, a.T(), b, 0, c); err != nil {
		fmt.Println(err)
	}

	out := make([]float32, bufC.Len())
	fmt.Println(bufC.Download(s, out), out)
	// Output: <nil> [17 39 0 23 53 0]
}

// Conjugate gradients, with no wait inside the loop: every scalar stays on the device.
func ExampleAxpbyRatio() {
	dev := must(device.Open())
	defer dev.Close()
	s := dev.Stream()
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	upload := func(values []float32, shape ...int) device.Array[float32] {
		return must(device.Upload(s, values, shape...))
	}

	// The upper band of a tridiagonal matrix, with 2 on the diagonal and -1 beside it.
	a := blas.BandOf(upload([]float32{2, -1, 2, -1, 2, 0}, 3, 2), 3, 0, 1)
	b, zeros := []float32{0, 0, 4}, make([]float32, 3)
	x, r, p, ap, dots := upload(zeros), upload(b), upload(b), upload(zeros), upload(zeros)
	rr, next, pap := dots.Index(0, 0), dots.Index(0, 1), dots.Index(0, 2)
	type ratio = blas.Ratio[float32]
	one := ratio{Const: 1}

	check(blas.DotTo(s, r, r, rr))
	for range 3 {
		check(blas.Sbmv(s, 1, a, p, 0, ap))
		check(blas.DotTo(s, p, ap, pap))
		check(blas.AxpbyRatio(s, ratio{Const: 1, Num: rr, Den: pap}, p, one, x))
		check(blas.AxpbyRatio(s, ratio{Const: -1, Num: rr, Den: pap}, ap, one, r))
		check(blas.DotTo(s, r, r, next))
		check(blas.AxpbyRatio(s, one, r, ratio{Const: 1, Num: next, Den: rr}, p))
		rr, next = next, rr
	}

	out := make([]float32, 3)
	check(x.Download(s, out))
	fmt.Printf("%.3f\n", out)
	// Output: [1.000 2.000 3.000]
}

func ExampleTrsm() {
	dev := must(device.Open())
	defer dev.Close()
	s := dev.Stream()

	// Solve L·Lᵀ·x = b. The transpose of a lower triangle is an upper one.
	l := must(device.Upload(s, []float32{2, 0, 1, 3}, 2, 2))
	b := must(device.Upload(s, []float32{8, 22}, 2, 1))
	x := make([]float32, 2)
	err := errors.Join(
		blas.Trsm(s, blas.Left, blas.Lower, blas.NonUnit, 1, l, b),
		blas.Trsm(s, blas.Left, blas.Upper, blas.NonUnit, 1, l.T(), b),
		b.Download(s, x))
	fmt.Println(x, err)
	// Output: [1 2] <nil>
}
