package array_test

import (
	"fmt"
	"log"

	"github.com/clnum/clnum/array"
	"github.com/clnum/clnum/device"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func show[T device.Element](s *device.Stream, a device.Array[T]) {
	values := make([]T, a.Len())
	check(a.Download(s, values))
	fmt.Println(values)
}

// A column and a row broadcast to a matrix, and the whole formula runs as one kernel.
func Example() {
	dev := must(device.Open())
	defer dev.Close()
	s := dev.Stream()

	x := array.Of(must(device.Upload(s, []float32{1, 2}, 2, 1)))
	y := array.Of(must(device.Upload(s, []float32{1, 2, 3})))
	gap := x.Scale(2).Sub(y)
	show(s, must(array.Eval(s, array.Where(array.Less(x, y), gap.Mul(gap), array.Const[float32](-1)))))
	// Output: [-1 0 1 -1 -1 1]
}

func ExampleSum() {
	dev := must(device.Open())
	defer dev.Close()
	s := dev.Stream()

	x := array.Of(must(device.Upload(s, []float32{1, 2, 3, 4, 5, 6}, 2, 3)))
	rows, all := must(device.New[float32](s, 2)), must(device.New[float32](s))
	check(array.Sum(s, rows, x, 1))
	check(array.Sum(s, all, x))
	show(s, rows)
	show(s, all)
	// Output:
	// [6 15]
	// [21]
}

func ExampleCumSum() {
	dev := must(device.Open())
	defer dev.Close()
	s := dev.Stream()

	a := must(device.Upload(s, []float32{3, 1, 4, 1, 5}))
	check(array.CumSum(s, a, array.Of(a), 0))
	show(s, a)
	// Output: [3 4 8 9 14]
}

func ExampleSortPairs() {
	dev := must(device.Open())
	defer dev.Close()
	s := dev.Stream()

	scores := must(device.Upload(s, []float32{0.5, 2, -1, 2}))
	players := must(device.Upload(s, []int32{10, 11, 12, 13}))
	check(array.SortPairs(s, scores, players, scores, players, array.Descending))
	show(s, scores)
	show(s, players)
	// Output:
	// [2 2 0.5 -1]
	// [11 13 10 12]
}

// A column of indices picks whole rows.
func ExampleGather() {
	dev := must(device.Open())
	defer dev.Close()
	s := dev.Stream()

	table := must(device.Upload(s, []float32{1, 2, 3, 4, 5, 6}, 3, 2))
	rows := must(device.Upload(s, []int32{2, 0}, 2, 1))
	picked := must(device.New[float32](s, 2, 2))
	check(array.Gather(s, picked, table, 0, array.Of(rows)))
	show(s, picked)
	fmt.Println(array.Gather(s, picked, table.Slice(0, 0, 2), 0, array.Of(rows)))
	// Output:
	// [5 6 1 2]
	// array.Gather: wrong shape: index holds 2, and the axis of src has length 2
}

func ExampleScatter() {
	dev := must(device.Open())
	defer dev.Close()
	s := dev.Stream()

	a := must(device.New[float32](s, 4))
	index := array.Of(must(device.Upload(s, []int32{3, 0, 3})))
	check(array.Scatter(s, a, 0, index, array.Of(must(device.Upload(s, []float32{7, 8, 9})))))
	show(s, a)
	// Output: [8 0 0 9]
}

func ExampleFilter() {
	dev := must(device.Open())
	defer dev.Close()
	s := dev.Stream()

	x := array.Of(must(device.Upload(s, []float32{3, -1, 4, -1, 5})))
	show(s, must(array.Filter(s, x, array.Greater(x, array.Const[float32](0)))))
	// Output: [3 4 5]
}

func ExampleHistogram() {
	dev := must(device.Open())
	defer dev.Close()
	s := dev.Stream()

	x := array.Of(must(device.Upload(s, []float32{0.5, 1, 1.5, 3, 7})))
	counts := must(device.New[int64](s, 3))
	check(array.Histogram(s, counts, x, []float32{0, 1, 2, 3}))
	show(s, counts)
	// Output: [1 2 1]
}
