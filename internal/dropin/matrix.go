package dropin

import (
	"gonum.org/v1/gonum/blas"

	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// Matrix is an operand as BLAS passes it. Rows and Cols are its shape after
// Trans, and Stride is the distance between the rows that Data holds.
type Matrix[T kernels.Scalar] struct {
	Data               []T
	Rows, Cols, Stride int
	Trans              blas.Transpose
}

// stored returns the shape before transposing.
func (m Matrix[T]) stored() (rows, cols int) {
	if m.Trans == blas.NoTrans {
		return m.Rows, m.Cols
	}
	return m.Cols, m.Rows
}

// Usable reports whether m has elements, and gonum would accept it.
func (m Matrix[T]) Usable() bool {
	rows, cols := m.stored()
	return (m.Trans == blas.NoTrans || m.Trans == blas.Trans || m.Trans == blas.ConjTrans) &&
		rows > 0 && cols > 0 && cols <= m.Stride && cols <= len(m.Data) && rows-1 <= (len(m.Data)-cols)/m.Stride
}

// Bytes returns the size of the elements.
func (m Matrix[T]) Bytes() int { return m.Rows * m.Cols * kernels.TypeOf[T]().Size() }

// Block returns the rows×cols elements from row i and column j.
func (m Matrix[T]) Block(i, j, rows, cols int) Matrix[T] {
	if m.Trans != blas.NoTrans {
		i, j = j, i
	}
	m.Data, m.Rows, m.Cols = m.Data[i*m.Stride+j:], rows, cols
	return m
}

func (m Matrix[T]) memory() cl.Rows {
	rows, cols := m.stored()
	return engine.Matrix(m.Data, rows, cols, m.Stride)
}
