package blas

import (
	"math"

	"gonum.org/v1/gonum/blas/gonum"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

func (h host[T]) apply(m mapping) error {
	data, err := hostData[T](m.x, m.y, m.z)
	if err != nil {
		return err
	}
	parts, err := hostData[T](m.ratios[:]...)
	if err != nil {
		return err
	}
	f := [4]T{scalars.From[T](m.alpha), scalars.From[T](m.beta), scalars.From[T](m.gamma), scalars.From[T](m.delta)}
	for i, part := range m.ratios {
		switch factor := &f[i/2]; {
		case part.buf == nil:
		case i%2 == 0:
			*factor = scalars.Times(*factor, rowOf(part, parts[i]).get(0))
		case *factor != 0:
			*factor = over(*factor, rowOf(part, parts[i]).get(0))
		}
	}
	isAxpy := m.op == opAdd && f[0] != 0 && f[1] == 1 && m.y == m.z && !m.z.buf.Type.IsComplex()
	for item := range m.batch {
		for i := range m.m {
			x, y, z := rowOf(m.x.item(item).at(i, 0), data[0]), rowOf(m.y.item(item).at(i, 0), data[1]), rowOf(m.z.item(item).at(i, 0), data[2])
			if isAxpy {
				h.axpy(f[0], x, z, m.n)
			} else {
				mapRow(&m, f, x, y, z, i)
			}
		}
	}
	return nil
}

// mapRow does row i of a mapping, whose factors are f.
func mapRow[T Scalar](m *mapping, f [4]T, x, y, z run[T], i int) {
	op := m.op
	for j := range m.n {
		var v T
		switch {
		case op == opAdd && f[0] == 0:
			if f[1] != 0 {
				v = scalars.Times(f[1], y.get(j))
			}
		case op == opScale || op == opAdd && f[1] == 0:
			v = scalars.Times(f[0], x.get(j))
		case op == opAdd:
			v = scalars.Times(f[0], x.get(j)) + scalars.Times(f[1], y.get(j))
		case op == opMultiply:
			v = x.get(j) * y.get(j)
		case op == opSwap:
			v = x.get(j)
			x.set(j, y.get(j))
		case op == opRotate:
			a, b := x.get(j), y.get(j)
			v = scalars.Times(f[2], a) + scalars.Times(f[3], b)
			x.set(j, scalars.Times(f[0], a)+scalars.Times(f[1], b))
		case op == opRealPart || op == opHermitian && j == i:
			v = realPart(x.get(j))
		case op == opUnitTriangle && j == i:
			v = 1
		case op == opMove || j == i || (j > i) == m.upper:
			v = x.get(j)
		case op >= opSymmetric:
			v = y.get(j)
		}
		z.set(j, v)
	}
}

func (h host[T]) reduce(r reduction) error {
	data, err := hostData[T](r.x, r.y)
	for row := 0; err == nil && row < r.rows; row++ {
		x, y, to := rowOf(r.x.item(row), data[0]), rowOf(r.y.item(row), data[1]), r.result.item(row)
		var value complex128
		switch {
		case r.op >= opLargest:
			err = store(to, int64(extreme(x, r.n, r.op == opLargest)))
			continue
		case r.op == opDot && to.buf.Type == r.x.buf.Type:
			value = scalars.Wide(h.dot(x, y, r.n))
		case r.op == opNorm:
			value = complex(norm(x, r.n), 0)
		default:
			value = wideSum(r.op, x, y, r.n)
		}
		switch value = scalars.ConjIf(to.conj, value); to.buf.Type {
		case kernels.Float32:
			err = store(to, float32(real(value)))
		case kernels.Float64:
			err = store(to, real(value))
		case kernels.Complex64:
			err = store(to, complex64(value))
		default:
			err = store(to, value)
		}
	}
	return err
}

func store[E kernels.Element](to matrix, value E) error {
	data, err := engine.HostData[E](to.buf)
	if err == nil {
		data[to.offset] = value
	}
	return err
}

func size1(z complex128) float64 { return math.Abs(real(z)) + math.Abs(imag(z)) }

// wideSum adds in float64. Its dot products are of real vectors.
func wideSum[T Scalar](op reduceOp, x, y run[T], n int) (sum complex128) {
	for i := range n {
		switch z := scalars.Wide(x.get(i)); op {
		case opDot:
			sum += complex(real(z)*real(scalars.Wide(y.get(i))), 0)
		case opSum:
			sum += z
		default:
			sum += complex(size1(z), 0)
		}
	}
	return sum
}

// norm gives gonum's float64 norm the parts in blocks, each after the norm so far. Its other
// norms stall on long vectors, or let an Inf hide a NaN.
func norm[T Scalar](x run[T], n int) float64 {
	const block = 1024
	parts := make([]float64, 1, 1+2*min(n, block))
	for i := range n {
		z := scalars.Wide(x.get(i))
		if parts = append(parts, real(z)); imag(z) != 0 {
			parts = append(parts, imag(z))
		}
		if i%block == block-1 || i == n-1 {
			parts = append(parts[:0], gonum.Implementation{}.Dnrm2(len(parts), parts, 1))
		}
	}
	return parts[0]
}

func extreme[T Scalar](x run[T], n int, largest bool) (index int) {
	if n == 0 {
		return -1
	}
	// The size is rounded as the kernels round it, so that the same elements tie.
	size := func(i int) float64 { return real(rounded[T](size1(scalars.Wide(x.get(i))))) }
	for i, best := 1, size(0); i < n; i++ {
		if v := size(i); largest && v > best || !largest && v < best {
			index, best = i, v
		}
	}
	return index
}
