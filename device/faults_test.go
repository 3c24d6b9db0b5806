package device_test

import (
	"cmp"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/engine"
)

func filled(t *testing.T, s *device.Stream, value float32, n int) device.Array[float32] {
	return devtest.Upload(t, s, slices.Repeat([]float32{value}, n*n), n, n)
}

// bareReader returns a function that reads a on a queue that clnum does not order.
func bareReader(t *testing.T, s *device.Stream, a device.Array[float32]) func() []float32 {
	var mem cl.Mem
	buffers := []*engine.Buffer{engine.Array[float32](a).View().Buf}
	require.NoError(t, (*engine.Stream)(s).Foreign(buffers, func(_ uintptr, mems []uintptr) error {
		mem = cl.Mem(mems[0])
		return nil
	}))
	q, err := devtest.Engine(s.Device()).Context().NewQueue()
	require.NoError(t, err)
	t.Cleanup(q.Release)
	return func() []float32 {
		out := make([]float32, a.Len())
		var pinner runtime.Pinner
		defer pinner.Unpin()
		pinner.Pin(&out[0])
		read, err := q.Transfer(cl.Down, mem, 0, engine.Flat(out))
		require.NoError(t, err)
		defer read.Release()
		require.NoError(t, read.Wait())
		runtime.KeepAlive(a)
		return out
	}
}

func TestEventCoversTheLastKernelOfACall(t *testing.T) {
	devtest.EachOpenCL(t, func(t *testing.T, which device.Option) {
		const n = 257
		s := devtest.Open(t, which).Stream()
		ones, c := filled(t, s, 1, n), filled(t, s, 0, n)
		read := bareReader(t, s, c)
		for alpha := float32(1); alpha <= 5; alpha++ {
			require.NoError(t, blas.Gemm(s, alpha, ones, ones, 0, c))
			e, err := s.Record()
			require.NoError(t, err)
			require.NoError(t, e.Wait())
			require.Equal(t, []float32{alpha * n}, slices.Compact(read()))
		}

		// A solve this large is a chain of launches. A triangle of ones turns ones into a one and then zeros.
		const order = 1100
		x := devtest.Upload(t, s, slices.Repeat([]float32{1}, order))
		read = bareReader(t, s, x)
		require.NoError(t, blas.Trsv(s, blas.Lower, blas.NonUnit, filled(t, s, 1, order), x))
		e, err := s.Record()
		require.NoError(t, err)
		require.NoError(t, e.Wait())
		require.Equal(t, []float32{1, 0}, slices.Compact(read()))
	})
}

func TestHandlesAndMemoryStayFlatOverManyCalls(t *testing.T) {
	which := device.Select(devtest.Selector(t))
	devtest.Alone(t, func() {
		const n, rounds, callsPerRound = 17, 100, 1000
		d := devtest.Open(t, which)
		s := d.Stream()
		ones, c, out := filled(t, s, 1, n), filled(t, s, 0, n), make([]float32, n*n)
		x, sum := ones.Index(0, 0).Slice(0, 0, 8), devtest.Upload(t, s, []float32{0})
		round := func() {
			for range callsPerRound {
				if err := cmp.Or(blas.DotTo(s, x, x, sum), blas.Gemm(s, 1, ones, ones, 1, c)); err != nil {
					t.Fatal(err)
				}
			}
			awaited, err := blas.Dot(s, x, x)
			require.NoError(t, err)
			require.Equal(t, []float32{8, 8}, append(devtest.Download(t, s, sum), awaited))
			require.NoError(t, c.Download(s, out))
		}
		usage := func() (handles, deviceBytes int64, heapBytes uint64) {
			var heap runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&heap)
			return cl.Live(), d.Stats().LiveBytes + d.Stats().IdleBytes, heap.HeapAlloc
		}
		const warm = 30 // A discrete GPU's transfers take turns in a fixed set of pinned slots, each made at first need.
		for range warm {
			round()
		}
		handles, deviceBytes, heapBytes := usage()
		for range rounds - warm {
			round()
		}
		handlesAfter, deviceBytesAfter, heapBytesAfter := usage()
		require.Equal(t, handles, handlesAfter)
		require.Equal(t, deviceBytes, deviceBytesAfter)
		require.Less(t, heapBytesAfter, heapBytes+4*rounds*callsPerRound, "less than a pointer for each call")
		require.Equal(t, []float32{n * rounds * callsPerRound}, slices.Compact(out))
		runtime.KeepAlive([]device.Array[float32]{ones, c, sum})
	})
}

func TestEachContextHasItsOwnPrograms(t *testing.T) {
	devtest.EachOpenCL(t, func(t *testing.T, which device.Option) {
		multiply := func(d *device.Device) {
			s := d.Stream()
			a := devtest.NewGuarded(t, s, []float32{1, 2, 3, 4}, devtest.Layout{Offset: 1}, 2, 2)
			b := devtest.NewGuarded(t, s, []float32{5, 6, 7, 8}, devtest.Layout{Offset: 2}, 2, 2)
			c := devtest.NewGuarded[float32](t, s, nil, devtest.Layout{Offset: 3}, 2, 2)
			devtest.RanKernel(t, d, func() error { return blas.Gemm(s, 1, a.Array, b.Array, 0, c.Array) })
			require.Equal(t, []float32{19, 22, 43, 50}, c.Result(t, s))
		}
		first := devtest.Open(t, which)
		multiply(first)
		require.NoError(t, first.Close())
		second, third := devtest.Open(t, which), devtest.Open(t, which)
		for _, d := range []*device.Device{second, third, second, third} {
			multiply(d)
		}
		require.NoError(t, second.Close())
		multiply(third)
	})
}
