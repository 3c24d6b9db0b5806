package lapack

import (
	"github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/device"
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

// clone returns a copy in scratch memory, by rows.
func (w *worker[T]) clone(a matrices) matrices {
	own := w.scratch(kernels.TypeOf[T](), a.count, a.m, a.n)
	if w.err == nil {
		w.err = device.Copy(w.s, arrayOf[T](own), arrayOf[T](a))
	}
	return own
}

// scale computes A = alpha·A. An alpha of 0 clears A, whatever it holds.
func (w *worker[T]) scale(alpha T, a matrices) {
	if x := arrayOf[T](a); w.err == nil {
		w.err = blas.Axpby(w.s, alpha, x, 0, x)
	}
}
