package engine

import (
	"fmt"
	"math"
	"slices"

	"github.com/clnum/clnum/kernels"
)

// MaxRank is the most axes that a view can have.
const MaxRank = 8

// View is a strided window on a buffer. Element (i, j, ...) is at
// Offset + i·Strides[0] + j·Strides[1] + ..., all counted in elements.
//
// A method that is given bad arguments returns a view that carries the error,
// and passes on one that it finds, so that calls chain. [Stream.Check] reports it.
type View struct {
	Buf     *Buffer
	Offset  int
	Rank    int
	Shape   [MaxRank]int
	Strides [MaxRank]int
	Conj    bool // Elements are conjugated as they are read and written. Never set for a real type.
	err     error
}

// Array is a [View] whose element type is known to the compiler.
type Array[T kernels.Element] struct {
	_    [0]T // Keeps arrays of different types from converting to each other.
	view View
}

// ArrayOf types a view of a buffer of T.
func ArrayOf[T kernels.Element](v View) Array[T] { return Array[T]{view: v} }

// View returns the untyped view.
func (a Array[T]) View() View { return a.view }

// Err returns the error that v carries.
func (v *View) Err() error {
	if v.err == nil && v.Buf == nil {
		return errNoArray
	}
	return v.err
}

func (v View) fail(format string, args ...any) View {
	if err := v.Err(); err != nil {
		return View{Buf: v.Buf, err: err}
	}
	return View{Buf: v.Buf, err: fmt.Errorf("%w: %s of shape %v", ErrShape, fmt.Sprintf(format, args...), v.Dims())}
}

// Dims returns a copy of the shape.
func (v *View) Dims() []int { return slices.Clone(v.Shape[:v.Rank]) }

// Len returns the number of elements.
func (v *View) Len() int {
	n := 1
	for _, extent := range v.Shape[:v.Rank] {
		n *= extent
	}
	return n
}

// SameShape reports whether v and w have the same axes.
func (v *View) SameShape(w *View) bool { return slices.Equal(v.Shape[:v.Rank], w.Shape[:w.Rank]) }

// Contiguous reports whether the elements are consecutive in row-major order.
func (v *View) Contiguous() bool {
	next := 1
	for axis := v.Rank - 1; axis >= 0; axis-- {
		if v.Shape[axis] != 1 && v.Strides[axis] != next {
			return v.Len() == 0
		}
		next *= v.Shape[axis]
	}
	return true
}

// rowMajor returns the layout of a new array, and its number of elements.
func rowMajor(shape []int) (v View, n int, err error) {
	refuse := func(why string) error { return fmt.Errorf("%w: %v %s", ErrShape, slices.Clone(shape), why) }
	if len(shape) > MaxRank {
		return View{}, 0, refuse(fmt.Sprintf("has more than %d axes", MaxRank))
	}
	v.Rank, n = len(shape), 1
	for axis, extent := range slices.Backward(shape) {
		if extent < 0 {
			return View{}, 0, refuse("has a negative length")
		}
		if extent > math.MaxInt/n {
			return View{}, 0, refuse("has more elements than an int can count")
		}
		v.Shape[axis], v.Strides[axis] = extent, n
		n *= max(extent, 1)
	}
	return v, v.Len(), nil
}

func (v *View) has(axis int) bool { return v.Err() == nil && 0 <= axis && axis < v.Rank }

// Slice keeps indices from to to-1 of an axis.
func (v View) Slice(axis, from, to int) View {
	if !v.has(axis) || from < 0 || to < from || to > v.Shape[axis] {
		return v.fail("no range [%d:%d] on axis %d", from, to, axis)
	}
	if from < to {
		v.Offset += from * v.Strides[axis]
	}
	v.Shape[axis] = to - from
	return v
}

// Step keeps every step-th index of an axis, from the first.
func (v View) Step(axis, step int) View {
	if !v.has(axis) || step < 1 {
		return v.fail("no step of %d on axis %d", step, axis)
	}
	if step = min(step, v.Shape[axis]); step > 1 {
		v.Shape[axis] = (v.Shape[axis]-1)/step + 1
		v.Strides[axis] *= step
	}
	return v
}

// Index removes an axis by fixing its index.
func (v View) Index(axis, i int) View {
	if !v.has(axis) || i < 0 || i >= v.Shape[axis] {
		return v.fail("no index %d on axis %d", i, axis)
	}
	v.Offset += i * v.Strides[axis]
	copy(v.Shape[axis:], v.Shape[axis+1:])
	copy(v.Strides[axis:], v.Strides[axis+1:])
	v.Rank--
	v.Shape[v.Rank], v.Strides[v.Rank] = 0, 0
	return v
}

// Reverse turns an axis round.
func (v View) Reverse(axis int) View {
	if !v.has(axis) {
		return v.fail("no axis %d", axis)
	}
	v.Offset += max(v.Shape[axis]-1, 0) * v.Strides[axis]
	v.Strides[axis] = -v.Strides[axis]
	return v
}

// T swaps the last two axes. With fewer axes it changes nothing.
func (v View) T() View {
	if i, j := v.Rank-2, v.Rank-1; i >= 0 {
		v.Shape[i], v.Shape[j] = v.Shape[j], v.Shape[i]
		v.Strides[i], v.Strides[j] = v.Strides[j], v.Strides[i]
	}
	return v
}

// Conjugate conjugates the elements.
func (v View) Conjugate() View {
	v.Conj = !v.Conj && v.Buf != nil && v.Buf.Type.IsComplex()
	return v
}

// Permute makes axis i of the result axis order[i] of v.
func (v View) Permute(order ...int) View {
	w := v
	var seen [MaxRank]bool
	for i, axis := range order {
		if !v.has(axis) || seen[axis] {
			w.Rank = -1
			break
		}
		seen[axis], w.Shape[i], w.Strides[i] = true, v.Shape[axis], v.Strides[axis]
	}
	if len(order) != w.Rank {
		return v.fail("%v is no permutation of the axes", slices.Clone(order))
	}
	return w
}

// reshaped returns v with the row-major layout of shape.
func (v View) reshaped(shape []int) View {
	if v.Err() != nil {
		return v
	}
	w, _, err := rowMajor(shape)
	w.Buf, w.Offset, w.Conj, w.err = v.Buf, v.Offset, v.Conj, err
	return w
}

// Broadcast repeats v along new leading axes and along axes of length 1.
func (v View) Broadcast(shape ...int) View {
	w := v.reshaped(shape)
	if w.Err() != nil {
		return w
	}
	w.Strides = [MaxRank]int{}
	added := w.Rank - v.Rank
	for axis, extent := range v.Shape[:v.Rank] {
		if added < 0 || extent != 1 && extent != shape[added+axis] {
			return v.fail("no broadcast to %v", w.Dims())
		}
		if extent != 1 {
			w.Strides[added+axis] = v.Strides[axis]
		}
	}
	return w
}

// Reshape gives the elements, in row-major order, another shape. It fails where that needs a copy.
func (v View) Reshape(shape ...int) View {
	w := v.reshaped(shape)
	switch {
	case w.Err() != nil:
		return w
	case w.Len() != v.Len():
		return v.fail("%v differs in size from an array", w.Dims())
	case w.Len() == 0:
		return w
	}
	// Each new axis takes its elements from a run of old axes that step as one.
	old, left, stride := v.Rank-1, 1, 1
	for axis, extent := range slices.Backward(shape) {
		for ; left%extent != 0; old-- {
			switch {
			case v.Shape[old] == 1:
			case left == 1:
				left, stride = v.Shape[old], v.Strides[old]
			case v.Strides[old] == left*stride:
				left *= v.Shape[old]
			default:
				return v.fail("%v needs a copy of a view with strides %v", w.Dims(), slices.Clone(v.Strides[:v.Rank]))
			}
		}
		w.Strides[axis] = stride
		left, stride = left/extent, stride*extent
	}
	return w
}

// Strided lays any shape and strides over the elements of a contiguous view, from the given one.
func (v View) Strided(offset int, shape, strides []int) View {
	w := v.reshaped(shape)
	switch {
	case w.Err() != nil:
		return w
	case len(strides) != len(shape):
		return v.fail("%d strides for %d axes over an array", len(strides), len(shape))
	case !v.Contiguous():
		return v.fail("strides over a view that is not contiguous,")
	case w.Len() == 0:
		return w
	}
	n := v.Len()
	low, high := offset, offset
	inside := 0 <= offset && offset < n
	for axis, stride := range strides {
		if steps := shape[axis] - 1; steps > 0 && inside {
			inside = -low/steps <= stride && stride <= (n-1-high)/steps
			low, high = low+min(stride*steps, 0), high+max(stride*steps, 0)
			w.Strides[axis] = stride
		}
	}
	if !inside {
		return v.fail("offset %d, shape %v and strides %v reach outside an array", offset, w.Dims(), slices.Clone(strides))
	}
	w.Offset += offset
	return w
}
