package array_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/array"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
)

func errorOf[T any](_ T, err error) error { return err }

func TestRefusalsNameTheCauseAndChangeNothing(t *testing.T) {
	other := devtest.Open(t, device.Select("host")).Stream()
	on(t, allVariants, func(t *testing.T, s *device.Stream) {
		values := []float32{4, 3, 2, 1}
		a, b, counts := devtest.Upload(t, s, values), zeros[float32](t, s, 4), zeros[int64](t, s, 4)
		x, index, closed := array.Of(b), array.Index(0, 4), zeros[float32](t, s, 4)
		require.NoError(t, closed.Close())
		long, endless, arrays, constants := x, x, x, x
		for i := range 100_000 {
			endless = endless.Neg()
			if i < array.MaxOperations {
				long = long.Neg()
			}
			if i < array.MaxArrays {
				arrays = arrays.Add(array.Of(zeros[float32](t, s)))
			}
			if i <= array.MaxConstants {
				constants = constants.Scale(2)
			}
		}
		vast, before := b.Slice(0, 0, 1).Broadcast(1<<31), s.Device().Stats()
		for _, c := range []struct {
			err  error
			want string
		}{
			{array.Assign(nil, a, x), "array.Assign: "},
			{array.Assign(s, a, array.Expr[float32]{}.Neg()), "x: the zero value is no expression"},
			{array.Assign(s, a, array.Of(device.Array[float32]{})), "x: "},
			{array.Assign(s, device.Array[float32]{}, x), "dst: "},
			{array.Assign(s, a, array.Of(closed)), "x: the array: " + device.ErrClosed.Error()},
			{array.Assign(s, a, array.Of(b.Slice(0, 0, 9))), "x: wrong shape: no range"},
			{array.Assign(s, a, array.Of(zeros[float32](t, other, 4))), "x: the array belongs to another device"},
			{array.Assign(s, a, x.Add(array.Of(b.Slice(0, 0, 3)))), "[4] and [3] do not broadcast"},
			{array.Assign(s, a, array.Of(b.Reshape(4, 1))), "x is [4 1], which does not broadcast to dst, [4]"},
			{array.Assign(s, a.Broadcast(2, 4), x), "dst: an output cannot be a broadcast view"},
			{array.Assign(s, a, array.Of(a.Reverse(0))), "dst: it shares elements with x"},
			{array.Assign(s, a, array.Of(a.Slice(0, 0, 1))), "dst: it shares elements with x"},
			{array.Assign(s, a, array.Take(a, 0, index, 0)), "dst: it shares elements with x"},
			{array.Assign(s, a, array.Take(b, 1, index, 0)), "the table of Take is [4], and has no axis 1"},
			{array.Assign(s, a, x.As[complex64]().As[float32]()), "complex64 does not convert to float32"},
			{array.Assign(s, a, long), "at most 1024 operations"},
			{array.Assign(s, a, endless), "at most 1024 operations"},
			{array.Assign(s, a, arrays), "it has 17 arrays"},
			{array.Assign(s, a, constants), "it has 65 constants"},
			{array.Assign(s, counts, array.Index(1, 4)), "Index has no axis 1"},
			{array.Assign(s, counts, array.Index(0, -4)), "Index has no axis 0"},
			{errorOf(array.Eval(s, array.Index(0, 1<<40, 1<<40))), "too many elements"},
			{errorOf(array.Eval(s, array.Index(0, 1<<50))), device.ErrOutOfMemory.Error()},
			{array.Sum(s, a, x), "x is [4] and dst is [4]: dst must be [] or [1]"},
			{array.Sum(s, a, x, -1), "has no axis -1"},
			{array.Sum(s, a, x, 0, 0), "axis 0 is given twice"},
			{array.Sum(s, a.Index(0, 1), array.Of(a)), "dst: it shares elements with x"},
			{array.Min(s, a, array.Of(zeros[float32](t, s, 4, 0)), 1), "no elements to choose from"},
			{array.ArgMax(s, counts, array.Of(zeros[float32](t, s, 4, 0)), 1), "no elements to choose from"},
			{array.CumSum(s, a, x, 1), "dst is [4], and has no axis 1"},
			{array.Sort(s, a, b, 2), "order: 2 is not"},
			{array.Sort(s, a, b.Reshape(2, 2), array.Ascending), "keys is [2 2], and must be a vector"},
			{array.Sort(s, a, b.Slice(0, 0, 3), array.Ascending), "sorted is [4] and keys is [3]"},
			{array.Sort(s, a, a.Reverse(0), array.Ascending), "sorted: it shares elements with keys"},
			{array.Sort(s, a, vast, array.Ascending), "the limit is 2147483647"},
			{array.SortPairs(s, a, a, b, b, array.Ascending), "sorted: it shares elements with sortedValues"},
			{array.SortPairs(s, a, b, b, a, array.Ascending), "sorted: it shares elements with values"},
			{array.SortPairs(s, a, b, a, b.Slice(0, 0, 1), array.Ascending), "values is [1] and keys is [4]"},
			{array.Gather(s, a, a, 0, index), "dst: it shares elements with src"},
			{array.Gather(s, a, closed, 0, index), "src: the array"},
			{array.Gather(s, a, b, 0, array.Index(0, 3)), "what index picks from src is [3]"},
			{array.Scatter(s, a, 0, array.Index(0, 3), x), "dst is [4], index is [3] and x is [4]"},
			{array.Scatter(s, a, 0, array.Index(0, 2, 4), x), "index is [2 4]"},
			{array.Scatter(s, a, 0, index, array.Of(a)), "dst: it shares elements with x"},
			{errorOf(array.Filter(s, x, array.Cond{})), "keep: the zero value"},
			{errorOf(array.Filter(s, array.Index(0, 3), array.IsNaN(x))), "x and keep: wrong shape"},
			{errorOf(array.Filter(s, array.Of(vast), array.IsNaN(array.Of(vast)))), "the limit is"},
			{array.Histogram(s, counts, x, nil), "there are 0 edges, and 4 counts need 5"},
			{array.Histogram(s, counts, x, []float32{0, 1, 3, 2, 4}), "edges: 2 follows 3"},
			{array.Histogram(s, counts, x, []float32{0, 1, float32(nan), 2, 4}), "edges: NaN follows 1"},
			{array.BinCount(s, counts.Reshape(2, 2), index), "must be a vector"},
			{array.BinCount(s, counts, array.Index(0, 1<<31)), "the limit is"},
		} {
			assert.ErrorContains(t, c.err, c.want)
		}
		require.Equal(t, before.Launches, s.Device().Stats().Launches)
		require.Equal(t, values, devtest.Download(t, s, a))
	})
}
