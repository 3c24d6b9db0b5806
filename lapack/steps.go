package lapack

import (
	"iter"

	"github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// scratch returns count matrices of m×n elements of type typ, by rows and not cleared. The caller releases them.
func (w *worker[T]) scratch(typ kernels.Type, count, m, n int) matrices {
	a := matrices{row: n, column: 1, next: m * n, count: count, m: m, n: n}
	if w.err == nil {
		a.buf, w.err = w.stream().Scratch(typ, count*m*n)
	}
	return a
}

// scratchLike returns as many m×n matrices as a has, stored the same way round.
func (w *worker[T]) scratchLike(a matrices, m, n int) matrices {
	if a.byColumns() {
		return w.scratch(kernels.TypeOf[T](), a.count, n, m).transposed()
	}
	return w.scratch(kernels.TypeOf[T](), a.count, m, n)
}

func (a matrices) release() { a.buf.Release() }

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

// halfway returns a multiple of unit near the middle of n, which is more than one unit.
func halfway(n, unit int) int { return engine.CeilDiv(n/2, unit) * unit }

// blocks yields the starts and ends of the blocks of a given size that cover n.
func blocks(n, size int) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for from := 0; from < n; from += size {
			if !yield(from, min(from+size, n)) {
				return
			}
		}
	}
}

func blocksBackwards(n, size int) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for from := (engine.CeilDiv(n, size) - 1) * size; from >= 0; from -= size {
			if !yield(from, min(from+size, n)) {
				return
			}
		}
	}
}
