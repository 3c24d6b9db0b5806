package array_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/clnum/clnum/array"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/engine"
)

// randomKeys are any bits at all, NaNs among them, with many repeats of the special values.
func randomKeys[K array.Key](n int, special ...K) []K {
	source, keys := rand.NewChaCha8([32]byte{byte(n)}), make([]K, n)
	must(source.Read(engine.Bytes(keys)))
	for rng, i := rand.New(source), 0; i < n/2; i++ {
		keys[rng.IntN(n)] = special[i%len(special)]
	}
	return keys
}

func specialFloats[K array.Float]() []K {
	return []K{0, K(negativeZero), K(nan), -K(nan), K(inf), K(-inf), 1, -1}
}

// stably returns the order that the standard library gives.
func stably[K array.Key](keys []K, order array.Order, compare func(a, b K) int) (sorted []K, indices []int32) {
	for i := range keys {
		indices = append(indices, int32(i))
	}
	slices.SortStableFunc(indices, func(i, j int32) int { return choose(order == array.Ascending, 1, -1) * compare(keys[i], keys[j]) })
	for _, i := range indices {
		sorted = append(sorted, keys[i])
	}
	return sorted, indices
}

func checkPairs[K array.Key](t *testing.T, s *device.Stream, keys []K, order array.Order, compare func(a, b K) int) {
	t.Helper()
	sorted, indices := stably(keys, order, compare)
	a, values := devtest.Upload(t, s, keys), devtest.Upload(t, s, slices.Sorted(slices.Values(indices)))
	ran(t, s, func() error { return array.SortPairs(s, a, values, a, values, order) })
	sameBits(t, sorted, devtest.Download(t, s, a), order)
	sameBits(t, indices, devtest.Download(t, s, values), order)
}

func TestSortIsStableAtEveryBoundary(t *testing.T) {
	on(t, allVariants, func(t *testing.T, s *device.Stream) {
		for _, n := range slices.DeleteFunc(boundaries(), func(n int) bool { return n > 40_000 && n != 131073 }) {
			checkPairs(t, s, randomKeys(n, specialFloats[float32]()...), array.Order(n%2), cmp.Compare)
		}
		checkPairs(t, s, randomKeys[int32](5000, 0, -1, 1), array.Ascending, cmp.Compare)
		checkPairs(t, s, randomKeys[uint32](5000, 0, 1<<31), array.Descending, cmp.Compare)
	})
}

func TestSortKeysOfOtherSizes(t *testing.T) {
	on(t, oneVariant, func(t *testing.T, s *device.Stream) {
		checkPairs(t, s, randomKeys[int64](9000, 0, -1), array.Descending, cmp.Compare)
		checkPairs(t, s, randomKeys[uint64](9000, 0, 1<<63), array.Ascending, cmp.Compare)
		needsFloat64(t, s)
		checkPairs(t, s, randomKeys(9000, specialFloats[float64]()...), array.Ascending, cmp.Compare)
	})
	on(t, oneVariant, func(t *testing.T, s *device.Stream) {
		checkPairs(t, s, randomKeys[int8](9000, 0), array.Ascending, cmp.Compare)
		checkPairs(t, s, randomKeys[uint8](9000, 0), array.Descending, cmp.Compare)
	})
	on(t, hostOnly, func(t *testing.T, s *device.Stream) {
		checkPairs(t, s, randomKeys[int16](9000, 0), array.Ascending, cmp.Compare)
		checkPairs(t, s, randomKeys[device.Float16](9000, 0, 0x8000, 0x7C00), array.Descending, func(a, b device.Float16) int { return cmp.Compare(a.Float32(), b.Float32()) })
		checkPairs(t, s, randomKeys[device.BFloat16](9000, 0, 0x8000, 0x7F80), array.Ascending, func(a, b device.BFloat16) int { return cmp.Compare(a.Float32(), b.Float32()) })
	})
}

func TestSortTakesAnyViewAndLeavesItsInput(t *testing.T) {
	const n = 4000
	keys := randomKeys(n, specialFloats[float32]()...)
	sorted, indices := stably(keys, array.Ascending, cmp.Compare)
	on(t, oneVariant, func(t *testing.T, s *device.Stream) {
		in, out := pairs(devtest.Layout{Offset: 1}, devtest.Layout{Gap: 1, Reverse: []int{0}})
		for i := range in {
			a, dst := devtest.NewGuarded(t, s, keys, in[i], n), devtest.NewGuarded[float32](t, s, nil, out[i], n)
			ran(t, s, func() error { return array.Sort(s, dst.Array, a.Array, array.Ascending) })
			sameBits(t, sorted, dst.Result(t, s))
			sameBits(t, keys, a.Result(t, s))
		}
		order := zeros[int32](t, s, n)
		ran(t, s, func() error { return array.ArgSort(s, order, devtest.Upload(t, s, keys), array.Ascending) })
		sameBits(t, indices, devtest.Download(t, s, order))
	})
	on(t, hostOnly, func(t *testing.T, s *device.Stream) {
		a, values, want := devtest.Upload(t, s, keys), small[int64](n), make([]int64, n)
		for i, from := range indices {
			want[i] = values[from]
		}
		wide := devtest.Upload(t, s, values)
		ran(t, s, func() error { return array.SortPairs(s, a, wide, a, wide, array.Ascending) })
		sameBits(t, want, devtest.Download(t, s, wide))
	})
}
