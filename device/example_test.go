package device_test

import (
	"errors"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/clnum/clnum/device"
)

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func Example() {
	dev, err := device.Open()
	check(err)
	defer dev.Close()
	s := dev.Stream()

	a, err := device.Upload(s, []float32{1, 2, 3, 4, 5, 6}, 2, 3)
	check(err)
	out := make([]float32, a.Len())
	check(a.T().Download(s, out))
	fmt.Println(a.T(), out)
	// Output: float32[3 2] [1 4 2 5 3 6]
}

func ExampleCopy() {
	dev, err := device.Open()
	check(err)
	defer dev.Close()
	s := dev.Stream()

	m, err := device.New[int32](s, 3, 3)
	check(err)
	row, err := device.Upload(s, []int32{7, 8})
	check(err)
	// Fill the lower right block with copies of the row.
	check(device.Copy(s, m.Slice(0, 1, 3).Slice(1, 1, 3), row.Broadcast(2, 2)))

	out := make([]int32, m.Len())
	check(m.Download(s, out))
	fmt.Println(out)
	// Output: [0 0 0 0 7 8 0 7 8]
}

func ExampleArray_Strided() {
	dev, err := device.Open()
	check(err)
	defer dev.Close()
	s := dev.Stream()

	signal, err := device.Upload(s, []float32{0, 1, 2, 3, 4, 5, 6})
	check(err)
	frames := signal.Strided(0, []int{3, 3}, []int{2, 1}) // Three samples each, two apart.

	out := make([]float32, frames.Len())
	check(frames.Download(s, out))
	fmt.Println(frames.Strides(), out)
	// Output: [2 1] [0 1 2 2 3 4 4 5 6]
}

func ExampleArray_Err() {
	dev, err := device.Open()
	check(err)
	defer dev.Close()

	a, err := device.New[float32](dev.Stream(), 2, 3)
	check(err)
	_, err = a.Slice(1, 0, 4).T().Clone(dev.Stream())
	fmt.Println(errors.Is(err, device.ErrShape))
	fmt.Println(err)
	// Output:
	// true
	// device.Clone: array: wrong shape: no range [0:4] on axis 1 of shape [2 3]
}

func ExampleDevice_NewStream() {
	dev, err := device.Open()
	check(err)
	defer dev.Close()
	other, err := dev.NewStream()
	check(err)

	a, err := device.Upload(other, []float32{1, 2, 3})
	check(err)
	check(device.Copy(other, a, a.Reverse(0)))

	// The download waits for the copy on the other stream, with no event.
	out := make([]float32, a.Len())
	check(a.Download(dev.Stream(), out))
	fmt.Println(out)
	// Output: [3 2 1]
}

func ExampleFromMatrix() {
	dev, err := device.Open(device.Select("host"))
	check(err)
	defer dev.Close()
	s := dev.Stream()

	a, err := device.FromMatrix(s, mat.NewSymDense(2, []float64{1, 2, 0, 3}))
	check(err)
	m, err := device.ToDense(s, a.Reverse(0))
	check(err)
	fmt.Println(mat.Formatted(m))
	// Output:
	// ⎡2  3⎤
	// ⎣1  2⎦
}
