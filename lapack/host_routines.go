package lapack

import (
	"math"

	"gonum.org/v1/gonum/blas/blas64"
)

func (w *worker[T]) factorLUOnHost(a, pivots matrices) {
	k := pivots.n
	all := make([]int, a.count*k)
	w.withGonum(func(i int, a blas64.General, _ []blas64.General) {
		reference.Dgetrf(a.Rows, a.Cols, a.Data, a.Stride, all[i*k:][:k])
	}, a)
	w.keep(arrayOf[int32](pivots).Set(w.s, converted[int32](all)))
}

func (w *worker[T]) solveLUOnHost(trans Transpose, a, pivots, b matrices) {
	n, all := a.n, converted[int](fetch[int32](w, pivots))
	w.withGonum(func(i int, b blas64.General, a []blas64.General) {
		reference.Dgetrs(trans, n, b.Cols, a[0].Data, a[0].Stride, all[i*n:][:n], b.Data, b.Stride)
	}, b, a)
}

func (w *worker[T]) invertLUOnHost(a, pivots matrices) {
	n, all := a.n, converted[int](fetch[int32](w, pivots))
	w.withGonum(func(i int, a blas64.General, _ []blas64.General) {
		withWork(func(work []float64, lwork int) { reference.Dgetri(n, a.Data, a.Stride, all[i*n:][:n], work, lwork) })
	}, a)
}

func (w *worker[T]) factorCholeskyOnHost(l matrices) {
	uplo, a := byRows(l)
	w.withGonum(func(_ int, a blas64.General, _ []blas64.General) { reference.Dpotrf(uplo, a.Rows, a.Data, a.Stride) }, a)
}

func (w *worker[T]) solveCholeskyOnHost(l, b matrices) {
	uplo, a := byRows(l)
	w.withGonum(func(_ int, b blas64.General, a []blas64.General) {
		reference.Dpotrs(uplo, b.Rows, b.Cols, a[0].Data, a[0].Stride, b.Data, b.Stride)
	}, b, a)
}

func (w *worker[T]) invertCholeskyOnHost(l matrices) {
	uplo, a := byRows(l)
	w.withGonum(func(_ int, a blas64.General, _ []blas64.General) { reference.Dpotri(uplo, a.Rows, a.Data, a.Stride) }, a)
}

func (w *worker[T]) solveTriangleOnHost(uplo Uplo, diag Diag, a, b matrices) {
	trans := NoTrans
	if a.byColumns() {
		uplo, trans, a = flipped(uplo), Trans, a.transposed()
	}
	w.withGonum(func(_ int, b blas64.General, a []blas64.General) {
		reference.Dtrtrs(uplo, trans, diag, b.Rows, b.Cols, a[0].Data, a[0].Stride, b.Data, b.Stride)
	}, b, a)
}

func (w *worker[T]) invertLowerOnHost(diag Diag, l matrices) {
	uplo, a := byRows(l)
	w.withGonum(func(_ int, a blas64.General, _ []blas64.General) {
		reference.Dtrtri(uplo, diag, a.Rows, a.Data, a.Stride)
	}, a)
}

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
