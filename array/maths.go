package array

import (
	"math"

	"github.com/clnum/clnum/kernels"
)

// The functions of C's maths library have the names that Go gives them. The host computes them in float64.

func function[T Float](code string, apply func(float64) float64, x Expr[T]) Expr[T] {
	return unary(code, func(a T) T { return T(apply(float64(a))) }, x)
}

func function2[T Float](code string, apply func(a, b float64) float64, x, y Expr[T]) Expr[T] {
	return binary(code, func(a, b T) T { return T(apply(float64(a), float64(b))) }, x, y)
}

// Sqrt returns the square root of x.
func Sqrt[T Float](x Expr[T]) Expr[T] { return function("sqrt($0)", math.Sqrt, x) }

// Cbrt returns the cube root of x.
func Cbrt[T Float](x Expr[T]) Expr[T] { return function("cbrt($0)", math.Cbrt, x) }

// Exp returns e to the power x.
func Exp[T Float](x Expr[T]) Expr[T] { return function("exp($0)", exp, x) }

// Exp2 returns 2 to the power x.
func Exp2[T Float](x Expr[T]) Expr[T] { return function("exp2($0)", math.Exp2, x) }

// Expm1 returns Exp(x) - 1, accurately where x is small.
func Expm1[T Float](x Expr[T]) Expr[T] { return function("expm1($0)", math.Expm1, x) }

// Log returns the natural logarithm of x.
func Log[T Float](x Expr[T]) Expr[T] { return function("log($0)", log, x) }

// Log2 returns the binary logarithm of x.
func Log2[T Float](x Expr[T]) Expr[T] { return function("log2($0)", log2, x) }

// Log10 returns the decimal logarithm of x.
func Log10[T Float](x Expr[T]) Expr[T] { return function("log10($0)", log10, x) }

// Log1p returns Log(1 + x), accurately where x is small.
func Log1p[T Float](x Expr[T]) Expr[T] { return function("log1p($0)", math.Log1p, x) }

// Logb returns the binary exponent of x.
func Logb[T Float](x Expr[T]) Expr[T] { return function("logb($0)", math.Logb, x) }

// Sin returns the sine of x radians.
func Sin[T Float](x Expr[T]) Expr[T] { return function("sin($0)", math.Sin, x) }

// Cos returns the cosine of x radians.
func Cos[T Float](x Expr[T]) Expr[T] { return function("cos($0)", math.Cos, x) }

// Tan returns the tangent of x radians.
func Tan[T Float](x Expr[T]) Expr[T] { return function("tan($0)", math.Tan, x) }

// Asin returns the inverse sine of x.
func Asin[T Float](x Expr[T]) Expr[T] { return function("asin($0)", math.Asin, x) }

// Acos returns the inverse cosine of x.
func Acos[T Float](x Expr[T]) Expr[T] { return function("acos($0)", acos, x) }

// Atan returns the inverse tangent of x.
func Atan[T Float](x Expr[T]) Expr[T] { return function("atan($0)", math.Atan, x) }

// Sinh returns the hyperbolic sine of x.
func Sinh[T Float](x Expr[T]) Expr[T] { return function("sinh($0)", sinh, x) }

// Cosh returns the hyperbolic cosine of x.
func Cosh[T Float](x Expr[T]) Expr[T] { return function("cosh($0)", cosh, x) }

// Tanh returns the hyperbolic tangent of x.
func Tanh[T Float](x Expr[T]) Expr[T] { return function("tanh($0)", math.Tanh, x) }

// Asinh returns the inverse hyperbolic sine of x.
func Asinh[T Float](x Expr[T]) Expr[T] { return function("asinh($0)", math.Asinh, x) }

// Acosh returns the inverse hyperbolic cosine of x.
func Acosh[T Float](x Expr[T]) Expr[T] { return function("acosh($0)", math.Acosh, x) }

// Atanh returns the inverse hyperbolic tangent of x.
func Atanh[T Float](x Expr[T]) Expr[T] { return function("atanh($0)", math.Atanh, x) }

// Erf returns the error function of x.
func Erf[T Float](x Expr[T]) Expr[T] { return function("erf($0)", math.Erf, x) }

// Erfc returns 1 - Erf(x), accurately where x is large.
func Erfc[T Float](x Expr[T]) Expr[T] { return function("erfc($0)", math.Erfc, x) }

// Gamma returns the gamma function of x.
func Gamma[T Float](x Expr[T]) Expr[T] { return function("tgamma($0)", math.Gamma, x) }

// Floor returns x rounded down.
func Floor[T Float](x Expr[T]) Expr[T] { return function("floor($0)", math.Floor, x) }

// Ceil returns x rounded up.
func Ceil[T Float](x Expr[T]) Expr[T] { return function("ceil($0)", math.Ceil, x) }

// Trunc returns x rounded towards zero.
func Trunc[T Float](x Expr[T]) Expr[T] { return function("trunc($0)", math.Trunc, x) }

// Round returns x rounded to the nearest integer, and halves away from zero.
func Round[T Float](x Expr[T]) Expr[T] { return function("round($0)", math.Round, x) }

// RoundToEven returns x rounded to the nearest integer, and halves to the even one.
func RoundToEven[T Float](x Expr[T]) Expr[T] { return function("rint($0)", math.RoundToEven, x) }

// Pow returns x to the power y.
func Pow[T Float](x, y Expr[T]) Expr[T] { return function2("pow($0, $1)", pow, x, y) }

// Hypot returns Sqrt(x² + y²), with no overflow on the way.
func Hypot[T Float](x, y Expr[T]) Expr[T] { return function2("hypot($0, $1)", math.Hypot, x, y) }

// Atan2 returns the angle of the point (x, y), from -π to π.
func Atan2[T Float](y, x Expr[T]) Expr[T] { return function2("atan2($0, $1)", atan2, y, x) }

// Mod returns the remainder of x/y that has the sign of x.
func Mod[T Float](x, y Expr[T]) Expr[T] { return function2("fmod($0, $1)", math.Mod, x, y) }

// Remainder returns the remainder of x/y that is nearest to zero.
func Remainder[T Float](x, y Expr[T]) Expr[T] {
	return function2("remainder($0, $1)", math.Remainder, x, y)
}

// Copysign returns |x| with the sign of sign.
func Copysign[T Float](x, sign Expr[T]) Expr[T] {
	return function2("copysign($0, $1)", math.Copysign, x, sign)
}

// Lgamma returns Log(|Gamma(x)|).
func Lgamma[T Float](x Expr[T]) Expr[T] { return function("lgamma($0)", lgamma, x) }

// Dim returns x - y where that is positive, NaN where either is NaN, and otherwise 0.
func Dim[T Float](x, y Expr[T]) Expr[T] { return Where(LessEqual(x, y), Const[T](0), x.Sub(y)) }

// Fmin is [Minimum], but where only one operand is NaN it returns the other.
func Fmin[T Float](x, y Expr[T]) Expr[T] {
	return Minimum(Where(IsNaN(x), y, x), Where(IsNaN(y), x, y))
}

// Fmax is [Maximum], but where only one operand is NaN it returns the other.
func Fmax[T Float](x, y Expr[T]) Expr[T] {
	return Maximum(Where(IsNaN(x), y, x), Where(IsNaN(y), x, y))
}

// Nextafter returns the next value of T after x, in the direction of y.
func Nextafter[T Float](x, y Expr[T]) Expr[T] {
	next := math.Nextafter
	if kernels.TypeOf[T]() == kernels.Float32 {
		next = func(a, b float64) float64 { return float64(math.Nextafter32(float32(a), float32(b))) }
	}
	return Where(Equal(x, y), y, function2("nextafter($0, $1)", next, x, y))
}

// FMA returns x·y + z, rounded once.
func FMA[T Float](x, y, z Expr[T]) Expr[T] {
	fused := math.FMA
	if kernels.TypeOf[T]() == kernels.Float32 {
		fused = fusedToOdd
	}
	return ternary("fma($0, $1, $2)", func(a, b, c T) T { return T(fused(float64(a), float64(b), float64(c))) }, x, y, z)
}

// fusedToOdd returns a·b + c for float32 values, with its last bit set if it is inexact. Rounding that to float32
// gives what one rounding would.
func fusedToOdd(a, b, c float64) float64 {
	product := a * b
	sum := product + c
	share := sum - product
	if lost := (product - (sum - share)) + (c - share); math.Abs(lost) > 0 && math.Float64bits(sum)&1 == 0 {
		return math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
	}
	return sum
}

// Ldexp returns x times 2 to the power exponent.
func Ldexp[T Float](x Expr[T], exponent Expr[int32]) Expr[T] {
	return binary("ldexp($0, $1)", func(a T, e int32) T { return T(math.Ldexp(float64(a), int(e))) }, x, exponent)
}

// Frexp returns a fraction whose size is in [½, 1), and the exponent with which [Ldexp] makes x of it.
// Zero, Inf and NaN are their own fractions, with the exponent 0.
func Frexp[T Float](x Expr[T]) (fraction Expr[T], exponent Expr[int32]) {
	fraction = function("fraction_$T($0)", func(a float64) float64 {
		f, _ := math.Frexp(a)
		return f
	}, x)
	return fraction, unary("exponent_"+typeNames[kernels.TypeOf[T]()]+"($0)", func(a T) int32 {
		_, e := math.Frexp(float64(a))
		return int32(e)
	}, x)
}

// Modf returns the whole and fractional parts of x, each with its sign. The fractional part of Inf is zero.
func Modf[T Float](x Expr[T]) (whole, fraction Expr[T]) {
	whole = Trunc(x)
	return whole, Copysign(Where(IsInf(x), Const[T](0), x.Sub(whole)), x)
}
