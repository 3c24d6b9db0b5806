package blas_test

import (
	"math"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
)

// gonum's assembly needs complex128 at a multiple of 16 bytes, where Go need not put a small allocation.
func TestOneComplexElementOnTheHost(t *testing.T) {
	s := devtest.Open(t, device.Select("host")).Stream()
	x := devtest.Upload(t, s, []complex128{1 + 1i})
	for range 64 {
		a := devtest.Upload(t, s, []complex128{3}, 1, 1)
		require.NoError(t, blas.Ger(s, 1, x, x, a))
		same(t, []complex128{3 + 2i}, devtest.Download(t, s, a))
	}
}

func TestHostMultipliesTheFramesOfASignalInLittleMemory(t *testing.T) {
	devtest.Alone(t, func() {
		s := devtest.Open(t, device.Select("host")).Stream()
		for _, shape := range [][2]int{{100_001, 301}, {5, 500_001}} {
			count, length := shape[0], shape[1]
			values, before := make([]float32, count+length), make([]float32, count+length+1)
			for i := range values {
				values[i] = float32(i % 17)
				before[i+1] = before[i] + values[i]
			}
			want := table(count, 1, func(i, _ int) float32 { return before[i+length] - before[i] + 3 })
			frames := devtest.Upload(t, s, values).Strided(0, []int{count, length}, []int{1, 1})
			weights, column, row := ones(t, s, 1).Broadcast(length, 1), ones(t, s, count, 1), ones(t, s, 1, count)
			require.NoError(t, blas.Gemm(s, 1, frames, weights, 3, column))
			require.NoError(t, blas.Gemm(s, 1, weights.T(), frames.T(), 3, row))
			same(t, want, devtest.Download(t, s, column))
			same(t, want, devtest.Download(t, s, row))
		}
		var heap runtime.MemStats
		runtime.ReadMemStats(&heap)
		require.Less(t, heap.HeapSys, uint64(100_001*301*4), "the frames were written out")
	})
}

func TestHostDoesNotWriteOutABroadcastVector(t *testing.T) {
	const columns = math.MaxInt >> 20
	s := devtest.Open(t, device.Select("host")).Stream()
	y := ones(t, s, 2)
	require.NoError(t, blas.Gbmv(s, 1, blas.BandOf(ones(t, s, 2, 2), columns, 0, 1), ones(t, s, 1).Broadcast(columns), 1, y))
	same(t, []float32{3, 3}, devtest.Download(t, s, y))
}
