package array

import (
	"math/cmplx"

	"github.com/clnum/clnum/kernels"
)

// split returns the parts of a node of the complex type t.
func split(n *node, t kernels.Type) (re, im *node) {
	if t == kernels.Complex64 {
		z := retype[complex64](n)
		return unary("$0.x", func(a complex64) float32 { return real(a) }, z).node, unary("$0.y", func(a complex64) float32 { return imag(a) }, z).node
	}
	z := retype[complex128](n)
	return unary("$0.x", func(a complex128) float64 { return real(a) }, z).node, unary("$0.y", func(a complex128) float64 { return imag(a) }, z).node
}

// join undoes split.
func join(re, im *node, t kernels.Type) *node {
	const code = "($T)($0, $1)"
	if t == kernels.Complex64 {
		return binary(code, func(a, b float32) complex64 { return complex(a, b) }, retype[float32](re), retype[float32](im)).node
	}
	return binary(code, func(a, b float64) complex128 { return complex(a, b) }, retype[float64](re), retype[float64](im)).node
}

func parts[R Float, C Complex](z Expr[C]) (re, im Expr[R]) {
	t := kernels.TypeOf[C]()
	a, b := split(z.node, t)
	return retype[R](convert(a, t.Real(), kernels.TypeOf[R]())), retype[R](convert(b, t.Real(), kernels.TypeOf[R]()))
}

// Real returns the real part of z. Go cannot infer R, so name it: Real[float32](z).
func Real[R Float, C Complex](z Expr[C]) Expr[R] {
	re, _ := parts[R](z)
	return re
}

// Imag returns the imaginary part of z.
func Imag[R Float, C Complex](z Expr[C]) Expr[R] {
	_, im := parts[R](z)
	return im
}

// Modulus returns |z|, with no overflow on the way.
func Modulus[R Float, C Complex](z Expr[C]) Expr[R] { return Hypot(parts[R](z)) }

// Phase returns the angle of z, from -π to π.
func Phase[R Float, C Complex](z Expr[C]) Expr[R] {
	re, im := parts[R](z)
	return Atan2(im, re)
}

// Rect returns re + i·im. Go cannot infer C, so name it: Rect[complex64](re, im).
func Rect[C Complex, R Float](re, im Expr[R]) Expr[C] {
	from, t := kernels.TypeOf[R](), kernels.TypeOf[C]()
	return retype[C](join(convert(re.node, from, t.Real()), convert(im.node, from, t.Real()), t))
}

// Polar returns modulus·exp(i·phase).
func Polar[C Complex, R Float](modulus, phase Expr[R]) Expr[C] {
	return Rect[C](modulus.Mul(Cos(phase)), modulus.Mul(Sin(phase)))
}

// Conj returns the conjugate of x, which is x itself for a real type.
func (x Expr[T]) Conj() Expr[T] {
	const code = "($T)($0.x, -$0.y)"
	switch kernels.TypeOf[T]() {
	case kernels.Complex64:
		return retype[T](unary(code, func(a complex64) complex64 { return complex(real(a), -imag(a)) }, retype[complex64](x.node)).node)
	case kernels.Complex128:
		return retype[T](unary(code, cmplx.Conj, retype[complex128](x.node)).node)
	}
	return x
}

func (x Expr[T]) conjIf(conjugate bool) Expr[T] {
	if conjugate {
		return x.Conj()
	}
	return x
}
