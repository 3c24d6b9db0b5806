package lapack

import (
	"fmt"
	"math"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
)

// Getrf factorises the m×n matrix
//
//	A = P·L·U
//
// with partial pivoting. It leaves U in the upper triangle of a, and below that L, whose diagonal is ones.
// pivots has min(m, n) elements: row i was exchanged with row pivots[i], from 0, in the order of i.
//
// If U has a zero on its diagonal, the factorisation is completed, and the error is a [*SingularError].
func Getrf[T Float](s *device.Stream, a device.Array[T], pivots device.Array[int32]) error {
	return call(s, routine{
		name: "Getrf", operands: []args.Array{args.Out("a", a, "mn"), args.Out("pivots", pivots, "k")},
		failure: singular,
		rule: func(of []matrices) string {
			if of[0].m > math.MaxInt32 {
				return "a has more rows than a pivot can name"
			}
			return oneForEachStep(of)
		},
	}, func(w *worker[T], of []matrices) {
		if a, pivots := of[0], of[1]; w.isSmall(a, matrices{}) {
			w.report(w.small(taskLU, a, pivots, matrices{}), nil)
		} else {
			w.report(w.factorLU(a, pivots), nil)
		}
	})
}

// oneForEachStep is the rule for a matrix and its pivots or reflectors.
func oneForEachStep(of []matrices) string {
	if k := min(of[0].m, of[0].n); of[1].n != k {
		return fmt.Sprintf("the vector must have min(m, n) elements, which is %d", k)
	}
	return ""
}

// Getrs computes B = A⁻¹·B, or B = A⁻ᵀ·B if trans is Trans, from the factors and pivots that [Getrf] has left.
// It waits for the pivots, to check them. A zero on U's diagonal is no error: it gives Inf or NaN.
func Getrs[T Float](s *device.Stream, trans Transpose, a device.Array[T], pivots device.Array[int32], b device.Array[T]) error {
	r := routine{
		name: "Getrs", options: checkTrans(trans),
		operands: []args.Array{args.In("a", a, "nn"), args.In("pivots", pivots, "n"), rightSide("b", b, "nk")},
	}
	return call(s, r.checkingPivots(s, pivots), func(w *worker[T], of []matrices) { w.solveLU(trans, of[0], of[1], of[2]) })
}

// Gesv computes B = A⁻¹·B, and leaves A's factors in a and pivots as [Getrf] does.
// If A is singular, its B is left as it was, and the error is a [*SingularError].
func Gesv[T Float](s *device.Stream, a device.Array[T], pivots device.Array[int32], b device.Array[T]) error {
	return call(s, routine{
		name: "Gesv", failure: singular,
		operands: []args.Array{args.Out("a", a, "nn"), args.Out("pivots", pivots, "n"), rightSide("b", b, "nk")},
	}, func(w *worker[T], of []matrices) {
		a, pivots, b := of[0], of[1], of[2]
		if w.isSmall(a, b) {
			w.report(w.small(taskLU|taskSolveLU, a, pivots, b), nil)
			return
		}
		w.report(w.factorLU(a, pivots), func(from, to int) {
			w.solveLU(NoTrans, a.items(from, to), pivots.items(from, to), b.items(from, to))
		})
	})
}

// Getri replaces the factors that [Getrf] has left in a with A⁻¹.
// If A is singular, they are left as they were, and the error is a [*SingularError].
func Getri[T Float](s *device.Stream, a device.Array[T], pivots device.Array[int32]) error {
	r := routine{name: "Getri", operands: []args.Array{args.In("pivots", pivots, "n"), args.Out("a", a, "nn")}, failure: singular}
	return call(s, r.checkingPivots(s, pivots), func(w *worker[T], of []matrices) {
		pivots, a := of[0], of[1]
		w.report(w.firstZeros(a), func(from, to int) { w.invertLU(a.items(from, to), pivots.items(from, to)) })
	})
}

// checkingPivots has r refuse pivots that name no row, which would take a kernel outside its matrix.
func (r routine) checkingPivots(s *device.Stream, pivots device.Array[int32]) routine {
	r.contents = func() error {
		values, shape := make([]int32, pivots.Len()), pivots.Shape()
		if err := pivots.Download(s, values); err != nil {
			return err
		}
		for i, p := range values {
			if n := shape[len(shape)-1]; p < 0 || int(p) >= n {
				return fmt.Errorf("pivots: element %d is %d, and must be from 0 to %d", i, p, n-1)
			}
		}
		return nil
	}
	return r
}

func (w *worker[T]) factorLU(a, pivots matrices) outcome {
	switch k := pivots.n; {
	case w.onHost():
		w.factorLUOnHost(a, pivots)
	case k > 0:
		mail := new(mailboxes)
		defer mail.release()
		w.factorColumns(mail, a, pivots, 0, k)
		w.trsm(Lower, Unit, 1, a.part(0, 0, k, k), a.part(0, k, k, a.n-k))
	}
	return w.firstZeros(a)
}

// factorColumns factorises some columns by halves, so that nearly all the work is in large products.
// Each panel's exchanges go across all of A at once, which the updates that are still to come do not mind.
func (w *worker[T]) factorColumns(mail *mailboxes, a, pivots matrices, from, to int) {
	block := a.part(from, from, a.m-from, to-from)
	if block.n <= w.params["WIDE"] {
		kernel := w.kernelForLU(block)
		w.factorPanel(mail, kernel, block, pivots, from)
		w.exchange(a, pivots, exchanges{first: from, count: block.n, step: 1, skipOwnColumns: kernel != luByRows})
		return
	}
	cut := halfway(block.n, w.params["WIDE"])
	l11, a12, l21, a22 := block.quarters(cut)
	w.factorColumns(mail, a, pivots, from, from+cut)
	w.trsm(Lower, Unit, 1, l11, a12)
	w.gemm(-1, l21, a12, 1, a22)
	w.factorColumns(mail, a, pivots, from+cut, to)
}

func (w *worker[T]) solveLU(trans Transpose, a, pivots, b matrices) {
	switch {
	case w.isSmall(a, b) && trans == NoTrans:
		w.small(taskSolveLU, a, pivots, b)
	case w.isSmall(a, b):
		w.small(taskSolveTransposedLU, a.transposed(), pivots, b)
	case trans == NoTrans:
		w.exchange(b, pivots, forwards(a.n))
		w.solveFactors(a, Unit, a, NonUnit, b)
	default:
		w.solveFactors(a.transposed(), NonUnit, a.transposed(), Unit, b)
		w.exchange(b, pivots, backwards(a.n))
	}
}

// invertLU inverts U, and solves X·L = U⁻¹ a block of columns at a time, from the last.
func (w *worker[T]) invertLU(a, pivots matrices) {
	if w.onHost() {
		w.invertLUOnHost(a, pivots)
		return
	}
	w.invertLower(NonUnit, a.transposed())
	width := min(4*w.params["block"], a.n)
	room := w.scratchLike(a, a.n, width)
	defer room.release()
	for to := a.n; to > 0; to -= width {
		from := max(to-width, 0)
		block, x := a.part(from, from, a.n-from, to-from), a.columns(from, to)
		l := room.part(0, 0, block.m, block.n)
		w.fill(l, block, whole)
		w.fill(block, block, pattern{zeros, untouched, untouched})
		w.gemm(-1, a.from(0, to), l.from(l.n, 0), 1, x)
		w.trsm(Upper, Unit, 1, l.rows(0, l.n).transposed(), x.transposed())
	}
	w.exchange(a.transposed(), pivots, backwards(a.n))
}
