package lapack

import (
	"cmp"
	"slices"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
)

// Trtrs computes B = A⁻¹·B, where A is triangular. For A⁻ᵀ·B, pass a.T() and the other triangle.
// If A has a zero on its diagonal, its B is left as it was, and the error is a [*SingularError].
func Trtrs[T Float](s *device.Stream, uplo Uplo, diag Diag, a, b device.Array[T]) error {
	return call(s, routine{
		name: "Trtrs", options: cmp.Or(args.Uplo(uplo), args.Diag(diag)), failure: singular,
		operands: []args.Array{args.In("a", a, "nn"), rightSide("b", b, "nk")},
	}, func(w *worker[T], of []matrices) {
		a, b := of[0], of[1]
		if w.isSmall(a, b) {
			w.report(w.small(taskOfTriangle(uplo, diag), a, matrices{}, b), nil)
			return
		}
		w.report(w.checkTriangle(diag, a), func(from, to int) { w.trsm(uplo, diag, 1, a.items(from, to), b.items(from, to)) })
	})
}

// Trtri replaces a triangular matrix with its inverse. The other triangle is not touched.
// One with a zero on its diagonal is left as it was, and the error is a [*SingularError].
func Trtri[T Float](s *device.Stream, uplo Uplo, diag Diag, a device.Array[T]) error {
	return call(s, routine{
		name: "Trtri", options: cmp.Or(args.Uplo(uplo), args.Diag(diag)), operands: []args.Array{args.Out("a", a, "nn")}, failure: singular,
	}, func(w *worker[T], of []matrices) {
		l := of[0].lower(uplo)
		w.report(w.checkTriangle(diag, l), func(from, to int) { w.invertLower(diag, l.items(from, to)) })
	})
}

func (w *worker[T]) checkTriangle(diag Diag, a matrices) outcome {
	if diag == Unit {
		return slices.Repeat(outcome{succeeded}, a.count)
	}
	return w.firstZeros(a)
}

// solveFactors computes B = U⁻¹·L⁻¹·B.
func (w *worker[T]) solveFactors(l matrices, diagL Diag, u matrices, diagU Diag, b matrices) {
	w.trsm(Lower, diagL, 1, l, b)
	w.trsm(Upper, diagU, 1, u, b)
}

// invertLower solves with both blocks of the diagonal before it inverts them, which is more accurate than products with their inverses.
func (w *worker[T]) invertLower(diag Diag, l matrices) {
	if w.onHost() {
		w.invertLowerOnHost(diag, l)
		return
	}
	leaf := w.params["invert"]
	if l.n > leaf {
		l11, _, l21, l22 := l.quarters(halfway(l.n, leaf))
		w.trsm(Upper, diag, -1, l11.transposed(), l21.transposed())
		w.trsm(Lower, diag, 1, l22, l21)
		w.invertLower(diag, l11)
		w.invertLower(diag, l22)
		return
	}
	x, back := w.scratchLike(l, l.n, l.n), pattern{above: untouched}
	defer x.release()
	if diag == Unit {
		back.diagonal = untouched
	}
	w.fill(x, x, identity)
	w.trsm(Lower, diag, 1, l, x)
	w.fill(l, x, back)
}
