package fft_test

import (
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/cmplxs"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/fft"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/scalars"
)

// convolution is a trial with a filter of the signal's rank. Its inverse is the correlation.
type convolution struct {
	trial
	filter []int
	mode   fft.Mode
}

// byDefinition returns the result, its shape, and the 2-norm that the result would have if no terms cancelled or fell
// outside it, which is what rounding errors are relative to.
func (c convolution) byDefinition(x, h []complex128) (y []complex128, shape []int, size float64) {
	taps := slices.Repeat([]int{1}, len(c.shape))
	first := make([]int, len(c.shape)) // The index, or the lag, of the first result.
	for axis, n := range c.shape {
		k := c.filter[axis]
		if shape = append(shape, max(n, k)); !slices.Contains(c.axes, axis) {
			continue
		}
		taps[axis] = k
		shape[axis] = [...]int{fft.Full: n + k - 1, fft.Same: n, fft.Valid: n - k + 1, fft.Circular: n}[c.mode]
		if first[axis] = [...]int{fft.Same: (k - 1) / 2, fft.Valid: k - 1, fft.Circular: 0}[c.mode]; c.inverse {
			first[axis] = [...]int{fft.Full: 1 - k, fft.Same: -(k / 2), fft.Circular: 0}[c.mode]
		}
	}
	allTaps := combin.Cartesian(taps)
	for _, j := range combin.Cartesian(shape) {
		var sum complex128
		for _, i := range allTaps {
			xAt, hAt, inside := 0, 0, true
			for axis, n := range c.shape {
				from, tap := j[axis]%n, j[axis]%c.filter[axis]
				if slices.Contains(c.axes, axis) {
					if from, tap = first[axis]+j[axis]-i[axis], i[axis]; c.inverse {
						from += 2 * tap
					}
					if c.mode == fft.Circular {
						from = (from + n) % n
					}
				}
				xAt, hAt, inside = xAt*n+from, hAt*c.filter[axis]+tap, inside && from >= 0 && from < n
			}
			if inside && c.inverse {
				sum += x[xAt] * cmplx.Conj(h[hAt])
			} else if inside {
				sum += x[xAt] * h[hAt]
			}
		}
		y = append(y, sum)
	}
	perTap := cmplxs.Norm(h, 2) * math.Sqrt(float64(len(allTaps))/float64(len(h)))
	return y, shape, max(cmplxs.Norm(y, 2), cmplxs.Norm(x, 2)*perTap)
}

func tryConvolution[T fft.Scalar](t require.TestingT, d *device.Device, c convolution) {
	t = labelled{t, fmt.Sprintf("%T, filter %v, mode %d", T(0), c.filter, c.mode), c.trial}
	s := d.Stream()
	x, h := gaussian[T](product(c.shape)), gaussian[T](product(c.filter) + 1)[1:]
	want, shape, size := c.byDefinition(scalars.Widen(x), scalars.Widen(h))
	filter := devtest.NewGuarded(t, s, h, c.dst, c.filter...)
	newPlan := fft.NewConvolution[T]
	if c.inverse {
		newPlan = fft.NewCorrelation[T]
	}
	plan, err := newPlan(s, c.shape, filter.Array, c.mode, fft.Axes(c.axes...))
	require.NoError(t, err)
	defer plan.Close()
	require.NoError(t, filter.Close())
	require.Equal(t, shape, plan.ResultShape())
	c.inPlace = c.inPlace && slices.Equal(shape, c.shape)
	limit := 2 * bound[T](c.points()) * size / cmplxs.Norm(want, 2)
	requireClose(t, want, outcome(t, d, c.trial, x, shape, c.shape, plan.Apply), limit)

	// The host may have transformed the first filter, but the device transforms any other.
	for i := range h {
		h[i] = -h[i]
	}
	cmplxs.ScaleReal(-1, want)
	negated := devtest.NewGuarded(t, s, h, c.dst, c.filter...)
	require.NoError(t, plan.SetFilter(s, negated.Array))
	require.NoError(t, negated.Close())
	requireClose(t, want, outcome(t, d, c.trial, x, shape, c.shape, plan.Apply), limit)
}

var convolutions = []convolution{
	{trial{shape: []int{19, 256}, axes: []int{1}, inPlace: true}, []int{1, 256}, fft.Circular},
	{trial{shape: []int{19, 5000}, axes: []int{1}, inPlace: true}, []int{19, 30}, fft.Same},
	{trial{shape: []int{19, 45}, axes: []int{1}, inverse: true}, []int{19, 7}, fft.Circular},

	{trial{shape: []int{3, 202}, axes: []int{1}, inverse: true}, []int{1, 202}, fft.Circular},
	{trial{shape: []int{3, 101}, axes: []int{1}}, []int{3, 5}, fft.Circular},
	{trial{shape: []int{59, 3}, axes: []int{0}, inPlace: true}, []int{59, 3}, fft.Circular},
	{trial{shape: []int{2, 17}, axes: []int{1}, inverse: true, dst: layout{Offset: 1, Conj: true}}, []int{1, 1}, fft.Circular},
	{trial{shape: []int{17, 6}, axes: []int{0, 1}}, []int{4, 3}, fft.Circular},
	{trial{shape: []int{12000}, axes: []int{0}}, []int{9}, fft.Circular},
	{trial{shape: []int{30001}, axes: []int{0}}, []int{10}, fft.Full},
	{trial{shape: []int{3000, 3}, axes: []int{0}, inverse: true}, []int{12, 1}, fft.Valid},
	{trial{shape: []int{1, 5}, axes: []int{1}, inverse: true}, []int{4, 12}, fft.Same},
	{trial{shape: []int{30, 41, 3}, axes: []int{0, 1}, inPlace: true}, []int{4, 5, 1}, fft.Same},
	{trial{shape: []int{9, 10, 11}, axes: []int{0, 1, 2}, inverse: true}, []int{3, 2, 4}, fft.Full},
	{trial{shape: []int{9, 17, 11}, axes: []int{0, 1, 2}}, []int{3, 2, 4}, fft.Circular},
}

func TestConvolutions(t *testing.T) {
	eachVariant(t, func(t *testing.T, d *device.Device, variant string) {
		cases := convolutions
		if variant == "registers" { // Each builds a program for the signal and one for the filter.
			cases = cases[:3]
		}
		for i, c := range cases {
			if tryConvolution[float32](t, d, c); variant != "registers" || i == 0 {
				tryConvolution[complex64](t, d, c)
			}
		}
	}, nil)
}

func TestCircularConvolutionOfAPrimeLengthTakesOnePass(t *testing.T) {
	d := devtest.OpenCL(t)
	s, shape := d.Stream(), []int{7, 59}
	x := devtest.Upload(t, s, gaussian[complex64](product(shape)), shape...)
	plan, err := fft.NewConvolution(s, shape, x, fft.Circular, fft.Axes(1))
	require.NoError(t, err)
	defer plan.Close()
	before := d.Stats().Launches
	require.NoError(t, plan.Apply(s, x, x))
	require.EqualValues(t, 1, d.Stats().Launches-before)
}

func TestConvolutionsInFloat64(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		if !d.Info().Float64 {
			t.Skip("the device has no float64")
		}
		for _, c := range convolutions[1:] { // Summing the first by definition is less exact than the transform.
			tryConvolution[float64](t, d, c)
			tryConvolution[complex128](t, d, c)
		}
	})
}

func TestShortSignalsAndBlocksAreFilteredInOnePass(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		s := d.Stream()
		for _, n := range []int{500, 50000} {
			plan, err := fft.NewConvolution(s, []int{2, n}, devtest.Upload(t, s, gaussian[float32](40)), fft.Full, fft.Axes(1))
			require.NoError(t, err)
			before := d.Stats().Launches
			outcome(t, d, trial{}, gaussian[float32](2*n), plan.ResultShape(), []int{2, n}, plan.Apply)
			require.LessOrEqual(t, d.Stats().Launches-before, int64(1))
			scratch, err := plan.Scratch()
			require.NoError(t, err)
			require.Zero(t, scratch)
		}
	})
}

func TestAConvolutionBuildsOneProgram(t *testing.T) {
	t.Run("circular", func(t *testing.T) { testOneProgram[complex64](t, []int{1024, 256}, 256, fft.Circular) })
	t.Run("real blocks", func(t *testing.T) { testOneProgram[float32](t, []int{2, 1 << 17}, 31, fft.Same) })
}

func testOneProgram[T fft.Scalar](t *testing.T, shape []int, taps int, mode fft.Mode) {
	var opts []device.Option
	if devtest.OpenCL(t).Info().Kind != device.GPU {
		opts = append(opts, devtest.Pose(devtest.SmallGPU))
	}
	d := devtest.OpenCL(t, opts...)
	s, x := d.Stream(), gaussian[T](product(shape))
	impulse := make([]T, 1+taps) // The filter starts within its buffer.
	if mode == fft.Same {
		impulse[1+taps/2] = 1
	} else {
		impulse[1] = 1
	}
	plan, err := fft.NewCorrelation(s, shape, devtest.Upload(t, s, impulse).Slice(0, 1, 1+taps), mode, fft.Axes(1))
	require.NoError(t, err)
	defer plan.Close()
	dst := devtest.Upload(t, s, devtest.NaNs[T](len(x)), shape...)
	require.NoError(t, plan.Apply(s, dst, devtest.Upload(t, s, x, shape...)))
	requireClose(t, scalars.Widen(x), devtest.Download(t, s, dst), 2*bound[T](shape[1]))
	require.Equal(t, "registers", devtest.LastVariant(s))
	require.EqualValues(t, 1, d.Stats().Compiles+d.Stats().CacheHits)

	down := d.Stats().BytesDown
	require.NoError(t, plan.SetFilter(s, devtest.Upload(t, s, impulse[:taps])))
	require.Equal(t, down, d.Stats().BytesDown, "SetFilter does not wait for the filter")
}

func TestSetFilterAndOneCallForms(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		s := d.Stream()
		x, y := devtest.Upload(t, s, []complex64{1, 2, 3}), devtest.Upload(t, s, devtest.NaNs[complex64](4))
		first, second := devtest.Upload(t, s, []complex64{1, 1}), devtest.Upload(t, s, []complex64{1i, 2})
		gives := func(err error, want ...complex128) {
			require.NoError(t, err)
			requireClose(t, want, devtest.Download(t, s, y), 1e-6)
		}
		plan, err := fft.NewConvolution(s, []int{3}, first, fft.Full)
		require.NoError(t, err)
		require.ErrorContains(t, plan.SetFilter(s, x), "filter: wrong shape: it is [3], and the plan is for [2]")
		gives(plan.Apply(s, y, x), 1, 3, 5, 3)
		require.NoError(t, plan.SetFilter(s, second))
		gives(plan.Apply(s, y, x), 1i, 2+2i, 4+3i, 6)

		gives(fft.Convolve(s, y, x, first, fft.Full), 1, 3, 5, 3)
		gives(fft.Convolve(s, y, x, second, fft.Full), 1i, 2+2i, 4+3i, 6)
		gives(fft.Correlate(s, y, x, second, fft.Full), 2, 4-1i, 6-2i, -3i)
	})
}

// The spectrum of a filter on two axes takes two passes, and a call must never see it between them.
func TestSetFilterDuringApply(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		s, shape := d.Stream(), []int{24, 20}
		x := gaussian[float32](product(shape))
		src, dst := devtest.Upload(t, s, x, shape...), blank[float32](t, s, shape...)
		identity := devtest.Upload(t, s, []float32{1}, 1, 1)
		plan, err := fft.NewConvolution(s, shape, identity, fft.Circular)
		require.NoError(t, err)
		defer plan.Close()
		var setting sync.WaitGroup
		defer setting.Wait()
		setting.Go(func() {
			for range 300 {
				assert.NoError(t, plan.SetFilter(s, identity))
			}
		})
		for range 100 {
			require.NoError(t, plan.Apply(s, dst, src))
			requireClose(t, scalars.Widen(x), devtest.Download(t, s, dst), 1e-5)
		}
	})
}
