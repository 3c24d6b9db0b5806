package array_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/array"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/profile"
)

func TestTheProfilerSeesEachRoutineAndItsBytes(t *testing.T) {
	on(t, hostOnly, func(t *testing.T, s *device.Stream) {
		a, b, wide := devtest.Upload(t, s, []float32{4, 3, 2, 1}), zeros[float32](t, s, 4), zeros[int64](t, s, 4)
		x, index, one, place := array.Of(a), array.Index(0, 4), b.Index(0, 0), wide.Index(0, 0)
		p := must(profile.Start(s.Device()))
		var want, got []string
		for _, c := range []struct {
			name  string
			bytes int
			err   error
		}{
			{"Assign", 32, array.Assign(s, b, x.Mul(array.Of(a)))},
			{"Assign", 20, array.Assign(s, b, array.Of(a.Index(0, 0).Broadcast(4)))},
			{"Eval", 32, errorOf(array.Eval(s, array.Take(a, 0, index, 0)))},
			{"Sum", 20, array.Sum(s, one, x)},
			{"ArgMax", 24, array.ArgMax(s, place, x)},
			{"CumSum", 16, array.CumSum(s, b, array.Of(b), 0)},
			{"Gather", 32, array.Gather(s, b, a, 0, index)},
			{"Scatter", 32, array.Scatter(s, b, 0, index, x)},
			{"Filter", 20, errorOf(array.Filter(s, x, array.Greater(x, array.Const[float32](3))))},
			{"Histogram", 48, array.Histogram(s, wide, x, []float32{0, 1, 2, 3, 4})},
			{"BinCount", 32, array.BinCount(s, wide, index)},
			{"Sort", 32, array.Sort(s, b, a, array.Ascending)},
			{"ArgSort", 48, array.ArgSort(s, wide, a, array.Ascending)},
			{"SortPairs", 64, array.SortPairs(s, b, wide, a, wide, array.Ascending)},
		} {
			require.NoError(t, c.err, c.name)
			want = append(want, fmt.Sprint("array.", c.name, " ", c.bytes))
		}
		require.Error(t, array.Assign(s, device.Array[float32]{}, array.Expr[float32]{}.Neg()))
		for _, call := range must(p.Stop()) {
			got = append(got, fmt.Sprint(call.Name, " ", call.Bytes))
		}
		require.Equal(t, append(want, "array.Assign 0"), got)
	})
}
