package lapack

import "slices"

// outcome has, for each matrix in hand, the index at which it failed, or one of the constants below.
type outcome []int32

const (
	succeeded = -1
	settled   = -2 // It has not failed, and needs no more work.
)

// report notes the failures, and gives then, if set, each run of matrices that succeeded.
func (w *worker[T]) report(o outcome, then func(from, to int)) {
	for from, to := 0, 0; to <= len(o) && w.err == nil; to++ {
		if to < len(o) && o[to] == succeeded {
			continue
		}
		if then != nil && from < to {
			then(from, to)
		}
		if from = to + 1; to < len(o) && o[to] != settled {
			w.failures = append(w.failures, Failure{w.first + to, int(o[to])})
		}
	}
}

// firstOnDiagonal finds each matrix's first diagonal element that is bad.
func (w *worker[T]) firstOnDiagonal(a matrices, bad func(T) bool) outcome {
	diagonals, k := fetch[T](w, a.diagonal()), min(a.m, a.n)
	o := make(outcome, a.count)
	for i := range o {
		o[i] = int32(slices.IndexFunc(diagonals[i*k:][:k], bad))
	}
	return o
}

func (w *worker[T]) firstZeros(a matrices) outcome {
	return w.firstOnDiagonal(a, func(x T) bool { return x == 0 })
}
