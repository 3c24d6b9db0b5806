package lapack

import (
	"fmt"

	"gonum.org/v1/gonum/blas/blas64"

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
		rule: oneForEachStep, failure: singular,
	}, func(w *worker[T], of []matrices) { w.report(w.factorLU(of[0], of[1]), nil) })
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
	k := pivots.n
	all := make([]int, a.count*k)
	w.withGonum(func(i int, a blas64.General, _ []blas64.General) {
		reference.Dgetrf(a.Rows, a.Cols, a.Data, a.Stride, all[i*k:][:k])
	}, a)
	w.keep(arrayOf[int32](pivots).Set(w.s, converted[int32](all)))
	return w.firstZeros(a)
}

func (w *worker[T]) solveLU(trans Transpose, a, pivots, b matrices) {
	n, all := a.n, converted[int](fetch[int32](w, pivots))
	w.withGonum(func(i int, b blas64.General, a []blas64.General) {
		reference.Dgetrs(trans, n, b.Cols, a[0].Data, a[0].Stride, all[i*n:][:n], b.Data, b.Stride)
	}, b, a)
}

func (w *worker[T]) invertLU(a, pivots matrices) {
	n, all := a.n, converted[int](fetch[int32](w, pivots))
	w.withGonum(func(i int, a blas64.General, _ []blas64.General) {
		withWork(func(work []float64, lwork int) { reference.Dgetri(n, a.Data, a.Stride, all[i*n:][:n], work, lwork) })
	}, a)
}
