package imaging_test

import (
	"fmt"
	"image"
	"image/color"
	"log"

	"golang.org/x/image/math/f64"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/imaging"
)

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// show prints an array row by row.
func show[T device.Element](s *device.Stream, a device.Array[T]) {
	for y := range a.Shape()[0] {
		row := make([]T, a.Index(0, y).Len())
		check(a.Index(0, y).Download(s, row))
		fmt.Println(row)
	}
}

// A thumbnail of a part of a picture.
func Example() {
	dev := must(device.Open())
	defer dev.Close()
	s := dev.Stream()

	picture := image.NewRGBA(image.Rect(0, 0, 8, 8))
	for i := range 8 * 8 {
		picture.Set(i%8, i/8, color.RGBA{R: uint8(i % 2 * 200), B: uint8(i / 8 * 10), A: 255})
	}

	part := must(imaging.Upload[uint8](s, picture.SubImage(image.Rect(0, 4, 8, 8)), imaging.RGBA))
	small := must(device.New[uint8](s, 1, 2, 4))
	check(imaging.Resize(s, small, part, imaging.Area))
	thumbnail := must(imaging.Download(s, small, imaging.RGBA))

	fmt.Println(thumbnail.Bounds(), thumbnail.At(0, 0))
	// Output: (0,0)-(2,1) {100 0 55 255}
}

func ExampleGaussian() {
	dev := must(device.Open())
	defer dev.Close()
	s := dev.Stream()

	a := must(device.Upload(s, []uint8{0, 0, 0, 250, 0, 0, 0}, 1, 7))
	check(imaging.Gaussian(s, a, a, 1, imaging.Replicate))
	show(s, a)
	// Output: [1 14 61 100 61 14 1]
}

func ExampleSobel() {
	dev := must(device.Open())
	defer dev.Close()
	s := dev.Stream()

	a := must(device.Upload(s, []uint8{9, 9, 4, 4, 9, 9, 4, 4}, 2, 4))
	dx := must(device.New[float32](s, 2, 4))
	check(imaging.Sobel(s, dx, device.Array[float32]{}, a, imaging.Replicate))
	show(s, dx)
	// Output:
	// [0 -20 -20 0]
	// [0 -20 -20 0]
}

func ExampleDilate() {
	dev := must(device.Open())
	defer dev.Close()
	s := dev.Stream()

	a := must(device.New[uint8](s, 5, 7))
	check(imaging.Sub(a, image.Rect(3, 2, 4, 3)).Set(s, []uint8{1}))
	check(imaging.Dilate(s, a, a, imaging.Ellipse(7, 5), imaging.Constant{}))
	show(s, a)
	// Output:
	// [0 1 1 1 1 1 0]
	// [1 1 1 1 1 1 1]
	// [1 1 1 1 1 1 1]
	// [1 1 1 1 1 1 1]
	// [0 1 1 1 1 1 0]
}

func ExampleWarp() {
	dev := must(device.Open())
	defer dev.Close()
	s := dev.Stream()

	a := must(device.Upload(s, []uint8{10, 20, 30, 40}, 1, 4))
	right := f64.Aff3{1, 0, 1.5, 0, 1, 0}
	check(imaging.Warp(s, a, a, right, imaging.Linear, imaging.Constant{100}))
	show(s, a)
	// Output: [100 55 15 25]
}

func ExampleHistogram() {
	dev := must(device.Open())
	defer dev.Close()
	s := dev.Stream()

	a := must(device.Upload(s, []uint8{0, 63, 64, 200, 255, 255}, 2, 3))
	counts := must(device.New[int64](s, 1, 4))
	check(imaging.Histogram(s, counts, a))
	show(s, counts)
	// Output: [2 1 0 3]
}

func ExampleIntegral() {
	dev := must(device.Open())
	defer dev.Close()
	s := dev.Stream()

	a := must(device.Upload(s, []uint8{1, 2, 3, 4, 5, 6}, 2, 3))
	sums := must(device.New[uint32](s, 3, 4))
	check(imaging.Integral(s, sums, a))
	show(s, sums)
	// Output:
	// [0 0 0 0]
	// [0 1 3 6]
	// [0 5 12 21]
}
