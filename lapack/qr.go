package lapack

import (
	"cmp"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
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
// Only the elements below a's diagonal are read. A c with one axis is a column if side is Left, and else a row.
func Ormqr[T Float](s *device.Stream, side Side, trans Transpose, a, tau, c device.Array[T]) error {
	product := rightSide("c", c, "mp")
	if side == Right {
		if engine.Array[T](c).View().Rank == 1 {
			c = c.Reshape(1, c.Len())
		}
		product = args.Out("c", c, "pm")
	}
	return call(s, routine{
		name: "Ormqr", options: cmp.Or(args.Side(side), checkTrans(trans)),
		operands: []args.Array{args.In("a", a, "mn"), args.In("tau", tau, "k"), product},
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
	if w.onHost() {
		w.factorQROnHost(a, tau)
		return
	}
	mail := new(mailboxes)
	defer mail.release()
	for from, to := range blocks(tau.n, w.params["block"]) {
		block := a.part(from, from, a.m-from, to-from)
		w.factorBlock(mail, block, tau, from)
		w.reflect(true, block, tau.columns(from, to), a.from(from, to))
	}
}

// factorBlock factorises by halves the columns that start at the given one of the whole matrix.
func (w *worker[T]) factorBlock(mail *mailboxes, a, tau matrices, first int) {
	if a.n <= w.params["WIDE"] {
		w.factorPanel(mail, "qr", a, tau, first)
		return
	}
	cut := halfway(a.n, w.params["WIDE"])
	w.factorBlock(mail, a.columns(0, cut), tau, first)
	w.reflect(true, a.columns(0, cut), tau.columns(first, first+cut), a.from(0, cut))
	w.factorBlock(mail, a.from(cut, cut), tau, first+cut)
}

// formQ goes from the last block back, since each then meets only the rows and columns from its own on.
func (w *worker[T]) formQ(a, tau matrices) {
	if w.onHost() {
		w.formQOnHost(a, tau)
		return
	}
	k := tau.n
	w.fill(a, a, pattern{untouched, untouched, zeros})
	w.fill(a.from(k, k), a, identity)
	for from, to := range blocksBackwards(k, w.params["block"]) {
		block := a.part(from, from, a.m-from, to-from)
		h := w.blockOf(block, tau.columns(from, to), false)
		w.fill(block, block, identity)
		w.applyBlock(h, a.from(from, from))
		h.release()
	}
}

// applyQ computes C = Q·C or C = Qᵀ·C.
func (w *worker[T]) applyQ(transposed bool, v, tau, c matrices) {
	if w.onHost() {
		w.applyQOnHost(transposed, v, tau, c)
		return
	}
	// Joining reflectors costs as much as applying them to half as many columns. A GPU gladly pays that to save launches.
	size, order := w.params["block"], blocksBackwards
	if w.variant == kernels.OneItem {
		size = min(size, max(c.n, w.params["WIDE"]))
	}
	if transposed {
		order = blocks
	}
	for from, to := range order(v.n, size) {
		w.reflect(transposed, v.part(from, from, v.m-from, to-from), tau.columns(from, to), c.from(from, 0))
	}
}
