package lapack

import (
	"math"

	"github.com/clnum/clnum/kernels"
)

// safeExponent returns the e for which numbers from 2⁻ᵉ to 2ᵉ are a whole significand away from the ends of T's range.
func safeExponent[T Float]() int {
	if kernels.TypeOf[T]().IsDouble() {
		return 1022 - 53
	}
	return 126 - 24
}

// shiftsIntoRange returns the powers of two that bring each size within [safeExponent].
func shiftsIntoRange[T Float](sizes []float64) []int {
	shifts, safe := make([]int, len(sizes)), safeExponent[T]()
	for i, size := range sizes {
		_, e := math.Frexp(size)
		shifts[i] = min(max(e, -safe), safe) - e
	}
	return shifts
}

// shift multiplies each matrix by its own power of two, which is 2⁰ for nearly all.
func (w *worker[T]) shift(a matrices, exponent func(i int) int) {
	for i := range a.count {
		if e := exponent(i); e != 0 {
			w.scale(T(math.Ldexp(1, e)), a.items(i, i+1))
		}
	}
}
