package fft_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/dsp/window"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/fft"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/scalars"
)

// frames is a trial of a short-time transform with a Hamming window of n samples.
type frames struct {
	trial
	n, hop int
	mode   fft.Mode
}

// starts lists the frames by the words of the documentation.
func (c frames) starts() (starts []int) {
	samples := c.shape[len(c.shape)-1]
	for f := -c.n; f <= samples; f++ {
		switch start := f * c.hop; {
		case c.mode == fft.Valid && start >= 0 && start+c.n <= samples, c.mode == fft.Full && start+c.n > 0 && start < samples:
			starts = append(starts, start)
		case c.mode == fft.Same && start >= 0 && start-c.hop < samples-1:
			starts = append(starts, start-c.n/2)
		}
	}
	return starts
}

func tryShortTime[R fft.Real, C fft.Complex](t require.TestingT, d *device.Device, c frames) {
	t = labelled{t, fmt.Sprint("window, hop and mode ", c.n, c.hop, c.mode), c.trial}
	weights := window.NewValues(window.Hamming, c.n)
	plan, err := fft.NewShortTime[R, C](d, c.shape, weights, c.hop, c.mode)
	require.NoError(t, err)
	defer plan.Close()
	last, x := len(c.shape)-1, gaussian[R](product(c.shape))
	shape := slices.Concat(c.shape[:last], []int{len(c.starts()), c.n/2 + 1})
	require.Equal(t, shape, plan.SpectrumShape())

	var want []complex128
	covered := make([]complex128, len(x)) // The samples that some frame sees.
	for base := 0; base < len(x); base += c.shape[last] {
		for _, start := range c.starts() {
			frame := make([]complex128, c.n)
			for i := max(0, -start); i < min(c.n, c.shape[last]-start); i++ {
				covered[base+start+i] = scalars.Wide(x[base+start+i])
				frame[i] = covered[base+start+i] * complex(weights[i], 0)
			}
			want = append(want, transformed(frame, []int{c.n}, []int{0}, false)[:c.n/2+1]...)
		}
	}
	got := outcome(t, d, trial{src: c.src}, x, shape, c.shape, plan.Forward)
	requireClose(t, want, got, bound[R](c.n))
	// The window's small ends magnify the rounding where frames do not overlap.
	requireClose(t, covered, outcome(t, d, trial{dst: c.src}, got, c.shape, shape, plan.Inverse), 8*bound[R](c.n))
}

func TestShortTime(t *testing.T) {
	eachVariant(t, func(t *testing.T, d *device.Device, variant string) {
		tryShortTime[float32, complex64](t, d, frames{trial{shape: []int{2, 3000}}, 64, 16, fft.Same})
		if variant == "registers" {
			return
		}
		for _, mode := range []fft.Mode{fft.Full, fft.Same, fft.Valid} {
			for _, size := range [][2]int{{2, 1}, {15, 4}, {34, 17}, {32, 50}, {100, 33}} {
				tryShortTime[float32, complex64](t, d, frames{trial{shape: []int{100}}, size[0], size[1], mode})
				interleaved := trial{shape: []int{3, 500}, src: layout{Order: []int{1, 0}, Offset: 1, Reverse: []int{1}}}
				tryShortTime[float32, complex64](t, d, frames{interleaved, size[0], size[1], mode})
			}
		}
	}, nil)
}

func TestShortTimeInFloat64(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		if !d.Info().Float64 {
			t.Skip("the device has no float64")
		}
		tryShortTime[float64, complex128](t, d, frames{trial{shape: []int{2, 40}}, 128, 32, fft.Full})
	})
}

// These windows end on a rounding error, or on a weight far below one, and not on 0.
func TestSamplesWithNegligibleWeightComeBackAsZero(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		for _, shape := range []func([]float64) []float64{
			window.Blackman, window.Nuttall, window.Sine, window.Lanczos, window.Gaussian{Sigma: 0.1}.Transform,
		} {
			x := gaussian[float32](256)
			plan, err := fft.NewShortTime[float32, complex64](d, []int{len(x)}, window.NewValues(shape, 64), 8, fft.Valid)
			require.NoError(t, err)
			spectra := outcome(t, d, trial{}, x, plan.SpectrumShape(), []int{len(x)}, plan.Forward)
			back := outcome(t, d, trial{}, spectra, []int{len(x)}, plan.SpectrumShape(), plan.Inverse)
			require.Equal(t, [2]float32{}, [2]float32{back[0], back[255]})
			require.InDeltaSlice(t, x, back, 5)
			requireClose(t, scalars.Widen(x[32:224]), back[32:224], bound[float32](64))
			require.NoError(t, plan.Close())
		}
	})
}
