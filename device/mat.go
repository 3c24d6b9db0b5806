package device

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// FromMatrix returns a copy of any gonum matrix as an array with two axes.
// The transpose of a [mat.Dense] is uploaded as it is stored, and viewed with [Array.T].
func FromMatrix(s *Stream, m mat.Matrix) (Array[float64], error) {
	if engine.IsNil(m) {
		return Array[float64]{}, from("FromMatrix", errors.New("the matrix is nil"))
	}
	switch m := m.(type) {
	case mat.Untransposer:
		a, err := FromMatrix(s, m.Untranspose())
		return a.T(), err
	case *mat.Dense:
		raw := m.RawMatrix()
		return uploadMatrix(s, "FromMatrix", raw.Data, raw.Rows, raw.Cols, raw.Stride)
	}
	rows, cols := m.Dims()
	return gather(s, "FromMatrix", func(i int) float64 { return m.At(i/cols, i%cols) }, rows, cols)
}

// FromCMatrix returns a copy of any complex gonum matrix as an array with two axes.
func FromCMatrix(s *Stream, m mat.CMatrix) (Array[complex128], error) {
	if engine.IsNil(m) {
		return Array[complex128]{}, from("FromCMatrix", errors.New("the matrix is nil"))
	}
	if m, ok := m.(*mat.CDense); ok {
		raw := m.RawCMatrix()
		return uploadMatrix(s, "FromCMatrix", raw.Data, raw.Rows, raw.Cols, raw.Stride)
	}
	rows, cols := m.Dims()
	return gather(s, "FromCMatrix", func(i int) complex128 { return m.At(i/cols, i%cols) }, rows, cols)
}

// FromVector returns a copy of a gonum vector as an array with one axis.
func FromVector(s *Stream, v mat.Vector) (Array[float64], error) {
	if engine.IsNil(v) {
		return Array[float64]{}, from("FromVector", errors.New("the vector is nil"))
	}
	return gather(s, "FromVector", v.AtVec, v.Len())
}

// gather uploads the elements that at gives in row-major order. The array comes
// first, so a sparse matrix too large to fill in is an error and not a crash.
func gather[T Element](s *Stream, call string, at func(i int) T, shape ...int) (Array[T], error) {
	v, err := s.engine().Alloc(kernels.TypeOf[T](), shape...)
	if err == nil {
		data := make([]T, v.Len())
		for i := range data {
			data[i] = at(i)
		}
		err = s.engine().Write(v, engine.Flat(data))
	}
	return adopt[T](call, v, err)
}

func uploadMatrix[T Element](s *Stream, call string, data []T, rows, cols, stride int) (Array[T], error) {
	v, err := s.engine().Upload(kernels.TypeOf[T](), engine.Matrix(data, rows, cols, stride), rows, cols)
	return adopt[T](call, v, err)
}

// ToDense waits for a, which has two axes, and returns a copy as a gonum matrix.
func ToDense(s *Stream, a Array[float64]) (*mat.Dense, error) {
	return toGonum(s, "ToDense", a, 2, func(shape []int, data []float64) *mat.Dense {
		return mat.NewDense(shape[0], shape[1], data)
	})
}

// ToCDense waits for a, which has two axes, and returns a copy as a gonum matrix.
func ToCDense(s *Stream, a Array[complex128]) (*mat.CDense, error) {
	return toGonum(s, "ToCDense", a, 2, func(shape []int, data []complex128) *mat.CDense {
		return mat.NewCDense(shape[0], shape[1], data)
	})
}

// ToVecDense waits for a, which has one axis, and returns a copy as a gonum vector.
func ToVecDense(s *Stream, a Array[float64]) (*mat.VecDense, error) {
	return toGonum(s, "ToVecDense", a, 1, func(shape []int, data []float64) *mat.VecDense {
		return mat.NewVecDense(shape[0], data)
	})
}

// toGonum gives an array with no elements as gonum's empty value, since gonum has no zero lengths.
func toGonum[T Element, M any](s *Stream, call string, a Array[T], rank int, wrap func(shape []int, data []T) *M) (*M, error) {
	v := a.view()
	if err := s.engine().Check(engine.Operand{Name: "array", View: &v}); err != nil {
		return nil, from(call, err)
	}
	if v.Rank != rank {
		return nil, from(call, fmt.Errorf("%w: the array is %v, and must have rank %d", ErrShape, v.Dims(), rank))
	}
	if v.Len() == 0 {
		return new(M), nil
	}
	if v.Len() > v.Buf.Len { // A broadcast may be of any size, so let the device refuse it before make does.
		packed, err := s.engine().Clone(v)
		if err != nil {
			return nil, from(call, err)
		}
		defer packed.Buf.Close()
		v = packed
	}
	data := make([]T, v.Len())
	if err := s.engine().Read(engine.Flat(data), v); err != nil {
		return nil, from(call, err)
	}
	return wrap(v.Dims(), data), nil
}
