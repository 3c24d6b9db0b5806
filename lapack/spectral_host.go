package lapack

import gonumlapack "gonum.org/v1/gonum/lapack"

// gonum's Dlarft is wrong for a forward block whose second reflector has more trailing zeros than its first and a later
// one. Dgesvd builds such blocks, and so does Dsyev from a lower triangle. The routines here keep clear of them.

// scaledCopy returns the elements of a times 2ˢʰⁱᶠᵗ, by rows, for gonum to overwrite.
func (w *worker[T]) scaledCopy(a matrices, shift int) []float64 {
	return shiftedBy(converted[float64](fetch[T](w, a)), shift)
}

func (w *worker[T]) eigenOnHost(a, values, z matrices, shift int) (converged bool) {
	data, found, job := w.scaledCopy(a.transposed(), shift), make([]float64, a.n), gonumlapack.EVCompute
	if z.empty() {
		job = gonumlapack.EVNone
	}
	withWork(func(work []float64, lwork int) {
		converged = reference.Dsyev(job, Upper, a.n, data, a.n, found, work, lwork)
	})
	if converged {
		w.store(values, found, shift)
		w.store(z, data, 0)
	}
	return converged
}

func (w *worker[T]) svdOnHost(a, values, u, v matrices, shift int) (converged bool) {
	m, n, data := a.m, a.n, w.scaledCopy(a, shift)
	d, e, tauQ, tauP := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	withWork(func(work []float64, lwork int) { reference.Dgebrd(m, n, data, n, d, e, tauQ, tauP, work, lwork) })

	// Both sides are built as their transposes, whose rows the rotations run along.
	ut, vt, work := identityByRows(u.n, u.m), identityByRows(v.n, v.m), make([]float64, max(4*n, u.n))
	if !reference.Dbdsqr(Upper, n, v.n, 0, min(u.n, n), d, e, vt, n, nil, 1, ut, m, work) {
		return false
	}
	// With the least workspace, Dormbr takes one reflector at a time.
	if !u.empty() {
		reference.Dormbr(gonumlapack.ApplyQ, Right, Trans, u.n, m, n, data, n, tauQ, ut, m, work, u.n)
	}
	if !v.empty() {
		reference.Dormbr(gonumlapack.ApplyP, Right, Trans, n, n, m, data, n, tauP, vt, n, work, n)
	}
	w.store(values, d, shift)
	w.store(u.transposed(), ut, 0)
	w.store(v.transposed(), vt, 0)
	return true
}

func identityByRows(m, n int) []float64 {
	a := make([]float64, m*n)
	for i := range min(m, n) {
		a[i*n+i] = 1
	}
	return a
}
