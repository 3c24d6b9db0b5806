package lapack

import (
	"cmp"

	"gonum.org/v1/gonum/blas/blas64"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
)

// Geqrf factorises the m×n matrix
//
//	A = Q·R, where Q = H₀·H₁·… and Hᵢ = I - tau[i]·vᵢ·vᵢᵀ.
//
// It leaves R in the upper triangle of a. Each vᵢ has i zeros, then a one, and then the elements of column i below
// the diagonal. tau has min(m, n) elements.
func Geqrf[T Float](s *device.Stream, a, tau device.Array[T]) error {
	return call(s, routine{
		name: "Geqrf", operands: []args.Array{args.Out("a", a, "mn"), args.Out("tau", tau, "k")}, rule: oneForEachStep,
	}, func(w *worker[T], of []matrices) { w.factorQR(of[0], of[1]) })
}

// Orgqr replaces the m×n matrix a with the first n columns of Q. That is the product of the k reflectors that tau
// and the first k columns of a hold, as [Geqrf] leaves them, where k ≤ n ≤ m.
func Orgqr[T Float](s *device.Stream, a, tau device.Array[T]) error {
	return call(s, routine{
		name: "Orgqr", operands: []args.Array{args.In("tau", tau, "k"), args.Out("a", a, "mn")},
		rule: func(of []matrices) string {
			if tau, a := of[0], of[1]; tau.n > a.n || a.n > a.m {
				return "they must be k and m×n, with k ≤ n ≤ m"
			}
			return ""
		},
	}, func(w *worker[T], of []matrices) { w.formQ(of[1], of[0]) })
}

// Ormqr computes C = Q·C if side is Left, and C = C·Q if it is Right, with Qᵀ for Q if trans is Trans.
// Q is the product of the k reflectors that tau and the first k columns of a hold, as [Geqrf] leaves them.
// Only the elements below a's diagonal are read.
func Ormqr[T Float](s *device.Stream, side Side, trans Transpose, a, tau, c device.Array[T]) error {
	sizes := "mp"
	if side == Right {
		sizes = "pm"
	}
	return call(s, routine{
		name: "Ormqr", options: cmp.Or(args.Side(side), checkTrans(trans)),
		operands: []args.Array{args.In("a", a, "mn"), args.In("tau", tau, "k"), rightSide("c", c, sizes)},
		rule: func(of []matrices) string {
			if a, tau := of[0], of[1]; tau.n > min(a.m, a.n) {
				return "tau must be no longer than the diagonal of a"
			}
			return ""
		},
	}, func(w *worker[T], of []matrices) {
		v, tau, c, transposed := of[0].columns(0, of[1].n), of[1], of[2], trans != NoTrans
		if side == Right {
			c, transposed = c.transposed(), !transposed
		}
		w.applyQ(transposed, v, tau, c)
	})
}

func (w *worker[T]) factorQR(a, tau matrices) {
	k := tau.n
	all := make([]float64, a.count*k)
	w.withGonum(func(i int, a blas64.General, _ []blas64.General) {
		withWork(func(work []float64, lwork int) {
			reference.Dgeqrf(a.Rows, a.Cols, a.Data, a.Stride, all[i*k:][:k], work, lwork)
		})
	}, a)
	w.keep(arrayOf[T](tau).Set(w.s, converted[T](all)))
}

func (w *worker[T]) formQ(a, tau matrices) {
	w.withGonum(func(_ int, a blas64.General, tau []blas64.General) {
		withWork(func(work []float64, lwork int) {
			reference.Dorgqr(a.Rows, a.Cols, tau[0].Cols, a.Data, a.Stride, tau[0].Data, work, lwork)
		})
	}, a, tau)
}

// applyQ computes C = Q·C or C = Qᵀ·C.
func (w *worker[T]) applyQ(transposed bool, v, tau, c matrices) {
	side, trans := Left, NoTrans
	if c.byColumns() && c.n > 1 {
		side, transposed, c = Right, !transposed, c.transposed()
	}
	if transposed {
		trans = Trans
	}
	// gonum writes to the diagonal of its reflectors as it goes, and another call may be reading them.
	own := w.clone(v)
	defer own.release()
	w.withGonum(func(_ int, c blas64.General, in []blas64.General) {
		withWork(func(work []float64, lwork int) {
			reference.Dormqr(side, trans, c.Rows, c.Cols, v.n, in[0].Data, in[0].Stride, in[1].Data, c.Data, c.Stride, work, lwork)
		})
	}, c, own, tau)
}
