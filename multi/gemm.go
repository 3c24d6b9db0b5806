package multi

import (
	"errors"
	"fmt"
	"unsafe"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/dropin"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

var errNoGroup = errors.New("the group is nil or empty")

// Matrix is a view of a Go slice as a matrix.
type Matrix[T blas.Scalar] struct {
	data               []T
	rows, cols, stride int // As stored.
	transposed, conj   bool
}

// Rows views data as rows×cols elements by rows, which start stride elements apart. For a gonum matrix these are the fields
// of its RawMatrix. A routine returns an error if they do not fit.
func Rows[T blas.Scalar](data []T, rows, cols, stride int) Matrix[T] {
	return Matrix[T]{data: data, rows: rows, cols: cols, stride: stride}
}

// T returns the transpose of m.
func (m Matrix[E]) T() Matrix[E] {
	m.transposed = !m.transposed
	return m
}

// H returns the conjugate transpose of m.
func (m Matrix[T]) H() Matrix[T] {
	m.conj = !m.conj && kernels.TypeOf[T]().IsComplex()
	return m.T()
}

func (m Matrix[T]) operand(name string) (dropin.Matrix[T], error) {
	op := dropin.Matrix[T]{Data: m.data, Rows: m.rows, Cols: m.cols, Stride: max(m.stride, 1), Trans: gonum.NoTrans}
	switch {
	case m.stride < m.cols || !dropin.Valid(op) && (m.cols != 0 || m.rows < 0):
		return op, fmt.Errorf("%s: %w: %d×%d elements with a stride of %d do not fit a slice of %d", name, device.ErrShape, m.rows, m.cols, m.stride, len(m.data))
	case m.conj && !m.transposed:
		return op, fmt.Errorf("%s: a conjugate that is not transposed cannot be shared", name)
	case m.conj:
		op.Rows, op.Cols, op.Trans = m.cols, m.rows, gonum.ConjTrans
	case m.transposed:
		op.Rows, op.Cols, op.Trans = m.cols, m.rows, gonum.Trans
	}
	return op, nil
}

// overlaps reports whether two valid matrices share an element.
func (m Matrix[T]) overlaps(other Matrix[T]) bool {
	memory := new(engine.Buffer)
	view := func(m Matrix[T]) *engine.View {
		size := kernels.TypeOf[T]().Size()
		return &engine.View{
			Buf: memory, Offset: int(uintptr(unsafe.Pointer(unsafe.SliceData(m.data)))), Rank: 2,
			Shape: [engine.MaxRank]int{m.rows, m.cols * size}, Strides: [engine.MaxRank]int{m.stride * size, 1},
		}
	}
	return engine.Overlap(view(m), view(other))
}

// Gemm computes
//
//	C = alpha·A·B + beta·C
//
// on the terms of [blas.Gemm]. C is not transposed, and shares no element with A or B. Each device takes a band of C's longer side.
// Devices that lack float64 take no part in a product that needs it.
func (g *Group) Gemm[T blas.Scalar](alpha T, a, b Matrix[T], beta T, c Matrix[T]) error {
	return from("Gemm", gemm(g, alpha, a, b, beta, c))
}

func gemm[T blas.Scalar](g *Group, alpha T, a, b Matrix[T], beta T, c Matrix[T]) error {
	if g == nil || g.members == nil {
		return errNoGroup
	}
	opA, errA := a.operand("a")
	opB, errB := b.operand("b")
	opC, errC := c.operand("c")
	switch err := errors.Join(errA, errB, errC); {
	case err != nil:
		return err
	case c.transposed:
		return errors.New("c: it cannot be transposed; transpose a and b, and exchange them")
	case opA.Cols != opB.Rows || opA.Rows != opC.Rows || opB.Cols != opC.Cols:
		return fmt.Errorf("%w: a is %d×%d, b is %d×%d and c is %d×%d, and they must be m×k, k×n and m×n",
			device.ErrShape, opA.Rows, opA.Cols, opB.Rows, opB.Cols, opC.Rows, opC.Cols)
	case c.overlaps(a) || c.overlaps(b):
		return errors.New("c: it shares elements with a or b")
	case c.rows == 0 || c.cols == 0:
		return nil
	}
	return g.run(dropin.Product(alpha, opA, opB, beta, opC), kernels.TypeOf[T]())
}
