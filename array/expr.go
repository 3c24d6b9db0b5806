package array

import (
	"fmt"
	"slices"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// The sets of element types that operations take. The 16-bit floating-point types are in none: they have the methods
// of [Expr], and [Expr.As] makes float32 of them for all else.
type (
	// Integer is the integers of 8 to 64 bits.
	Integer interface {
		int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
	}
	// Float is the real floating-point types.
	Float interface{ float32 | float64 }
	// Complex is the complex types.
	Complex interface{ complex64 | complex128 }
	// Ordered is the types that have an order.
	Ordered interface{ Integer | Float }
	// Number is the types that can be summed and multiplied.
	Number interface{ Ordered | Complex }
)

// Expr is an element-wise formula whose elements have type T. It never changes, so it can be kept, shared between
// goroutines, and used in many places, of which one formula computes it once. It reads its arrays each time that it
// is evaluated. A mistake in building it is reported by the routine that is given it.
type Expr[T device.Element] struct {
	_ [0]T // Keeps expressions of different types from converting to each other.
	*node
}

// Of returns the elements of a.
func Of[T device.Element](a device.Array[T]) Expr[T] { return load[T](args.View(a)) }

func load[T device.Element](v engine.View) Expr[T] {
	x := operation[T]("*$@", func(f *frame) {
		copyStrided(engine.Elements[T](f.out), 0, 1, engine.Elements[T](f.memory), f.at, f.step, f.len)
	})
	x.view, x.err = &v, v.Err()
	return x.conjIf(v.Conj)
}

// Const returns v, which broadcasts to any shape. It is an argument of the kernel, so another value compiles nothing.
func Const[T device.Element](v T) Expr[T] {
	x := operation[T]("$C", func(f *frame) {
		out := engine.Elements[T](f.out)
		for i := range out {
			out[i] = v
		}
	})
	x.constant = new(engine.Value(v))
	return x
}

// Index returns an array of the given shape, in which each element is its own index along an axis. It takes no memory.
// Index(0, n) is 0, 1, ..., n-1.
func Index(axis int, shape ...int) Expr[int64] {
	if axis < 0 || axis >= len(shape) || len(shape) > engine.MaxRank || slices.Min(shape) < 0 {
		return failed[int64](fmt.Errorf("%w: Index has no axis %d of an array of shape %v", device.ErrShape, axis, shape))
	}
	var along axisSet
	along[axis] = true
	return position(shape, along)
}

// position returns each element's place, in row-major order, among those that differ from it only on some axes.
func position(shape []int, along axisSet) Expr[int64] {
	x := operation[int64]("$#", func(f *frame) {
		out := engine.Elements[int64](f.out)
		for i := range out {
			out[i] = int64(f.at + i*f.step)
		}
	})
	x.view = &engine.View{Rank: len(shape)}
	stride := 1
	for axis, extent := range slices.Backward(shape) {
		if x.view.Shape[axis] = extent; along[axis] {
			x.view.Strides[axis] = stride
			stride *= extent
		}
	}
	return x
}

// node is one operation of an expression, for OpenCL and for the host.
type node struct {
	typ kernels.Type
	in  []*node
	err error

	// code is OpenCL C, in which these stand for:
	//
	//	$0 $1 $2  the inputs
	//	$T $U     the node's type, and an unsigned type at least as wide as that and as an int
	//	$C        the constant
	//	$# $@     the place of the current element in the view, and a pointer to it
	code string
	host func(*frame)

	constant *engine.Arg
	view     *engine.View // Broadcast with the others. It has no buffer if only places matter.
	table    *engine.View // All that the node may reach from the view, if that is more than the current element.
	writes   bool
	offers   bool // It also hands its second input to kernels/array/pack.cl.
	serial   bool // Its elements must be taken one after another, which only a CPU can do.
}

// frame is what a node needs to compute a block of elements on the host.
type frame struct {
	len      int
	out      []byte
	in       [3][]byte
	memory   []byte // The buffer of the node's view.
	at, step int    // Where in it the block starts, and the distance between its elements.
}

func operation[T device.Element](code string, host func(*frame), in ...*node) Expr[T] {
	return Expr[T]{node: &node{typ: kernels.TypeOf[T](), code: code, host: host, in: in}}
}

func failed[T device.Element](err error) Expr[T] { return Expr[T]{node: &node{err: err}} }

func unary[R, A device.Element](code string, apply func(A) R, a Expr[A]) Expr[R] {
	return operation[R](code, func(f *frame) {
		out := engine.Elements[R](f.out)
		for i, v := range engine.Elements[A](f.in[0]) {
			out[i] = apply(v)
		}
	}, a.node)
}

func binary[R, A, B device.Element](code string, apply func(A, B) R, a Expr[A], b Expr[B]) Expr[R] {
	return operation[R](code, func(f *frame) {
		out, second := engine.Elements[R](f.out), engine.Elements[B](f.in[1])
		for i, v := range engine.Elements[A](f.in[0]) {
			out[i] = apply(v, second[i])
		}
	}, a.node, b.node)
}

func ternary[T, A device.Element](code string, apply func(A, T, T) T, a Expr[A], b, c Expr[T]) Expr[T] {
	return operation[T](code, func(f *frame) {
		out, second, third := engine.Elements[T](f.out), engine.Elements[T](f.in[1]), engine.Elements[T](f.in[2])
		for i, v := range engine.Elements[A](f.in[0]) {
			out[i] = apply(v, second[i], third[i])
		}
	}, a.node, b.node, c.node)
}

// retype tells the compiler the type of a node, which the caller has found at run time.
func retype[T device.Element](n *node) Expr[T] { return Expr[T]{node: n} }
