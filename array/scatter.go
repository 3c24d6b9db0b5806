package array

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// Scatter stores elements along one axis of dst: for a vector dst[index[i]] = x[i], and for axis 0 of a matrix
// dst[index[i, j], j] = x[i, j]. index and x are broadcast to each other and to the other axes of dst, and share no
// element with it. Where indices repeat, the last one wins, and elements that none names are left as they are.
//
// An index that is out of range is an error. Scatter waits for the indices, to check them.
func Scatter[T device.Element, I Integer](s *device.Stream, dst device.Array[T], axis int, index Expr[I], x Expr[T]) error {
	return call("Scatter", s, func(s *engine.Stream) error {
		v := args.View(dst)
		indexShape, err := checkScatter(s, &v, axis, index.node, x.node)
		if err != nil {
			return err
		}
		if err := checkIndices(s, index, "dst", v.Shape[axis]); err != nil {
			return err
		}
		if !runsSerially(s.Device()) {
			return scatter(s, v, axis, index.As[int64](), indexShape, x)
		}
		n := replacement(v, axis, index.As[int64](), nil, x)
		n.serial = true
		return perform(s, n)
	}, arrayOperand(dst), index.operand(), x.operand())
}

// checkScatter returns the shape of index, with the axes of dst and the length of x along the axis.
func checkScatter(s *engine.Stream, dst *engine.View, axis int, index, x *node) ([]int, error) {
	indices, indexErr := checkInput(s, "index", index)
	values, xErr := checkInput(s, "x", x)
	if err := cmp.Or(indexErr, xErr, checkOutput(s, "dst", dst), checkAxis("dst", dst, axis)); err != nil {
		return nil, err
	}
	others := dst.Dims()
	others[axis] = 1
	shape, err := broadcast(others, indices.shape)
	if err == nil {
		shape, err = broadcast(shape, values.shape)
	}
	if err == nil && len(shape) == len(others) {
		others[axis] = shape[axis]
	}
	if !slices.Equal(shape, others) {
		return nil, fmt.Errorf("%w: dst is %v, index is %v and x is %v: index and x must broadcast to each other, and to dst on all axes but %d",
			device.ErrShape, dst.Dims(), indices.shape, values.shape, axis)
	}
	indexShape := append(slices.Repeat([]int{1}, len(shape)-len(indices.shape)), indices.shape...)
	indexShape[axis] = shape[axis]
	return indexShape, cmp.Or(checkLen("index", shape[axis]), checkApart("dst", dst, "index", indices, false), checkApart("dst", dst, "x", values, false))
}

// runsSerially reports whether one thread of d scatters sooner than all of them can settle their repeated indices.
func runsSerially(d *engine.Device) bool {
	choices, err := d.Choices(kernels.Array, kernels.Uint8)
	return d.IsHost() || err == nil && d.Kind == kernels.CPU && choices[0].Variant == kernels.OneItem
}

// scatter takes two passes, so that repeated indices do not race: each element claims its place, and the last claim holds.
func scatter[T device.Element](s *engine.Stream, dst engine.View, axis int, index Expr[int64], indexShape []int, x Expr[T]) error {
	var along axisSet
	along[axis] = true
	ticket := position(indexShape, along).As[int32]()
	shape := slices.Clone(indexShape)
	shape[axis] = dst.Shape[axis]
	winners, err := s.Zeros(kernels.Int32, shape...)
	if err != nil {
		return err
	}
	defer winners.Buf.Close()
	claim := store(winners, axis, index, nil, ticket, "atomic_max($@ + $1, $2)", func(old, v int32) int32 { return max(old, v) })
	if err := perform(s, claim); err != nil {
		return err
	}
	won := Equal(take[int32](winners, axis, index, 0), ticket)
	return perform(s, replacement(dst, axis, index, &won, x))
}

// replacement returns a node that stores x at the indices, where wanted.
func replacement[T device.Element](dst engine.View, axis int, index Expr[int64], wanted *Cond, x Expr[T]) *node {
	return store(dst, axis, index, wanted, x.conjIf(dst.Conj), "$@[$1] = $2", func(_, v T) T { return v })
}

// store returns a node that updates dst. A kernel may evaluate an element twice, so a second update must change nothing.
func store[T device.Element](dst engine.View, axis int, index Expr[int64], wanted *Cond, x Expr[T], code string, update func(old, v T) T) *node {
	n := operation[uint8]("$0 && ("+code+", 1)", func(f *frame) {
		memory, jumps, values := engine.Elements[T](f.memory), engine.Elements[int64](f.in[1]), engine.Elements[T](f.in[2])
		for i, inside := range f.in[0] {
			if inside != 0 {
				place := &memory[f.at+i*f.step+int(jumps[i])]
				*place = update(*place, values[i])
			}
		}
	}).node
	n.reach(dst, axis, index, wanted, x.node)
	n.writes = true
	return n
}

// perform evaluates a node for what it stores.
func perform(s *engine.Stream, n *node) error {
	f, err := parse(n)
	if err != nil {
		return err
	}
	return evaluate[uint8](s, engine.View{}, f.shape, f)
}
