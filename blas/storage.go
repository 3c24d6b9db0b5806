package blas

import (
	"fmt"
	"math"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
)

// Band is a matrix of which only some diagonals are stored. Make one with [BandOf].
type Band[T Scalar] struct {
	data            device.Array[T]
	columns, kl, ku int
	transposed      bool
}

// BandOf returns the matrix with the given number of columns that has kl
// diagonals below the main one and ku above it. The last two axes of data are
// rows×(kl+ku+1), and element (i, j) is at (i, kl+j-i), as in gonum. The corners
// of data that lie outside the matrix are not touched.
//
// A symmetric, Hermitian or triangular band is square, with kl or ku 0.
func BandOf[T Scalar](data device.Array[T], columns, kl, ku int) Band[T] {
	return Band[T]{data: data, columns: columns, kl: kl, ku: ku}
}

// T returns the transpose, and moves nothing.
func (b Band[E]) T() Band[E] {
	b.transposed = !b.transposed
	return b
}

// H returns the conjugate transpose, and moves nothing.
func (b Band[T]) H() Band[T] {
	b.data = b.data.Conj()
	return b.T()
}

// Packed is one triangle of a square matrix, stored row after row with no gaps. Make one with [PackedOf].
type Packed[T Scalar] struct {
	data       device.Array[T]
	uplo       Uplo
	transposed bool
}

// PackedOf returns the triangle whose n(n+1)/2 elements are the last axis of data, as in gonum.
func PackedOf[T Scalar](uplo Uplo, data device.Array[T]) Packed[T] {
	return Packed[T]{data: data, uplo: uplo}
}

// T returns the transpose, and moves nothing.
func (p Packed[E]) T() Packed[E] {
	p.transposed = !p.transposed
	return p
}

// H returns the conjugate transpose, and moves nothing.
func (p Packed[T]) H() Packed[T] {
	p.data = p.data.Conj()
	return p.T()
}

// storage is a matrix argument of a level 2 routine, however it is stored.
type storage struct {
	operand
	kind       storageKind
	uplo       Uplo // Of a full or packed matrix. It is 0 for all of a full one.
	kl, ku     int
	transposed bool
}

type storageKind int

const (
	full storageKind = iota
	banded
	packedRows
)

func general[T Scalar](a device.Array[T]) storage { return storage{operand: in("a", a, "mn")} }

func triangle[T Scalar](uplo Uplo, a device.Array[T]) storage {
	st := storage{operand: in("a", a, "nn"), uplo: uplo}
	st.Err = args.Uplo(uplo)
	return st
}

func (b Band[T]) general() storage {
	st := storage{operand: in("a", b.data, "mn"), kind: banded, kl: b.kl, ku: b.ku, transposed: b.transposed}
	switch width := st.Shape[1]; {
	case min(b.columns, b.kl, b.ku) < 0:
		st.Err = fmt.Errorf("%w: a band cannot have %d columns, kl %d and ku %d", device.ErrShape, b.columns, b.kl, b.ku)
	case st.View.Rank < 2 || b.kl != width-1-b.ku:
		st.Err = fmt.Errorf("%w: its data is %v, and must have rows of kl+ku+1 for kl %d and ku %d", device.ErrShape, st.View.Dims(), b.kl, b.ku)
	}
	if st.Shape[1] = b.columns; b.transposed {
		st.Shape[0], st.Shape[1] = st.Shape[1], st.Shape[0]
	}
	return st
}

func (b Band[T]) triangle() storage {
	st := b.general()
	if st.Sizes = "nn"; st.Err == nil && min(b.kl, b.ku) > 0 {
		st.Err = fmt.Errorf("%w: one triangle of a band has kl or ku 0, not %d and %d", device.ErrShape, b.kl, b.ku)
	}
	return st
}

func (p Packed[T]) triangle() storage {
	st := storage{operand: in("a", p.data, "n"), kind: packedRows, uplo: p.uplo, transposed: p.transposed}
	length := st.Shape[0]
	n := int(math.Sqrt(2 * float64(length)))
	if st.Err = args.Uplo(p.uplo); st.View.Rank == 0 || n*(n+1)/2 != length {
		st.Err = fmt.Errorf("%w: its data is %v, and a packed triangle has n(n+1)/2 elements", device.ErrShape, st.View.Dims())
	}
	st.Sizes, st.Shape = "nn", [2]int{n, n}
	return st
}

// lines returns the matrices that start at data.
func (st *storage) lines(data matrix) lines {
	l := lines{matrix: data, m: st.Shape[0], n: st.Shape[1], transposed: st.transposed}
	if st.transposed {
		l.m, l.n = l.n, l.m
	}
	l.below, l.above = l.m-1, l.n-1
	switch st.uplo {
	case Upper:
		l.below = 0
	case Lower:
		l.above = 0
	}
	switch {
	case st.kind == banded:
		l.offset, l.row = l.offset+st.kl*l.column, l.row-l.column
		l.below, l.above = min(st.kl, l.below), min(st.ku, l.above)
	case st.kind == packedRows && st.uplo == Upper:
		l.row, l.curve = (l.n-1)*l.column, -l.column
	case st.kind == packedRows:
		l.row, l.curve = l.column, l.column
	}
	return l.alongMemory()
}
