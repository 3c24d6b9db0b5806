package array

import (
	"math"

	"github.com/clnum/clnum/device"
)

// Cond is an element-wise formula whose elements are true or false. In other ways it is like an [Expr].
type Cond struct{ bit Expr[uint8] }

func bitOf(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}

func compare[T device.Element](code string, holds func(a, b T) bool, x, y Expr[T]) Cond {
	return Cond{binary(code, func(a, b T) uint8 { return bitOf(holds(a, b)) }, x, y)}
}

// Equal returns x == y. As in Go, NaN equals nothing, and -0 equals 0.
func Equal[T Number](x, y Expr[T]) Cond {
	return compare(codeFor[T]("$0 == $1", "$0 == $1", "$0.x == $1.x && $0.y == $1.y"), func(a, b T) bool { return a == b }, x, y)
}

// NotEqual returns x != y.
func NotEqual[T Number](x, y Expr[T]) Cond { return Equal(x, y).Not() }

// Less returns x < y.
func Less[T Ordered](x, y Expr[T]) Cond {
	return compare("$0 < $1", func(a, b T) bool { return a < b }, x, y)
}

// LessEqual returns x <= y.
func LessEqual[T Ordered](x, y Expr[T]) Cond {
	return compare("$0 <= $1", func(a, b T) bool { return a <= b }, x, y)
}

// Greater returns x > y.
func Greater[T Ordered](x, y Expr[T]) Cond { return Less(y, x) }

// GreaterEqual returns x >= y.
func GreaterEqual[T Ordered](x, y Expr[T]) Cond { return LessEqual(y, x) }

// IsNaN reports where x, or either part of it, is NaN.
func IsNaN[T Number](x Expr[T]) Cond { return NotEqual(x, x) }

func classify[T Float](code string, holds func(float64) bool, x Expr[T]) Cond {
	return Cond{unary(code, func(a T) uint8 { return bitOf(holds(float64(a))) }, x)}
}

// IsInf reports where x is infinite, of either sign.
func IsInf[T Float](x Expr[T]) Cond {
	return classify("isinf($0) != 0", func(a float64) bool { return math.IsInf(a, 0) }, x)
}

// IsFinite reports where x is neither infinite nor NaN.
func IsFinite[T Float](x Expr[T]) Cond { return IsInf(x).Or(IsNaN(x)).Not() }

// Signbit reports where x is negative or -0.
func Signbit[T Float](x Expr[T]) Cond { return classify("signbit($0) != 0", math.Signbit, x) }

// And returns c && d.
func (c Cond) And(d Cond) Cond { return Cond{And(c.bit, d.bit)} }

// Or returns c || d.
func (c Cond) Or(d Cond) Cond { return Cond{Or(c.bit, d.bit)} }

// Not returns !c.
func (c Cond) Not() Cond { return Cond{unary("!$0", func(a uint8) uint8 { return a ^ 1 }, c.bit)} }

// As returns 1 where c holds and 0 elsewhere, to store or to count.
func (c Cond) As[T device.Element]() Expr[T] { return c.bit.As[T]() }

// Where returns x where c holds and y elsewhere. A NaN in the one that is not chosen has no effect.
func Where[T device.Element](c Cond, x, y Expr[T]) Expr[T] {
	return ternary("$0 ? $1 : $2", func(holds uint8, a, b T) T {
		if holds != 0 {
			return a
		}
		return b
	}, c.bit, x, y)
}
