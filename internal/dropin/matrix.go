package dropin

import (
	"math/bits"
	"runtime"
	"sync"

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
	Uplo               blas.Uplo // If set, only this triangle of the stored matrix belongs to the operand.
}

func general[T kernels.Scalar](trans blas.Transpose, rows, cols int, data []T, stride int) Matrix[T] {
	return Matrix[T]{Data: data, Rows: rows, Cols: cols, Stride: stride, Trans: trans}
}

// triangle returns a matrix that is not valid if uplo is not.
func triangle[T kernels.Scalar](uplo blas.Uplo, trans blas.Transpose, n int, data []T, stride int) Matrix[T] {
	if !validUplo(uplo) {
		return Matrix[T]{}
	}
	return Matrix[T]{data, n, n, stride, trans, uplo}
}

func validTrans(t blas.Transpose) bool {
	return t == blas.NoTrans || t == blas.Trans || t == blas.ConjTrans
}
func validUplo(u blas.Uplo) bool { return u == blas.Upper || u == blas.Lower }
func validDiag(d blas.Diag) bool { return d == blas.Unit || d == blas.NonUnit }
func validSide(s blas.Side) bool { return s == blas.Left || s == blas.Right }

// transposedIf turns the shape before trans into the shape after it, and back.
func transposedIf(trans blas.Transpose, rows, cols int) (int, int) {
	if trans == blas.NoTrans {
		return rows, cols
	}
	return cols, rows
}

// stored returns the shape before transposing.
func (m Matrix[T]) stored() (rows, cols int) { return transposedIf(m.Trans, m.Rows, m.Cols) }

// valid reports whether gonum would accept m.
func (m Matrix[T]) valid() bool {
	rows, cols := m.stored()
	return validTrans(m.Trans) && rows >= 0 && cols >= 0 && m.Stride >= max(cols, 1) && (rows == 0 || holds(len(m.Data), rows, cols, m.Stride))
}

// isVector reports whether x has elements, and gonum would accept it.
func isVector[T kernels.Scalar](n int, x []T, inc int) bool {
	return n > 0 && inc != 0 && holds(len(x), n, 1, max(inc, -inc))
}

// holds reports whether a slice reaches the end of the last row.
func holds(length, rows, cols, stride int) bool {
	overflow, lastRow := bits.Mul(uint(rows-1), uint(stride))
	return overflow == 0 && cols <= length && lastRow <= uint(length-cols)
}

// usable reports whether m has elements, and gonum would accept it.
func (m Matrix[T]) usable() bool { return m.Rows > 0 && m.Cols > 0 && m.valid() }

// Bytes returns the size of the elements.
func (m Matrix[T]) Bytes() int { return m.Rows * m.Cols * kernels.TypeOf[T]().Size() }

// span is a range of rows or of columns.
type span struct{ from, count int }

func halves(n int) (first, second span) { return span{0, n / 2}, span{n / 2, n - n/2} }

// part returns a block of m. Of a triangle, it must be a square on the diagonal, or lie to one side of it.
func (m Matrix[T]) part(rows, cols span) Matrix[T] {
	if rows.from != cols.from {
		m.Uplo = 0
	}
	i, j := transposedIf(m.Trans, rows.from, cols.from)
	m.Data, m.Rows, m.Cols = m.Data[min(i*m.Stride+j, len(m.Data)):], rows.count, cols.count // An empty matrix may have no data.
	return m
}

func (m Matrix[T]) rows(s span) Matrix[T] { return m.part(s, span{0, m.Cols}) }
func (m Matrix[T]) cols(s span) Matrix[T] { return m.part(span{0, m.Rows}, s) }

// mirrored applies how, which is Trans or ConjTrans. If m is transposed already, it must be in that way.
func (m Matrix[T]) mirrored(how blas.Transpose) Matrix[T] {
	if m.Trans != blas.NoTrans {
		how = blas.NoTrans
	}
	m.Rows, m.Cols, m.Trans = m.Cols, m.Rows, how
	return m
}

// half returns the triangle that holds the operand after Trans.
func (m Matrix[T]) half() blas.Uplo {
	if (m.Uplo == blas.Upper) == (m.Trans == blas.NoTrans) {
		return blas.Upper
	}
	return blas.Lower
}

func (m Matrix[T]) memory() cl.Rows {
	rows, cols := m.stored()
	return engine.Matrix(m.Data, rows, cols, m.Stride)
}

// within returns the columns of stored row i that belong to the operand.
func (m Matrix[T]) within(i, cols int) (from, to int) {
	switch m.Uplo {
	case blas.Upper:
		return i, cols
	case blas.Lower:
		return 0, i + 1
	}
	return 0, cols
}

// fill copies the operand's elements from packed, which holds the stored rows with no gaps. One core would take
// longer over a large matrix than a GPU takes to send it.
func (m Matrix[T]) fill(packed []byte) {
	const bytesForEachCore = 2 << 20
	rows, cols := m.stored()
	size, parts := kernels.TypeOf[T]().Size(), min(runtime.GOMAXPROCS(0), 1+m.Bytes()/bytesForEachCore)
	fillPart := func(part int) {
		for i := rows * part / parts; i < rows*(part+1)/parts; i++ {
			from, to := m.within(i, cols)
			copy(engine.Bytes(m.Data[i*m.Stride:][from:to]), packed[(i*cols+from)*size:])
		}
	}
	var group sync.WaitGroup
	for part := 1; part < parts; part++ {
		group.Go(func() { fillPart(part) })
	}
	fillPart(0)
	group.Wait()
}
