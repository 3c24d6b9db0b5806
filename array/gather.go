package array

import (
	"cmp"
	"fmt"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// Take looks elements up in a table, along one of its axes: for a vector it returns table[index], and for axis 0 of a
// matrix table[index[i, j], j]. The other axes of the table are broadcast with index, so a column of indices picks
// whole rows. Where an index is negative or past the end, the result is outside.
func Take[T device.Element, I Integer](table device.Array[T], axis int, index Expr[I], outside T) Expr[T] {
	v := args.View(table)
	if err := checkAxis("the table of Take", &v, axis); err != nil {
		return failed[T](err)
	}
	return take(v, axis, index.As[int64](), outside)
}

func take[T device.Element](table engine.View, axis int, index Expr[int64], outside T) Expr[T] {
	x := operation[T]("$0 ? $@[$1] : $2", func(f *frame) {
		out, memory, jumps := engine.Elements[T](f.out), engine.Elements[T](f.memory), engine.Elements[int64](f.in[1])
		fill := engine.Elements[T](f.in[2])
		for i, inside := range f.in[0] {
			if out[i] = fill[i]; inside != 0 {
				out[i] = memory[f.at+i*f.step+int(jumps[i])]
			}
		}
	})
	x.reach(table, axis, index, nil, Const(outside).conjIf(table.Conj).node)
	return x.conjIf(table.Conj)
}

// reach makes n a node that goes to an index along an axis of table. Its inputs are whether to go there, which needs
// an index in range and any condition that is wanted; how far that is from the start of the axis; and value.
func (n *node) reach(table engine.View, axis int, index Expr[int64], wanted *Cond, value *node) {
	start := table
	start.Shape[axis] = 1
	inside := Less(index.As[uint64](), Const(uint64(table.Shape[axis])))
	if wanted != nil {
		inside = inside.And(*wanted)
	}
	n.view, n.table, n.in = &start, &table, []*node{inside.bit.node, index.Scale(int64(table.Strides[axis])).node, value}
}

// Gather computes dst = Take(src, axis, index), where an index that is out of range is an error. It waits for the
// indices, to check them. dst shares no element with src.
func Gather[T device.Element, I Integer](s *device.Stream, dst, src device.Array[T], axis int, index Expr[I]) error {
	return call("Gather", s, func(s *engine.Stream) error {
		v, table := args.View(dst), args.View(src)
		indices, err := checkInput(s, "index", index.node)
		if err != nil {
			return err
		}
		if err := cmp.Or(checkOutput(s, "dst", &v), s.Check(engine.Operand{Name: "src", View: &table}), checkAxis("src", &table, axis)); err != nil {
			return err
		}
		if engine.Overlap(&v, &table) {
			return errShared("dst", "src")
		}
		f, err := parse(take[T](table, axis, index.As[int64](), 0).conjIf(v.Conj).node)
		if err != nil {
			return engine.Named("index, with the other axes of src", err)
		}
		if err := cmp.Or(checkFits("what index picks from src", f, "dst", v.Dims()), checkApart("dst", &v, "index", indices, true)); err != nil {
			return err
		}
		if err := checkIndices(s, index, "src", table.Shape[axis]); err != nil {
			return err
		}
		return evaluate[T](s, v, v.Dims(), f)
	}, arrayOperand(dst), arrayOperand(src), index.operand())
}

// checkIndices waits for the indices, and refuses any that is not from 0 to n-1.
func checkIndices[I Integer](s *engine.Stream, index Expr[I], name string, n int) error {
	f, err := parse(index.As[uint64]().node) // A negative index becomes a vast one.
	if err != nil || product(f.shape) == 0 {
		return err
	}
	result, err := s.Alloc(kernels.Uint64)
	if err != nil {
		return err
	}
	defer result.Buf.Close()
	if err := reduce(s, result, f, allAxes, maximum[uint64]()); err != nil {
		return err
	}
	worst, err := read[uint64](s, result)
	if err == nil && worst >= uint64(n) {
		err = fmt.Errorf("%w: index holds %d, and the axis of %s has length %d", device.ErrShape, I(worst), name, n)
	}
	return err
}

// read waits for the one element of v.
func read[T device.Element](s *engine.Stream, v engine.View) (T, error) {
	var value [1]T
	err := s.Read(engine.Flat(value[:]), v)
	return value[0], err
}
