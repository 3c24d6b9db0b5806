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

func failure[T any](_ T, err error) error { return err }

func TestOtherPlansRefuse(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		s, window := d.Stream(), []float64{1, 1, 1, 1}
		filter := func(shape ...int) device.Array[float32] {
			return devtest.Upload(t, s, make([]float32, product(shape)), shape...)
		}
		convolution := func(shape []int, filter device.Array[float32], mode fft.Mode, opts ...fft.Option) error {
			return failure(fft.NewConvolution(s, shape, filter, mode, opts...))
		}
		shortTime := func(shape []int, window []float64, hop int, mode fft.Mode) error {
			return failure(fft.NewShortTime[float32, complex64](d, shape, window, hop, mode))
		}
		for message, err := range map[string]error{
			"fft.NewRealPlan: float32 and complex128 differ in precision": failure(fft.NewRealPlan[float32, complex128](d, []int{4})),

			"axis 1 of shape [4 0] is empty": failure(fft.NewRealPlan[float32, complex64](d, []int{4, 0})),
			"axis 0 is repeated":             failure(fft.NewTrigPlan[float32](d, fft.DCT2, []int{4}, fft.Axes(0, 0))),
			"there is no transform Trig(0)":  failure(fft.NewTrigPlan[float32](d, 0, []int{4})),
			"there is no scaling 7":          failure(fft.NewPlan[complex64](d, []int{4}, fft.Norm(7))),

			"there is no mode 9":                      convolution([]int{4}, filter(2), 9),
			"takes no Norm":                           convolution([]int{4}, filter(2), fft.Full, fft.Norm(fft.OverN)),
			"filter: the array is the zero value":     convolution([]int{4}, device.Array[float32]{}, fft.Full),
			"the signal has only 1 axes":              convolution([]int{4}, filter(2, 2), fft.Full),
			"[0] is empty":                            convolution([]int{4}, filter(0), fft.Full),
			"[5] is longer":                           convolution([]int{4}, filter(5), fft.Valid),
			"[6] is longer":                           convolution([]int{4}, filter(6), fft.Circular),
			"on axis 0, [2 2] does not broadcast":     convolution([]int{3, 4}, filter(2, 2), fft.Full, fft.Axes(1)),
			"the largest buffer":                      convolution([]int{math.MaxInt}, filter(2), fft.Full),
			"the window is empty":                     shortTime([]int{8}, nil, 1, fft.Same),
			"the window holds NaN":                    shortTime([]int{8}, []float64{math.NaN()}, 1, fft.Same),
			"the hop must be from 1":                  shortTime([]int{8}, window, 0, fft.Same),
			"must be Full, Same or Valid":             shortTime([]int{8}, window, 1, fft.Circular),
			"no frame of 4 samples lies within":       shortTime([]int{3}, window, 1, fft.Valid),
			"shape [] must have from 1 to 8 axes":     shortTime(nil, window, 1, fft.Valid),
			"the spectra: wrong shape: shape [1 1 1 ": shortTime([]int{1, 1, 1, 1, 1, 1, 1, 8}, window, 1, fft.Valid),
		} {
			require.ErrorContains(t, err, message)
		}
	})
}

func TestOtherCallsRefuse(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		s, x := d.Stream(), gaussian[complex64](12)
		whole, reals := devtest.Upload(t, s, x, 4, 3), devtest.Upload(t, s, make([]float32, 8), 2, 4)
		bins, plan := whole.Slice(0, 0, 2), newRealPlan[float32, complex64](t, d, []int{2, 4}, 1)
		shifted, err := plan.SignalIn(whole.Slice(0, 1, 3))
		require.NoError(t, err)
		var none *fft.Convolution[float32]
		for message, err := range map[string]error{
			"fft.Forward: dst: wrong shape: it is [2 2], and the plan is for [2 3]":     plan.Forward(s, bins.Slice(1, 0, 2), reals),
			"fft.RealInverse: src: wrong shape: it is [4 3], and the plan is for [2 3]": fft.RealInverse(s, reals, whole),

			"fft.Forward: dst: it shares elements":       plan.Forward(s, bins, shifted),
			"fft.Inverse: dst: it shares elements":       plan.Inverse(s, shifted, bins),
			"fft.SignalIn: spectrum: wrong shape":        failure(plan.SignalIn(whole)),
			"not adjacent along the halved axis":         failure(plan.SignalIn(bins.Reverse(1))),
			"fft.Convolve: dst: wrong shape":             fft.Convolve(s, bins, whole, whole.Index(0, 0), fft.Same),
			"fft.Correlate: dst: it shares elements":     fft.Correlate(s, bins, whole.Slice(0, 1, 3), whole.Index(0, 3), fft.Same),
			"fft.TrigForward: the stream is nil":         fft.TrigForward(nil, fft.DCT2, reals, reals),
			"fft.Forward: src: the array is the zero":    fft.Forward(s, bins, device.Array[complex64]{}),
			"fft.Apply: the plan was not made":           none.Apply(s, reals, reals),
			"fft.SetFilter: the plan was not made":       none.SetFilter(s, reals),
			"fft.Scratch: the plan was not made":         failure(none.Scratch()),
			"fft.Shift: wrong shape: shape [] must":      fft.Shift(s, bins.Index(0, 0).Index(0, 0), bins.Index(0, 0).Index(0, 0)),
			"fft.Shift: wrong shape: dst is [2 3]":       fft.Shift(s, bins, whole),
			"fft.Unshift: wrong shape: axis 2 is out of": fft.Unshift(s, bins, bins, 2),
		} {
			require.ErrorContains(t, err, message)
		}
		require.NoError(t, none.Close())
		require.Equal(t, x, devtest.Download(t, s, whole))
	})
}

func TestAPlanStaysWithItsDevice(t *testing.T) {
	d, other := devtest.Open(t, device.Select("host")), devtest.Open(t, device.Select("host"))
	plan, err := fft.NewConvolution(d.Stream(), []int{4}, devtest.Upload(t, d.Stream(), []float32{1, 2}), fft.Full)
	require.NoError(t, err)
	err = plan.SetFilter(other.Stream(), devtest.Upload(t, other.Stream(), []float32{3, 4}))
	require.ErrorContains(t, err, "fft.SetFilter: the plan belongs to another device")
	require.NoError(t, d.Close())
	require.ErrorIs(t, failure(plan.Scratch()), device.ErrClosed)
}
