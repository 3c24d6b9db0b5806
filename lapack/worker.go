package lapack

import (
	"cmp"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// worker does one call's work on one stream. It keeps the first error, after which its methods do nothing,
// so that an algorithm reads as its steps.
type worker[T Float] struct {
	s *device.Stream
	// suite is that of [kernels.Factor], and nil on the host.
	*suite
	err error

	first    int // The number of the first matrix in hand.
	failures []Failure
}

func (w *worker[T]) stream() *engine.Stream { return (*engine.Stream)(w.s) }

func (w *worker[T]) onHost() bool { return w.suite == nil }

// keep notes an error, and reports whether there has been none.
func (w *worker[T]) keep(err error) bool {
	w.err = cmp.Or(w.err, err)
	return w.err == nil
}

// scratch returns count matrices of m×n elements of type typ, by rows and not cleared. The caller releases them.
func (w *worker[T]) scratch(typ kernels.Type, count, m, n int) matrices {
	a := matrices{row: n, column: 1, next: m * n, count: count, m: m, n: n}
	if w.err == nil {
		a.buf, w.err = w.stream().Scratch(typ, count*m*n)
	}
	return a
}

// scratchLike returns as many m×n matrices as a has, stored the same way round.
func (w *worker[T]) scratchLike(a matrices, m, n int) matrices {
	if a.byColumns() {
		return w.scratch(kernels.TypeOf[T](), a.count, n, m).transposed()
	}
	return w.scratch(kernels.TypeOf[T](), a.count, m, n)
}

func (a matrices) release() { a.buf.Release() }

// fetch waits for a, and returns its elements in row-major order.
func fetch[E device.Element, T Float](w *worker[T], a matrices) []E {
	values := make([]E, a.count*a.m*a.n)
	if w.err == nil {
		w.keep(arrayOf[E](a).Download(w.s, values))
	}
	return values
}

// send writes values to a in row-major order.
func send[E device.Element, T Float](w *worker[T], a matrices, values []E) {
	if w.err == nil {
		w.err = arrayOf[E](a).Set(w.s, values)
	}
}
