package lapack

import "gonum.org/v1/gonum/blas/blas64"

func (w *worker[T]) factorLUOnHost(a, pivots matrices) {
	k := pivots.n
	all := make([]int, a.count*k)
	w.withGonum(func(i int, a blas64.General, _ []blas64.General) {
		eliminate(a, all[i*k:][:k])
	}, a)
	send(w, pivots, converted[int32](all))
}

// eliminate takes the place of gonum's Dgetrf, which computes a wrong column of L under a subnormal pivot.
func eliminate(a blas64.General, pivots []int) {
	const block = 64 // That of gonum's Dgemm.
	bi := blas64.Implementation()
	for from, to := range blocks(len(pivots), block) {
		for j := from; j < to; j++ {
			x := corner(a, j, j)
			pivots[j] = j + bi.Idamax(x.Rows, x.Data, x.Stride)
			bi.Dswap(a.Cols, corner(a, j, 0).Data, 1, corner(a, pivots[j], 0).Data, 1)
			for i, pivot := 1, x.Data[0]; i < x.Rows && pivot != 0; i++ {
				x.Data[i*x.Stride] /= pivot
			}
			if j+1 < to {
				bi.Dger(x.Rows-1, to-j-1, -1, x.Data[x.Stride:], x.Stride, x.Data[1:], 1, x.Data[x.Stride+1:], x.Stride)
			}
		}
		if to == a.Cols {
			return
		}
		u := corner(a, from, to)
		bi.Dtrsm(Left, Lower, NoTrans, Unit, to-from, u.Cols, 1, corner(a, from, from).Data, a.Stride, u.Data, a.Stride)
		if to < a.Rows {
			l, rest := corner(a, to, from), corner(a, to, to)
			bi.Dgemm(NoTrans, NoTrans, rest.Rows, rest.Cols, to-from, -1, l.Data, a.Stride, u.Data, a.Stride, 1, rest.Data, a.Stride)
		}
	}
}

// exchangeOnHost applies all the pivots, from the first if step is 1, and from the last if it is -1.
func (w *worker[T]) exchangeOnHost(a, pivots matrices, step int) {
	n, all := pivots.n, converted[int](fetch[int32](w, pivots))
	w.withGonum(func(i int, a blas64.General, _ []blas64.General) {
		reference.Dlaswp(a.Cols, a.Data, a.Stride, 0, n-1, all[i*n:][:n], step)
	}, a)
}

func (w *worker[T]) invertLUOnHost(a, pivots matrices) {
	n, all := a.n, converted[int](fetch[int32](w, pivots))
	w.withGonum(func(i int, a blas64.General, _ []blas64.General) {
		withWork(func(work []float64, lwork int) { reference.Dgetri(n, a.Data, a.Stride, all[i*n:][:n], work, lwork) })
	}, a)
}
