package sparse

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/internal/scalars"
)

// CSR is a sparse matrix on a device. The entries of each row are in order of column, and none is repeated.
// It is safe for concurrent use.
type CSR[T Scalar] struct {
	rows, cols              int
	starts, columns, values engine.View
	tiling
}

// Triplet is one entry of a matrix. Indices count from 0.
type Triplet[T Scalar] struct {
	Row, Col int
	Value    T
}

// Dims returns the numbers of rows and columns.
func (a *CSR[T]) Dims() (rows, cols int) { return a.rows, a.cols }

// NNZ returns the number of stored entries, zeros among them.
func (a *CSR[T]) NNZ() int { return a.Values().Len() }

// Values returns a view of the stored entries, in the order of [CSR.Triplets].
// Writing to it changes the matrix, and closing it makes the matrix unusable.
func (a *CSR[T]) Values() device.Array[T] { return args.Typed[T](a.values) }

// Close frees the matrix. Work that is already queued is not disturbed.
func (a *CSR[T]) Close() error {
	if a != nil {
		for _, v := range [...]*engine.View{&a.values, &a.starts, &a.columns, &a.tiles, &a.longRows} {
			v.Buf.Close()
		}
	}
	return nil
}

// Triplets waits for a, and returns its entries row by row.
func (a *CSR[T]) Triplets(s *device.Stream) ([]Triplet[T], error) {
	defer a.begin(s, "Triplets")()
	entries, err := a.download((*engine.Stream)(s))
	if err != nil {
		return nil, refusal("Triplets", err)
	}
	return slices.AppendSeq(make([]Triplet[T], 0, a.NNZ()), entries), nil
}

// Transpose returns Aᵀ as a new matrix. It waits for a, since like any matrix the result is put in order on the host.
func (a *CSR[T]) Transpose(s *device.Stream) (*CSR[T], error) {
	defer a.begin(s, "Transpose")()
	t, err := a.transpose((*engine.Stream)(s), false)
	return t, refusal("Transpose", err)
}

// ConjTranspose is [CSR.Transpose] with each entry conjugated.
func (a *CSR[T]) ConjTranspose(s *device.Stream) (*CSR[T], error) {
	defer a.begin(s, "ConjTranspose")()
	t, err := a.transpose((*engine.Stream)(s), true)
	return t, refusal("ConjTranspose", err)
}

func (a *CSR[T]) transpose(s *engine.Stream, conj bool) (*CSR[T], error) {
	entries, err := a.download(s)
	if err != nil {
		return nil, err
	}
	return assemble(s, a.cols, a.rows, a.NNZ(), func(yield func(Triplet[T]) bool) {
		for e := range entries {
			if !yield(Triplet[T]{e.Col, e.Row, scalars.ConjIf(conj, e.Value)}) {
				return
			}
		}
	})
}

// Diagonal writes the diagonal of a to the vector d, whose length is the less of a's dimensions.
func (a *CSR[T]) Diagonal(s *device.Stream, d device.Array[T]) error {
	defer a.begin(s, "Diagonal", args.Out("d", d, ""))()
	return refusal("Diagonal", a.diagonal((*engine.Stream)(s), d, false))
}

// diagonal writes the inverses if inverted, with 1 for any that is not finite.
func (a *CSR[T]) diagonal(s *engine.Stream, d device.Array[T], inverted bool) error {
	out := args.Out("d", d, "")
	if err := a.check(s, out); err != nil {
		return err
	}
	n, v := min(a.rows, a.cols), &out.View
	switch {
	case v.Rank != 1 || v.Len() != n:
		return a.mismatch(fmt.Sprintf("d must be [%d]", n), out)
	case n == 0:
		return nil
	case s.Device().IsHost():
		return cmp.Or(a.diagonalOnHost(v, inverted), s.Submit("host"))
	}
	err := a.suite.Launch(s, "diagonal", a.tiles.Shape[0], engine.In(a.tiles.Buf), engine.In(a.starts.Buf), engine.In(a.columns.Buf),
		engine.In(a.values.Buf), engine.Out(v.Buf), layout(v), engine.Int(n), engine.Bool(inverted))
	return cmp.Or(err, s.Flush())
}

func (a *CSR[T]) download(s *engine.Stream) (iter.Seq[Triplet[T]], error) {
	if err := a.check(s); err != nil {
		return nil, err
	}
	c := compressed[int32, T]{make([]int32, a.rows+1), make([]int32, a.NNZ()), make([]T, a.NNZ())}
	return c.all, cmp.Or(s.Read(engine.Flat(c.starts), a.starts), s.Read(engine.Flat(c.columns), a.columns), s.Read(engine.Flat(c.values), a.values))
}
