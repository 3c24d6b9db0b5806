package lapack

import (
	"math"

	"gonum.org/v1/gonum/blas/blas64"
	gonumlapack "gonum.org/v1/gonum/lapack"
)

// gonum's blocked QR routines are wrong for some matrices with zeros, through a fault in Dlarft.
// So the loops over blocks are here, where [reflectWithGonum] can step around it.

const hostBlock = 32

func (w *worker[T]) factorQROnHost(a, tau matrices) {
	k := tau.n
	all, work := make([]float64, a.count*k), make([]float64, hostBlock)
	w.withGonum(func(i int, a blas64.General, _ []blas64.General) {
		for from, to := range blocks(k, hostBlock) {
			block, tau := corner(a, from, from), all[i*k:][from:to]
			reference.Dgeqr2(block.Rows, to-from, block.Data, block.Stride, tau, work)
			if to < a.Cols {
				reflectWithGonum(Trans, block, tau, corner(a, from, to))
			}
		}
	}, a)
	send(w, tau, converted[T](all))
}

func (w *worker[T]) formQOnHost(a, tau matrices) {
	k, work := tau.n, make([]float64, a.n)
	w.withGonum(func(_ int, a blas64.General, in []blas64.General) {
		reference.Dlaset(Upper, a.Rows, a.Cols, 0, 1, a.Data, a.Stride)
		if k < a.Cols {
			rest := corner(a, k, k)
			reference.Dlaset(Lower, rest.Rows, rest.Cols, 0, 1, rest.Data, rest.Stride)
		}
		for from, to := range blocksBackwards(k, hostBlock) {
			block, tau := corner(a, from, from), in[0].Data[from:to]
			if to < a.Cols {
				reflectWithGonum(NoTrans, block, tau, corner(a, from, to))
			}
			reference.Dorg2r(block.Rows, to-from, to-from, block.Data, block.Stride, tau, work)
		}
	}, a, tau)
}

func (w *worker[T]) applyQOnHost(transposed bool, v, tau, c matrices) {
	trans, order := NoTrans, blocksBackwards
	if transposed {
		trans, order = Trans, blocks
	}
	w.withGonum(func(_ int, c blas64.General, in []blas64.General) {
		for from, to := range order(v.n, hostBlock) {
			reflectWithGonum(trans, corner(in[0], from, from), in[1].Data[from:to], corner(c, from, 0))
		}
	}, c, v, tau)
}

// reflectWithGonum computes C = Q·C or C = Qᵀ·C for the reflectors in the first columns of a.
func reflectWithGonum(trans Transpose, a blas64.General, tau []float64, c blas64.General) {
	m, k := a.Rows, len(tau)
	v, t := make([]float64, (m+1)*k), make([]float64, k*k) // Dlarft may slice from one row past the end.
	reference.Dlacpy(Lower, m, k, a.Data, a.Stride, v, k)
	// Where the second reflector ends in zeros, Dlarft takes the first to end there too. The least number hides them.
	last := &v[(m-1)*k+min(1, k-1)]
	kept := *last
	if kept == 0 {
		*last = math.SmallestNonzeroFloat64
	}
	reference.Dlarft(gonumlapack.Forward, gonumlapack.ColumnWise, m, k, v, k, tau, t, k)
	*last = kept
	reference.Dlarfb(Left, trans, gonumlapack.Forward, gonumlapack.ColumnWise, m, c.Cols, k, v, k, t, k, c.Data, c.Stride, make([]float64, c.Cols*k), k)
}
