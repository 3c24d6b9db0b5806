package args

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// Array is an array argument of a routine.
type Array struct {
	Name string
	View engine.View
	// Sizes has one of the letters m, n, k and p for each axis of a matrix or vector. Earlier axes of the view are a batch.
	Sizes   string
	Written bool

	// A band or packed matrix takes these last axes of the view, and has this shape and any error of its own.
	Axes  int
	Shape [2]int
	Err   error
}

// most is the most arrays that a routine takes.
const most = 4

// In describes an array that a routine only reads.
func In[T device.Element](name string, a device.Array[T], sizes string) Array {
	op := Array{Name: name, View: engine.Array[T](a).View(), Sizes: sizes, Axes: len(sizes)}
	if op.View.Rank >= op.Axes {
		copy(op.Shape[:], op.View.Shape[op.View.Rank-op.Axes:op.View.Rank])
	}
	return op
}

// Out describes an array that a routine writes.
func Out[T device.Element](name string, a device.Array[T], sizes string) Array {
	op := In(name, a, sizes)
	op.Written = true
	return op
}

// Check finds the sizes, and broadcasts each input to the batch of the last operand. If inPlace, an input may be the
// very same view as an output. The shape's Batch is left 0.
func Check(s *engine.Stream, operands []Array, inPlace bool) (kernels.Shape, error) {
	for i := range operands {
		op := &operands[i]
		if err := s.Check(engine.Operand{Name: op.Name, View: &op.View}); err != nil {
			return kernels.Shape{}, err
		}
		if op.Err != nil {
			return kernels.Shape{}, engine.Named(op.Name, op.Err)
		}
	}
	shape, ok := measure(operands)
	if !ok {
		subject := "they"
		if len(operands) == 1 {
			subject = "it"
		}
		return shape, Mismatch(operands, subject+" must be "+enumerate(operands, func(op *Array) string {
			return cmp.Or(strings.Join(strings.Split(op.Sizes, ""), "×"), "a scalar")
		})+", after any batch axes")
	}
	if err := broadcast(operands); err != nil {
		return shape, err
	}
	return shape, checkOutputs(operands, inPlace)
}

func broadcast(operands []Array) error {
	last := &operands[len(operands)-1]
	var wide [most]engine.View
	for i := range operands {
		op := &operands[i]
		var shape [engine.MaxRank + 2]int
		rank := copy(shape[:], last.View.Shape[:last.View.Rank-last.Axes])
		rank += copy(shape[rank:], op.View.Shape[op.View.Rank-op.Axes:op.View.Rank])
		if wide[i] = op.View; slices.Equal(shape[:rank], op.View.Shape[:op.View.Rank]) {
			continue
		}
		if op.Written {
			if op.Axes > 0 {
				return Mismatch(operands, op.Name+" must have the same batch axes as "+last.Name)
			}
			return Mismatch(operands, "they must have the same shape")
		}
		if rank > engine.MaxRank {
			return Mismatch(operands, op.Name+" would have "+strconv.Itoa(rank)+" axes with the batch axes of "+last.Name+
				", and an array has at most "+strconv.Itoa(engine.MaxRank))
		}
		if wide[i] = op.View.Broadcast(shape[:rank]...); wide[i].Err() != nil {
			return Mismatch(operands, broadcastRule(op, last))
		}
	}
	for i := range operands {
		operands[i].View = wide[i]
	}
	return nil
}

func broadcastRule(input, output *Array) string {
	switch {
	case output.Axes > 0:
		return "the batch axes of " + input.Name + " must broadcast to those of " + output.Name
	case input.Axes > 0:
		return "the last axis of " + input.Name + " is reduced, and those before it must broadcast to the shape of " + output.Name
	}
	return input.Name + " must have the shape of " + output.Name + ", or broadcast to it"
}

// measure reports whether each letter stands for one size.
func measure(operands []Array) (shape kernels.Shape, ok bool) {
	sizes := [...]int{-1, -1, -1, -1}
	for i := range operands {
		op := &operands[i]
		for axis := range len(op.Sizes) {
			size := &sizes[strings.IndexByte("mnkp", op.Sizes[axis])]
			if op.View.Rank < op.Axes || *size >= 0 && *size != op.Shape[axis] {
				return shape, false
			}
			*size = op.Shape[axis]
		}
	}
	if shape.M, shape.N, shape.K = sizes[0], sizes[1], sizes[2]; shape.M < 0 {
		shape.M = shape.N
	}
	return shape, true
}

func checkOutputs(operands []Array, inPlace bool) error {
	for i := range operands {
		op := &operands[i]
		if !op.Written {
			continue
		}
		if err := engine.CheckOutput(op.Name, &op.View); err != nil {
			return err
		}
		for k := range operands {
			other := &operands[k]
			if k != i && engine.Overlap(&op.View, &other.View) && (!inPlace || !engine.Same(&op.View, &other.View)) {
				return engine.Named(op.Name, errors.New("it shares elements with "+other.Name))
			}
		}
	}
	return nil
}

// Mismatch returns the error for operands whose shapes break a rule.
func Mismatch(operands []Array, why string) error {
	shapes := enumerate(operands, func(op *Array) string {
		shape := op.View.Dims()
		if len(shape) >= op.Axes {
			shape = append(shape[:len(shape)-op.Axes], op.Shape[:len(op.Sizes)]...)
		}
		return op.Name + " is " + fmt.Sprint(shape)
	})
	return fmt.Errorf("%w: %s: %s", device.ErrShape, shapes, strings.Clone(why))
}

// enumerate joins a phrase for each operand.
func enumerate(operands []Array, phrase func(*Array) string) (text string) {
	for i := range operands {
		switch {
		case i == 0:
		case i == len(operands)-1:
			text += " and "
		default:
			text += ", "
		}
		// Copies keep the caller's operands off the heap.
		op := &Array{Name: strings.Clone(operands[i].Name), Sizes: strings.Clone(operands[i].Sizes), Axes: operands[i].Axes, Shape: operands[i].Shape}
		op.View.Rank, op.View.Shape = operands[i].View.Rank, operands[i].View.Shape
		text += phrase(op)
	}
	return text
}
