package lapack

import (
	"gonum.org/v1/gonum/blas/blas64"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
)

// Potrf factorises the symmetric positive definite matrix
//
//	A = L·Lᵀ if uplo is Lower, and A = Uᵀ·U if it is Upper.
//
// The factor replaces that triangle of a, and the other is not touched.
//
// If A is not positive definite, the error is an [*IndefiniteError]. The leading block of order Index then holds
// its factor, and the rest of the triangle nothing of use.
func Potrf[T Float](s *device.Stream, uplo Uplo, a device.Array[T]) error {
	return call(s, routine{
		name: "Potrf", options: args.Uplo(uplo), operands: []args.Array{args.Out("a", a, "nn")}, failure: indefinite,
	}, func(w *worker[T], of []matrices) { w.report(w.factorCholesky(of[0].lower(uplo)), nil) })
}

// Potrs computes B = A⁻¹·B from the factor that [Potrf] has left.
func Potrs[T Float](s *device.Stream, uplo Uplo, a, b device.Array[T]) error {
	return call(s, routine{
		name: "Potrs", options: args.Uplo(uplo), operands: []args.Array{args.In("a", a, "nn"), rightSide("b", b, "nk")},
	}, func(w *worker[T], of []matrices) { w.solveCholesky(of[0].lower(uplo), of[1]) })
}

// Posv computes B = A⁻¹·B, and leaves A's factor in a as [Potrf] does.
// If A is not positive definite, its B is left as it was, and the error is an [*IndefiniteError].
func Posv[T Float](s *device.Stream, uplo Uplo, a, b device.Array[T]) error {
	return call(s, routine{
		name: "Posv", options: args.Uplo(uplo), operands: []args.Array{args.Out("a", a, "nn"), rightSide("b", b, "nk")}, failure: indefinite,
	}, func(w *worker[T], of []matrices) {
		l, b := of[0].lower(uplo), of[1]
		w.report(w.factorCholesky(l), func(from, to int) { w.solveCholesky(l.items(from, to), b.items(from, to)) })
	})
}

// Potri replaces the factor that [Potrf] has left in a with the same triangle of A⁻¹.
// A factor with a zero on its diagonal is left as it was, and the error is a [*SingularError].
func Potri[T Float](s *device.Stream, uplo Uplo, a device.Array[T]) error {
	return call(s, routine{
		name: "Potri", options: args.Uplo(uplo), operands: []args.Array{args.Out("a", a, "nn")}, failure: singular,
	}, func(w *worker[T], of []matrices) {
		l := of[0].lower(uplo)
		w.report(w.firstZeros(l), func(from, to int) { w.invertCholesky(l.items(from, to)) })
	})
}

func (w *worker[T]) factorCholesky(l matrices) outcome {
	uplo, a := byRows(Lower, l)
	w.withGonum(func(_ int, a blas64.General, _ []blas64.General) { reference.Dpotrf(uplo, a.Rows, a.Data, a.Stride) }, a)
	return w.firstOnDiagonal(a, func(x T) bool { return !(x > 0) }) // gonum leaves the pivot at which it stopped.
}

func (w *worker[T]) solveCholesky(l, b matrices) {
	uplo, a := byRows(Lower, l)
	w.withGonum(func(_ int, b blas64.General, a []blas64.General) {
		reference.Dpotrs(uplo, b.Rows, b.Cols, a[0].Data, a[0].Stride, b.Data, b.Stride)
	}, b, a)
}

func (w *worker[T]) invertCholesky(l matrices) {
	uplo, a := byRows(Lower, l)
	w.withGonum(func(_ int, a blas64.General, _ []blas64.General) { reference.Dpotri(uplo, a.Rows, a.Data, a.Stride) }, a)
}
