package lapack

import (
	"slices"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
)

// Gesvd decomposes the m×n matrix
//
//	A = U·diag(values)·Vᵀ
//
// where the k = min(m, n) values fall and are not negative, and U and V have orthonormal columns. It does not change a.
//
// The shapes of u and vt say what is computed: u is m×k or m×m, vt is k×n or n×n, and either may be the zero Array.
// A column of U and the matching row of Vᵀ may both have either sign.
//
// The result is exact for a matrix within a small multiple of max(m, n)·u·‖A‖ of A, where u is the unit roundoff.
// A matrix that holds a NaN or Inf gives a [*ConvergenceError]. Gesvd waits for the device.
func Gesvd[T Float](s *device.Stream, a, values, u, vt device.Array[T]) error {
	operands := []args.Array{args.In("a", a, "mn"), args.Out("values", values, "k")}
	wide, sizesU, sizesVT := operands[0].Shape[0] < operands[0].Shape[1], "mp", "kn"
	if wide {
		sizesU, sizesVT = "mk", "pn"
	}
	wantedU, wantedVT := want(&operands, "u", u, sizesU), want(&operands, "vt", vt, sizesVT)
	// A wide matrix is decomposed as its transpose.
	tall := func(of []matrices) (a, u, v matrices) {
		if wide {
			return of[0].transposed(), wantedVT.of(of).transposed(), wantedU.of(of)
		}
		return of[0], wantedU.of(of), wantedVT.of(of).transposed()
	}
	return call(s, routine{
		name: "Gesvd", operands: operands, failure: unconverged,
		rule: func(of []matrices) string {
			switch a, u, _ := tall(of); {
			case of[1].n != a.n:
				return "values must have min(m, n) elements, where a is m×n"
			case u.buf != nil && u.n != a.n && u.n != a.m:
				return "u must be m×k or m×m, and vt k×n or n×n, where a is m×n and k is min(m, n)"
			}
			return ""
		},
	}, func(w *worker[T], of []matrices) {
		a, u, v := tall(of)
		if a.empty() {
			w.setIdentity(u)
			return
		}
		w.eachFinite(a, whole, func(i, shift int) bool {
			return w.svd(a.items(i, i+1), of[1].items(i, i+1), u.items(i, i+1), v.items(i, i+1), shift)
		})
	})
}

// svd decomposes one matrix that is not wide, which it scales by 2ˢʰⁱᶠᵗ. u and v may be empty.
func (w *worker[T]) svd(a, values, u, v matrices, shift int) bool {
	return w.svdOnHost(a, values, u, v, shift)
}

func (w *worker[T]) setIdentity(a matrices) {
	if !a.empty() {
		w.scale(0, a)
		w.store(a.diagonal(), slices.Repeat([]float64{1}, a.count*a.n), 0)
	}
}
