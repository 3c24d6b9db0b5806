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
// The result is exact for a matrix within a small multiple of max(m, n)·ε·‖A‖ of A, where ε is the unit roundoff.
// A matrix that holds a NaN or Inf gives a [*ConvergenceError]. Gesvd waits for the device, and takes the
// matrices of a batch one after another.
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
			w.store(u, slices.Repeat(identityByRows(u.m, u.n), u.count), 0)
			return
		}
		w.eachFinite(a, whole, func(i, shift int) bool {
			return w.svd(a.items(i, i+1), of[1].items(i, i+1), u.items(i, i+1), v.items(i, i+1), shift)
		})
	})
}

// svd decomposes one matrix that is not wide, which it scales by 2ˢʰⁱᶠᵗ. u and v may be empty.
func (w *worker[T]) svd(a, values, u, v matrices, shift int) bool {
	if w.onHost() {
		return w.svdOnHost(a, values, u, v, shift)
	}
	if d, ok := w.decomposer(); ok {
		d.svd(a, values, u, v, shift)
	}
	return true
}

func (w decomposer[T]) svd(given, values, u, v matrices, shift int) {
	a, n := w.scaled(given, shift), given.n
	defer a.release()
	if u.m > n {
		w.fill(u, u, identity) // What follows sets its leading n×n block, and then reflects it.
	}
	// From here on, a QR factorisation and the reduction of R take fewer operations than the reduction of A.
	if 3*a.m <= 5*n {
		w.svdInPlace(a, values, u, v, shift)
		return
	}
	tau, r := w.workspace(1, n), w.workspace(n, n).transposed()
	defer tau.release()
	defer r.release()
	w.factorQR(a, tau)
	w.fill(r, a, triangle(Upper, NonUnit))
	w.svdInPlace(r, values, u.part(0, 0, min(u.m, n), n), v, shift)
	if !u.empty() {
		w.applyQ(false, a, tau, u)
	}
}

// svdInPlace overwrites a scaled matrix. Outside its leading square, u must be the identity.
func (w decomposer[T]) svdInPlace(a, values, u, v matrices, shift int) {
	n := a.n
	taus := w.workspace(2, n)
	defer taus.release()
	w.condense(a, taus, false)
	d, e := w.band(a)
	found, right, left := w.divide(d, e, true, !v.empty(), !u.empty())
	defer right.release()
	defer left.release()
	w.store(values, found, shift)
	if !u.empty() {
		w.fill(u.part(0, 0, n, n), left.transposed(), whole)
		w.applyQ(false, a, taus.rows(0, 1), u)
	}
	if !v.empty() {
		w.fill(v, right.transposed(), whole)
		w.applyLowered(a.rows(0, n).transposed(), taus.rows(1, 2), v)
	}
}
