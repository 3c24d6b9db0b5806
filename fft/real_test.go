package fft_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/cmplxs"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/fft"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/scalars"
)

// Single signals go to the kernels that take any length, so this builds two programs for each device and precision.
func TestEveryLength(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var lengths []int
	for n := 1; n <= 1024; n++ {
		lengths = append(lengths, n)
	}
	for range 3 {
		lengths = append(lengths, 1025+random.IntN(6000), fft.NextFastLen(1025+random.IntN(9000)))
	}
	turn := 0
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		turn++
		for _, n := range lengths {
			// The host computes in float64 whatever the type. Other devices take turns, so two cover both at each length.
			if c := (trial{shape: []int{n}, axes: []int{0}}); d.Info().Kind == device.Host || d.Info().Float64 && (n/2+turn)%2 == 0 {
				tryAll[float64, complex128](t, d, c)
			} else {
				tryAll[float32, complex64](t, d, c)
			}
		}
	})
}

func TestRealBatches(t *testing.T) {
	eachVariant(t, testRealBatches[float32, complex64], testRealBatches[float64, complex128])
}

func testRealBatches[R fft.Real, C fft.Complex](t *testing.T, d *device.Device, variant string) {
	rows := func(n int) trial { return trial{shape: []int{37, n}, axes: []int{1}} }
	if variant != "registers" {
		for _, n := range []int{1, 2, 3, 6, 15, 34, 256, 1000} {
			tryAll[R, C](t, d, rows(n))
			tryAll[R, C](t, d, trial{shape: []int{n, 37}, axes: []int{0}, inPlace: true})
		}
		return
	}
	// Each of these builds a program.
	if tryReal[R, C](t, d, rows(256)); bound[R](1) == bound[float64](1) {
		return
	}
	tryReal[R, C](t, d, rows(1000))
	tryReal[R, C](t, d, rows(45))
	tryReal[R, C](t, d, trial{shape: []int{37, 60}, axes: []int{1}, inverse: true})
	tryReal[R, C](t, d, trial{shape: []int{8, 37}, axes: []int{0}, src: layout{Offset: 1}})
	tryTrig[R](t, d, fft.DCT2, trial{shape: []int{5, 1024}, axes: []int{1}, inPlace: true})
	tryTrig[R](t, d, fft.DST3, trial{shape: []int{60, 37}, axes: []int{0}, inPlace: true})
	tryTrig[R](t, d, fft.DCT1, rows(33))
	tryTrig[R](t, d, fft.DST4, rows(60))
}

// tryRealInPlace goes there and back in the memory of one spectrum.
func tryRealInPlace[R fft.Real, C fft.Complex](t require.TestingT, d *device.Device, shape []int, axes ...int) {
	s, x, plan := d.Stream(), gaussian[R](product(shape)), newRealPlan[R, C](t, d, shape, axes...)
	defer plan.Close()
	spectrum := devtest.NewGuarded[C](t, s, nil, layout{Offset: 1}, plan.SpectrumShape()...)
	defer spectrum.Close()
	signal, err := plan.SignalIn(spectrum.Array)
	require.NoError(t, err)
	require.NoError(t, signal.Set(s, x))
	halved, points := axes[len(axes)-1], (&trial{shape: shape, axes: axes}).points()

	devtest.RanKernel(t, d, func() error { return plan.Forward(s, spectrum.Array, signal) })
	want := scalars.Widen(x)
	requireClose(t, resized(transformed(want, shape, axes, false), shape, halved, shape[halved]/2+1), spectrum.Result(t, s), bound[R](points))

	devtest.RanKernel(t, d, func() error { return plan.Inverse(s, signal, spectrum.Array) })
	cmplxs.ScaleReal(float64(points), want)
	requireClose(t, want, devtest.Download(t, s, signal), 2*bound[R](points))
}

func TestRealInPlace(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		for _, n := range []int{1, 2, 9, 64, 101, 3375, 20000} {
			tryRealInPlace[float32, complex64](t, d, []int{3, n}, 1)
			tryRealInPlace[float32, complex64](t, d, []int{5, n}, 0, 1)
		}
	})
}

func TestSignalInSharesItsSpectrumsLife(t *testing.T) {
	d := devtest.OpenCL(t)
	s, plan := d.Stream(), newRealPlan[float32, complex64](t, d, []int{4}, 0)
	tables := d.Stats().LiveBytes
	for _, closeSignal := range []bool{false, true} {
		spectrum := devtest.Upload(t, s, make([]complex64, 3))
		signal, err := plan.SignalIn(spectrum)
		require.NoError(t, err)
		require.NoError(t, map[bool]func() error{false: spectrum.Close, true: signal.Close}[closeSignal]())
		require.ErrorIs(t, signal.Set(s, make([]float32, 4)), device.ErrClosed)
		require.ErrorIs(t, spectrum.Set(s, make([]complex64, 3)), device.ErrClosed)
		require.Equal(t, tables, d.Stats().LiveBytes)
	}
}

func TestScalings(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		s := d.Stream()
		for _, shape := range [][]int{{6, 7}, {2, 34}} {
			n := product(shape)
			x, z, limit := gaussian[float32](n), gaussian[complex64](n), 2*bound[float32](n)
			a, b := devtest.Upload(t, s, x, shape...), devtest.Upload(t, s, z, shape...)
			bins := devtest.NewGuarded[complex64](t, s, nil, layout{}, shape[0], shape[1]/2+1).Array
			for _, scaling := range []fft.Scaling{fft.OverN, fft.Orthonormal} {
				norm := fft.Norm(scaling)
				keepsNorm := func(before, after []complex128) {
					ratio := cmplxs.Norm(after, 2) / cmplxs.Norm(before, 2)
					require.Equal(t, scaling == fft.Orthonormal, ratio > 1-limit && ratio < 1+limit, "the norm changed %v-fold", ratio)
				}
				require.NoError(t, b.Set(s, z))
				require.NoError(t, fft.Forward(s, b, b, norm))
				keepsNorm(scalars.Widen(z), scalars.Widen(devtest.Download(t, s, b)))
				require.NoError(t, fft.Inverse(s, b, b, norm))
				requireClose(t, scalars.Widen(z), devtest.Download(t, s, b), limit)

				require.NoError(t, a.Set(s, x))
				require.NoError(t, fft.RealForward(s, bins, a, norm))
				require.NoError(t, fft.RealInverse(s, a, bins, norm))
				requireClose(t, scalars.Widen(x), devtest.Download(t, s, a), limit)

				for _, kind := range trigs {
					require.NoError(t, a.Set(s, x))
					require.NoError(t, fft.TrigForward(s, kind, a, a, norm))
					keepsNorm(scalars.Widen(x), scalars.Widen(devtest.Download(t, s, a)))
					require.NoError(t, fft.TrigInverse(s, kind, a, a, norm))
					requireClose(t, scalars.Widen(x), devtest.Download(t, s, a), limit)
				}
			}
		}
	})
}

func TestNaNStaysInItsRealSignal(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		for _, n := range []int{15, 16, 17} {
			shape, x := []int{2, n}, gaussian[float32](2*n)
			want := transformed(scalars.Widen(x[n:]), []int{n}, []int{0}, false)[:n/2+1]
			x[1] = devtest.NaNs[float32](1)[0]
			plan := newRealPlan[float32, complex64](t, d, shape, 1)
			got := outcome(t, d, trial{inPlace: true}, slices.Clone(x), plan.SpectrumShape(), shape, plan.Forward)
			requireClose(t, want, got[n/2+1:], bound[float32](n))
		}
	})
}
