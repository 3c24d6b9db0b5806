package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"math/cmplx"
	"os"
	"os/signal"
	"slices"
	"sync"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/fft"
	"github.com/clnum/clnum/profile"
)

const blocks, frames, frameLength = 24, 256, 1024

func main() {
	streams := flag.Int("streams", 3, "the blocks that are under way at once")
	trace := flag.String("trace", "", "a JSON file to write for Perfetto")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Stdout, *streams, *trace)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "pipeline:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, w io.Writer, streams int, trace string) error {
	if streams < 1 || streams > blocks {
		return fmt.Errorf("-streams must be from 1 to %d, not %d", blocks, streams)
	}
	dev, err := device.Open()
	if err != nil {
		return err
	}
	defer dev.Close() // This closes its streams, arrays and plans too.
	plan, err := fft.NewPlan[complex64](dev, []int{frames, frameLength}, fft.Axes(1))
	if err != nil {
		return err
	}
	profiler, err := profile.Start(dev)
	if err != nil {
		return err
	}

	peaks, errs := make([]int, blocks), make([]error, streams)
	var group sync.WaitGroup
	for first := range streams {
		group.Go(func() { errs[first] = lane(ctx, dev, plan, first, streams, peaks) })
	}
	group.Wait()
	report, err := profiler.Stop()
	if err := cmp.Or(append(errs, err)...); err != nil {
		return err
	}
	fmt.Fprintf(w, "strongest bins: %v\n\n%v", peaks, report)
	if trace == "" {
		return nil
	}
	f, err := os.Create(trace)
	if err != nil {
		return err
	}
	return errors.Join(report.WriteTrace(f), f.Close())
}

// lane takes every step-th block from first, on a stream of its own.
func lane(ctx context.Context, dev *device.Device, plan *fft.Plan[complex64], first, step int, peaks []int) error {
	s, err := dev.NewStream()
	if err != nil {
		return err
	}
	block, err := device.NewShared[complex64](s, frames, frameLength)
	for i := first; i < blocks && err == nil; i += step {
		err = cmp.Or(
			context.Cause(ctx),
			block.Write(s, func(samples []complex64) error { return receive(samples, i) }),
			plan.Forward(s, block.Array(), block.Array()),
			s.SyncContext(ctx),
		)
		if err == nil {
			err = block.Read(s, func(spectra []complex64) error {
				peaks[i] = strongest(spectra)
				return nil
			})
		}
	}
	return err
}

// receive stands in for a radio, whose tone rises by ten bins with each block.
func receive(samples []complex64, block int) error {
	for i := range frameLength {
		samples[i] = complex64(cmplx.Rect(1, 2*math.Pi*float64(10*block*i)/frameLength))
	}
	for frame := range slices.Chunk(samples, frameLength) {
		copy(frame, samples)
	}
	return nil
}

// strongest returns the bin with most power over all frames.
func strongest(spectra []complex64) int {
	power := make([]float32, frameLength)
	for i, z := range spectra {
		power[i%frameLength] += real(z)*real(z) + imag(z)*imag(z)
	}
	return slices.Index(power, slices.Max(power))
}
