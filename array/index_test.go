package array_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/clnum/clnum/array"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
)

func randomIndices(n, limit int) []int32 {
	rng, indices := rand.New(rand.NewPCG(uint64(n), 7)), make([]int32, n)
	for i := range indices {
		indices[i] = rng.Int32N(int32(limit))
	}
	return indices
}

func TestTakeNeverLeavesItsTable(t *testing.T) {
	on(t, oneVariant, func(t *testing.T, s *device.Stream) {
		table := devtest.NewGuarded(t, s, []float32{1, 2, 3}, devtest.Layout{Gap: 1, Reverse: []int{0}}, 3)
		index := of(t, s, []int32{2, -1, 0, 3, math.MinInt32, math.MaxInt32})
		require.Equal(t, []float32{3, 9, 1, 9, 9, 9}, eval(t, s, array.Take(table.Array, 0, index, 9)))
		require.Equal(t, slices.Repeat([]float32{9}, 6), eval(t, s, array.Take(zeros[float32](t, s, 0), 0, index, 9)))
	})
}

func TestGatherAndScatterAlongEitherAxis(t *testing.T) {
	on(t, hostOnly, func(t *testing.T, s *device.Stream) {
		a, dst := devtest.Upload(t, s, []float32{1, 2, 3, 4, 5, 6}, 2, 3), zeros[float32](t, s, 2, 2)
		ran(t, s, func() error { return array.Gather(s, dst, a, 1, of(t, s, []uint8{2, 0, 1, 1}, 2, 2)) })
		require.Equal(t, []float32{3, 1, 5, 5}, devtest.Download(t, s, dst))
		ran(t, s, func() error { return array.Gather(s, dst, a.T(), 0, of(t, s, []uint8{2, 0}, 2, 1)) })
		require.Equal(t, []float32{3, 6, 1, 4}, devtest.Download(t, s, dst))
		ran(t, s, func() error { return array.Scatter(s, a, 1, of(t, s, []uint8{1, 1, 2, 0}, 2, 2), array.Of(dst)) })
		require.Equal(t, []float32{1, 6, 3, 4, 5, 1}, devtest.Download(t, s, a))
		ran(t, s, func() error { return array.Scatter(s, a.T(), 0, array.Const(uint8(2)), array.Of(dst)) })
		require.Equal(t, []float32{1, 6, 1, 4, 5, 4}, devtest.Download(t, s, a))
	})
}

func TestScatterLetsTheLastIndexWin(t *testing.T) {
	on(t, allVariants, func(t *testing.T, s *device.Stream) {
		for _, c := range [][2]int{{2, 5}, {2049, 5000}, {100_000, 37}} {
			indices, values, want := randomIndices(c[0], c[1]), small[float32](c[0]), slices.Repeat([]float32{99}, c[1])
			dst := devtest.NewGuarded(t, s, want, devtest.Layout{Gap: 1, Reverse: []int{0}}, c[1])
			for i, to := range indices {
				want[to] = values[i]
			}
			ran(t, s, func() error { return array.Scatter(s, dst.Array, 0, of(t, s, indices), of(t, s, values)) })
			sameBits(t, want, dst.Result(t, s), c)

			indices[1] = -7
			require.ErrorContains(t, array.Scatter(s, dst.Array, 0, of(t, s, indices), array.Const[float32](0)), "index holds -7")
			sameBits(t, want, dst.Result(t, s), c)
		}
	})
}

func TestFilterKeepsTheOrder(t *testing.T) {
	on(t, allVariants, func(t *testing.T, s *device.Stream) {
		if s.Device().Info().Kind == device.CPU && !*everywhere {
			t.Skip("needs -everywhere, and package bench checks this variant")
		}
		for _, n := range []int{2, 513, 200_000} {
			for _, floor := range []float32{-9, 0, 9} {
				values := small[float32](n)
				x := of(t, s, values)
				kept := must(array.Filter(s, x, array.Greater(x, array.Const(floor))))
				sameBits(t, slices.DeleteFunc(values, func(v float32) bool { return v <= floor }), devtest.Download(t, s, kept), n, floor)
			}
		}
		// Rows that do not merge are lines of their own.
		for _, shape := range [][]int{{700, 3}, {3, 1800}} {
			values := small[float32](size(shape))
			x := array.Of(devtest.NewGuarded(t, s, values, devtest.Layout{Pad: 1, Reverse: []int{0}}, shape...).Array)
			kept := must(array.Filter(s, x, array.Greater(x, array.Const[float32](2))))
			sameBits(t, slices.DeleteFunc(values, func(v float32) bool { return v <= 2 }), devtest.Download(t, s, kept), shape)
		}
	})
	on(t, hostOnly, func(t *testing.T, s *device.Stream) {
		x := array.Of(devtest.Upload(t, s, []int64{1, 2, 3, 4, 5, 6}, 2, 3).T())
		kept := must(array.Filter(s, x, array.NotEqual(array.Index(0, 3, 1), array.Const[int64](1))))
		require.Equal(t, []int64{1, 4, 3, 6}, devtest.Download(t, s, kept))
	})
}

func TestHistogramAgreesWithGonum(t *testing.T) {
	on(t, allVariants, func(t *testing.T, s *device.Stream) {
		for _, c := range [][3]int{{1, 1, 1}, {1, 2049, 7}, {1, 150_000, 5000}, {700, 9, 256}} {
			rows, columns, bins := c[0], c[1], c[2]
			wide, edges := floats.Span(make([]float64, bins+1), 0, float64(3*bins)), make([]float32, bins+1)
			for i, edge := range wide {
				// Some edges are moved, as far as the one before, so that even spacing is no guide.
				edges[i] = float32(math.Round(edge)) - choose[float32](i%5 == 2 && i < bins, float32(i%4), 0)
				wide[i] = float64(edges[i])
			}
			var values []float32
			var inside []float64
			for i, v := range randomIndices(rows*columns, 3*bins+5) {
				values = append(values, choose(i%50 == 7, float32(nan), float32(v-2)))
				if values[i] >= 0 && values[i] <= edges[bins] {
					inside = append(inside, min(float64(values[i]), wide[bins]-1)) // gonum leaves the last edge out.
				}
			}
			slices.Sort(inside)
			x, counts := devtest.NewGuarded(t, s, values, devtest.Layout{Pad: 1}, rows, columns), devtest.Upload(t, s, small[int64](bins))
			ran(t, s, func() error { return array.Histogram(s, counts, array.Of(x.Array), edges) })
			got := devtest.Download(t, s, counts)
			for i, want := range stat.Histogram(nil, wide, inside, nil) {
				require.Equal(t, int64(want), got[i], "bin %d of %v", i, c)
			}
		}
	})
}

func TestBinCountPassesOverOtherIndices(t *testing.T) {
	on(t, hostOnly, func(t *testing.T, s *device.Stream) {
		counts := zeros[int64](t, s, 3)
		ran(t, s, func() error { return array.BinCount(s, counts, of(t, s, []int64{2, -1, 0, 3, 2, 1 << 32})) })
		require.Equal(t, []int64{1, 0, 2}, devtest.Download(t, s, counts))
		ran(t, s, func() error { return array.BinCount(s, counts, array.Index(0, 0)) })
		require.Equal(t, []int64{0, 0, 0}, devtest.Download(t, s, counts))
	})
}
