package main

import (
	_ "embed"
	"flag"
	"fmt"
	"image"
	"os"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/examples/internal/outfile"
)

//go:embed shade.cl
var source string

func main() {
	output := flag.String("o", "mandelbrot.png", "the PNG to write")
	width := flag.Int("width", 1200, "its width in pixels")
	flag.Parse()
	picture, err := draw(*width)
	if err == nil {
		err = outfile.Write(*output, picture)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "mandelbrot:", err)
		os.Exit(1)
	}
	fmt.Println("wrote", *output)
}

// draw covers -2.25 to 0.75 on the real axis, and -1.125 to 1.125 on the imaginary one.
func draw(width int) (*image.Gray, error) {
	const steps, widest = 256, 1 << 14
	if width < 4 || width > widest {
		return nil, fmt.Errorf("-width must be from 4 to %d, not %d", widest, width)
	}
	height := width * 3 / 4

	dev, err := device.Open()
	if err != nil {
		return nil, err
	}
	defer dev.Close() // This closes the program and the array too.
	s := dev.Stream()

	program, err := dev.Compile(source)
	if err != nil {
		return nil, err
	}
	greys, err := device.New[uint8](s, height, width)
	if err != nil {
		return nil, err
	}
	err = program.Launch(s, "shade", device.Items(width, height),
		greys, device.Value[complex64](-2.25-1.125i), device.Value(3/float32(width)), device.Value[int32](steps))
	if err != nil {
		return nil, err
	}
	picture := image.NewGray(image.Rect(0, 0, width, height))
	return picture, greys.Download(s, picture.Pix)
}
