package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/clnum/clnum"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/examples/internal/outfile"
	"github.com/clnum/clnum/examples/internal/photo"
)

func main() {
	output := flag.String("o", "", "the PNG to write (default NAME-rankN.png in the current folder)")
	rank := flag.Int("rank", 50, "the rank to keep")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: lowrank [flags] photo")
		flag.PrintDefaults()
	}
	flag.Parse()
	if flag.NArg() != 1 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(os.Stdout, flag.Arg(0), *output, *rank); err != nil {
		fmt.Fprintln(os.Stderr, "lowrank:", err)
		os.Exit(1)
	}
}

func run(w io.Writer, input, output string, rank int) error {
	if rank < 1 {
		return fmt.Errorf("-rank must be at least 1, not %d", rank)
	}
	output, err := outfile.Name(input, output, fmt.Sprint("-rank", rank))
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
	defer clnum.Use(dev)()

	a, opacity := toMatrix(picture)
	rows, cols := a.Dims()
	rank = min(rank, rows, cols)
	start := time.Now()
	approx, err := approximate(a, rank)
	if err != nil {
		return err
	}
	elapsed := time.Since(start).Round(time.Millisecond)

	size := picture.Bounds().Size()
	fmt.Fprintf(w, "%s: %d×%d pixels at rank %d, relative error %.4f\n", input, size.X, size.Y, rank, relativeError(a, approx))
	fmt.Fprintf(w, "took %v, with %d kernel launches on %v\n", elapsed, dev.Stats().Launches, dev)
	if err := outfile.Write(output, toImage(approx, opacity)); err != nil {
		return err
	}
	fmt.Fprintln(w, "wrote", output)
	return nil
}
