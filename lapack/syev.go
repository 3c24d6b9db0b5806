package lapack

import (
	"slices"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
)

// Syev decomposes the symmetric n×n matrix
//
//	A = Z·diag(values)·Zᵀ
//
// where the values rise and Z is orthogonal. It reads one triangle of a, and does not change it. The columns of
// vectors become those of Z, each with either sign. Pass the zero Array for vectors to get only the values.
//
// The result is exact for a matrix within a small multiple of n·ε·‖A‖ of A, where ε is the unit roundoff.
// A matrix that holds a NaN or Inf gives a [*ConvergenceError]. Syev waits for the device, and takes the
// matrices of a batch one after another.
func Syev[T Float](s *device.Stream, uplo Uplo, a, values, vectors device.Array[T]) error {
	operands := []args.Array{args.In("a", a, "nn"), args.Out("values", values, "n")}
	z := want(&operands, "vectors", vectors, "nn")
	return call(s, routine{name: "Syev", options: args.Uplo(uplo), operands: operands, failure: unconverged}, func(w *worker[T], of []matrices) {
		if a := of[0].lower(uplo); !a.empty() {
			w.eachFinite(a, symmetric, func(i, shift int) bool {
				return w.eigen(a.items(i, i+1), of[1].items(i, i+1), z.of(of).items(i, i+1), shift)
			})
		}
	})
}

// eigen decomposes the lower triangle of one matrix, which it scales by 2ˢʰⁱᶠᵗ. z may be empty.
func (w *worker[T]) eigen(a, values, z matrices, shift int) bool {
	if w.onHost() {
		return w.eigenOnHost(a, values, z, shift)
	}
	if d, ok := w.decomposer(); ok {
		d.eigen(a, values, z, shift)
	}
	return true
}

func (w decomposer[T]) eigen(given, values, z matrices, shift int) {
	a, tau := w.scaled(given, shift), w.workspace(1, given.n)
	defer a.release()
	defer tau.release()
	w.condense(a, tau, true)
	d, e := w.band(a.transposed())
	found, vectors, _ := w.divide(d, e, false, !z.empty(), false)
	defer vectors.release()
	slices.Reverse(found)
	w.store(values, found, shift)
	if !z.empty() {
		rising := vectors.from(a.n-1, 0)
		rising.m, rising.row = a.n, -rising.row
		w.fill(z, rising.transposed(), whole)
		w.applyLowered(a, tau, z)
	}
}
