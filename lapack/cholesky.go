package lapack

import (
	"math"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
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
	}, func(w *worker[T], of []matrices) {
		if l := of[0].lower(uplo); w.isSmall(l, matrices{}) {
			w.report(w.small(taskCholesky, l.transposed(), matrices{}, matrices{}), nil)
		} else {
			w.report(w.factorCholesky(l), nil)
		}
	})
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
		if w.isSmall(l, b) {
			w.report(w.small(taskCholesky|taskSolveCholesky, l.transposed(), matrices{}, b), nil)
			return
		}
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

// factorCholesky needs no word from the kernels: they and gonum alike leave a bad pivot on the diagonal.
func (w *worker[T]) factorCholesky(l matrices) outcome {
	if w.onHost() {
		w.factorCholeskyOnHost(l)
	} else if !l.empty() {
		w.factorTrapezoid(l)
	}
	return w.firstOnDiagonal(l, func(x T) bool { return x <= 0 || math.IsNaN(float64(x)) })
}

// factorTrapezoid computes the first columns of L, by halves. Each block on the diagonal takes one solve for all the rows below it.
func (w *worker[T]) factorTrapezoid(l matrices) {
	side, inRegisters := w.params["SIDE"]
	if !inRegisters {
		side = w.params["SMALL"]
	}
	if l.n <= side {
		l11, _, l21, _ := l.quarters(l.n)
		if inRegisters {
			w.launch("cholesky", l.count, engine.Out(l.buf), l.layout(), engine.Int(l.n))
		} else {
			w.launchSmall(taskCholesky, l11.transposed(), matrices{}, matrices{}, nil)
		}
		w.trsm(Lower, NonUnit, 1, l11, l21.transposed())
		return
	}
	cut := halfway(l.n, side)
	_, _, l21, a22 := l.quarters(cut)
	beside := l21.rows(0, a22.n)
	w.factorTrapezoid(l.columns(0, cut))
	w.gemmt(Lower, -1, beside, beside.transposed(), 1, a22.rows(0, a22.n))
	w.gemm(-1, l21.from(a22.n, 0), beside.transposed(), 1, a22.from(a22.n, 0))
	w.factorTrapezoid(a22)
}

func (w *worker[T]) solveCholesky(l, b matrices) {
	if w.isSmall(l, b) {
		w.small(taskSolveCholesky, l.transposed(), matrices{}, b)
	} else {
		w.solveFactors(l, NonUnit, l.transposed(), NonUnit, b)
	}
}

func (w *worker[T]) invertCholesky(l matrices) {
	if w.onHost() {
		w.invertCholeskyOnHost(l)
		return
	}
	w.invertLower(NonUnit, l)
	w.square(l)
}

// square replaces L with the lower triangle of Lᵀ·L.
func (w *worker[T]) square(l matrices) {
	leaf := w.params["invert"]
	if l.n <= leaf {
		full := w.scratchLike(l, l.n, l.n)
		defer full.release()
		w.fill(full, l, triangle(Lower, NonUnit))
		w.gemmt(Lower, 1, full.transposed(), full, 0, l)
		return
	}
	l11, _, l21, l22 := l.quarters(halfway(l.n, leaf))
	w.square(l11)
	w.gemmt(Lower, 1, l21.transposed(), l21, 1, l11)
	w.trmm(Upper, l22.transposed(), l21)
	w.square(l22)
}
