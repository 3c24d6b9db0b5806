package blas

import (
	"errors"
	"fmt"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/internal/scalars"
)

// Gemm computes
//
//	C = alpha·A·B + beta·C
//
// where A is m×k, B is k×n and C is m×n. Leading axes of C are a batch, to
// which those of A and B are broadcast. C must share no element with A or B.
//
// If beta is 0, C is not read. If alpha or k is 0, A and B are not read.
// Otherwise NaN and Inf spread as in IEEE arithmetic, also when multiplied by 0.
//
// Barring overflow and underflow, each element is within
// (k+2)·u·(|alpha||A||B| + |beta||C|) of the exact result, where u is the unit
// roundoff, or three times that for a complex type.
func Gemm[T Scalar](s *device.Stream, alpha T, a, b device.Array[T], beta T, c device.Array[T]) error {
	stream := (*engine.Stream)(s)
	va, vb, vc := engine.Array[T](a).View(), engine.Array[T](b).View(), engine.Array[T](c).View()
	err := checkGemm(stream, &va, &vb, &vc)
	if err == nil {
		err = eachProduct(scalars.Wide(alpha), &va, &vb, scalars.Wide(beta), &vc, func(p product) error {
			if stream.Device().IsHost() {
				return multiplyOnHost[T](stream, p)
			}
			return multiply(stream, p)
		})
	}
	if err != nil {
		return fmt.Errorf("blas.Gemm: %w", err)
	}
	return nil
}

// checkGemm also broadcasts a and b to the batch of c.
func checkGemm(s *engine.Stream, a, b, c *engine.View) error {
	err := s.Check(engine.Operand{Name: "a", View: a}, engine.Operand{Name: "b", View: b}, engine.Operand{Name: "c", View: c})
	if err != nil {
		return err
	}
	mismatch := func(why string) error {
		return fmt.Errorf("%w: a is %v, b is %v and c is %v: %s", device.ErrShape, a.Dims(), b.Dims(), c.Dims(), why)
	}
	if min(a.Rank, b.Rank, c.Rank) < 2 {
		return mismatch("each needs at least two axes")
	}
	switch {
	case columns(a) != rows(b):
		return mismatch("the columns of a must match the rows of b")
	case rows(c) != rows(a) || columns(c) != columns(b):
		return mismatch("c must have the rows of a and the columns of b")
	}
	wideA, wideB := broadcastBatch(a, c), broadcastBatch(b, c)
	if wideA.Err() != nil || wideB.Err() != nil {
		return mismatch("the batch axes of a and b must broadcast to those of c")
	}
	if err := engine.CheckOutput("c", c); err != nil {
		return err
	}
	switch {
	case engine.Overlap(c, a):
		return errors.New("c: it shares elements with a")
	case engine.Overlap(c, b):
		return errors.New("c: it shares elements with b")
	}
	*a, *b = wideA, wideB
	return nil
}

func rows(v *engine.View) int    { return v.Shape[v.Rank-2] }
func columns(v *engine.View) int { return v.Shape[v.Rank-1] }

// broadcastBatch gives the matrices of v the batch axes of like.
func broadcastBatch(v, like *engine.View) engine.View {
	shape := like.Shape
	shape[like.Rank-2], shape[like.Rank-1] = rows(v), columns(v)
	return v.Broadcast(shape[:like.Rank]...)
}
