package sparse

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
)

// FromMatrix returns the elements of a gonum matrix that are not zero. Of a
// [mat.Banded] or a [mat.NonZeroDoer], or the transpose of one, it visits only those that may be.
func FromMatrix(s *device.Stream, m mat.Matrix) (*CSR[float64], error) {
	defer beginNew(s, "FromMatrix")()
	a, err := collect(s, m, func(keep func(i, j int, v float64)) { visit(m, keep) })
	return a, refusal("FromMatrix", err)
}

// FromCMatrix returns the elements of a complex gonum matrix that are not zero.
func FromCMatrix(s *device.Stream, m mat.CMatrix) (*CSR[complex128], error) {
	defer beginNew(s, "FromCMatrix")()
	a, err := collect(s, m, func(keep func(i, j int, v complex128)) {
		rows, cols := m.Dims()
		visitBand(rows, cols, rows, cols, m.At, keep)
	})
	return a, refusal("FromCMatrix", err)
}

func collect[T Scalar](s *device.Stream, m interface{ Dims() (int, int) }, each func(keep func(i, j int, v T))) (*CSR[T], error) {
	if engine.IsNil(m) {
		return nil, errors.New("m: the matrix is nil")
	}
	rows, cols := m.Dims()
	if err := checkSize(rows, cols, 0); err != nil {
		return nil, err
	}
	var entries []Triplet[T]
	each(func(i, j int, v T) {
		if v != 0 {
			entries = append(entries, Triplet[T]{i, j, v})
		}
	})
	return assemble((*engine.Stream)(s), rows, cols, len(entries), slices.Values(entries))
}

func visit(m mat.Matrix, keep func(i, j int, v float64)) {
	rows, cols := m.Dims()
	switch m := m.(type) {
	case mat.Banded:
		below, above := m.Bandwidth()
		visitBand(rows, cols, below, above, m.At, keep)
	case mat.NonZeroDoer:
		m.DoNonZero(keep)
	case mat.Untransposer:
		visit(m.Untranspose(), func(i, j int, v float64) { keep(j, i, v) })
	default:
		visitBand(rows, cols, rows, cols, m.At, keep)
	}
}

func visitBand[T Scalar](rows, cols, below, above int, at func(i, j int) T, keep func(i, j int, v T)) {
	for i := range rows {
		for j := max(i-below, 0); j < min(i+above+1, cols); j++ {
			keep(i, j, at(i, j))
		}
	}
}
