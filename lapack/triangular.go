package lapack

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/blas/blas64"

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
		w.report(w.checkTriangle(diag, a), func(from, to int) { w.solveTriangle(uplo, diag, a.items(from, to), b.items(from, to)) })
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

func (w *worker[T]) solveTriangle(uplo Uplo, diag Diag, a, b matrices) {
	trans := NoTrans
	if a.byColumns() {
		uplo, trans, a = flipped(uplo), Trans, a.transposed()
	}
	w.withGonum(func(_ int, b blas64.General, a []blas64.General) {
		reference.Dtrtrs(uplo, trans, diag, b.Rows, b.Cols, a[0].Data, a[0].Stride, b.Data, b.Stride)
	}, b, a)
}

func (w *worker[T]) invertLower(diag Diag, l matrices) {
	uplo, a := byRows(Lower, l)
	w.withGonum(func(_ int, a blas64.General, _ []blas64.General) {
		reference.Dtrtri(uplo, diag, a.Rows, a.Data, a.Stride)
	}, a)
}
