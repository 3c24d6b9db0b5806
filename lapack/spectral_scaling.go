package lapack

import (
	"math"

	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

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
		case !scalars.Finite(size):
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
