package array

import (
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// Filter returns a new vector of the elements of x at which keep holds, in row-major order. The two are broadcast
// together. It waits for their number. For the places at which keep holds, filter an [Index].
func Filter[T device.Element](s *device.Stream, x Expr[T], keep Cond) (device.Array[T], error) {
	var kept engine.View
	err := call("Filter", s, func(s *engine.Stream) error {
		shape, err := checkFilter(s, x.node, keep.bit.node)
		if err != nil {
			return err
		}
		ranks, err := s.Alloc(kernels.Int32, shape...)
		if err != nil {
			return err
		}
		defer ranks.Buf.Close()
		count, err := rank(s, ranks, keep)
		if err != nil {
			return err
		}
		if kept, err = newResult[T](s, count); err != nil || count == 0 {
			return err
		}
		return perform(s, replacement(kept, 0, load[int32](ranks).As[int64]().Offset(-1), &keep, x))
	}, x.operand(), keep.bit.operand())
	return adopt[T](kept, err)
}

func checkFilter(s *engine.Stream, x, keep *node) ([]int, error) {
	values, err := checkInput(s, "x", x)
	if err != nil {
		return nil, err
	}
	kept, err := checkInput(s, "keep", keep)
	if err != nil {
		return nil, err
	}
	shape, err := broadcast(values.shape, kept.shape)
	if err != nil {
		return nil, engine.Named("x and keep", err)
	}
	return shape, checkLen("x", product(shape))
}

// rank counts, for each element of a contiguous array, those up to it at which keep holds. It waits for the last count.
func rank(s *engine.Stream, ranks engine.View, keep Cond) (int, error) {
	n := ranks.Len()
	if n == 0 {
		return 0, nil
	}
	if err := assign(s, ranks, keep.As[int32]()); err != nil {
		return 0, err
	}
	flat := ranks.Reshape(n)
	if err := scanInPlace(s, flat, addition[int32](), false); err != nil {
		return 0, err
	}
	count, err := read[int32](s, flat.Index(0, n-1))
	return int(count), err
}
