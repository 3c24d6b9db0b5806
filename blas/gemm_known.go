package blas

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

// mixedIntegers are too long for one float16 at every other k, and those of the two operands take turns.
func mixedIntegers(line, k, operand int) float32 {
	if k%2 == operand {
		return float32(mixed(line, k)%8191 - 4095)
	}
	return float32(mixed(line, k)%7 - 3)
}

// longIntegers have 22 bits and either sign.
func longIntegers(line, k, operand int) float64 {
	x := mixed(line+operand, k)
	return float64((1<<21 + x%(1<<21)) * (1 - x%7%2*2))
}

// longPairs have parts of about 21 bits.
func longPairs(line, k, operand int) complex128 {
	return complex(math.Floor(longIntegers(line, 2*k, operand)/2), math.Floor(longIntegers(line, 2*k+1, operand)/2))
}

// knownAnswer checks a variant that relies on what no driver documents. The product has ragged
// edges, and more blocks than any variant has slots. The values must keep every sum exact.
func knownAnswer[T Scalar](s *engine.Stream, m multiplier, value func(line, k, operand int) T) error {
	const rows, columns, depth = 139, 133, 459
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
		M: rows, N: columns, K: depth, Batch: 1, typ: t, alpha: 1, slices: 1,
		a: contiguous(views[0].Buf, rows, depth), b: contiguous(views[1].Buf, columns, depth).transposed(),
		c: contiguous(views[2].Buf, rows, columns),
	})
	if err != nil {
		return err
	}
	if err := s.Read(engine.Flat(c), views[2]); err != nil {
		return err
	}
	for i, want := range innerProducts(a, b, depth) {
		if c[i] != want {
			return fmt.Errorf("its known-answer check gave %v for %v at (%d, %d)", c[i], want, i/columns, i%columns)
		}
	}
	return nil
}

func mixed(line, k int) int { return (line+1)*7919 + (k+1)*104729 + line*k }

// innerProducts returns A·Bᵀ, summed in double precision.
func innerProducts[T Scalar](a, b []T, depth int) (c []T) {
	columns := scalars.Widen(b)
	for row := range slices.Chunk(scalars.Widen(a), depth) {
		for column := range slices.Chunk(columns, depth) {
			var sum complex128
			for k, x := range row {
				sum += x * column[k]
			}
			c = append(c, scalars.From[T](sum))
		}
	}
	return c
}

// knownAnswer checks two ragged products of small integers that share B, with more blocks than there are slots. A first
// element sums terms 2⁻²⁵ of the largest, which must not vanish: the error bound needs two spare bits in the matrix units.
func (v *halver) knownAnswer(s *engine.Stream, form kernels.HalfForm) error {
	const batch, rows, columns, depth, special = 2, 139, 277, 459, 32
	value := func(line, k, operand int) float32 {
		switch {
		case (line == 0) != (k < special):
			return 0
		case line > 0:
			return float32(mixed(line+operand, k)%5 - 2)
		case k%16 == 0:
			return [2][2]float32{{32, 32}, {32, -32}}[k/16][operand]
		case k <= 12:
			return [2]float32{0x1p-7, 0x1p-8}[operand]
		}
		return 0
	}
	p := product{M: rows, N: columns, K: depth, Batch: batch, typ: form.Result, alpha: 1, slices: 1}
	var operands [2]matrix
	var values [2][]float32
	for i, lines := range [2]int{rows, columns} {
		size := lines * depth
		x, stored := contiguous(nil, lines, depth), make([]float32, [2]int{batch, 1}[i]*size)
		if [2]bool{form.AcrossA, form.AcrossB}[i] {
			x = contiguous(nil, depth, lines).transposed()
		}
		for at := range stored {
			values[i] = append(values[i], value(at/depth, at%depth, i))
			stored[at/size*size+at%size/depth*x.row+at%depth*x.column] = values[i][at]
		}
		view, err := s.Upload(form.Operands, engine.Flat(encoded(form.Operands, stored)), len(stored))
		if err != nil {
			return err
		}
		defer view.Buf.Close()
		x.buf, x.batch = view.Buf, [2]int{size, 0}[i]
		operands[i] = x
	}
	c, err := s.Alloc(form.Result, batch*rows*columns)
	if err != nil {
		return err
	}
	defer c.Buf.Close()
	p.a, p.b, p.c = operands[0], operands[1].transposed(), contiguous(c.Buf, rows, columns)
	got := make([]byte, batch*rows*columns*form.Result.Size())
	if err := cmp.Or(v.multiply(s, p, form), s.Read(engine.Flat(got), c)); err != nil {
		return err
	}
	if !bytes.Equal(got, encoded(form.Result, innerProducts(values[0], values[1], depth))) {
		return errors.New("it failed its known-answer check")
	}
	return nil
}

// encoded returns the bytes of values, rounded to float32 or a 16-bit type.
func encoded(t kernels.Type, values []float32) []byte {
	if t == kernels.Float32 {
		return engine.Bytes(values)
	}
	bits := make([]uint16, len(values))
	for i, x := range values {
		if bits[i] = uint16(device.ToFloat16(x)); t == kernels.BFloat16 {
			bits[i] = uint16(device.ToBFloat16(x))
		}
	}
	return engine.Bytes(bits)
}
