package array

import (
	"cmp"
	"fmt"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// Key is the types that can be sorted.
type Key interface {
	Ordered | device.Float16 | device.BFloat16
}

// Order is the direction of a sort.
type Order uint8

// The orders. Ascending is that of [cmp.Compare], in which NaN is less than any number and -0 equals 0.
// Descending is its opposite. In both, equal keys keep their order, and every key keeps its bits.
const (
	Ascending Order = iota
	Descending
)

// Sort stores the vector keys, in order, in sorted. That may be keys itself.
func Sort[K Key](s *device.Stream, sorted, keys device.Array[K], order Order) error {
	return call("Sort", s, func(s *engine.Stream) error {
		job := sorting{s: s, sorted: args.View(sorted), keys: args.View(keys), order: order}
		if err := job.check(vectors{"sorted", "keys", &job.sorted, &job.keys}); err != nil {
			return err
		}
		return job.run[K]()
	}, arrayOperand(sorted), arrayOperand(keys))
}

// ArgSort computes the indices that put the vector keys in order: keys[indices[0]] comes first.
func ArgSort[K Key, I int32 | int64](s *device.Stream, indices device.Array[I], keys device.Array[K], order Order) error {
	return call("ArgSort", s, func(s *engine.Stream) error {
		job, v := sorting{s: s, keys: args.View(keys), order: order}, args.View(indices)
		if err := job.check(vectors{"indices", "keys", &v, &job.keys}); err != nil {
			return err
		}
		return job.withIndices[K](func(index Expr[int32]) error { return assign(s, v, index.As[I]()) })
	}, arrayOperand(indices), arrayOperand(keys))
}

// SortPairs is [Sort], and also moves each value to where its key goes. Each output may be its own input.
func SortPairs[K Key, V device.Element](s *device.Stream, sorted device.Array[K], sortedValues device.Array[V], keys device.Array[K], values device.Array[V], order Order) error {
	return call("SortPairs", s, func(s *engine.Stream) error {
		job := sorting{s: s, sorted: args.View(sorted), keys: args.View(keys), order: order}
		to, from := args.View(sortedValues), args.View(values)
		err := job.check(vectors{"sorted", "keys", &job.sorted, &job.keys}, vectors{"sortedValues", "values", &to, &from})
		if err != nil {
			return err
		}
		if from, err = s.Clone(from); err != nil {
			return err
		}
		defer from.Buf.Close()
		if from.Buf.Type.Size() != wordBytes {
			return job.withIndices[K](func(index Expr[int32]) error { return assign(s, to, take[V](from, 0, index.As[int64](), 0)) })
		}
		job.words = from.Buf
		if err := job.run[K](); err != nil {
			return err
		}
		return s.Copy(to, from)
	}, arrayOperand(sorted), arrayOperand(sortedValues), arrayOperand(keys), arrayOperand(values))
}

// wordBytes is the size of what can move with a key. Values of another size follow their indices afterwards.
const wordBytes = 4

// sorting is one sort of a vector.
type sorting struct {
	s            *engine.Stream
	sorted, keys engine.View // Sorted has no buffer if only the words are wanted.
	order        Order
	words        *engine.Buffer // If not nil, a word for each key, which is sorted in place.
	numbered     bool           // Whatever the words hold, each starts as its own index.
}

// vectors is an output of a sort, and the input that it may replace.
type vectors struct {
	outName, inName string
	out, in         *engine.View
}

func (job *sorting) check(pairs ...vectors) error {
	if job.order > Descending {
		return fmt.Errorf("order: %d is not Ascending or Descending", job.order)
	}
	for _, p := range pairs {
		if err := cmp.Or(job.s.Check(engine.Operand{Name: p.inName, View: p.in}), checkVector(p.inName, p.in), checkOutput(job.s, p.outName, p.out)); err != nil {
			return err
		}
		if !p.in.SameShape(&job.keys) {
			return errLength(p.inName, p.in, &job.keys)
		}
		if !p.out.SameShape(&job.keys) {
			return errLength(p.outName, p.out, &job.keys)
		}
	}
	for i, p := range pairs {
		for k, other := range pairs {
			if engine.Overlap(p.out, other.in) && (k != i || !engine.Same(p.out, p.in)) {
				return errShared(p.outName, other.inName)
			}
			if k != i && engine.Overlap(p.out, other.out) {
				return errShared(p.outName, other.outName)
			}
		}
	}
	return nil
}

func errLength(name string, v, keys *engine.View) error {
	return fmt.Errorf("%w: %s is %v and keys is %v: they must have the same shape", device.ErrShape, name, v.Dims(), keys.Dims())
}

// withIndices sorts, and gives use the index that each key had.
func (job *sorting) withIndices[K Key](use func(index Expr[int32]) error) error {
	indices, err := job.s.Alloc(kernels.Int32, job.keys.Len())
	if err != nil {
		return err
	}
	defer indices.Buf.Close()
	job.words, job.numbered = indices.Buf, true
	if err := job.run[K](); err != nil {
		return err
	}
	return use(load[int32](indices))
}

func (job *sorting) run[K Key]() error {
	switch {
	case job.keys.Len() == 0:
		return nil
	case job.s.Device().IsHost():
		return job.onHost[K]()
	}
	return job.byRadix()
}
