package array_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"github.com/clnum/clnum/array"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
)

func checkSum(t *testing.T, s *device.Stream, shape, axes []int, in, out devtest.Layout) {
	t.Helper()
	kept := slices.Clone(shape)
	for _, axis := range axes {
		kept[axis] = 1
	}
	values, want := small[float32](size(shape)), make([]float32, size(kept))
	for i, v := range values {
		want[placeIn(kept, shape, i)] += v
	}
	x, dst := devtest.NewGuarded(t, s, values, in, shape...), devtest.NewGuarded[float32](t, s, nil, out, kept...)
	ran(t, s, func() error { return array.Sum(s, dst.Array, array.Of(x.Array), axes...) })
	sameBits(t, want, dst.Result(t, s), shape, axes)
}

// matrices are shapes at which lines are grouped and cut in each of the ways.
var matrices = [][]int{{1, 1}, {5000, 3}, {3, 5000}, {70_000, 2}, {2, 140_000}, {15, 16}, {2100, 17}, {33, 513}, {300, 1025}, {9000, 40}}

func TestSumAtEveryBoundary(t *testing.T) {
	on(t, allVariants, func(t *testing.T, s *device.Stream) {
		var plain devtest.Layout
		for _, n := range boundaries() {
			checkSum(t, s, []int{n}, []int{0}, devtest.Layout{Offset: n % 4}, plain)
		}
		for _, shape := range matrices {
			for _, axes := range [][]int{{0}, {1}, {1, 0}} {
				checkSum(t, s, shape, axes, devtest.Layout{Pad: 1}, plain)
			}
		}
	})
}

func TestSumAlongAnyAxesOfAnyView(t *testing.T) {
	test := func(fewest, most int) func(*testing.T, *device.Stream) {
		return func(t *testing.T, s *device.Stream) {
			rng := rand.New(rand.NewPCG(3, 4))
			for range 60 {
				rank := fewest + rng.IntN(most-fewest+1)
				checkSum(t, s, randomShape(rng, rank), rng.Perm(rank)[:1+rng.IntN(rank)], randomLayout(rng, rank), randomLayout(rng, rank))
			}
		}
	}
	on(t, allVariants, test(1, 4))
	on(t, hostOnly, test(5, 8))
}

// One running float32 sum stops at 2^24.
func TestLongSumsKeepGrowing(t *testing.T) {
	on(t, allVariants, func(t *testing.T, s *device.Stream) {
		const side = 5000
		row, total := devtest.Upload(t, s, slices.Repeat([]float32{1}, side)), zeros[float32](t, s)
		ran(t, s, func() error { return array.Sum(s, total, array.Of(row.Broadcast(side, side))) })
		require.Equal(t, []float32{side * side}, devtest.Download(t, s, total))

		tenths := of(t, s, slices.Repeat([]float32{0.1}, 1<<21))
		ran(t, s, func() error { return array.Sum(s, total, tenths) })
		require.InEpsilon(t, 0.1*(1<<21), devtest.Download(t, s, total)[0], 2e-5)
	})
}

func TestExtremesFollowGoWithNaNAndZeros(t *testing.T) {
	const n = 700
	var values []float32
	for _, row := range [][3]float64{{0, negativeZero, 0}, {negativeZero, 0, negativeZero}, {1, nan, nan}, {-inf, -inf, -inf}, {2, inf, -5}, {3, 4, 4}} {
		line := slices.Repeat([]float32{float32(row[0])}, n)
		line[300], line[n-1] = float32(row[1]), float32(row[2])
		values = append(values, line...)
	}
	type routine[T device.Element] func(*device.Stream, device.Array[T], array.Expr[float32], ...int) error
	test := func(extreme routine[float32], index routine[int64], want func([]float32) float32, places ...int64) func(*testing.T, *device.Stream) {
		return func(t *testing.T, s *device.Stream) {
			x, dst, at := of(t, s, values, len(places), n), zeros[float32](t, s, len(places)), zeros[int64](t, s, len(places))
			ran(t, s, func() error { return extreme(s, dst, x, 1) })
			for i, got := range devtest.Download(t, s, dst) {
				require.True(t, same(float64(want(values[i*n:][:n])), float64(got)), "row %d gives %v", i, got)
			}
			ran(t, s, func() error { return index(s, at, x, 1) })
			require.Equal(t, places, devtest.Download(t, s, at))
		}
	}
	on(t, oneVariant, test(array.Max, array.ArgMax, slices.Max, 0, 0, 300, 0, 300, 300))
	on(t, hostOnly, test(array.Min, array.ArgMin, slices.Min, 0, 0, 300, 0, n-1, 0))
}

func TestOtherReductions(t *testing.T) {
	on(t, hostOnly, func(t *testing.T, s *device.Stream) {
		needsFloat64(t, s)
		values := []float64{3, -1, 4, 1, -5, 9, 2, 6, 5, 3, 10, 8}
		x, one, three := of(t, s, values, 2, 3, 2), zeros[float64](t, s), zeros[int64](t, s, 3)
		ran(t, s, func() error { return array.Product(s, one, x) })
		require.Equal(t, []float64{floats.Prod(values)}, devtest.Download(t, s, one))
		ran(t, s, func() error { return array.ArgMax(s, three, x, 0, 2) })
		require.Equal(t, []int64{3, 2, 2}, devtest.Download(t, s, three))
		ran(t, s, func() error { return array.Sum(s, three, array.Less(x, array.Const(3.0)).As[int64](), 0, 2) })
		require.Equal(t, []int64{2, 1, 1}, devtest.Download(t, s, three))

		none := array.Of(zeros[float64](t, s, 0, 3))
		ran(t, s, func() error { return array.Product(s, one, none) })
		require.Equal(t, []float64{1}, devtest.Download(t, s, one))
		ran(t, s, func() error { return array.Sum(s, one, none) })
		require.Equal(t, []float64{0}, devtest.Download(t, s, one))

		least := zeros[int8](t, s)
		ran(t, s, func() error { return array.Max(s, least, array.Const[int8](math.MinInt8)) })
		require.Equal(t, []int8{math.MinInt8}, devtest.Download(t, s, least))
	})
}
