package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/examples/internal/outfile"
	"github.com/clnum/clnum/examples/internal/photo"
)

const (
	mostSigma               = 100
	leastSmooth, mostSmooth = 1e-6, 100
)

func main() {
	output := flag.String("o", "", "the PNG to write (default NAME-sharp.png in the current folder)")
	sigma := flag.Float64("sigma", 2, "the standard deviation of the blur, in pixels")
	smooth := flag.Float64("smooth", 0.005, "how much to hold back noise, at the cost of detail")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: deblur [flags] photo")
		flag.PrintDefaults()
	}
	flag.Parse()
	if flag.NArg() != 1 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(os.Stdout, flag.Arg(0), *output, *sigma, *smooth); err != nil {
		fmt.Fprintln(os.Stderr, "deblur:", err)
		os.Exit(1)
	}
}

func run(w io.Writer, input, output string, sigma, smooth float64) error {
	if !(sigma > 0 && sigma <= mostSigma) {
		return fmt.Errorf("-sigma must be above 0 and at most %d, not %v", mostSigma, sigma)
	}
	if !(smooth >= leastSmooth && smooth <= mostSmooth) {
		return fmt.Errorf("-smooth must be from %v to %v, not %v", leastSmooth, mostSmooth, smooth)
	}
	output, err := outfile.Name(input, output, "-sharp")
	if err != nil {
		return err
	}
	picture, err := photo.Read(input)
	if err != nil {
		return err
	}

	dev, err := device.Open()
	if err != nil {
		return err
	}
	defer dev.Close()
	start := time.Now()
	sharp, misfit, err := deblur(dev.Stream(), picture, sigma, smooth)
	if err != nil {
		return err
	}
	elapsed, stats := time.Since(start).Round(time.Millisecond), dev.Stats()

	size := picture.Bounds().Size()
	fmt.Fprintf(w, "%s: %d×%d pixels; blurred again, the result is %.2f levels of 255 from it\n", input, size.X, size.Y, 255*misfit)
	fmt.Fprintf(w, "took %v, with %d kernel launches, %.1f MB up and %.1f MB down on %v\n",
		elapsed, stats.Launches, float64(stats.BytesUp)/1e6, float64(stats.BytesDown)/1e6, dev)
	if err := outfile.Write(output, sharp); err != nil {
		return err
	}
	fmt.Fprintln(w, "wrote", output)
	return nil
}
