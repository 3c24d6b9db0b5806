package lapack

import (
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/kernels"
)

// Gels solves A·X = B for an m×n matrix A of full rank. If m ≥ n, X has the least ‖A·X - B‖ in each column, and if
// not, it is the solution of least norm. For Aᵀ·X = B, pass a.T().
//
// b has max(m, n) rows. B is its first m, and X replaces its first n. If m > n, the norm of the rest of a column is
// that of its residual. a is overwritten with its QR or LQ factors, scaled if its elements are near the ends of T's range.
//
// An A of all zeros gives an X of zeros, and leaves the rest of b as it was. If any other has a zero on the diagonal of
// its triangular factor, all of b is left as it was, and the error is a [*SingularError]. Rounding usually hides a lack
// of rank, and [Trcon] reveals it.
func Gels[T Float](s *device.Stream, a, b device.Array[T]) error {
	return call(s, routine{
		name: "Gels", operands: []args.Array{args.Out("a", a, "mn"), rightSide("b", b, "pk")}, failure: singular,
		rule: func(of []matrices) string {
			if a, b := of[0], of[1]; b.m != max(a.m, a.n) {
				return "b must have max(m, n) rows, where a is m×n"
			}
			return ""
		},
	}, func(w *worker[T], of []matrices) { w.leastSquares(of[0], of[1]) })
}

func (w *worker[T]) leastSquares(a, b matrices) {
	tall, given := a, b.rows(0, a.m)
	if a.m < a.n {
		tall = a.transposed()
	}
	k := tall.n
	tau := w.scratch(kernels.TypeOf[T](), a.count, 1, k)
	defer tau.release()
	sizesA, sizesB := w.largest(a, whole), w.largest(given, whole)
	shiftsA, shiftsB := shiftsIntoRange[T](sizesA), shiftsIntoRange[T](sizesB)
	w.shift(a, func(i int) int { return shiftsA[i] })
	w.factorQR(tall, tau)
	o := w.firstZeros(tall)
	for i, size := range sizesA {
		if size == 0 {
			o[i] = settled
			w.scale(0, b.items(i, i+1).rows(0, a.n))
		}
	}
	w.report(o, func(from, to int) {
		b := b.items(from, to)
		w.shift(b.rows(0, a.m), func(i int) int { return shiftsB[from+i] })
		w.solveByQR(a.m < a.n, tall.items(from, to), tau.items(from, to), b)
		w.shift(b.rows(0, a.n), func(i int) int { return shiftsA[from+i] - shiftsB[from+i] })
		w.shift(b.rows(a.n, b.m), func(i int) int { return -shiftsB[from+i] })
	})
}

// solveByQR takes the factors of A, or of Aᵀ if A is wide.
func (w *worker[T]) solveByQR(wide bool, qr, tau, b matrices) {
	r, top := qr.rows(0, qr.n), b.rows(0, qr.n)
	if wide {
		w.trsm(Lower, NonUnit, 1, r.transposed(), top)
		w.scale(0, b.from(qr.n, 0))
		w.applyQ(false, qr, tau, b)
		return
	}
	w.applyQ(true, qr, tau, b)
	w.trsm(Upper, NonUnit, 1, r, top)
}
