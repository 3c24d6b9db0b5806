package sparse_test

import (
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/sparse"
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

func values(s *device.Stream, a device.Array[float64]) []float64 {
	out := make([]float64, a.Len())
	check(a.Download(s, out))
	return out
}

func ExampleMulVec() {
	dev := must(device.Open())
	defer dev.Close()
	s := dev.Stream()

	a := must(sparse.FromTriplets(s, 3, 2, []sparse.Triplet[float64]{
		{Row: 2, Col: 1, Value: 4},
		{Row: 0, Col: 0, Value: 1},
		{Row: 0, Col: 0, Value: 2}, // Added to the one before.
	}))
	defer a.Close()
	x, y := must(device.Upload(s, []float64{10, 100})), must(device.New[float64](s, 3))
	check(sparse.MulVec(s, 1, a, x, 0, y))
	fmt.Println(a.NNZ(), values(s, y))
	// Output: 2 [30 0 400]
}

func ExampleCSR_Transpose() {
	dev := must(device.Open())
	defer dev.Close()
	s := dev.Stream()

	a := must(sparse.FromMatrix(s, mat.NewDense(2, 3, []float64{1, 0, 2, 0, 3, 0})))
	b, c := must(device.Upload(s, []float64{1, 2, 10, 20}, 2, 2)), must(device.New[float64](s, 3, 2))
	check(sparse.MulMat(s, 1, must(a.Transpose(s)), b, 0, c))
	fmt.Println(values(s, c))
	// Output: [1 2 30 60 2 4]
}

// The temperature along an evenly heated rod whose ends are kept at zero.
func ExampleCG() {
	dev := must(device.Open())
	defer dev.Close()
	s := dev.Stream()

	a := must(sparse.FromMatrix(s, mat.NewSymBandDense(5, 1, []float64{2, -1, 2, -1, 2, -1, 2, -1, 2, 0})))
	heat, x := must(device.Upload(s, []float64{2, 2, 2, 2, 2})), must(device.New[float64](s, 5))
	result := must(sparse.CG(s, a, heat, x, sparse.Settings{Tolerance: 1e-10}))
	fmt.Printf("%.3f after %d iterations\n", values(s, x), result.Iterations)
	// Output: [5.000 8.000 9.000 8.000 5.000] after 3 iterations
}

func ExampleBiCGSTAB() {
	dev := must(device.Open())
	defer dev.Close()
	s := dev.Stream()

	a := must(sparse.FromCompressed(s, 3, 3, []int{0, 2, 4, 6}, []int{0, 1, 1, 2, 0, 2}, []float64{4, 1, 5, 2, -1, 3}))
	b, x := must(device.Upload(s, []float64{6, 16, 8})), must(device.New[float64](s, 3))
	result := must(sparse.BiCGSTAB(s, a, b, x, sparse.Settings{}))
	fmt.Printf("%.3f %v\n", values(s, x), result.Residual <= 1e-8)
	// Output: [1.000 2.000 3.000] true
}
