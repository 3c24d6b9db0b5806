package fft_test

import (
	"math"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/fft"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/dft"
)

func TestNextFastLen(t *testing.T) {
	next := 5000
	for n := next; n >= 1; n-- {
		if dft.LargestPrime(n) <= 7 {
			next = n
		}
		require.Equal(t, next, fft.NextFastLen(n))
	}
	require.Equal(t, 1, fft.NextFastLen(-3))
	require.Equal(t, 1<<62, fft.NextFastLen(1<<62-1))
	require.Equal(t, math.MaxInt-1, fft.NextFastLen(math.MaxInt-1))
}

func TestFrequencies(t *testing.T) {
	require.Equal(t, []float64{0, 2, -4, -2}, fft.Frequencies(4, 8))
	require.Equal(t, []float64{0, 1, 2, -2, -1}, fft.Frequencies(5, 5))
	require.Equal(t, []float64{0, 2, 4}, fft.RealFrequencies(4, 8))
	require.Equal(t, []float64{0, 1, 2}, fft.RealFrequencies(5, 5))
	require.Nil(t, fft.Frequencies(0, 1))
	require.Nil(t, fft.RealFrequencies(-1, 1))
}

func TestShift(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		s, x := d.Stream(), []float32{0, 1, -1, 10, 11, 9}
		a, b := devtest.Upload(t, s, x, 2, 3), blank[float32](t, s, 2, 3)
		require.NoError(t, fft.Shift(s, b, a, 1))
		require.Equal(t, []float32{-1, 0, 1, 9, 10, 11}, devtest.Download(t, s, b))
		require.NoError(t, fft.Shift(s, a, a))
		require.Equal(t, []float32{9, 10, 11, -1, 0, 1}, devtest.Download(t, s, a))
		require.NoError(t, fft.Unshift(s, a, a))
		require.Equal(t, x, devtest.Download(t, s, a))
	})
}

// A plan uploads its tables when it is made, so the bytes that go up tell whether a call made one.
func TestOneCallFormsKeepRecentPlans(t *testing.T) {
	d := devtest.OpenCL(t)
	s := d.Stream()
	a := devtest.Upload(t, s, make([]complex64, 100))
	plans := func(n int, opts ...fft.Option) bool {
		before, part := d.Stats().BytesUp, a.Slice(0, 0, n)
		require.NoError(t, fft.Forward(s, part, part, opts...))
		return d.Stats().BytesUp > before
	}
	require.True(t, plans(8))
	require.True(t, plans(8, fft.Norm(fft.OverN)))
	for n := 9; n <= 100; n++ {
		require.True(t, plans(n))
		require.False(t, plans(8), "a plan that is in use stays")
	}
	require.True(t, plans(9), "an old one goes")

	require.Eventually(t, func() bool {
		runtime.GC()
		return d.Stats().LiveBytes < d.Stats().BytesUp/2
	}, 10*time.Second, time.Millisecond, "and its tables are freed")
}
