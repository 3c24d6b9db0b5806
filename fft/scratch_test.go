package fft_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/fft"
	"github.com/clnum/clnum/internal/devtest"
	kernel "github.com/clnum/clnum/kernels/fft"
)

type scratcher interface {
	Scratch() (int64, error)
	Close() error
}

// requireScratch returns a function that takes a new plan, and requires at most this multiple of its data's bytes.
func requireScratch(t *testing.T, multiple float64, data, n int) func(scratcher, error) {
	return func(plan scratcher, err error) {
		t.Helper()
		require.NoError(t, err)
		defer plan.Close()
		bytes, err := plan.Scratch()
		require.NoError(t, err)
		require.LessOrEqual(t, float64(bytes)/float64(data), multiple, "%T of length %d", plan, n)
	}
}

// The multiples are those that docs/fft.md states.
func TestScratchStaysWithinItsStatedMultiple(t *testing.T) {
	for _, opts := range [][]device.Option{nil, {devtest.Pose(devtest.SmallGPU), devtest.Force(kernel.Family, "general")}} {
		d := devtest.OpenCL(t, opts...)
		if opts == nil && d.Info().Kind == device.GPU {
			continue // It would build a program for each pass.
		}
		for _, c := range []struct {
			n                    int
			complex, real, first float64
		}{
			{256, 0, 0, 0}, {1 << 16, 1, 1, 1.0001}, {1 << 25, 1, 1, 1.0001}, {8 * 6561, 1, 1, 1.0001},
			{4 * 6561, 1, 1, 1.1}, {2 * 6561, 1, 1, 1.1}, {6561, 1, 1.1, 1.1}, {3 * 13 * 13 * 13, 1, 1.1, 1.1},
			{2 * 13 * 13 * 13, 1, 1, 1.1}, {1594323, 1, 1.02, 1.02}, {2 * 531441, 1, 1, 1.02},
			{2 * 10007, 6, 7, 14}, {10007, 6, 14, 14},
		} {
			for _, batch := range []int{1, 3} {
				if batch > 1 && c.n > 1<<21 {
					continue
				}
				shape, size := []int{batch, c.n}, 4*batch*c.n
				requireScratch(t, c.complex, 2*size, c.n)(fft.NewPlan[complex64](d, shape, fft.Axes(1)))
				requireScratch(t, c.real, size, c.n)(fft.NewRealPlan[float32, complex64](d, shape, fft.Axes(1)))
				for _, kind := range trigs {
					multiple, points := c.real, c.n+map[fft.Trig]int{fft.DCT1: 1, fft.DST1: -1}[kind]
					if points != c.n {
						multiple = c.first
					}
					within := requireScratch(t, multiple, 4*batch*points, c.n)
					within(fft.NewTrigPlan[float32](d, kind, []int{batch, points}, fft.Axes(1)))
					within(fft.NewTrigPlan[float32](d, kind, []int{points, batch}, fft.Axes(0)))
				}
			}
		}
	}
}

func TestScratchIsWhatACallTakes(t *testing.T) {
	d := devtest.OpenCL(t)
	s, shape := d.Stream(), []int{256, 254}
	plan := newRealPlan[float32, complex64](t, d, shape, 1, 0)
	bytes, err := plan.Scratch()
	require.NoError(t, err)
	signal := devtest.Upload(t, s, gaussian[float32](product(shape)), shape...)
	spectrum := devtest.Upload(t, s, gaussian[complex64](129*254), plan.SpectrumShape()...)
	before := d.Stats()
	require.NoError(t, plan.Inverse(s, signal, spectrum))
	require.Equal(t, before.LiveBytes, d.Stats().LiveBytes)
	require.InEpsilon(t, bytes, d.Stats().IdleBytes-before.IdleBytes, 0.125, "the pool rounds sizes up")
}
