package bench

import (
	"math/cmplx"

	gonumblas "gonum.org/v1/gonum/blas"

	"github.com/clnum/clnum/kernels"
)

// matrix says how one array of a BLAS call holds a matrix, in gonum's row-major storage. A vector is one column.
type matrix struct {
	name    string // As in a routine's arguments.
	operand int
	typ     kernels.Type
	traits  traits

	rows, cols   int
	below, above int // The diagonals that are stored on each side of the main one.
	axes         int // 2, or 1 for a vector, or 0 for a scalar.
	unit         bool
}

// span returns the columns of row i that are stored.
func (m *matrix) span(i int) (from, to int) {
	to = min(m.cols, i+m.above+1)
	return min(max(0, i-m.below), to), to
}

func (m *matrix) stores(i, j int) bool { return i-m.below <= j && j <= i+m.above }

// shape is that of the array, without a batch.
func (m *matrix) shape() []int {
	if m.traits.has(packed) {
		return []int{m.size()}
	}
	return []int{m.rows, m.ld()}[:m.axes]
}

// ld is the leading dimension or increment, and 0 if there is none.
func (m *matrix) ld() int {
	switch {
	case m.traits.has(packed):
		return 0
	case m.traits.has(banded):
		return m.below + m.above + 1
	}
	return m.cols
}

// size is the number of elements in the array, without a batch.
func (m *matrix) size() int {
	if m.traits.has(packed) {
		return m.rows * (m.rows + 1) / 2
	}
	return m.rows * m.ld()
}

// used is the number of elements that belong to the matrix.
func (m *matrix) used() float64 {
	triangle := func(side int) float64 { return float64(max(side, 0)) * float64(side+1) / 2 }
	corner := func(height, width int) float64 { return triangle(height) - triangle(height-width) }
	return float64(m.rows)*float64(m.cols) - corner(m.rows-m.below-1, m.cols) - corner(m.cols-m.above-1, m.rows)
}

// hasGaps reports whether the array also holds the other triangle.
func (m *matrix) hasGaps() bool {
	return m.traits.has(symmetric|hermitian|triangular) && !m.traits.has(packed|banded)
}

// gap returns where row i, counted through the batch, has its bytes of the other triangle.
func (m *matrix) gap(i int) (from, to int) {
	first, end := m.span(i % m.rows)
	if m.below == 0 {
		first, end = 0, first
	} else {
		first, end = end, m.cols
	}
	return (i*m.cols + first) * m.typ.Size(), (i*m.cols + end) * m.typ.Size()
}

// index returns the place of a stored element.
func (m *matrix) index(item, i, j int) int {
	switch {
	case m.traits.has(packed) && m.below == 0:
		j += i*m.cols - i*(i+1)/2
	case m.traits.has(packed):
		j += i * (i + 1) / 2
	case m.traits.has(banded):
		j += i*m.ld() + m.below - i
	default:
		j += i * m.cols
	}
	return item*m.size() + j
}

// at returns an element of the dense matrix that m stands for.
func (m *matrix) at(d data, item, i, j int) complex128 {
	mirrored := m.traits.has(symmetric|hermitian) && !m.stores(i, j)
	if mirrored {
		i, j = j, i
	}
	switch {
	case !m.stores(i, j):
		return 0
	case i == j && m.unit:
		return 1
	}
	z := load(m.typ, d[m.operand], m.index(item, i, j))
	switch {
	case m.traits.has(hermitian) && i == j:
		return complex(real(z), 0)
	case m.traits.has(hermitian) && mirrored:
		return cmplx.Conj(z)
	}
	return z
}

// factor is a matrix as it enters a product.
type factor struct {
	*matrix
	transposed, conjugated bool
}

func (m *matrix) op(t gonumblas.Transpose) factor {
	return factor{m, t != gonumblas.NoTrans, t == gonumblas.ConjTrans}
}

func (m *matrix) plain() factor { return factor{matrix: m} }

// adjoint returns the transpose of f, conjugated or not.
func (f factor) adjoint(conjugate bool) factor {
	return factor{f.matrix, !f.transposed, f.conjugated != conjugate}
}

func (f factor) dims() (rows, cols int) { return swapIf(f.transposed, f.rows, f.cols) }

// reach returns how many diagonals on each side of the main one may be other than zero.
func (f factor) reach() (below, above int) {
	if f.traits.has(symmetric | hermitian) {
		return f.below + f.above, f.below + f.above
	}
	return swapIf(f.transposed, f.below, f.above)
}

func (f factor) at(d data, item, i, j int) complex128 {
	i, j = swapIf(f.transposed, i, j)
	z := f.matrix.at(d, item, i, j)
	if f.conjugated {
		return cmplx.Conj(z)
	}
	return z
}

func swapIf[V any](swap bool, a, b V) (V, V) {
	if swap {
		return b, a
	}
	return a, b
}
