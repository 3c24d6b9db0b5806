package lapack

import "gonum.org/v1/gonum/blas/blas64"

func (w *worker[T]) factorLUOnHost(a, pivots matrices) {
	k := pivots.n
	all := make([]int, a.count*k)
	w.withGonum(func(i int, a blas64.General, _ []blas64.General) {
		reference.Dgetrf(a.Rows, a.Cols, a.Data, a.Stride, all[i*k:][:k])
	}, a)
	send(w, pivots, converted[int32](all))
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
