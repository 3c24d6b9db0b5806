package dropin

import (
	"gonum.org/v1/gonum/blas"

	"github.com/clnum/clnum/kernels"
)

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
