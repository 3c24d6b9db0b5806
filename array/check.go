package array

import (
	"fmt"
	"math"
	"slices"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
)

// call checks the stream, runs a routine, and starts the work that it has queued or puts its name before its error.
// The operands are for the profiler.
func call(routine string, stream *device.Stream, do func(*engine.Stream) error, operands ...operand) error {
	s := (*engine.Stream)(stream)
	defer begin(s, routine, operands)()
	err := s.Check()
	if err == nil {
		err = do(s)
	}
	return s.Finish("array", routine, err)
}

// checkInput returns the formula of a routine's argument, if s can evaluate it.
func checkInput(s *engine.Stream, name string, n *node) (*formula, error) {
	f, err := parse(n)
	switch {
	case err != nil:
	case len(f.steps) > MaxOperations:
		err = errTooLong
	case len(f.views) > MaxArrays:
		err = fmt.Errorf("it has %d arrays, and an expression has at most %d", len(f.views), MaxArrays)
	case len(f.constants) > MaxConstants:
		err = fmt.Errorf("it has %d constants, and an expression has at most %d", len(f.constants), MaxConstants)
	}
	if err != nil {
		return nil, engine.Named(name, err)
	}
	for _, st := range f.steps {
		if st.view != nil && st.view.Buf != nil {
			if err := s.Check(engine.Operand{Name: name, View: st.view}); err != nil {
				return nil, err
			}
		}
		if err := s.Device().Supports(st.typ); err != nil {
			return nil, engine.Named(name, err)
		}
	}
	return f, nil
}

func checkOutput(s *engine.Stream, name string, v *engine.View) error {
	if err := s.Check(engine.Operand{Name: name, View: v}); err != nil {
		return err
	}
	return engine.CheckOutput(name, v)
}

// checkApart refuses an output that shares elements with an input. If inPlace, it may be the very same view as one.
func checkApart(name string, dst *engine.View, input string, f *formula, inPlace bool) error {
	for _, st := range f.steps {
		switch {
		case st.table != nil && engine.Overlap(dst, st.table):
		case st.table == nil && st.view != nil && engine.Overlap(dst, st.view) && (!inPlace || !sameElements(dst, st.view)):
		default:
			continue
		}
		return errShared(name, input)
	}
	return nil
}

func errShared(output, other string) error {
	return fmt.Errorf("%s: it shares elements with %s", output, other)
}

func sameElements(dst, v *engine.View) bool {
	wide := v.Broadcast(dst.Shape[:dst.Rank]...)
	return engine.Same(dst, &wide)
}

// checkFits refuses an input that does not broadcast to a shape.
func checkFits(input string, f *formula, name string, shape []int) error {
	if both, err := broadcast(f.shape, shape); err != nil || !slices.Equal(both, shape) {
		return fmt.Errorf("%w: %s is %v, which does not broadcast to %s, %v", device.ErrShape, input, f.shape, name, shape)
	}
	return nil
}

// checkElementwise returns the formula that gives dst the elements of x, which it may replace.
func checkElementwise[T device.Element](s *engine.Stream, dst *engine.View, x Expr[T]) (*formula, error) {
	f, err := checkInput(s, "x", x.conjIf(dst.Conj).node)
	if err != nil {
		return nil, err
	}
	if err := checkOutput(s, "dst", dst); err != nil {
		return nil, err
	}
	if err := checkFits("x", f, "dst", dst.Shape[:dst.Rank]); err != nil {
		return nil, err
	}
	return f, checkApart("dst", dst, "x", f, true)
}

// axisSet says which axes are reduced or scanned.
type axisSet [engine.MaxRank]bool

var allAxes = axisSet(slices.Repeat([]bool{true}, engine.MaxRank))

func checkAxis(name string, v *engine.View, axis int) error {
	if err := v.Err(); err != nil {
		return engine.Named(name, err)
	}
	_, err := checkAxes(name, v.Dims(), axis)
	return err
}

func checkAxes(name string, shape []int, axes ...int) (set axisSet, err error) {
	for _, axis := range axes {
		if axis < 0 || axis >= len(shape) {
			return set, fmt.Errorf("%w: %s is %v, and has no axis %d", device.ErrShape, name, shape, axis)
		}
		if set[axis] {
			return set, fmt.Errorf("%w: axis %d is given twice", device.ErrShape, axis)
		}
		set[axis] = true
	}
	return set, nil
}

// MaxLen is the most elements that a sort, a filter or a histogram takes, and the most that [Scatter] takes along its axis.
const MaxLen = math.MaxInt32

func checkLen(name string, n int) error {
	if n > MaxLen {
		return fmt.Errorf("%w: %s has %d elements, and the limit is %d", device.ErrShape, name, n, MaxLen)
	}
	return nil
}

func checkVector(name string, v *engine.View) error {
	if v.Rank != 1 {
		return fmt.Errorf("%w: %s is %v, and must be a vector", device.ErrShape, name, v.Dims())
	}
	return checkLen(name, v.Len())
}
