package sparse

import (
	"cmp"
	"slices"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/internal/scalars"
)

// onHost returns the arrays of a matrix on the host device.
func (a *CSR[T]) onHost() (compressed[int32, T], error) {
	starts, startsErr := engine.HostData[int32](a.starts.Buf)
	columns, columnsErr := engine.HostData[int32](a.columns.Buf)
	values, valuesErr := engine.HostData[T](a.values.Buf)
	return compressed[int32, T]{starts, columns, values}, cmp.Or(startsErr, columnsErr, valuesErr)
}

func (c compressed[I, T]) row(i int) ([]I, []T) {
	from, to := c.starts[i], c.starts[i+1]
	return c.columns[from:to], c.values[from:to]
}

func (a *CSR[T]) multiplyOnHost(alpha T, b *engine.View, beta T, c *engine.View) error {
	m, err := a.onHost()
	in, inErr := engine.HostData[T](b.Buf)
	out, outErr := engine.HostData[T](c.Buf)
	if err := cmp.Or(err, inErr, outErr); err != nil {
		return err
	}
	n := c.Len() / a.rows
	for i := range a.rows {
		columns, values := m.row(i)
		for j := range n {
			sum := scalars.Times(alpha, rowSum(columns, values, in, b.Offset+j*b.Strides[1], b.Strides[0], b.Conj))
			cell := &out[c.Offset+i*c.Strides[0]+j*c.Strides[1]]
			if beta != 0 {
				sum += scalars.Times(beta, scalars.ConjIf(c.Conj, *cell))
			}
			*cell = scalars.ConjIf(c.Conj, sum)
		}
	}
	return nil
}

// rowSum sums a long row in halves, since one float32 sum stops growing at 2^24 terms.
func rowSum[T Scalar](columns []int32, values, x []T, first, stride int, conj bool) (sum T) {
	const longest = 1024
	if half := len(columns) / 2; len(columns) > longest {
		return rowSum(columns[:half], values[:half], x, first, stride, conj) + rowSum(columns[half:], values[half:], x, first, stride, conj)
	}
	for e, column := range columns {
		sum += values[e] * scalars.ConjIf(conj, x[first+int(column)*stride])
	}
	return sum
}

func (a *CSR[T]) diagonalOnHost(d *engine.View, inverted bool) error {
	m, err := a.onHost()
	out, outErr := engine.HostData[T](d.Buf)
	if err := cmp.Or(err, outErr); err != nil {
		return err
	}
	for i := range d.Len() {
		var value T
		columns, values := m.row(i)
		if e, found := slices.BinarySearch(columns, int32(i)); found {
			value = values[e]
		}
		if inverted {
			if value = 1 / value; !scalars.Finite(value) {
				value = 1
			}
		}
		out[d.Offset+i*d.Strides[0]] = scalars.ConjIf(d.Conj, value)
	}
	return nil
}
