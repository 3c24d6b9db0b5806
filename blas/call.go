package blas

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

// operand is an array argument of a routine.
type operand struct {
	name string
	view engine.View
	// sizes has one of the letters m, n and k for each axis of a matrix or vector. Earlier axes of the view are a batch.
	sizes   string
	written bool

	// A band or packed matrix takes these last axes of the view, and has this shape and any error of its own.
	axes  int
	shape [2]int
	err   error
}

func in[T device.Element](name string, a device.Array[T], sizes string) operand {
	op := operand{name: name, view: engine.Array[T](a).View(), sizes: sizes, axes: len(sizes)}
	if op.view.Rank >= op.axes {
		copy(op.shape[:], op.view.Shape[op.view.Rank-op.axes:op.view.Rank])
	}
	return op
}

func out[T device.Element](name string, a device.Array[T], sizes string) operand {
	op := in(name, a, sizes)
	op.written = true
	return op
}

// job is a batch of a routine's work, on operands that have passed their checks.
type job struct {
	s *engine.Stream
	kernels.Shape
	of [maxOperands]matrix // In the order of the operands.
}

const maxOperands = 3

// call checks the operands, of which the last is an output, and gives do the
// jobs that together cover its batch. That is one job, unless the batch axes
// fail to step as one. An empty output has none.
func call(routine string, s *device.Stream, do func(job) error, operands ...operand) error {
	return callInPlace(routine, s, do, false, operands...)
}

// callInPlace is [call]. If inPlace, an input may be the very same view as an output.
func callInPlace(routine string, s *device.Stream, do func(job) error, inPlace bool, operands ...operand) error {
	j := job{s: (*engine.Stream)(s)}
	err := j.check(operands, inPlace)
	if err == nil && operands[len(operands)-1].view.Len() > 0 {
		w := walkOf(operands)
		w.longestFirst()
		j.Batch = w.axes[0].extent
		err = w.each(1, func(of [maxOperands]matrix) error {
			for i := range of {
				of[i].batch = w.axes[0].strides[i]
			}
			j.of = of
			return do(j)
		})
	}
	return finish(routine, j.s, err)
}

// finish starts the work that a routine has queued, or puts its name before its error.
func finish(routine string, s *engine.Stream, err error) error {
	if err == nil {
		if s.Device().IsHost() {
			s.Served("host")
		}
		err = s.Flush()
	}
	return refusal(routine, err)
}

func refusal(routine string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("blas.%s: %w", routine, err)
}

// check finds the sizes, and broadcasts each input to the batch of the last operand.
func (j *job) check(operands []operand, inPlace bool) error {
	for i := range operands {
		op := &operands[i]
		if err := j.s.Check(engine.Operand{Name: op.name, View: &op.view}); err != nil {
			return err
		}
		if op.err != nil {
			return engine.Named(op.name, op.err)
		}
	}
	if !j.measure(operands) {
		return mismatch(operands, "they must be "+enumerate(operands, func(op *operand) string {
			return cmp.Or(strings.Join(strings.Split(op.sizes, ""), "×"), "a scalar")
		})+", after any batch axes")
	}
	last := &operands[len(operands)-1]
	var wide [maxOperands]engine.View
	for i := range operands {
		op := &operands[i]
		var shape [engine.MaxRank + 2]int
		rank := copy(shape[:], last.view.Shape[:last.view.Rank-last.axes])
		rank += copy(shape[rank:], op.view.Shape[op.view.Rank-op.axes:op.view.Rank])
		if wide[i] = op.view; slices.Equal(shape[:rank], op.view.Shape[:op.view.Rank]) {
			continue
		}
		if op.written {
			return mismatch(operands, "they must have the same shape")
		}
		if rank > engine.MaxRank {
			return mismatch(operands, op.name+" would have "+strconv.Itoa(rank)+" axes with the batch axes of "+last.name+
				", and an array has at most "+strconv.Itoa(engine.MaxRank))
		}
		if wide[i] = op.view.Broadcast(shape[:rank]...); wide[i].Err() != nil {
			return mismatch(operands, "the batch axes of "+op.name+" must broadcast to those of "+last.name)
		}
	}
	for i := range operands {
		operands[i].view = wide[i]
	}
	return checkOutputs(operands, inPlace)
}

// measure reports whether each letter stands for one size.
func (j *job) measure(operands []operand) bool {
	sizes := [3]int{-1, -1, -1}
	for i := range operands {
		op := &operands[i]
		for axis := range len(op.sizes) {
			size := &sizes[strings.IndexByte("mnk", op.sizes[axis])]
			if op.view.Rank < op.axes || *size >= 0 && *size != op.shape[axis] {
				return false
			}
			*size = op.shape[axis]
		}
	}
	if j.M, j.N, j.K = sizes[0], sizes[1], sizes[2]; j.M < 0 {
		j.M = j.N
	}
	return true
}

func checkOutputs(operands []operand, inPlace bool) error {
	for i := range operands {
		op := &operands[i]
		if !op.written {
			continue
		}
		if err := engine.CheckOutput(op.name, &op.view); err != nil {
			return err
		}
		for k := range operands {
			other := &operands[k]
			if k != i && engine.Overlap(&op.view, &other.view) && (!inPlace || !engine.Same(&op.view, &other.view)) {
				return engine.Named(op.name, errors.New("it shares elements with "+other.name))
			}
		}
	}
	return nil
}

func mismatch(operands []operand, why string) error {
	shapes := enumerate(operands, func(op *operand) string {
		shape := op.view.Dims()
		if len(shape) >= op.axes {
			shape = append(shape[:len(shape)-op.axes], op.shape[:len(op.sizes)]...)
		}
		return op.name + " is " + fmt.Sprint(shape)
	})
	return fmt.Errorf("%w: %s: %s", device.ErrShape, shapes, strings.Clone(why))
}

// enumerate joins a phrase for each operand.
func enumerate(operands []operand, phrase func(*operand) string) (text string) {
	for i := range operands {
		switch {
		case i == 0:
		case i == len(operands)-1:
			text += " and "
		default:
			text += ", "
		}
		// Copies keep the caller's operands off the heap.
		op := &operand{name: strings.Clone(operands[i].name), sizes: strings.Clone(operands[i].sizes), axes: operands[i].axes, shape: operands[i].shape}
		op.view.Rank, op.view.Shape = operands[i].view.Rank, operands[i].view.Shape
		text += phrase(op)
	}
	return text
}
