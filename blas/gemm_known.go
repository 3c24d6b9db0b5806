package blas

import (
	"fmt"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// knownAnswer checks a variant that relies on what no driver documents. The
// product has ragged edges, and more blocks than any variant has slots. Its
// integers keep every sum exact, and half are too long for one float16.
func knownAnswer[T float32 | float64](s *engine.Stream, m multiplier) error {
	const rows, columns, depth = 139, 133, 459
	value := func(line, k, parity int) T {
		mixed := (line+1)*7919 + (k+1)*104729 + line*k
		if k%2 == parity {
			return T(mixed%8191 - 4095)
		}
		return T(mixed%7 - 3)
	}
	a, b, c := make([]T, rows*depth), make([]T, columns*depth), make([]T, rows*columns)
	for i := range a {
		a[i] = value(i/depth, i%depth, 0)
	}
	for i := range b {
		b[i] = value(i/depth, i%depth, 1)
	}
	t := kernels.TypeOf[T]()
	var views [3]engine.View
	for i, data := range [][]T{a, b, c} {
		v, err := s.Upload(t, engine.Flat(data), len(data))
		if err != nil {
			return err
		}
		defer v.Buf.Close()
		views[i] = v
	}
	err := m.multiply(s, product{
		Shape: kernels.Shape{M: rows, N: columns, K: depth, Batch: 1}, typ: t, alpha: 1, slices: 1,
		a: contiguous(views[0].Buf, rows, depth), b: contiguous(views[1].Buf, columns, depth).transposed(),
		c: contiguous(views[2].Buf, rows, columns),
	})
	if err != nil {
		return err
	}
	if err := s.Read(engine.Flat(c), views[2]); err != nil {
		return err
	}
	for i, got := range c {
		var want T
		column := b[i%columns*depth:][:depth]
		for k, x := range a[i/columns*depth:][:depth] {
			want += x * column[k]
		}
		if got != want {
			return fmt.Errorf("its known-answer check gave %v for %v at (%d, %d)", got, want, i/columns, i%columns)
		}
	}
	return nil
}
