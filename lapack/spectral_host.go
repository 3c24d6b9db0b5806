package lapack

import gonumlapack "gonum.org/v1/gonum/lapack"

// scaledCopy returns the elements of a times 2ˢʰⁱᶠᵗ, by rows, for gonum to overwrite.
func (w *worker[T]) scaledCopy(a matrices, shift int) []float64 {
	return shiftedBy(converted[float64](fetch[T](w, a)), shift)
}

func (w *worker[T]) eigenOnHost(a, values, z matrices, shift int) (converged bool) {
	data, found, job := w.scaledCopy(a, shift), make([]float64, a.n), gonumlapack.EVCompute
	if z.empty() {
		job = gonumlapack.EVNone
	}
	withWork(func(work []float64, lwork int) {
		converged = reference.Dsyev(job, Lower, a.n, data, a.n, found, work, lwork)
	})
	if converged {
		w.store(values, found, shift)
		w.store(z, data, 0)
	}
	return converged
}

func (w *worker[T]) svdOnHost(a, values, u, v matrices, shift int) (converged bool) {
	job := func(vectors matrices) gonumlapack.SVDJob {
		switch vectors.n {
		case 0:
			return gonumlapack.SVDNone
		case a.n:
			return gonumlapack.SVDStore
		}
		return gonumlapack.SVDAll
	}
	data, found, left, right := w.scaledCopy(a, shift), make([]float64, a.n), make([]float64, u.m*u.n), make([]float64, v.m*v.n)
	withWork(func(work []float64, lwork int) {
		converged = reference.Dgesvd(job(u), job(v), a.m, a.n, data, a.n, found, left, max(u.n, 1), right, a.n, work, lwork)
	})
	if converged {
		w.store(values, found, shift)
		w.store(u, left, 0)
		w.store(v.transposed(), right, 0)
	}
	return converged
}
