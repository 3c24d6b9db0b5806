package lapack

import "math"

func (w *worker[T]) normOnHost(norm Norm, a matrices, p pattern) float64 {
	x := w.gonumNorm(norm, a, p)
	if math.IsInf(x, 0) && math.IsNaN(w.gonumNorm(Frobenius, a, p)) {
		return math.NaN() // gonum's other norms let an Inf hide a NaN.
	}
	return x
}

func (w *worker[T]) gonumNorm(norm Norm, a matrices, p pattern) float64 {
	wide, _ := w.widen(a)
	if w.err != nil || a.empty() {
		return 0
	}
	work, uplo, diag := make([]float64, a.n), Lower, NonUnit
	switch {
	case p == whole:
		return reference.Dlange(norm, a.m, a.n, wide.Data, wide.Stride, work)
	case p == symmetric:
		return reference.Dlansy(norm, Lower, a.n, wide.Data, wide.Stride, work)
	case p.below == zeros:
		uplo = Upper
	}
	if p.diagonal == ones {
		diag = Unit
	}
	return reference.Dlantr(norm, uplo, diag, a.m, a.n, wide.Data, wide.Stride, work)
}
