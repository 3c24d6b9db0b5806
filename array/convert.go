package array

import (
	"fmt"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/kernels"
)

// As converts x to the type U.
//
// An integer wraps round to a narrower one. A floating-point number becomes an integer by rounding towards zero, and
// stops at the limits of U; NaN becomes 0. All else rounds to nearest, and the 16-bit floating-point types convert by
// way of float32. A complex number does not convert to a real one: use [Real] or [Modulus].
func (x Expr[T]) As[U device.Element]() Expr[U] {
	return retype[U](convert(x.node, kernels.TypeOf[T](), kernels.TypeOf[U]()))
}

func convert(n *node, from, to kernels.Type) *node {
	switch {
	case from == to:
		return n
	case from.IsComplex() && !to.IsComplex():
		return &node{err: fmt.Errorf("%v does not convert to %v: take its Real, Imag or Modulus", from, to)}
	case from.IsComplex():
		re, im := split(n, from)
		return join(convert(re, from.Real(), to.Real()), convert(im, from.Real(), to.Real()), to)
	case to.IsComplex():
		return join(convert(n, from, to.Real()), convert(Const[float32](0).node, kernels.Float32, to.Real()), to)
	case from == kernels.Float16:
		return convert(unary("from_float16($0)", device.Float16.Float32, retype[device.Float16](n)).node, kernels.Float32, to)
	case from == kernels.BFloat16:
		return convert(unary("from_bfloat16($0)", device.BFloat16.Float32, retype[device.BFloat16](n)).node, kernels.Float32, to)
	case to == kernels.Float16:
		return unary("to_float16($0)", device.ToFloat16, retype[float32](convert(n, from, kernels.Float32))).node
	case to == kernels.BFloat16:
		return unary("to_bfloat16($0)", device.ToBFloat16, retype[float32](convert(n, from, kernels.Float32))).node
	}
	return [...]func(*node, kernels.Type) *node{
		kernels.Float32: castFrom[float32], kernels.Float64: castFrom[float64],
		kernels.Int8: castFrom[int8], kernels.Int16: castFrom[int16], kernels.Int32: castFrom[int32], kernels.Int64: castFrom[int64],
		kernels.Uint8: castFrom[uint8], kernels.Uint16: castFrom[uint16], kernels.Uint32: castFrom[uint32], kernels.Uint64: castFrom[uint64],
	}[from](n, to)
}

func castFrom[T Ordered](n *node, to kernels.Type) *node {
	return [...]func(Expr[T]) *node{
		kernels.Float32: cast[T, float32], kernels.Float64: cast[T, float64],
		kernels.Int8: cast[T, int8], kernels.Int16: cast[T, int16], kernels.Int32: cast[T, int32], kernels.Int64: cast[T, int64],
		kernels.Uint8: cast[T, uint8], kernels.Uint16: cast[T, uint16], kernels.Uint32: cast[T, uint32], kernels.Uint64: cast[T, uint64],
	}[to](retype[T](n))
}

func cast[T, U Ordered](x Expr[T]) *node {
	if !isFloat(kernels.TypeOf[T]()) || isFloat(kernels.TypeOf[U]()) {
		return unary("($T)$0", func(a T) U { return U(a) }, x).node
	}
	// Both bounds are 0 or powers of two, which float32 holds exactly.
	lowest, highest := limits[U]()
	low, high := float64(lowest), 2*float64(uint64(highest)/2+1)
	code := fmt.Sprintf("$0 >= %xf ? ($T)%[3]dUL : $0 <= %[2]xf ? ($T)~%[3]dUL : isnan($0) ? ($T)0 : ($T)$0", high, low, uint64(highest))
	return unary(code, func(a T) U {
		switch v := float64(a); {
		case v >= high:
			return highest
		case v > low:
			return U(a)
		case v <= low:
			return lowest
		}
		return 0
	}, x).node
}
