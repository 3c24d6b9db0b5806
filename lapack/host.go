package lapack

import (
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/gonum"

	"github.com/clnum/clnum/internal/engine"
)

// reference is gonum's own LAPACK. It calls whichever BLAS is installed, which may be clnum's, so nothing is locked while it runs.
var reference gonum.Implementation

// withGonum calls do with each matrix of a batch, and the same one of each input, as gonum takes them.
// It stores what do leaves in the first.
func (w *worker[T]) withGonum(do func(i int, out blas64.General, in []blas64.General), out matrices, in ...matrices) {
	inputs := make([]blas64.General, len(in))
	for i := 0; i < out.count && !out.empty(); i++ {
		for k := range in {
			inputs[k], _ = w.widen(in[k].items(i, i+1))
		}
		wide, copied := w.widen(out.items(i, i+1))
		if w.err != nil {
			return
		}
		if do(i, wide, inputs); copied {
			send(w, out.items(i, i+1), converted[T](wide.Data))
		}
	}
}

// widen returns one matrix in float64 and by rows: in its own memory if it is stored so, and else copied.
func (w *worker[T]) widen(a matrices) (wide blas64.General, copied bool) {
	wide = blas64.General{Rows: a.m, Cols: a.n, Stride: max(a.n, 1)}
	if a.buf.Type.IsDouble() && !a.empty() && (a.n == 1 || a.column == 1) && (a.m == 1 || a.row >= a.n) {
		data, err := engine.HostData[float64](a.buf)
		if wide.Stride = max(a.row, a.n); w.keep(err) {
			wide.Data = data[a.offset:][:(a.m-1)*wide.Stride+a.n]
		}
		return wide, false
	}
	wide.Data = converted[float64](fetch[T](w, a))
	return wide, true
}

// byRows returns a lower triangle as the view that gonum can take with no copy.
func byRows(l matrices) (Uplo, matrices) {
	if l.byColumns() {
		return Upper, l.transposed()
	}
	return Lower, l
}

type number interface{ Float | int | int32 }

func converted[To, From number](values []From) []To {
	if same, ok := any(values).([]To); ok {
		return same
	}
	out := make([]To, len(values))
	for i, x := range values {
		out[i] = To(x)
	}
	return out
}

// withWork runs a routine of gonum's twice: to ask what workspace it wants, and with that.
func withWork(run func(work []float64, lwork int)) {
	size := []float64{1}
	run(size, -1)
	work := make([]float64, max(int(size[0]), 1))
	run(work, len(work))
}

// corner returns the block from row i and column j on, which is not empty.
func corner(a blas64.General, i, j int) blas64.General {
	return blas64.General{Rows: a.Rows - i, Cols: a.Cols - j, Stride: a.Stride, Data: a.Data[i*a.Stride+j:]}
}
