package blas

import (
	"fmt"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

// Dot waits for Σ x[i]·y[i] of two vectors. For the inner product of complex ones, pass x.Conj().
func Dot[T Scalar](s *device.Stream, x, y device.Array[T]) (T, error) {
	return await[T]("Dot", s, opDot, in("x", x, "n"), in("y", y, "n"))
}

// DotTo is [Dot] with the result left on the device, and no wait. Like the other
// routines of this form it reduces the last axis, and result has the axes before that.
func DotTo[T Scalar](s *device.Stream, x, y, result device.Array[T]) error {
	return reduceTo("DotTo", s, opDot, in("x", x, "n"), in("y", y, "n"), out("result", result, ""))
}

// Dsdot is [Dot] with products and sums in float64.
func Dsdot(s *device.Stream, x, y device.Array[float32]) (float64, error) {
	return await[float64]("Dsdot", s, opDot, in("x", x, "n"), in("y", y, "n"))
}

// DsdotTo is [Dsdot] in the form of [DotTo].
func DsdotTo(s *device.Stream, x, y device.Array[float32], result device.Array[float64]) error {
	return reduceTo("DsdotTo", s, opDot, in("x", x, "n"), in("y", y, "n"), out("result", result, ""))
}

// Sum waits for Σ x[i].
func Sum[T Scalar](s *device.Stream, x device.Array[T]) (T, error) {
	return await[T]("Sum", s, opSum, in("x", x, "n"))
}

// SumTo is [Sum] in the form of [DotTo].
func SumTo[T Scalar](s *device.Stream, x, result device.Array[T]) error {
	return reduceTo("SumTo", s, opSum, in("x", x, "n"), out("result", result, ""))
}

// Asum waits for Σ |Re x[i]| + |Im x[i]|.
func Asum[T Scalar](s *device.Stream, x device.Array[T]) (float64, error) {
	norm, err := await[T]("Asum", s, opAbsoluteSum, in("x", x, "n"))
	return real(scalars.Wide(norm)), err
}

// AsumTo is [Asum] in the form of [DotTo]. R is T or the type of its parts.
func AsumTo[T, R Scalar](s *device.Stream, x device.Array[T], result device.Array[R]) error {
	return normTo("AsumTo", s, opAbsoluteSum, x, result)
}

// Nrm2 waits for √(Σ |x[i]|²). It overflows or underflows only if the norm itself does in T.
func Nrm2[T Scalar](s *device.Stream, x device.Array[T]) (float64, error) {
	norm, err := await[T]("Nrm2", s, opNorm, in("x", x, "n"))
	return real(scalars.Wide(norm)), err
}

// Nrm2To is [Nrm2] in the form of [DotTo]. R is T or the type of its parts.
func Nrm2To[T, R Scalar](s *device.Stream, x device.Array[T], result device.Array[R]) error {
	return normTo("Nrm2To", s, opNorm, x, result)
}

func normTo[T, R Scalar](routine string, s *device.Stream, op reduceOp, x device.Array[T], result device.Array[R]) error {
	if t, r := kernels.TypeOf[T](), kernels.TypeOf[R](); r != t && r != t.Real() {
		return refusal(routine, fmt.Errorf("result: it is %v, and must have the type of x or of its parts, %v", r, t.Real()))
	}
	return reduceTo(routine, s, op, in("x", x, "n"), out("result", result, ""))
}

// Iamax waits for the first index, from 0, of the largest |Re x[i]| + |Im x[i]|.
// It is -1 if x is empty. A NaN is passed over, unless it is the first element.
func Iamax[T Scalar](s *device.Stream, x device.Array[T]) (int, error) {
	index, err := await[int64]("Iamax", s, opLargest, in("x", x, "n"))
	return int(index), err
}

// IamaxTo is [Iamax] in the form of [DotTo].
func IamaxTo[T Scalar](s *device.Stream, x device.Array[T], result device.Array[int64]) error {
	return reduceTo("IamaxTo", s, opLargest, in("x", x, "n"), out("result", result, ""))
}

// Iamin is [Iamax] for the smallest.
func Iamin[T Scalar](s *device.Stream, x device.Array[T]) (int, error) {
	index, err := await[int64]("Iamin", s, opSmallest, in("x", x, "n"))
	return int(index), err
}

// IaminTo is [Iamin] in the form of [DotTo].
func IaminTo[T Scalar](s *device.Stream, x device.Array[T], result device.Array[int64]) error {
	return reduceTo("IaminTo", s, opSmallest, in("x", x, "n"), out("result", result, ""))
}

func reduceTo(routine string, s *device.Stream, op reduceOp, operands ...operand) error {
	last := len(operands) - 1
	return call(routine, s, func(j job) error {
		return reduction{op: op, n: j.N, rows: j.Batch, x: j.of[0], y: j.of[last-1], result: j.of[last]}.run(j.s)
	}, operands...)
}

// await reduces vectors to a Go value.
func await[R device.Element](routine string, s *device.Stream, op reduceOp, vectors ...operand) (R, error) {
	for i := range vectors {
		if v := &vectors[i].View; v.Err() == nil && v.Rank != 1 {
			return 0, refusal(routine, args.Mismatch(vectors, "it takes vectors, and "+routine+"To a batch"))
		}
	}
	if x, y := &vectors[0].View, &vectors[len(vectors)-1].View; x.Err() == nil && y.Err() == nil && !x.SameShape(y) {
		return 0, refusal(routine, args.Mismatch(vectors, "they must have the same length"))
	}
	stream := (*engine.Stream)(s)
	result, err := stream.Alloc(kernels.TypeOf[R]())
	if err != nil {
		return 0, refusal(routine, err)
	}
	defer result.Buf.Close()
	if err := reduceTo(routine, s, op, append(vectors, operand{Name: "result", View: result, Written: true})...); err != nil {
		return 0, err
	}
	value := make([]R, 1)
	err = stream.Read(engine.Flat(value), result)
	return value[0], refusal(routine, err)
}
