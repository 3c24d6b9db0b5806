package fft_test

import (
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/fft"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/dft"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

// The tests in this file are faults that have been reported against other FFT libraries.

// requireGives requires a call to succeed, and to leave values that are right to rounding.
func requireGives[T fft.Scalar](t *testing.T, s *device.Stream, err error, a device.Array[T], want ...complex128) {
	t.Helper()
	require.NoError(t, err)
	requireClose(t, want, devtest.Download(t, s, a), 2*bound[T](len(want)))
}

func blank[T fft.Scalar](t *testing.T, s *device.Stream, shape ...int) device.Array[T] {
	return devtest.Upload(t, s, devtest.NaNs[T](product(shape)), shape...)
}

func TestOverlappingOutputStrides(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		s, x := d.Stream(), make([]float32, 16)
		for i := range x {
			x[i] = float32(10*(i/4) + i%4)
		}
		src, room := devtest.Upload(t, s, x, 4, 4), devtest.Upload(t, s, make([]complex64, 12))
		plan := newRealPlan[float32, complex64](t, d, []int{4, 4}, 0)
		require.ErrorContains(t, plan.Forward(s, room.Strided(0, []int{3, 4}, []int{3, 1}), src), "dst: an output cannot")
		require.Equal(t, make([]complex64, 12), devtest.Download(t, s, room))
		requireGives(t, s, plan.Forward(s, room.Strided(0, []int{3, 4}, []int{4, 1}), src), room,
			60, 64, 68, 72, -20+20i, -20+20i, -20+20i, -20+20i, -20, -20, -20, -20)
	})
}

func TestRealRowsNeedNoPadding(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		s := d.Stream()
		src, dst := devtest.NewGuarded(t, s, []float32{1, 2, 3, 4, 0, 1, 0, 0}, layout{}, 2, 4), blank[complex64](t, s, 2, 3)
		requireGives(t, s, fft.RealForward(s, dst, src.Array, fft.Axes(1)), dst, 10, -2+2i, -2, 1, -1i, -1)
	})
}

func TestRealInPlaceAtABluesteinLength(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		tryRealInPlace[float32, complex64](t, d, []int{2, 34}, 0, 1)
		tryRealInPlace[float32, complex64](t, d, []int{512, 510}, 0, 1)
	})
}

func TestRealInverseKeepsItsInput(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		s, bins := d.Stream(), []complex64{6, -2, -4, 0}
		src, dst := devtest.Upload(t, s, bins, 2, 2), blank[float32](t, s, 2, 2)
		requireGives(t, s, fft.RealInverse(s, dst, src), dst, 0, 4, 8, 12)
		require.Equal(t, bins, devtest.Download(t, s, src))
	})
}

func TestImaginaryPartOfBinZeroIsIgnored(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		s := d.Stream()
		src, dst := devtest.Upload(t, s, []complex64{10 + 5i, -2 + 2i, -2, 0, 0, 0}, 2, 3), blank[float32](t, s, 2, 4)
		requireGives(t, s, fft.RealInverse(s, dst, src, fft.Axes(1)), dst, 4, 8, 12, 16, 0, 0, 0, 0)
	})
}

func TestZeroPaddedConvolution(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		s := d.Stream()
		ones := func(shape ...int) device.Array[float32] {
			return devtest.Upload(t, s, slices.Repeat([]float32{1}, product(shape)), shape...)
		}
		dst := blank[float32](t, s, 3, 3)
		err := fft.Convolve(s, dst, devtest.Upload(t, s, []float32{1, 2, 3, 4}, 2, 2), ones(2, 2), fft.Full)
		requireGives(t, s, err, dst, 1, 3, 2, 4, 10, 6, 3, 7, 4)
		for _, n := range []int{2048, 32768} {
			dst, want := blank[float32](t, s, 2*n-1), make([]complex128, 2*n-1)
			for j := range want {
				want[j] = complex(float64(min(j+1, 2*n-1-j)), 0)
			}
			requireGives(t, s, fft.Convolve(s, dst, ones(n), ones(n), fft.Full), dst, want...)
		}
	})
}

func TestSameConvolutionWithTwoFilters(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		s := d.Stream()
		src, filters := devtest.Upload(t, s, []float32{1, 2, 3, 4}, 1, 4), devtest.Upload(t, s, []float32{1, 1, 1, 0, 1, 0}, 2, 3)
		dst := blank[float32](t, s, 2, 4)
		requireGives(t, s, fft.Convolve(s, dst, src, filters, fft.Same, fft.Axes(1)), dst, 3, 6, 9, 7, 1, 2, 3, 4)
	})
}

func TestPaddedStrideAtMultiPassLength(t *testing.T) {
	eachVariant(t, nil, func(t *testing.T, d *device.Device, _ string) {
		const n, batch = 4096, 2
		s := d.Stream()
		x, want := make([]complex128, n*batch), make([]complex128, n*batch)
		for i := range want {
			want[i] = dft.Root(i/batch, n)
		}
		x[batch], x[batch+1] = 1, 1
		a := devtest.NewGuarded(t, s, x, layout{Pad: 6 - batch}, n, batch)
		require.NoError(t, newPlan[complex128](t, d, []int{n, batch}, 0).Forward(s, a.Array, a.Array))
		requireClose(t, want, a.Result(t, s), bound[complex128](n))
	})
}

func TestInterleavedBatch(t *testing.T) {
	eachVariant(t, func(t *testing.T, d *device.Device, _ string) {
		s, shape := d.Stream(), []int{4, 4, 4}
		x, want := make([]complex64, 64), make([]complex128, 64)
		for i := range x {
			x[i], want[i] = complex(float32(i), 0), complex(float64(16*i), 0)
		}
		a, plan := devtest.Upload(t, s, x, shape...), newPlan[complex64](t, d, shape, 0, 1)
		require.NoError(t, errors.Join(plan.Forward(s, a, a), plan.Inverse(s, a, a)))
		requireClose(t, want, devtest.Download(t, s, a), 0)
	}, nil)
}

// requireImpulse checks every bin of the transform of a single 1, at (row, col) of a matrix.
func requireImpulse(t *testing.T, d *device.Device, rows, cols, row, col int) {
	s, x := d.Stream(), make([]complex64, rows*cols)
	x[row*cols+col] = 1
	a, plan := devtest.Upload(t, s, x, rows, cols), newPlan[complex64](t, d, []int{rows, cols}, 0, 1)
	devtest.RanKernel(t, d, func() error { return plan.Forward(s, a, a) })
	roots, worst := dft.NewSplitRoots(rows*cols), 0.0
	for i, z := range devtest.Download(t, s, a) {
		turn := i/cols*row*cols + i%cols*col*rows
		worst = max(worst, cmplx.Abs(complex128(z)-roots.At(turn%(rows*cols))))
	}
	require.False(t, math.IsNaN(worst))
	require.Less(t, worst, bound[complex64](rows*cols))
	require.NoError(t, errors.Join(a.Close(), plan.Close()))
}

func TestTwoAxesWithLargePrimeFactor(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) { requireImpulse(t, d, 1208, 1208, 1, 2) })
}

// gonum's plans panic at this length, the first with 14 factors.
func TestManyFactors(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) { requireImpulse(t, d, 1, 3188646, 0, 1234567) })
}

// gonum would take minutes over this prime.
func TestLargePrime(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) { requireImpulse(t, d, 1, 250007, 0, 99991) })
}

func TestRoundTripAccuracy(t *testing.T) {
	eachVariant(t, func(t *testing.T, d *device.Device, _ string) {
		s, shape := d.Stream(), []int{25, 25, 25}
		random, x := rand.New(rand.NewPCG(1, 2)), make([]complex64, product(shape))
		for i := range x {
			x[i] = complex(random.Float32(), random.Float32())
		}
		a, plan := devtest.Upload(t, s, x, shape...), newPlan[complex64](t, d, shape, 0, 1, 2)
		require.NoError(t, errors.Join(plan.Forward(s, a, a), plan.Inverse(s, a, a)))
		for i, z := range scalars.Widen(devtest.Download(t, s, a)) {
			require.Less(t, cmplx.Abs(z/complex(float64(len(x)), 0)-complex128(x[i])), 2e-6)
		}
	}, nil)
}

// transformConstant returns an error unless a plan turns n equal values into their sum and zeros.
func transformConstant(s *device.Stream, plan *fft.Plan[complex64], n int, value complex64, rounds int) error {
	src, err := device.Upload(s, slices.Repeat([]complex64{value}, n))
	if err != nil {
		return err
	}
	defer src.Close()
	got := devtest.NaNs[complex64](n)
	dst, err := device.Upload(s, got)
	if err != nil {
		return err
	}
	defer dst.Close()
	sum := complex(float64(n), 0) * complex128(value)
	for range rounds {
		if err := errors.Join(plan.Forward(s, dst, src), dst.Download(s, got)); err != nil {
			return err
		}
		got[0] -= complex64(sum)
		for k, z := range got {
			if e := cmplx.Abs(complex128(z)); math.IsNaN(e) || e > bound[complex64](n)*cmplx.Abs(sum) {
				return fmt.Errorf("bin %d is off by %v", k, z)
			}
		}
	}
	return nil
}

func TestWorkGroupLimits(t *testing.T) {
	for _, limit := range []int{1, 1024} {
		d := devtest.OpenCL(t, devtest.Pose(func(t *kernels.Target) {
			largest := t.MaxGroup
			devtest.SmallGPU(t)
			t.MaxGroup = min(limit, largest)
		}))
		require.NoError(t, transformConstant(d.Stream(), newPlan[complex64](t, d, []int{243}, 0), 243, 1, 1))
		try[complex64](t, d, trial{shape: []int{1100, 243}, axes: []int{1}})
	}
}

// together runs work on several goroutines that start at once, each with its own stream.
func together(t *testing.T, d *device.Device, goroutines int, work func(g int, s *device.Stream) error) {
	start, errs := make(chan struct{}), make([]error, goroutines)
	var group sync.WaitGroup
	for g := range goroutines {
		s, err := d.NewStream()
		require.NoError(t, err)
		group.Go(func() {
			<-start
			errs[g] = errors.Join(work(g, s), s.Close())
		})
	}
	close(start)
	group.Wait()
	require.NoError(t, errors.Join(errs...))
}

func ownPlan(d *device.Device, n, rounds int) func(int, *device.Stream) error {
	return func(g int, s *device.Stream) error {
		plan, err := fft.NewPlan[complex64](d, []int{n})
		if err != nil {
			return err
		}
		return errors.Join(transformConstant(s, plan, n, complex(float32(g+1), 0), rounds), plan.Close())
	}
}

func TestGoroutinesShareAKernel(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) { together(t, d, 8, ownPlan(d, 64, 1000)) })
}

// A prime length needs scratch memory, which calls must not share.
func TestGoroutinesShareAPlan(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		plan := newPlan[complex64](t, d, []int{211}, 0)
		together(t, d, 8, func(g int, s *device.Stream) error {
			return transformConstant(s, plan, 211, complex(float32(g+1), 0), 100)
		})
	})
}

func TestRaceOnFirstCompile(t *testing.T) {
	t.Setenv("CLNUM_CACHE", t.TempDir())
	d := devtest.OpenCL(t)
	together(t, d, 5, ownPlan(d, 360, 1))
	require.EqualValues(t, 1, d.Stats().Compiles)
}
