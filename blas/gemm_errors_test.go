package blas_test

import (
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/kernels"
)

func ones(t require.TestingT, s *device.Stream, shape ...int) device.Array[float32] {
	n := 1
	for _, extent := range shape {
		n *= extent
	}
	return devtest.Upload(t, s, slices.Repeat([]float32{1}, n), shape...)
}

func TestGemmRefusesAndLeavesItsOutput(t *testing.T) {
	other := devtest.Open(t, device.Select("host"))
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		s := d.Stream()
		a, c, closed := ones(t, s, 4, 4), ones(t, s, 4, 4), ones(t, s, 4, 4)
		require.NoError(t, closed.Close())
		ended, err := d.NewStream()
		require.NoError(t, err)
		require.NoError(t, ended.Close())
		for _, test := range []struct {
			s       *device.Stream
			a, b, c device.Array[float32]
			is      error
			says    string
		}{
			{s, ones(t, s, 4, 3), a, c, device.ErrShape, "a is [4 3], b is [4 4] and c is [4 4]: they must be m×k, k×n and m×n"},
			{s, ones(t, s, 3, 4), a, c, device.ErrShape, "they must be"},
			{s, ones(t, s, 4), a, c, device.ErrShape, "they must be"},
			{s, a, ones(t, s, 2, 4, 4), c, device.ErrShape, "batch axes"},
			{s, a, a.Slice(0, 0, 5), c, device.ErrShape, "b: "},
			{s, closed, a, c, device.ErrClosed, "a: "},
			{s, a, a, closed.T(), device.ErrClosed, "c: "},
			{ended, a, a, c, device.ErrClosed, "stream"},
			{nil, a, a, c, nil, "stream is nil"},
			{s, a, device.Array[float32]{}, c, nil, "b: the array is the zero value"},
			{s, a, ones(t, other.Stream(), 4, 4), c, nil, "b: the array belongs to another device"},
			{s, a, a, c.Slice(0, 0, 1).Broadcast(4, 4), nil, "c: an output cannot be a broadcast"},
			{s, c.T(), a, c, nil, "c: it shares elements with a"},
			{s, a, c, c, nil, "c: it shares elements with b"},
		} {
			err := blas.Gemm(test.s, 1, test.a, test.b, 0, test.c)
			require.ErrorContains(t, err, test.says)
			if test.is != nil {
				require.ErrorIs(t, err, test.is)
			}
			same(t, slices.Repeat([]float32{1}, 16), devtest.Download(t, s, c))
		}
	})
}

func TestGemmOnDisjointBlocksOfOneMatrix(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		s := d.Stream()
		x := devtest.Upload(t, s, []float32{1, 2, 5, 6, 0, 0, 3, 4, 7, 8, 0, 0}, 2, 6)
		devtest.RanKernel(t, d, func() error { return blas.Gemm(s, 1, x.Slice(1, 0, 2), x.Slice(1, 2, 4), 0, x.Slice(1, 4, 6)) })
		same(t, []float32{1, 2, 5, 6, 19, 22, 3, 4, 7, 8, 43, 50}, devtest.Download(t, s, x))
	})
}

func TestGemmWithNoRoomForScratch(t *testing.T) {
	const n, k, memory = 8, 4096, 1 << 20
	d := devtest.OpenCL(t, devtest.Pose(func(t *kernels.Target) { devtest.SmallGPU(t); t.Memory = memory }))
	s := d.Stream()
	a, c := ones(t, s, n, k), ones(t, s, n, n)
	var hoard []device.Array[uint8]
	for size := memory; size >= 256; size /= 2 {
		for block, err := device.New[uint8](s, size); err == nil; block, err = device.New[uint8](s, size) {
			hoard = append(hoard, block)
		}
	}
	// Slicing the depth needs scratch memory, and the product can do without.
	devtest.RanKernel(t, d, func() error { return blas.Gemm(s, 1, a, a.T(), 0, c) })
	same(t, slices.Repeat([]float32{k}, n*n), devtest.Download(t, s, c))
	require.NotEmpty(t, hoard)
}

func TestGemmObeysWorkGroupLimits(t *testing.T) {
	for _, limit := range []int{1, 64, 1024} {
		d := devtest.OpenCL(t, devtest.Pose(func(t *kernels.Target) {
			maxGroup := min(t.MaxGroup, limit)
			devtest.SmallGPU(t)
			t.MaxGroup, t.LocalMemory = maxGroup, 16<<10
		}))
		s := d.Stream()
		for _, shape := range [][2]int{{8, 8}, {3, 5000}, {500, 8}} {
			n, k := shape[0], shape[1]
			a, c := ones(t, s, n, k), ones(t, s, n, n)
			devtest.RanKernel(t, d, func() error { return blas.Gemm(s, 1, a, a.T(), 0, c) })
			same(t, slices.Repeat([]float32{float32(k)}, n*n), devtest.Download(t, s, c))
		}
	}
}

func TestGemmFromManyGoroutines(t *testing.T) {
	d := devtest.OpenCL(t) // A new device, so that the goroutines also race to build the program.
	var group sync.WaitGroup
	for g := range 8 {
		s := d.Stream()
		if g%2 == 1 {
			var err error
			s, err = d.NewStream()
			require.NoError(t, err)
		}
		n := 5 + g
		a, c := ones(t, s, n, n), ones(t, s, n, n)
		group.Go(func() {
			const rounds = 200
			for range rounds {
				assert.NoError(t, blas.Gemm(s, float32(g), a, a, 1, c))
			}
			got := make([]float32, n*n)
			assert.NoError(t, c.Download(s, got))
			assert.Equal(t, slices.Repeat([]float32{float32(1 + rounds*g*n)}, n*n), got)
		})
	}
	group.Wait()
	require.EqualValues(t, 1, d.Stats().Compiles+d.Stats().CacheHits)
}
