package lapack

import (
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
)

// matrices is a batch of m×n matrices as the kernels see it: an offset and three strides, in elements.
// A vector is a matrix of one row.
type matrices struct {
	buf                       *engine.Buffer
	offset, row, column, next int
	count, m, n               int
}

// part returns the m×n blocks that start at row i and column j.
func (a matrices) part(i, j, m, n int) matrices {
	a.offset, a.m, a.n = a.offset+i*a.row+j*a.column, m, n
	return a
}

// from returns the blocks from row i and column j on.
func (a matrices) from(i, j int) matrices { return a.part(i, j, a.m-i, a.n-j) }

func (a matrices) rows(from, to int) matrices { return a.part(from, 0, to-from, a.n) }

func (a matrices) columns(from, to int) matrices { return a.part(0, from, a.m, to-from) }

// quarters cuts the matrices after k rows and k columns.
func (a matrices) quarters(k int) (a11, a12, a21, a22 matrices) {
	return a.part(0, 0, k, k), a.part(0, k, k, a.n-k), a.part(k, 0, a.m-k, k), a.from(k, k)
}

// items returns some matrices of the batch.
func (a matrices) items(from, to int) matrices {
	a.offset, a.count = a.offset+from*a.next, to-from
	return a
}

func (a matrices) transposed() matrices {
	a.m, a.n, a.row, a.column = a.n, a.m, a.column, a.row
	return a
}

// lower returns the view in which the named triangle is the lower one.
func (a matrices) lower(uplo Uplo) matrices {
	if uplo == Upper {
		return a.transposed()
	}
	return a
}

func (a matrices) diagonal() matrices {
	a.m, a.n, a.column = 1, min(a.m, a.n), a.row+a.column
	return a
}

func (a matrices) empty() bool { return a.count == 0 || a.m == 0 || a.n == 0 }

// byColumns reports whether neighbours in memory lie down the columns.
func (a matrices) byColumns() bool {
	return a.m > 1 && (a.n == 1 || max(a.row, -a.row) < max(a.column, -a.column))
}

func (a matrices) layout() engine.Arg { return engine.Value([4]int{a.offset, a.row, a.column, a.next}) }

func arrayOf[T device.Element](a matrices) device.Array[T] {
	v := engine.View{Buf: a.buf, Offset: a.offset, Rank: 3}
	copy(v.Shape[:], []int{a.count, a.m, a.n})
	copy(v.Strides[:], []int{a.next, a.row, a.column})
	return device.Array[T](engine.ArrayOf[T](v))
}
