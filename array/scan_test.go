package array_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/array"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
)

// checkScans takes an exclusive sum into another array, and then an inclusive one in place.
func checkScans(t *testing.T, s *device.Stream, shape []int, axis int, in, out devtest.Layout) {
	t.Helper()
	values, stride := small[float32](size(shape)), size(shape[axis+1:])
	before, through := make([]float32, len(values)), make([]float32, len(values))
	for i, v := range values {
		if i/stride%shape[axis] > 0 {
			before[i] = through[i-stride]
		}
		through[i] = before[i] + v
	}
	x, dst := devtest.NewGuarded(t, s, values, in, shape...), devtest.NewGuarded[float32](t, s, nil, out, shape...)
	ran(t, s, func() error { return array.ExclusiveSum(s, dst.Array, array.Of(x.Array), axis) })
	sameBits(t, before, dst.Result(t, s), shape, axis)
	ran(t, s, func() error { return array.CumSum(s, x.Array, array.Of(x.Array), axis) })
	sameBits(t, through, x.Result(t, s), shape, axis)
}

func TestScanAtEveryBoundary(t *testing.T) {
	on(t, allVariants, func(t *testing.T, s *device.Stream) {
		var plain devtest.Layout
		for _, n := range boundaries() {
			checkScans(t, s, []int{n}, 0, devtest.Layout{Offset: n % 4}, plain)
		}
		for _, shape := range matrices {
			checkScans(t, s, shape, 0, plain, plain)
			checkScans(t, s, shape, 1, plain, plain)
		}
	})
}

func TestScanAlongAnyAxisOfAnyView(t *testing.T) {
	test := func(fewest, most int) func(*testing.T, *device.Stream) {
		return func(t *testing.T, s *device.Stream) {
			rng := rand.New(rand.NewPCG(5, 6))
			for range 40 {
				rank := fewest + rng.IntN(most-fewest+1)
				checkScans(t, s, randomShape(rng, rank), rng.IntN(rank), randomLayout(rng, rank), randomLayout(rng, rank))
			}
		}
	}
	on(t, allVariants, test(1, 4))
	on(t, hostOnly, test(5, 8))
}

func TestOtherScans(t *testing.T) {
	on(t, hostOnly, func(t *testing.T, s *device.Stream) {
		x, dst := of(t, s, []float32{0, float32(negativeZero), 2, -3, float32(nan), 5}), zeros[float32](t, s, 6)
		for _, c := range []struct {
			scan func(*device.Stream, device.Array[float32], array.Expr[float32], int) error
			x    array.Expr[float32]
			want []float64
		}{
			{array.CumMin[float32], x, []float64{0, negativeZero, negativeZero, -3, nan, nan}},
			{array.CumMax[float32], x, []float64{0, 0, 2, 2, nan, nan}},
			{array.CumProduct[float32], array.Const[float32](-2), []float64{-2, 4, -8, 16, -32, 64}},
		} {
			ran(t, s, func() error { return c.scan(s, dst, c.x, 0) })
			for i, got := range devtest.Download(t, s, dst) {
				require.True(t, same(c.want[i], float64(got)), "element %d of %v is %v", i, c.want, got)
			}
		}
	})
}
