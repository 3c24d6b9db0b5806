package fft_test

import (
	"maps"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/fft"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

// chaining opens a device that takes two passes of this side in one launch.
func chaining(t *testing.T, side, lagKiB int) *device.Device {
	params := kernels.Params{
		"RADIX": 16, "ROUNDS": 1, "ITEMS": 16, "LONGEST": max(side, 32), "ACROSS": max(side, 32), "WIDTH": 128, "TILE": 4096,
		"PARTS": 1, "POWERS": 1, "LAG_KIB": lagKiB,
	}
	switch target := devtest.Engine(devtest.OpenCL(t)).Target; {
	case target.Arch == kernels.Hopper:
		maps.Copy(params, kernels.Params{"WIDE": 1, "HOIST": 1, "SPARE": 48})
	case target.Kind != kernels.CPU:
		t.Skip("the device's groups cannot wait for each other")
	}
	return devtest.OpenCL(t, tuned("registers", params))
}

// requireOneLaunch makes a call again, since the first may have checked its kernel.
func requireOneLaunch(t *testing.T, d *device.Device, shape []int) {
	s, last := d.Stream(), fft.Axes(len(shape)-1)
	src, dst := devtest.Upload(t, s, gaussian[complex64](product(shape)), shape...), blank[complex64](t, s, shape...)
	require.NoError(t, fft.Forward(s, dst, src, last))
	before := d.Stats().Launches
	require.NoError(t, fft.Forward(s, dst, src, last))
	require.EqualValues(t, 1, d.Stats().Launches-before)
}

func TestChainedPasses(t *testing.T) {
	// The lag is 3 signals, and the last group of each pass has spare slots.
	const n = 40 * 40
	d := chaining(t, 40, 32)
	for _, batch := range []int{1, 2, 3, 4, 50} {
		try[complex64](t, d, trial{shape: []int{batch, n}, axes: []int{1}, inverse: batch%2 == 0, dst: layout{Offset: 1, Pad: 1}})
		requireOneLaunch(t, d, []int{batch, n})
	}
	try[complex64](t, d, trial{shape: []int{3, 5, n}, axes: []int{2}, src: layout{Order: []int{1, 0, 2}, Conj: true}})
	try[complex64](t, d, trial{shape: []int{5, n}, axes: []int{1}, inPlace: true})
}

// Every launch must leave the counters as the next needs them, on whichever stream that is.
func TestChainedPassesRepeat(t *testing.T) {
	const n, rounds = 1 << 16, 5
	d, shape := chaining(t, 256, 1024), []int{40, n}
	requireOneLaunch(t, d, shape)
	plan, err := fft.NewPlan[complex64](d, shape, fft.Axes(1), fft.Norm(fft.Orthonormal))
	require.NoError(t, err)
	defer plan.Close()
	try[complex64](t, d, trial{shape: []int{3, n}, axes: []int{1}})

	x := gaussian[complex64](product(shape))
	var streams [2]*device.Stream
	var signals [2]device.Array[complex64]
	var group sync.WaitGroup
	for i := range streams {
		s, err := d.NewStream()
		require.NoError(t, err)
		signal, spectrum := devtest.Upload(t, s, x, shape...), blank[complex64](t, s, shape...)
		streams[i], signals[i] = s, signal
		group.Go(func() {
			for range rounds {
				assert.NoError(t, plan.Forward(s, spectrum, signal))
				assert.NoError(t, plan.Inverse(s, signal, spectrum))
			}
		})
	}
	group.Wait()
	for i, s := range streams {
		requireClose(t, scalars.Widen(x), devtest.Download(t, s, signals[i]), 2*rounds*bound[complex64](n))
	}
}
