package array_test

import (
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/array"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
)

func axpy(a float32, x, y device.Array[float32]) array.Expr[float32] {
	return array.Of(x).Scale(a).Add(array.Of(y))
}

func wantAxpy(a float32, x, y []float32) []float32 {
	want := make([]float32, len(x))
	for i := range want {
		want[i] = a*x[i] + y[i]
	}
	return want
}

func TestAssignInPlaceTakesOneLaunchAndOneProgramForAnyLengthAndConstant(t *testing.T) {
	on(t, allVariants, func(t *testing.T, s *device.Stream) {
		start := s.Device().Stats()
		for _, n := range boundaries() {
			x, y := small[float32](n), small[float32](n + 1)[1:]
			dst := devtest.NewGuarded(t, s, y, devtest.Layout{Offset: n % 4}, n)
			formula := axpy(float32(n), devtest.Upload(t, s, x), dst.Array)
			before := s.Device().Stats().Launches
			ran(t, s, func() error { return array.Assign(s, dst.Array, formula) })
			require.LessOrEqual(t, s.Device().Stats().Launches-before, int64(1))
			sameBits(t, wantAxpy(float32(n), x, y), dst.Result(t, s), n)
		}
		require.LessOrEqual(t, s.Device().Stats().Compiles-start.Compiles, int64(1))
	})
}

func TestAssignBroadcastsAnyViews(t *testing.T) {
	test := func(fewest, most int) func(*testing.T, *device.Stream) {
		return func(t *testing.T, s *device.Stream) {
			rng := rand.New(rand.NewPCG(1, 2))
			for range 60 {
				rank := fewest + rng.IntN(most-fewest+1)
				shape := randomShape(rng, rank)
				if size(shape) == 1 {
					continue
				}
				narrow := slices.Clone(shape[rng.IntN(rank):])
				narrow[rng.IntN(len(narrow))] = 1
				x, y := small[float32](size(shape)), small[float32](size(narrow))
				dst := devtest.NewGuarded[float32](t, s, nil, randomLayout(rng, rank), shape...)
				a := devtest.NewGuarded(t, s, x, randomLayout(rng, rank), shape...)
				b := devtest.NewGuarded(t, s, y, randomLayout(rng, len(narrow)), narrow...)
				ran(t, s, func() error { return array.Assign(s, dst.Array, axpy(3, a.Array, b.Array)) })
				sameBits(t, wantAxpy(3, x, repeated(y, narrow, shape)), dst.Result(t, s), shape, narrow)
			}
		}
	}
	on(t, allVariants, test(1, 4))
	on(t, oneVariant, test(5, 8))
}

// repeated broadcasts row-major values from one shape to another.
func repeated[T any](values []T, from, to []int) []T {
	out := make([]T, size(to))
	for i := range out {
		out[i] = values[placeIn(from, to, i)]
	}
	return out
}

// placeIn returns the element of a narrow shape that broadcasts to element i of a wide one.
func placeIn(narrow, wide []int, i int) (place int) {
	stride := 1
	for axis, extent := range slices.Backward(narrow) {
		along := wide[axis+len(wide)-len(narrow)]
		place += i % along % extent * stride
		i, stride = i/along, stride*extent
	}
	return place
}

func TestIndexCountsAlongItsAxis(t *testing.T) {
	on(t, hostOnly, func(t *testing.T, s *device.Stream) {
		require.Equal(t, []int64{0, 1, 2, 10, 11, 12}, eval(t, s, array.Index(0, 2, 1).Scale(10).Add(array.Index(1, 2, 3))))
		require.Equal(t, []int64{7}, eval(t, s, array.Const[int64](7)))
	})
}

func TestEmptyArraysNeedNoKernel(t *testing.T) {
	on(t, allVariants, func(t *testing.T, s *device.Stream) {
		empty, before := zeros[float32](t, s, 0), s.Device().Stats().Launches
		x := array.Of(empty)
		require.NoError(t, array.Assign(s, empty, x))
		require.NoError(t, array.CumSum(s, empty, x, 0))
		require.NoError(t, array.Max(s, empty, array.Of(zeros[float32](t, s, 0, 3)), 1))
		require.NoError(t, array.Sort(s, empty, empty, array.Ascending))
		require.NoError(t, array.SortPairs(s, empty, zeros[int8](t, s, 0), empty, zeros[int8](t, s, 0), array.Ascending))
		require.NoError(t, array.ArgSort(s, zeros[int64](t, s, 0), empty, array.Ascending))
		require.NoError(t, array.Gather(s, empty, zeros[float32](t, s, 0), 0, array.Index(0, 0)))
		require.NoError(t, array.Scatter(s, zeros[float32](t, s, 0), 0, array.Index(0, 0), x))
		require.NoError(t, array.Histogram(s, zeros[int64](t, s, 0), x, []float32{0}))
		kept, err := array.Filter(s, x, array.IsNaN(x))
		require.NoError(t, err)
		require.Equal(t, []int{0}, kept.Shape())
		require.Equal(t, before, s.Device().Stats().Launches)
	})
}

func TestGoroutinesShareAnExpression(t *testing.T) {
	on(t, allVariants, func(t *testing.T, s *device.Stream) {
		values := small[float32](1000)
		formula := axpy(2, devtest.Upload(t, s, values), devtest.Upload(t, s, values))
		var group sync.WaitGroup
		for range 4 {
			own, dst := must(s.Device().NewStream()), zeros[float32](t, s, len(values))
			group.Go(func() {
				defer own.Close()
				got := make([]float32, len(values))
				for range 20 {
					assert.NoError(t, array.Assign(own, dst, formula))
				}
				assert.NoError(t, dst.Download(own, got))
				assert.Equal(t, wantAxpy(2, values, values), got)
			})
		}
		group.Wait()
	})
}
