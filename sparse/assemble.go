package sparse

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// MaxSize is the most rows, columns and entries that a matrix can be made from. Devices hold indices as int32.
const MaxSize = math.MaxInt32

// Index is the set of types that [FromCompressed] takes indices in.
type Index interface{ int | int32 | int64 }

// FromTriplets returns a rows×cols matrix of entries that may come in any order. Those at one place are summed
// in the order given, and a zero is stored like any other value.
func FromTriplets[T Scalar](s *device.Stream, rows, cols int, entries []Triplet[T]) (*CSR[T], error) {
	defer beginNew(s, "FromTriplets")()
	a, err := assemble((*engine.Stream)(s), rows, cols, len(entries), slices.Values(entries))
	return a, refusal("FromTriplets", err)
}

// FromCompressed is [FromTriplets] for entries that are already grouped by row, as other libraries' CSR arrays are.
// Row i has columns[starts[i]:starts[i+1]], and the same range of values.
func FromCompressed[I Index, T Scalar](s *device.Stream, rows, cols int, starts, columns []I, values []T) (a *CSR[T], err error) {
	defer beginNew(s, "FromCompressed")()
	switch {
	case len(starts) == 0 || len(starts)-1 != rows:
		err = fmt.Errorf("starts: %w: it has %d elements, and must have one more than the %d rows", device.ErrShape, len(starts), rows)
	case len(columns) != len(values):
		err = fmt.Errorf("%w: there are %d columns and %d values", device.ErrShape, len(columns), len(values))
	case starts[0] != 0 || int(starts[rows]) != len(values) || !slices.IsSorted(starts):
		err = fmt.Errorf("starts: %w: it must go from 0 to %d, the number of values, and never fall", device.ErrShape, len(values))
	default:
		a, err = assemble((*engine.Stream)(s), rows, cols, len(values), compressed[I, T]{starts, columns, values}.all)
	}
	return a, refusal("FromCompressed", err)
}

// compressed is a matrix's three arrays on the host.
type compressed[I Index, T Scalar] struct {
	starts, columns []I
	values          []T
}

func (c compressed[I, T]) all(yield func(Triplet[T]) bool) {
	for row := range len(c.starts) - 1 {
		for e := c.starts[row]; e < c.starts[row+1]; e++ {
			if !yield(Triplet[T]{row, int(c.columns[e]), c.values[e]}) {
				return
			}
		}
	}
}

// assemble makes a matrix of count entries, which it reads twice.
func assemble[T Scalar](s *engine.Stream, rows, cols, count int, entries iter.Seq[Triplet[T]]) (*CSR[T], error) {
	if err := cmp.Or(s.Check(), checkSize(rows, cols, count)); err != nil {
		return nil, err
	}
	typ := kernels.TypeOf[T]()
	if err := s.Device().Supports(typ); err != nil {
		return nil, err
	}
	// This comes first, so that the device refuses a vast matrix before the host has to hold it.
	starts, err := s.Alloc(kernels.Int32, rows+1)
	if err != nil {
		return nil, err
	}
	a := &CSR[T]{rows: rows, cols: cols, starts: starts}
	c, err := compress(rows, cols, count, entries)
	if err == nil {
		err = s.Write(a.starts, engine.Flat(c.starts))
	}
	if err == nil {
		a.columns, err = s.Upload(kernels.Int32, engine.Flat(c.columns), len(c.columns))
	}
	if err == nil {
		a.values, err = s.Upload(typ, engine.Flat(c.values), len(c.values))
	}
	if err == nil && !s.Device().IsHost() {
		err = a.cut(s, typ, c.starts)
	}
	if err != nil {
		return nil, cmp.Or(err, a.Close())
	}
	s.Count((len(c.starts)+len(c.columns))*kernels.Int32.Size()+len(c.values)*typ.Size(), 0)
	return a, nil
}

func checkSize(rows, cols, count int) error {
	if min(rows, cols) < 0 || max(rows, cols, count) > MaxSize {
		return fmt.Errorf("%w: there are %d rows, %d columns and %d entries, and each must be from 0 to %d", device.ErrShape, rows, cols, count, MaxSize)
	}
	return nil
}

// compress sorts entries by row and then by column, and sums those at one place. Its memory does not depend on cols.
func compress[T Scalar](rows, cols, count int, entries iter.Seq[Triplet[T]]) (c compressed[int32, T], err error) {
	next, number := make([]int32, rows+1), 0
	for e := range entries {
		if uint(e.Row) >= uint(rows) || uint(e.Col) >= uint(cols) {
			return c, fmt.Errorf("entry %d: %w: (%d, %d) lies outside a matrix of %d×%d", number, device.ErrShape, e.Row, e.Col, rows, cols)
		}
		next[e.Row+1]++
		number++
	}
	for row := range rows {
		next[row+1] += next[row]
	}
	// A key is a column and then a place in values, so sorting keeps repeats in the order given.
	keys, values := make([]uint64, count), make([]T, count)
	for e := range entries {
		place := next[e.Row]
		keys[place], values[place] = uint64(e.Col)<<32|uint64(place), e.Value
		next[e.Row]++
	}
	// next now holds each row's end, which gives way to its start once repeats are gone.
	c = compressed[int32, T]{next, make([]int32, 0, count), make([]T, 0, count)}
	from := int32(0)
	for row, to := range next[:rows] {
		slices.Sort(keys[from:to])
		c.starts[row] = int32(len(c.values))
		for i, key := range keys[from:to] {
			column, value := int32(key>>32), values[uint32(key)]
			if last := len(c.values) - 1; i > 0 && c.columns[last] == column {
				c.values[last] += value
			} else {
				c.columns, c.values = append(c.columns, column), append(c.values, value)
			}
		}
		from = to
	}
	c.starts[rows] = int32(len(c.values))
	return c, nil
}
