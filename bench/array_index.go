package bench

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/clnum/clnum/array"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

var errNotSorted = errors.New("the result is not the input in order")

// indexed is [streaming] for values, random indices and a result.
func indexed(n int, call func(s *device.Stream, dst, src device.Array[float32], index array.Expr[int32]) error, plain func(dst, src []float32, index []int32)) *problem {
	floats := operand{kernels.Float32, []int{n}}
	p := streaming(func(s *device.Stream, v []engine.View) error {
		return call(s, args.Typed[float32](v[2]), args.Typed[float32](v[0]), array.Of(args.Typed[int32](v[1])))
	}, func(d data) {
		plain(values[float32](d[2]), values[float32](d[0]), values[int32](d[1]))
	}, floats, operand{kernels.Int32, []int{n}}, floats)
	p.tidy = func(d data) {
		fillIndices(values[int32](d[1]), func(bits uint32) int32 { return int32(bits % uint32(n)) })
	}
	return p
}

func fillIndices(x []int32, from func(bits uint32) int32) {
	rng := rand.New(rand.NewPCG(0, 0))
	for i := range x {
		x[i] = from(rng.Uint32())
	}
}

func describeGather(_ spec, n int) *problem {
	return indexed(n, func(s *device.Stream, dst, src device.Array[float32], index array.Expr[int32]) error {
		return array.Gather(s, dst, src, 0, index)
	}, func(dst, src []float32, index []int32) {
		for i, from := range index {
			dst[i] = src[from]
		}
	})
}

func describeScatter(_ spec, n int) *problem {
	p := indexed(n, func(s *device.Stream, dst, src device.Array[float32], index array.Expr[int32]) error {
		return array.Scatter(s, dst, 0, index, array.Of(src))
	}, func(dst, src []float32, index []int32) {
		for i, to := range index {
			dst[to] = src[i]
		}
	})
	p.updates = true
	return p
}

// sorting is [streaming] with plain Go timed on a part, if the whole would take it many seconds.
// That flatters plain Go, whose time grows faster than the length.
func sorting(s spec, keys kernels.Type, call func(*device.Stream, []engine.View) error, plain func(data)) *problem {
	const affordable = 1 << 21
	p := streaming(call, plain, operand{keys, s.sizes}, operand{kernels.Int32, s.sizes})
	if p.tidy = nil; s.sizes[0] > affordable {
		p.lighter = new(s)
		p.lighter.sizes = []int{affordable}
	}
	return p
}

func describeSort(s spec, _ int) *problem {
	p := sorting(s, kernels.Int32, func(s *device.Stream, v []engine.View) error {
		return array.Sort(s, args.Typed[int32](v[1]), args.Typed[int32](v[0]), array.Ascending)
	}, func(d data) {
		copy(d[1], d[0])
		slices.Sort(values[int32](d[1]))
	})
	p.tidy = func(d data) { fillIndices(values[int32](d[0]), func(bits uint32) int32 { return int32(bits) }) }
	p.judge = func(d data, result []byte) Accuracy {
		sorted := values[int32](result)
		return exactIf(slices.IsSorted(sorted) && fingerprint(sorted) == fingerprint(values[int32](d[0])), errNotSorted)
	}
	return p
}

// fingerprint is a hash that does not depend on the order of the keys.
func fingerprint(keys []int32) (sum uint64) {
	for _, key := range keys {
		var hash rand.PCG
		hash.Seed(0, uint64(key))
		sum += hash.Uint64()
	}
	return sum
}

func describeArgSort(s spec, n int) *problem {
	byKey := func(keys []float32) func(i, j int32) int {
		return func(i, j int32) int { return cmp.Or(cmp.Compare(keys[i], keys[j]), cmp.Compare(i, j)) }
	}
	p := sorting(s, kernels.Float32, func(s *device.Stream, v []engine.View) error {
		return array.ArgSort(s, args.Typed[int32](v[1]), args.Typed[float32](v[0]), array.Ascending)
	}, func(d data) {
		indices := values[int32](d[1])
		for i := range indices {
			indices[i] = int32(i)
		}
		slices.SortFunc(indices, byKey(values[float32](d[0])))
	})
	// n indices that are in range and strictly in order are all the indices.
	p.judge = func(d data, result []byte) Accuracy {
		indices, compare := values[int32](result), byKey(values[float32](d[0]))
		for i, index := range indices {
			if index < 0 || int(index) >= n || i > 0 && compare(indices[i-1], index) >= 0 {
				return exactIf(false, errNotSorted)
			}
		}
		return Accuracy{}
	}
	return p
}
