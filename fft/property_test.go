package fft_test

import (
	"cmp"
	"errors"
	"flag"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/cmplxs"
	"pgregory.net/rapid"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/fft"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/dft"
	"github.com/clnum/clnum/internal/scalars"
)

// TestMain fixes the default seed, so that a run can be repeated. -rapid.seed still overrides it.
//
// It also turns the disk cache off unless one is named. PoCL has a cache of its own, and compiles every program a second
// time to give ours a binary.
func TestMain(m *testing.M) {
	cache := cmp.Or(os.Getenv("CLNUM_CACHE"), "off")
	if err := errors.Join(flag.Set("rapid.seed", "1"), os.Setenv("CLNUM_CACHE", cache)); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func drawLayout(t *rapid.T, axes []int) layout {
	small := rapid.IntRange(0, 2)
	return layout{
		Offset: small.Draw(t, "offset"), Pad: small.Draw(t, "pad"), Gap: small.Draw(t, "gap"),
		Order:   rapid.Permutation(axes).Draw(t, "order"),
		Reverse: rapid.SliceOfDistinct(rapid.SampledFrom(axes), rapid.ID).Draw(t, "reverse"),
		Conj:    rapid.Bool().Draw(t, "conj"),
	}
}

// drawTrial keeps jobs small, so that the general kernels serve them and no case needs a program of its own.
func drawTrial(t *rapid.T, longest, elements int) (c trial) {
	var axes []int
	for axis := range rapid.IntRange(1, 6).Draw(t, "rank") {
		length := rapid.IntRange(1, min(longest, elements/product(c.shape))).Draw(t, "length")
		c.shape, axes = append(c.shape, length), append(axes, axis)
	}
	c.axes = rapid.SliceOfNDistinct(rapid.SampledFrom(axes), 1, len(axes), rapid.ID).Draw(t, "axes")
	c.src, c.dst = drawLayout(t, axes), drawLayout(t, axes)
	c.inPlace, c.inverse = rapid.Bool().Draw(t, "in place"), rapid.Bool().Draw(t, "inverse")
	return c
}

func TestAnyShapeAxesAndViews(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		rapid.Check(t, func(t *rapid.T) {
			if c := drawTrial(t, 600, 5000); d.Info().Float64 && rapid.Bool().Draw(t, "double") {
				tryAll[float64, complex128](t, d, c)
			} else {
				tryAll[float32, complex64](t, d, c)
			}
		})
	})
}

func TestAnyConvolution(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		rapid.Check(t, func(t *rapid.T) {
			c := convolution{trial: drawTrial(t, 1500, 3000), mode: fft.Mode(rapid.IntRange(0, 3).Draw(t, "mode"))}
			c.axes = c.axes[:min(3, len(c.axes))]
			for axis, n := range c.shape {
				lengths := rapid.SampledFrom([]int{1, max(n, 2)})
				if slices.Contains(c.axes, axis) {
					longest := 20 / len(c.axes)
					if c.mode == fft.Valid || c.mode == fft.Circular {
						longest = min(longest, n)
					}
					lengths = rapid.IntRange(1, longest)
				}
				c.filter = append(c.filter, lengths.Draw(t, "filter"))
			}
			tryConvolution[float32](t, d, c)
			tryConvolution[complex64](t, d, c)
		})
	})
}

// These identities need no reference, so they reach lengths whose prime factors would make one slow.
func TestShiftAndRoundTrip(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		if !d.Info().Float64 {
			t.Skip("the device has no float64")
		}
		s := d.Stream()
		rapid.Check(t, func(t *rapid.T) {
			n := rapid.IntRange(2, 30000).Draw(t, "n")
			shift := rapid.IntRange(1, n-1).Draw(t, "shift")
			x := scalars.Gaussian[complex128](uint64(n), 2*n)
			for j := range n {
				x[n+(j+shift)%n] = x[j]
			}
			a, plan := devtest.Upload(t, s, x, 2, n), newPlan[complex128](t, d, []int{2, n}, 1)

			require.NoError(t, plan.Forward(s, a, a))
			spectra := devtest.Download(t, s, a)
			for k := range n {
				spectra[k] *= dft.Root(k*shift, n)
			}
			requireClose(t, spectra[:n], spectra[n:], 2*bound[complex128](n))

			require.NoError(t, plan.Inverse(s, a, a))
			cmplxs.ScaleReal(float64(n), x)
			requireClose(t, x, devtest.Download(t, s, a), 2*bound[complex128](n))
			require.NoError(t, errors.Join(a.Close(), plan.Close()))
		})
	})
}
