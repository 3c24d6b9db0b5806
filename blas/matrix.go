package blas

import (
	"math"
	"math/bits"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// matrix is a batch of matrices as the kernels see it: an offset and three
// strides, in elements. A vector is a matrix of one row.
type matrix struct {
	buf                        *engine.Buffer
	offset, row, column, batch int
	conj                       bool
}

// contiguous describes a buffer that holds row-major matrices one after another.
func contiguous(buf *engine.Buffer, rows, columns int) matrix {
	return matrix{buf: buf, row: columns, column: 1, batch: rows * columns}
}

func (m matrix) transposed() matrix {
	m.row, m.column = m.column, m.row
	return m
}

// conjugated returns m, conjugated if that is asked for and makes a difference.
func (m matrix) conjugated(asked bool) matrix {
	m.conj = m.conj != (asked && m.buf != nil && m.buf.Type.IsComplex())
	return m
}

// at returns the block of m that starts at row i and column j.
func (m matrix) at(i, j int) matrix {
	m.offset += i*m.row + j*m.column
	return m
}

// item returns the batch from matrix i on.
func (m matrix) item(i int) matrix {
	m.offset += i * m.batch
	return m
}

// byColumns reports whether m's neighbours in memory lie down its columns.
func (m matrix) byColumns() bool { return m.row != 0 && abs(m.row) < abs(m.column) }

func (m matrix) layout() engine.Arg { return engine.Value([4]int{m.offset, m.row, m.column, m.batch}) }

// distinct returns how many different matrices m has in a batch.
func (m matrix) distinct(batch int) int {
	if m.batch == 0 {
		return 1
	}
	return batch
}

// movedTo returns to, which holds the distinct matrices of m, as the whole batch.
func (m matrix) movedTo(to matrix) matrix {
	if m.batch == 0 {
		to.batch = 0
	}
	return to
}

// count multiplies sizes. What does not fit an int is the largest one, which no allocation passes.
func count(sizes ...int) int {
	n := uint(1)
	for _, size := range sizes {
		high, low := bits.Mul(n, uint(size))
		if n = low; high != 0 || low > math.MaxInt {
			return math.MaxInt
		}
	}
	return int(n)
}

func abs(x int) int { return max(x, -x) }

// log2 rounds up.
func log2(n int) int { return bits.Len(uint(max(n, 1) - 1)) }

func roundUp(n, unit int) int { return engine.CeilDiv(n, unit) * unit }

// flags packs conditions into a kernel's argument, the first in bit 0.
func flags(conditions ...bool) (packed int) {
	for i, holds := range conditions {
		if holds {
			packed |= 1 << i
		}
	}
	return packed
}

func scalarArg(t kernels.Type, z complex128) engine.Arg {
	switch t {
	case kernels.Float32:
		return engine.Value(float32(real(z)))
	case kernels.Float64:
		return engine.Value(real(z))
	case kernels.Complex64:
		return engine.Value(complex64(z))
	}
	return engine.Value(z)
}
