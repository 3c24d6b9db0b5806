package fft_test

import (
	"errors"
	"flag"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/cmplxs"
	"pgregory.net/rapid"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/dft"
	"github.com/clnum/clnum/internal/scalars"
)

// TestMain fixes the default seed, so that a run can be repeated. -rapid.seed still overrides it.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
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

// Jobs stay small, so that the general kernels serve them and no case needs a program of its own.
func TestAnyShapeAxesAndViews(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		rapid.Check(t, func(t *rapid.T) {
			var c trial
			var axes []int
			for axis := range rapid.IntRange(1, 6).Draw(t, "rank") {
				longest := min(600, 20000/product(c.shape))
				c.shape, axes = append(c.shape, rapid.IntRange(1, longest).Draw(t, "length")), append(axes, axis)
			}
			c.axes = rapid.SliceOfNDistinct(rapid.SampledFrom(axes), 1, len(axes), rapid.ID).Draw(t, "axes")
			c.src, c.dst = drawLayout(t, axes), drawLayout(t, axes)
			c.inPlace, c.inverse = rapid.Bool().Draw(t, "in place"), rapid.Bool().Draw(t, "inverse")
			if d.Info().Float64 && rapid.Bool().Draw(t, "double") {
				try[complex128](t, d, c)
			} else {
				try[complex64](t, d, c)
			}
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
