package array

import (
	"math"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/kernels"
)

// operator is a function of two values, which serves expressions, reductions and scans alike.
type operator[T device.Element] struct {
	code     string
	apply    func(a, b T) T
	identity T
}

func (op operator[T]) of(x, y Expr[T]) Expr[T] { return binary(op.code, op.apply, x, y) }

func isFloat(t kernels.Type) bool { return t == kernels.Float32 || t == kernels.Float64 }

func isSigned(t kernels.Type) bool {
	return t == kernels.Int8 || t == kernels.Int16 || t == kernels.Int32 || t == kernels.Int64
}

// codeFor picks the text for the kind of type that T is.
func codeFor[T device.Element](integers, floats, complexes string) string {
	switch t := kernels.TypeOf[T](); {
	case t.IsComplex():
		return complexes
	case isFloat(t):
		return floats
	}
	return integers
}

// Integers are computed as unsigned ones, since C leaves signed overflow undefined.

func addition[T device.Element]() operator[T] {
	return operator[T]{codeFor[T]("($U)$0 + ($U)$1", "$0 + $1", "$0 + $1"), func(a, b T) T { return a + b }, 0}
}

func multiplication[T device.Element]() operator[T] {
	return operator[T]{codeFor[T]("($U)$0 * ($U)$1", "$0 * $1", "product_$T($0, $1)"), func(a, b T) T { return a * b }, 1}
}

func minimum[T Ordered]() operator[T] {
	_, highest := limits[T]()
	return operator[T]{codeFor[T]("min($0, $1)", "lesser_$T($0, $1)", ""), func(a, b T) T { return min(a, b) }, highest}
}

func maximum[T Ordered]() operator[T] {
	lowest, _ := limits[T]()
	return operator[T]{codeFor[T]("max($0, $1)", "greater_$T($0, $1)", ""), func(a, b T) T { return max(a, b) }, lowest}
}

func limits[T Ordered]() (lowest, highest T) {
	t := kernels.TypeOf[T]()
	ones := uint64(math.MaxUint64) >> (64 - 8*t.Size())
	switch {
	case isFloat(t):
		return T(math.Inf(-1)), T(math.Inf(1))
	case isSigned(t):
		return -T(ones>>1) - 1, T(ones >> 1)
	}
	return 0, T(ones)
}

func isHalf[T device.Element]() bool { return kernels.TypeOf[T]().IsHalf() }

// inFloat32 serves the 16-bit floating-point types.
func (x Expr[T]) inFloat32(op func(x, y Expr[float32]) Expr[float32], y Expr[T]) Expr[T] {
	return op(x.As[float32](), y.As[float32]()).As[T]()
}

// Add returns x + y. In all arithmetic, integers wrap round as they do in Go.
func (x Expr[T]) Add(y Expr[T]) Expr[T] {
	if isHalf[T]() {
		return x.inFloat32(Expr[float32].Add, y)
	}
	return addition[T]().of(x, y)
}

// Sub returns x - y.
func (x Expr[T]) Sub(y Expr[T]) Expr[T] {
	if isHalf[T]() {
		return x.inFloat32(Expr[float32].Sub, y)
	}
	return binary(codeFor[T]("($U)$0 - ($U)$1", "$0 - $1", "$0 - $1"), func(a, b T) T { return a - b }, x, y)
}

// Mul returns x·y.
func (x Expr[T]) Mul(y Expr[T]) Expr[T] {
	if isHalf[T]() {
		return x.inFloat32(Expr[float32].Mul, y)
	}
	return multiplication[T]().of(x, y)
}

// Div returns x/y. A quotient of integers is rounded towards zero, and is 0 where y is 0.
func (x Expr[T]) Div(y Expr[T]) Expr[T] {
	t, code := kernels.TypeOf[T](), "$1 == 0 ? 0 : $0 / $1"
	switch {
	case t.IsHalf():
		return x.inFloat32(Expr[float32].Div, y)
	case isFloat(t) || t.IsComplex():
		return binary(codeFor[T]("", "$0 / $1", "quotient_$T($0, $1)"), func(a, b T) T { return a / b }, x, y)
	case isSigned(t):
		code = "$1 == -1 ? ($T)-($U)$0 : " + code
	}
	return binary(code, func(a, b T) T {
		if b == 0 {
			return 0
		}
		return a / b
	}, x, y)
}

// Neg returns -x.
func (x Expr[T]) Neg() Expr[T] {
	if isHalf[T]() {
		return x.As[float32]().Neg().As[T]()
	}
	return unary(codeFor[T]("-($U)$0", "-$0", "-$0"), func(a T) T { return -a }, x)
}

// Scale returns x·k. It is short for x.Mul(Const(k)).
func (x Expr[T]) Scale(k T) Expr[T] { return x.Mul(Const(k)) }

// Offset returns x + k. It is short for x.Add(Const(k)).
func (x Expr[T]) Offset(k T) Expr[T] { return x.Add(Const(k)) }

// Abs returns |x|. The most negative integer of a type stays as it is. For complex numbers see [Modulus].
func Abs[T Ordered](x Expr[T]) Expr[T] {
	return unary(codeFor[T]("$0 < 0 ? -($U)$0 : ($U)$0", "fabs($0)", ""), func(a T) T {
		if a <= 0 {
			return 0 - a
		}
		return a
	}, x)
}

// Minimum returns the lesser of x and y, as Go's min does: NaN if either is NaN, and -0 before 0.
func Minimum[T Ordered](x, y Expr[T]) Expr[T] { return minimum[T]().of(x, y) }

// Maximum returns the greater of x and y, as Go's max does.
func Maximum[T Ordered](x, y Expr[T]) Expr[T] { return maximum[T]().of(x, y) }

// Clamp returns x kept between low and high. NaN stays NaN.
func Clamp[T Ordered](x Expr[T], low, high T) Expr[T] {
	return Minimum(Maximum(x, Const(low)), Const(high))
}

// Rem returns Go's x % y, which has the sign of x. It is x where y is 0.
func Rem[T Integer](x, y Expr[T]) Expr[T] { return x.Sub(x.Div(y).Mul(y)) }

// And returns x & y.
func And[T Integer](x, y Expr[T]) Expr[T] {
	return binary("$0 & $1", func(a, b T) T { return a & b }, x, y)
}

// Or returns x | y.
func Or[T Integer](x, y Expr[T]) Expr[T] {
	return binary("$0 | $1", func(a, b T) T { return a | b }, x, y)
}

// Xor returns x ^ y.
func Xor[T Integer](x, y Expr[T]) Expr[T] {
	return binary("$0 ^ $1", func(a, b T) T { return a ^ b }, x, y)
}

// Not returns ^x.
func Not[T Integer](x Expr[T]) Expr[T] { return unary("~$0", func(a T) T { return ^a }, x) }

// ShiftLeft returns x << n. A count that is negative, or past the width of T, shifts every bit out.
func ShiftLeft[T Integer](x, n Expr[T]) Expr[T] {
	return binary("($U)$1 < 8 * sizeof($T) ? ($U)$0 << $1 : 0", func(a, b T) T { return a << uint64(b) }, x, n)
}

// ShiftRight returns x >> n, which keeps the sign of x. Counts are as for [ShiftLeft].
func ShiftRight[T Integer](x, n Expr[T]) Expr[T] {
	return binary("($U)$1 < 8 * sizeof($T) ? $0 >> $1 : $0 < 0 ? -1 : 0", func(a, b T) T { return a >> uint64(b) }, x, n)
}
