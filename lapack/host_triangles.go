package lapack

import "gonum.org/v1/gonum/blas/blas64"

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
