package lapack

import "gonum.org/v1/gonum/blas/blas64"

func (w *worker[T]) factorCholeskyOnHost(l matrices) {
	uplo, a := byRows(l)
	w.withGonum(func(_ int, a blas64.General, _ []blas64.General) { reference.Dpotrf(uplo, a.Rows, a.Data, a.Stride) }, a)
}

func (w *worker[T]) invertCholeskyOnHost(l matrices) {
	uplo, a := byRows(l)
	w.withGonum(func(_ int, a blas64.General, _ []blas64.General) { reference.Dpotri(uplo, a.Rows, a.Data, a.Stride) }, a)
}

func (w *worker[T]) invertLowerOnHost(diag Diag, l matrices) {
	uplo, a := byRows(l)
	w.withGonum(func(_ int, a blas64.General, _ []blas64.General) {
		reference.Dtrtri(uplo, diag, a.Rows, a.Data, a.Stride)
	}, a)
}
