package fft_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/fft"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

func TestNewPlanRefuses(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		for _, c := range []struct {
			shape, axes []int
			cause       error
			message     string
		}{
			{nil, []int{0}, device.ErrShape, "from 1 to 8 axes"},
			{make([]int, 9), []int{0}, device.ErrShape, "from 1 to 8 axes"},
			{[]int{-1, 4}, []int{1}, device.ErrShape, "negative length"},
			{[]int{4, 4}, nil, device.ErrShape, "names no axis"},
			{[]int{4, 4}, []int{2}, device.ErrShape, "axis 2 is out of range"},
			{[]int{4, 4}, []int{-1}, device.ErrShape, "axis -1 is out of range"},
			{[]int{4, 4}, []int{1, 0, 1}, device.ErrShape, "axis 1 is repeated"},
			{[]int{4, 0}, []int{1}, device.ErrShape, "axis 1 of shape [4 0] is empty"},
			{[]int{math.MaxInt, math.MaxInt}, []int{1}, device.ErrOutOfMemory, "the largest buffer"},
		} {
			plan, err := fft.NewPlan[complex64](d, c.shape, fft.Axes(c.axes...))
			require.Nil(t, plan)
			require.ErrorIs(t, err, c.cause)
			require.ErrorContains(t, err, c.message)
		}
	})
}

func TestNewPlanNeedsAnOpenDevice(t *testing.T) {
	_, err := fft.NewPlan[complex64](nil, []int{4})
	require.ErrorContains(t, err, "the device is nil")

	d := devtest.Open(t, device.Select("host"))
	require.NoError(t, d.Close())
	_, err = fft.NewPlan[complex64](d, []int{4})
	require.ErrorIs(t, err, device.ErrClosed)
}

func TestNoFloat64(t *testing.T) {
	d := devtest.OpenCL(t, devtest.Pose(func(t *kernels.Target) { t.Float64 = false }))
	_, err := fft.NewPlan[complex128](d, []int{4})
	require.ErrorIs(t, err, device.ErrNoFloat64)
	try[complex64](t, d, trial{shape: []int{37}, axes: []int{0}})
}

func TestTransformRefuses(t *testing.T) {
	other := devtest.Open(t, device.Select("host"))
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		s, shape, x := d.Stream(), []int{4, 4}, scalars.Gaussian[complex64](1, 20)
		whole, src := devtest.Upload(t, s, x, 5, 4), devtest.Upload(t, s, x[:16], shape...)
		dst, plan := whole.Slice(0, 0, 4), newPlan[complex64](t, d, shape, 1)
		closed, closedPlan := devtest.Upload(t, s, x[:16], shape...), newPlan[complex64](t, d, shape, 1)
		for range 2 {
			require.NoError(t, closed.Close())
			require.NoError(t, closedPlan.Close())
		}
		foreign := devtest.Upload(t, other.Stream(), x[:16], shape...)

		for message, err := range map[string]error{
			"fft.Forward: dst: wrong shape: it is [5 4], and the plan is for [4 4]": plan.Forward(s, whole, src),
			"fft.Inverse: src: wrong shape: it is [16]":                             plan.Inverse(s, dst, src.Reshape(16)),

			"src: the array: use after close":          plan.Forward(s, dst, closed),
			"dst: the array: use after close":          plan.Forward(s, closed, src),
			"the plan: use after close":                closedPlan.Forward(s, dst, src),
			"not made by NewPlan":                      new(fft.Plan[complex64]).Forward(s, dst, src),
			"the stream is nil":                        plan.Forward(nil, dst, src),
			"src: the array is the zero value":         plan.Inverse(s, dst, device.Array[complex64]{}),
			"src: the array belongs to another device": plan.Forward(s, dst, foreign),
			"the plan belongs to another device":       newPlan[complex64](t, other, shape, 1).Forward(s, dst, src),
			"dst: an output cannot be a broadcast":     plan.Forward(s, whole.Index(0, 0).Broadcast(shape...), src),
			"dst: it shares elements with src":         plan.Forward(s, dst, whole.Slice(0, 1, 5)),
			"without being the same view":              plan.Forward(s, dst, dst.T()),
		} {
			require.ErrorContains(t, err, message)
		}
		require.Equal(t, x, devtest.Download(t, s, whole))
	})
}

func TestDisjointPartsOfOneArray(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		s, x := d.Stream(), scalars.Gaussian[complex64](1, 2*34)
		pairs := devtest.Upload(t, s, x, 34, 2)
		src, dst := pairs.Index(1, 0), pairs.Index(1, 1)
		before := devtest.Download(t, s, src)
		require.NoError(t, newPlan[complex64](t, d, []int{34}, 0).Forward(s, dst, src))
		want := transformed(scalars.Widen(before), []int{34}, []int{0}, false)
		requireClose(t, want, devtest.Download(t, s, dst), bound[complex64](34))
		require.Equal(t, before, devtest.Download(t, s, src))
	})
}

func TestMemoryThatCannotFit(t *testing.T) {
	d := devtest.OpenCL(t, devtest.Pose(func(t *kernels.Target) { t.Memory, t.MaxAlloc = 1<<20, 1<<20 }))
	s := d.Stream()

	_, err := fft.NewPlan[complex64](d, []int{100003})
	require.ErrorIs(t, err, device.ErrOutOfMemory)
	require.ErrorContains(t, err, "the plan's tables")
	require.Zero(t, d.Stats().LiveBytes)

	// The rows need no scratch and come first, so a refusal at the columns would be too late.
	shape := []int{4099, 16}
	x := scalars.Gaussian[complex64](1, product(shape))
	a := devtest.Upload(t, s, x, shape...)
	err = newPlan[complex64](t, d, shape, 0, 1).Forward(s, a, a)
	require.ErrorIs(t, err, device.ErrOutOfMemory)
	require.ErrorContains(t, err, "scratch memory")
	require.Equal(t, x, devtest.Download(t, s, a))
}
