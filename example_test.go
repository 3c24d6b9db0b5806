package clnum_test

import (
	"fmt"
	"log"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/mat"

	"github.com/clnum/clnum"
	"github.com/clnum/clnum/device"
)

func ExampleUse() {
	dev, err := device.Open()
	if err != nil {
		log.Fatal(err)
	}
	undo := clnum.Use(dev)
	defer undo()

	// From here on this is an ordinary gonum program.
	const n = 500
	a := mat.NewDense(n, n, nil)
	a.Apply(func(i, _ int, _ float64) float64 { return float64(i + 1) }, a)
	var c mat.Dense
	c.Mul(a, a.T())
	fmt.Println(mat.Formatted(c.Slice(0, 2, 0, 3)))
	// Output:
	// ⎡ 500  1000  1500⎤
	// ⎣1000  2000  3000⎦
}

func ExampleLAPACK() {
	dev, err := device.Open()
	if err != nil {
		log.Fatal(err)
	}
	impl := clnum.LAPACK(dev)

	a, pivots, b := []float64{1, 2, 4, 4}, make([]int, 2), []float64{5, 12}
	ok := impl.Dgetrf(2, 2, a, 2, pivots)
	impl.Dgetrs(blas.NoTrans, 2, 1, a, 2, pivots, b, 1)
	fmt.Println(ok, pivots, b)
	// Output: true [1 1] [1 2]
}

func ExampleBLAS() {
	dev, err := device.Open()
	if err != nil {
		log.Fatal(err)
	}
	impl := clnum.BLAS(dev, clnum.Offload(clnum.Always)) // gonum's globals stay as they are.

	a, b, c := []float32{1, 2, 3, 4}, []float32{5, 6, 7, 8}, make([]float32, 4)
	impl.Sgemm(blas.NoTrans, blas.NoTrans, 2, 2, 2, 1, a, 2, b, 2, 0, c, 2)
	fmt.Println(c, "with", dev.Stats().Fallbacks, "fallbacks")
	// Output: [19 22 43 50] with 0 fallbacks
}
