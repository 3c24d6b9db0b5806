package lapack

import (
	"fmt"
	"math"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/kernels"
)

// ConvergenceError reports a matrix that [Syev] or [Gesvd] cannot decompose. Its outputs are left as they were,
// and the rest of its batch is still done.
type ConvergenceError struct {
	Matrix    int   // The first such matrix's number in the batch, counted in row-major order.
	NonFinite bool  // That matrix holds a NaN or Inf. If not, gonum's iteration gave up, on the host device.
	All       []int // The numbers of all such matrices, in order.
}

func (e *ConvergenceError) Error() string {
	cause := "the iteration did not converge"
	if e.NonFinite {
		cause = "it holds a NaN or Inf"
	}
	return fmt.Sprintf("matrix %d cannot be decomposed: %s%s", e.Matrix, cause, andOthers(make([]Failure, len(e.All))))
}

// The causes of a [ConvergenceError], which stand where other failures have an index.
const (
	nonFinite = iota
	gaveUp
)

func unconverged(all []Failure) error {
	e := &ConvergenceError{Matrix: all[0].Matrix, NonFinite: all[0].Index == nonFinite}
	for _, f := range all {
		e.All = append(e.All, f.Matrix)
	}
	return e
}

// optional is an output that the zero Array declines.
type optional int

const declined optional = -1

func want[T Float](operands *[]args.Array, name string, a device.Array[T], sizes string) optional {
	if a == (device.Array[T]{}) {
		return declined
	}
	*operands = append(*operands, args.Out(name, a, sizes))
	return optional(len(*operands) - 1)
}

// of returns the output among a call's matrices. One that was declined is empty.
func (o optional) of(all []matrices) matrices {
	if o == declined {
		return matrices{}
	}
	return all[o]
}

// eachFinite calls decompose for each matrix that is finite, with the power of two that brings its largest element
// close to 1. That power and its inverse are both normal numbers of type T. decompose reports whether it converged.
func (w *worker[T]) eachFinite(a matrices, p pattern, decompose func(i, shift int) bool) {
	o, limit := make(outcome, a.count), 126
	if kernels.TypeOf[T]().IsDouble() {
		limit = 1022
	}
	for i, size := range w.largest(a, p) {
		_, exponent := math.Frexp(size)
		switch {
		case !finite(size):
			o[i] = nonFinite
		case w.err != nil || decompose(i, min(max(-exponent, -limit), limit)):
			o[i] = succeeded
		default:
			o[i] = gaveUp
		}
	}
	w.report(o, nil)
}

// store multiplies values by 2⁻ˢʰⁱᶠᵗ, and writes them to a in row-major order, unless a is empty.
func (w *worker[T]) store(a matrices, values []float64, shift int) {
	if !a.empty() {
		send(w, a, converted[T](shiftedBy(values, -shift)))
	}
}

func shiftedBy(values []float64, shift int) []float64 {
	if shift != 0 {
		for i, x := range values {
			values[i] = math.Ldexp(x, shift)
		}
	}
	return values
}
