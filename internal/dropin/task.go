package dropin

import (
	"gonum.org/v1/gonum/blas"

	"github.com/clnum/clnum/kernels"
)

// task is a call of level 3 with good arguments, or a part of one.
type task interface {
	fits(*Route) bool

	// split returns smaller tasks that do the same if run in order, or nil.
	// Halving the longest side keeps the transfers least.
	split() []task

	// onDevice returns, with an error, the parts that are still to do.
	onDevice(*Route) (left []task, err error)
	onHost()
}

// weighs reports whether a call is worth making into a task, to compare its costs.
func (r *Route) weighs(multiplies bool, flops float64) bool {
	return !r.TooSmall(flops) && (multiplies || r.always)
}

// offload does t on the device, and leaves to gonum whatever is not done when an error comes.
func (r *Route) offload(t task) {
	if err := r.inTiles(t); err != nil {
		r.FellBack(err)
	}
}

// inTiles completes t even if it returns an error.
func (r *Route) inTiles(t task) (err error) {
	var parts []task
	if !t.fits(r) {
		parts = t.split()
	}
	if parts == nil {
		parts, err = t.onDevice(r)
	}
	for _, part := range parts {
		if err != nil {
			part.onHost()
			continue
		}
		err = r.inTiles(part)
	}
	return err
}

// inOneJob is [task.onDevice] for a task that is done wholly or not at all.
func (r *Route) inOneJob(t task, work func(*Job) error) (left []task, err error) {
	if err := r.Run(work); err != nil {
		return []task{t}, err
	}
	return nil, nil
}

// traffic returns the bytes to count for an output: down, and also up if it is
// read, and once more if it is copied on its return.
func traffic[T kernels.Scalar](m Matrix[T], isInput bool) int {
	switch {
	case isInput:
		return 3 * m.Bytes()
	case m.Uplo != 0:
		return 2 * m.Bytes()
	}
	return m.Bytes()
}

// span is a range of rows or of columns.
type span struct{ from, count int }

func halves(n int) (first, second span) { return span{0, n / 2}, span{n / 2, n - n/2} }

func (m Matrix[T]) part(rows, cols span) Matrix[T] {
	return m.Block(rows.from, cols.from, rows.count, cols.count)
}

func (m Matrix[T]) rows(s span) Matrix[T] { return m.part(s, span{0, m.Cols}) }
func (m Matrix[T]) cols(s span) Matrix[T] { return m.part(span{0, m.Rows}, s) }

// side is where a square matrix stands in a product. It lets a routine be
// written as if on the left: for the right, it swaps rows and columns.
type side[T kernels.Scalar] blas.Side

// shape returns the order of the square matrix, and the number of vectors that it acts on.
func (s side[T]) shape(m, n int) (order, vectors int) {
	if blas.Side(s) == blas.Left {
		return m, n
	}
	return n, m
}

// inner returns some elements of each vector of m.
func (s side[T]) inner(m Matrix[T], elements span) Matrix[T] {
	if blas.Side(s) == blas.Left {
		return m.rows(elements)
	}
	return m.cols(elements)
}

// outer returns some of the vectors of m.
func (s side[T]) outer(m Matrix[T], vectors span) Matrix[T] {
	if blas.Side(s) == blas.Left {
		return m.cols(vectors)
	}
	return m.rows(vectors)
}

// coupling returns the rows and columns of the square matrix that carry the elements from into the elements to.
func (s side[T]) coupling(to, from span) (rows, cols span) {
	if blas.Side(s) == blas.Left {
		return to, from
	}
	return from, to
}

// product returns c = alpha·a·b + beta·c, with a on this side.
func (s side[T]) product(r *routes[T], alpha T, a, b Matrix[T], beta T, c Matrix[T]) product[T] {
	if blas.Side(s) == blas.Right {
		a, b = b, a
	}
	return product[T]{r, alpha, beta, a, b, c}
}
