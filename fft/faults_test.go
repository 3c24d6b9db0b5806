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

func TestOverlappingOutputStrides(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		s, shape := d.Stream(), []int{4, 4}
		x, want := make([]complex64, 16), make([]complex128, 16)
		for c := range 4 {
			for r, bin := range []complex128{complex(float64(60+4*c), 0), -20 + 20i, -20, -20 - 20i} {
				x[4*r+c], want[4*r+c] = complex(float32(10*r+c), 0), bin
			}
		}
		src, room := devtest.Upload(t, s, x, shape...), devtest.Upload(t, s, make([]complex64, 16))
		plan := newPlan[complex64](t, d, shape, 0)
		require.ErrorContains(t, plan.Forward(s, room.Strided(0, shape, []int{3, 1}), src), "dst: an output cannot")
		require.Equal(t, make([]complex64, 16), devtest.Download(t, s, room))
		require.NoError(t, plan.Forward(s, room.Strided(0, shape, []int{4, 1}), src))
		requireClose(t, want, devtest.Download(t, s, room), 0)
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
