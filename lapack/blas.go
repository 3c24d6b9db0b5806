package lapack

import "github.com/clnum/clnum/blas"

// scale computes A = alpha·A. An alpha of 0 clears A, whatever it holds.
func (w *worker[T]) scale(alpha T, a matrices) {
	if x := arrayOf[T](a); w.err == nil {
		w.err = blas.Axpby(w.s, alpha, x, 0, x)
	}
}

func (w *worker[T]) gemm(alpha T, a, b matrices, beta T, c matrices) {
	if w.err == nil && !c.empty() {
		w.err = blas.Gemm(w.s, alpha, arrayOf[T](a), arrayOf[T](b), beta, arrayOf[T](c))
	}
}

func (w *worker[T]) gemmt(uplo Uplo, alpha T, a, b matrices, beta T, c matrices) {
	if w.err == nil {
		w.err = blas.Gemmt(w.s, uplo, alpha, arrayOf[T](a), arrayOf[T](b), beta, arrayOf[T](c))
	}
}

// trsm computes B = alpha·A⁻¹·B.
func (w *worker[T]) trsm(uplo Uplo, diag Diag, alpha T, a, b matrices) {
	if w.err == nil && !b.empty() {
		w.err = blas.Trsm(w.s, Left, uplo, diag, alpha, arrayOf[T](a), arrayOf[T](b))
	}
}

// trmm computes B = A·B.
func (w *worker[T]) trmm(uplo Uplo, a, b matrices) {
	if w.err == nil {
		w.err = blas.Trmm(w.s, Left, uplo, NonUnit, 1, arrayOf[T](a), arrayOf[T](b))
	}
}
