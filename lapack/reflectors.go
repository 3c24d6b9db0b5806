package lapack

import "github.com/clnum/clnum/kernels"

// reflectorBlock is some reflectors made ready to apply at once, in scratch memory.
//
// With Y = V·diag(tau), applying them in turn to C subtracts V·W, where row i of W is yᵢᵀ·C less (yᵢᵀ·vₖ) times each row k
// that came before. So W solves a system with one triangle of YᵀV and a diagonal of ones. That takes the place of
// LAPACK's matrix T, which needs a step for each reflector.
type reflectorBlock struct {
	v, y, links matrices
	uplo        Uplo // Lower if the first reflector acts first, which is Qᵀ.
}

func (w *worker[T]) blockOf(a, tau matrices, transposed bool) reflectorBlock {
	h := reflectorBlock{
		v: w.scratchLike(a, a.m, a.n), y: w.scratchLike(a, a.m, a.n), links: w.scratch(kernels.TypeOf[T](), a.count, a.n, a.n), uplo: Upper,
	}
	if transposed {
		h.uplo = Lower
	}
	tau.row = 0 // It serves every row.
	w.fillBoth(h.v, a, triangle(Lower, Unit), tau, h.y.buf)
	w.gemmt(h.uplo, 1, h.y.transposed(), h.v, 0, h.links)
	return h
}

func (h reflectorBlock) release() {
	h.v.release()
	h.y.release()
	h.links.release()
}

func (w *worker[T]) applyBlock(h reflectorBlock, c matrices) {
	weights := w.scratch(kernels.TypeOf[T](), c.count, h.v.n, c.n)
	defer weights.release()
	w.gemm(1, h.y.transposed(), c, 0, weights)
	w.trsm(h.uplo, Unit, 1, h.links, weights)
	w.gemm(-1, h.v, weights, 1, c)
}

// reflect computes C = Q·C or C = Qᵀ·C for one block of reflectors.
func (w *worker[T]) reflect(transposed bool, a, tau, c matrices) {
	if !c.empty() {
		h := w.blockOf(a, tau, transposed)
		defer h.release()
		w.applyBlock(h, c)
	}
}
