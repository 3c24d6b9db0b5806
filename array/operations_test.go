package array_test

import (
	"fmt"
	"math"
	"math/big"
	"math/cmplx"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/array"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/kernels"
)

// claim is an expression of x and y, and what Go makes of the same values.
type claim[R device.Element, A any] struct {
	name string
	expr array.Expr[R]
	want func(x, y A) R
}

// verify evaluates all the claims in one program.
func verify[R device.Element, A any](t *testing.T, s *device.Stream, x, y []A, agree func(want, got R) bool, claims ...claim[R, A]) {
	t.Helper()
	exprs := make([]array.Expr[R], len(claims))
	for i, c := range claims {
		exprs[i] = c.expr
	}
	for row, values := range stack(t, s, exprs...) {
		for i, got := range values {
			if want := claims[row].want(x[i], y[i]); !agree(want, got) {
				t.Errorf("%s of %v and %v is %v, and should be %v", claims[row].name, x[i], y[i], got, want)
				break
			}
		}
	}
}

func equal[T comparable](a, b T) bool { return a == b }

func choose[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func needsFloat64(t *testing.T, s *device.Stream) {
	if !s.Device().Info().Float64 {
		t.Skip("the device has no float64")
	}
}

func integerClaims[T array.Integer](wideX, wideY array.Expr[int64]) (claims []claim[int64, int64]) {
	x, y := wideX.As[T](), wideY.As[T]()
	add := func(name string, expr array.Expr[T], want func(a, b T) T) {
		claims = append(claims, claim[int64, int64]{fmt.Sprintf("%T %s", T(0), name), expr.As[int64](), func(a, b int64) int64 { return int64(want(T(a), T(b))) }})
	}
	add("Add", x.Add(y), func(a, b T) T { return a + b })
	add("Sub", x.Sub(y), func(a, b T) T { return a - b })
	add("Mul", x.Mul(y), func(a, b T) T { return a * b })
	add("Div", x.Div(y), func(a, b T) T { return choose(b == 0, 0, a/choose(b == 0, 1, b)) })
	add("Rem", array.Rem(x, y), func(a, b T) T { return choose(b == 0, a, a%choose(b == 0, 1, b)) })
	add("Neg", x.Neg(), func(a, _ T) T { return -a })
	add("Abs", array.Abs(x), func(a, _ T) T { return choose(a < 0, -a, a) })
	add("Minimum", array.Minimum(x, y), func(a, b T) T { return min(a, b) })
	add("Maximum", array.Maximum(x, y), func(a, b T) T { return max(a, b) })
	add("And", array.And(x, y), func(a, b T) T { return a & b })
	add("Or", array.Or(x, array.Not(y)), func(a, b T) T { return a | ^b })
	add("Xor", array.Xor(x, y), func(a, b T) T { return a ^ b })
	add("ShiftLeft", array.ShiftLeft(x, y), func(a, b T) T { return a << choose(b < 0, 64, b) })
	add("ShiftRight", array.ShiftRight(x, y), func(a, b T) T { return a >> choose(b < 0, 64, b) })
	add("Less", array.Less(x, y).As[T](), func(a, b T) T { return choose[T](a < b, 1, 0) })
	return claims
}

func TestIntegersBehaveAsInGo(t *testing.T) {
	on(t, oneVariant, func(t *testing.T, s *device.Stream) {
		a, b := pairs[int64](0, 1, -1, 2, 7, -7, 8, 15, 16, 31, 32, 63, 64, 127, -128, 255, -32768, 65535,
			math.MaxInt32, math.MinInt32, 1<<32+3, math.MaxInt64, math.MinInt64)
		x, y := of(t, s, a), of(t, s, b)
		var claims []claim[int64, int64]
		for _, more := range []func(x, y array.Expr[int64]) []claim[int64, int64]{
			integerClaims[int8], integerClaims[int16], integerClaims[int32], integerClaims[int64],
			integerClaims[uint8], integerClaims[uint16], integerClaims[uint32], integerClaims[uint64],
		} {
			claims = append(claims, more(x, y)...)
		}
		verify(t, s, a, b, equal, claims...)
	})
}

func floatPairs[T array.Float]() (x, y []T) {
	var values []T
	for _, v := range []float64{0, 1e-20, 0.1, 0.5, 0.75, 1, 1.5, 2, 2.5, 3, 7.25, 20, 1e10, inf} {
		values = append(values, T(v), T(-v))
	}
	return pairs(append(values, T(nan))...)
}

func testFloats[T array.Float](t *testing.T, s *device.Stream) {
	a, b := floatPairs[T]()
	x, y := of(t, s, a), of(t, s, b)
	var claims []claim[T, T]
	add := func(name string, expr array.Expr[T], want func(a, b T) T) {
		claims = append(claims, claim[T, T]{name, expr, want})
	}
	one := func(name string, f func(array.Expr[T]) array.Expr[T], want func(float64) float64) {
		add(name, f(x), func(a, _ T) T { return T(want(float64(a))) })
	}
	two := func(name string, f func(x, y array.Expr[T]) array.Expr[T], want func(a, b float64) float64) {
		add(name, f(x, y), func(a, b T) T { return T(want(float64(a), float64(b))) })
	}
	holds := func(name string, c array.Cond, want func(a, b float64) bool) {
		add(name, c.As[T](), func(a, b T) T { return choose[T](want(float64(a), float64(b)), 1, 0) })
	}
	add("Add", x.Add(y), func(a, b T) T { return a + b })
	add("Sub", x.Sub(y), func(a, b T) T { return a - b })
	add("Mul", x.Mul(y), func(a, b T) T { return a * b })
	add("Div", x.Div(y), func(a, b T) T { return a / b })
	add("Neg", x.Neg().Conj(), func(a, _ T) T { return -a })
	add("Offset", x.Scale(3).Offset(2), func(a, _ T) T { return a*3 + 2 })
	add("Minimum", array.Minimum(x, y), func(a, b T) T { return min(a, b) })
	add("Maximum", array.Maximum(x, y), func(a, b T) T { return max(a, b) })
	add("Clamp", array.Clamp(x, -1, 2), func(a, _ T) T { return min(max(a, -1), 2) })
	add("Dim", array.Dim(x, y), func(a, b T) T { return choose(a <= b, 0, a-b) })
	add("FMA", array.FMA(x, y, x), func(a, b T) T { return T(math.FMA(float64(a), float64(b), float64(a))) })
	two("Fmin", array.Fmin, func(a, b float64) float64 { return choose(math.IsNaN(a), b, choose(math.IsNaN(b), a, min(a, b))) })
	two("Fmax", array.Fmax, func(a, b float64) float64 { return choose(math.IsNaN(a), b, choose(math.IsNaN(b), a, max(a, b))) })
	holds("Equal", array.Equal(x, y), func(a, b float64) bool { return a == b })
	holds("NotEqual", array.NotEqual(x, y), func(a, b float64) bool { return a != b })
	holds("Greater", array.Greater(x, y), func(a, b float64) bool { return a > b })
	holds("GreaterEqual", array.GreaterEqual(x, y), func(a, b float64) bool { return a >= b })
	holds("IsNaN or IsInf", array.IsNaN(x).Or(array.IsInf(y)), func(a, b float64) bool { return math.IsNaN(a) || math.IsInf(b, 0) })
	holds("IsFinite and Signbit", array.IsFinite(x).And(array.Signbit(y)), func(a, b float64) bool { return math.Abs(a) < inf && math.Signbit(b) })
	holds("Nextafter", array.Greater(array.Nextafter(x.Offset(30), y), x.Offset(30)), func(a, b float64) bool { return T(b) > T(a)+30 })
	one("Abs", array.Abs, math.Abs)
	one("Sqrt", array.Sqrt, math.Sqrt)
	one("Cbrt", array.Cbrt, math.Cbrt)
	one("Exp", array.Exp, math.Exp)
	one("Exp2", array.Exp2, math.Exp2)
	one("Expm1", array.Expm1, math.Expm1)
	one("Log", array.Log, math.Log)
	one("Log2", array.Log2, math.Log2)
	one("Log10", array.Log10, math.Log10)
	one("Log1p", array.Log1p, math.Log1p)
	one("Logb", array.Logb, math.Logb)
	one("Sin", array.Sin, math.Sin)
	one("Cos", array.Cos, math.Cos)
	one("Tan", array.Tan, math.Tan)
	one("Asin", array.Asin, math.Asin)
	one("Acos", array.Acos, math.Acos)
	one("Atan", array.Atan, math.Atan)
	one("Sinh", array.Sinh, math.Sinh)
	one("Cosh", array.Cosh, math.Cosh)
	one("Tanh", array.Tanh, math.Tanh)
	one("Asinh", array.Asinh, math.Asinh)
	one("Acosh", array.Acosh, math.Acosh)
	one("Atanh", array.Atanh, math.Atanh)
	one("Erf", array.Erf, math.Erf)
	one("Erfc", array.Erfc, math.Erfc)
	one("Gamma", array.Gamma, math.Gamma)
	one("Lgamma", array.Lgamma, func(a float64) float64 { v, _ := math.Lgamma(a); return choose(math.IsInf(a, 0), inf, v) })
	one("Floor", array.Floor, math.Floor)
	one("Ceil", array.Ceil, math.Ceil)
	one("Trunc", array.Trunc, math.Trunc)
	one("Round", array.Round, math.Round)
	one("RoundToEven", array.RoundToEven, math.RoundToEven)
	two("Pow", array.Pow, math.Pow)
	two("Hypot", array.Hypot, math.Hypot)
	two("Atan2", array.Atan2, math.Atan2)
	two("Mod", array.Mod, math.Mod)
	two("Remainder", array.Remainder, math.Remainder)
	two("Copysign", array.Copysign, math.Copysign)
	fraction, exponent := array.Frexp(x)
	add("Frexp's fraction", fraction, func(a, _ T) T { f, _ := math.Frexp(float64(a)); return T(f) })
	add("Frexp's exponent", exponent.As[T](), func(a, _ T) T { _, e := math.Frexp(float64(a)); return T(e) })
	add("Ldexp", array.Ldexp(fraction, exponent), func(a, _ T) T { return a })
	_, part := array.Modf(x)
	add("Modf", part, func(a, _ T) T {
		_, f := math.Modf(float64(a))
		return T(choose(math.IsInf(float64(a), 0), math.Copysign(0, float64(a)), f))
	})
	// OpenCL allows 16 units in the last place, which is 32 roundings.
	tolerance := 32 * kernels.TypeOf[T]().Roundoff()
	verify(t, s, a, b, func(w, g T) bool {
		want, got := float64(w), float64(g)
		return same(want, got) || math.Abs(want-got) < tolerance*math.Abs(want) && math.Abs(want) < inf || want != 0 && math.Abs(want-got) < 1e-38
	}, claims...)
}

func TestFloatsAgreeWithPackageMath(t *testing.T) {
	on(t, oneVariant, testFloats[float32])
	on(t, hostOnly, func(t *testing.T, s *device.Stream) {
		needsFloat64(t, s)
		testFloats[float64](t, s)
	})
}

// The values are those of C's library.
func TestFunctionsHoldWherePackageMathStrays(t *testing.T) {
	on(t, hostOnly, func(t *testing.T, s *device.Stream) {
		needsFloat64(t, s)
		at := array.Const[float64]
		cases := []struct {
			x    array.Expr[float64]
			want float64
		}{
			{array.Exp(at(709.5)), 1.3549863193146328e308},
			{array.Sinh(at(-710.3)), -1.507788755590971e308},
			{array.Cosh(at(-710.3)), 1.507788755590971e308},
			{array.Log(at(5e-324)), -744.4400719213812},
			{array.Log2(at(1 + 1e-10)), 1.4426951601859516e-10},
			{array.Log10(at(1e-310)), -310},
			{array.Acos(at(1 - 1e-10)), 1.4142136208911564e-05},
			{array.Atan2(at(-1e-300), at(-1e300)), -math.Pi},
			{array.Pow(at(5e-324), at(0.25)), 1.4908919308538355e-81},
			{array.Lgamma(at(-1e-310)), 713.8013788281542},
		}
		for i, c := range cases {
			assert.InEpsilon(t, c.want, eval(t, s, c.x)[0], 1e-14, i)
		}
		if s.Device().Info().Kind == device.Host {
			assert.Equal(t, []float64{3, 15, -5}, eval(t, s, array.Log10(of(t, s, []float64{1e3, 1e15, 1e-5}))))
		}
	})
}

// In float64 this sum rounds to halfway between two float32 values, from where a second rounding goes the wrong way.
func TestFMARoundsOnce(t *testing.T) {
	on(t, hostOnly, func(t *testing.T, s *device.Stream) {
		x := array.Const[float32](1 + 0x1p-12)
		require.Equal(t, []float32{1 + 0x1p-11 + 0x1p-23, 1 + 0x1p-11}, eval(t, s, array.FMA(x, x, of(t, s, []float32{0x1p-80, -0x1p-80}))))
	})
}

func saturation[T array.Integer](x array.Expr[float32], lowest, highest T) claim[int64, float32] {
	return claim[int64, float32]{fmt.Sprintf("As[%T]", lowest), x.As[T]().As[int64](), func(a, _ float32) int64 {
		if math.IsNaN(float64(a)) {
			return 0
		}
		exact := big.NewFloat(float64(a))
		if exact.Cmp(new(big.Float).SetUint64(uint64(highest))) >= 0 {
			return int64(highest)
		}
		return int64(choose(exact.Cmp(new(big.Float).SetInt64(int64(lowest))) <= 0, lowest, T(a)))
	}}
}

func TestConversionsSaturateAndRound(t *testing.T) {
	on(t, allVariants, func(t *testing.T, s *device.Stream) {
		values := []float32{float32(nan)}
		for _, v := range []float32{0, 0.9, 1 + 0x1p-8, 1 + 0x3p-11, 127.5, 128, 256, 32768, 65536, 0x1p31 - 128, 0x1p31, 0x1p32, 0x1p63, 0x1p64, float32(inf)} {
			values = append(values, v, -v)
		}
		x := of(t, s, values)
		half, brain := x.As[device.Float16](), x.As[device.BFloat16]()
		fixed := func(v array.Expr[float32]) array.Expr[int64] {
			return array.Clamp(v, -1e6, 1e6).Scale(4096).As[int64]()
		}
		wantFixed := func(v float32) int64 { return choose(math.IsNaN(float64(v)), 0, int64(min(max(v, -1e6), 1e6)*4096)) }
		round := func(v float32) float32 { return device.ToFloat16(v).Float32() }
		verify(t, s, values, values, equal,
			saturation[int8](x, math.MinInt8, math.MaxInt8), saturation[uint8](x, 0, math.MaxUint8),
			saturation[int16](x, math.MinInt16, math.MaxInt16), saturation[uint16](x, 0, math.MaxUint16),
			saturation[int32](x, math.MinInt32, math.MaxInt32), saturation[uint32](x, 0, math.MaxUint32),
			saturation[int64](x, math.MinInt64, math.MaxInt64), saturation[uint64](x, 0, math.MaxUint64),
			claim[int64, float32]{"Float16", fixed(half.As[float32]()), func(a, _ float32) int64 { return wantFixed(round(a)) }},
			claim[int64, float32]{"BFloat16", fixed(brain.As[float32]()), func(a, _ float32) int64 { return wantFixed(device.ToBFloat16(a).Float32()) }},
			claim[int64, float32]{"Float16 arithmetic", fixed(half.Mul(half).Sub(half).Add(half.Neg()).Div(array.Const(device.ToFloat16(2))).As[float32]()), func(a, _ float32) int64 {
				h := round(a)
				return wantFixed(round(round(round(round(h*h)-h)-h) / 2))
			}})
	})
}

func testComplex[C array.Complex, R array.Float](t *testing.T, s *device.Stream) {
	a, b := pairs[C](1, -2, 3i, 1+2i, -0.5+4i, 3-0.25i, 1e30+2e30i)
	x, y := of(t, s, a), array.Of(devtest.Upload(t, s, b).Conj()).Conj()
	var claims []claim[C, C]
	add := func(name string, expr array.Expr[C], want func(a, b complex128) complex128) {
		claims = append(claims, claim[C, C]{name, expr, func(a, b C) C { return C(want(complex128(a), complex128(b))) }})
	}
	add("Add", x.Add(y.Neg()), func(a, b complex128) complex128 { return a - b })
	add("Sub", x.Sub(y.Conj()), func(a, b complex128) complex128 { return a - cmplx.Conj(b) })
	add("Mul", x.Scale(2-3i), func(a, _ complex128) complex128 { return a * (2 - 3i) })
	add("Div", x.Div(y), func(a, b complex128) complex128 { return a / b })
	add("Rect", array.Rect[C](array.Imag[R](x), array.Real[R](y)), func(a, b complex128) complex128 { return complex(imag(a), real(b)) })
	add("Modulus", array.Modulus[R](x).As[C](), func(a, _ complex128) complex128 { return complex(cmplx.Abs(a), 0) })
	add("Polar", array.Polar[C](array.Modulus[R](x), array.Phase[R](y)), func(a, b complex128) complex128 { return cmplx.Rect(cmplx.Abs(a), cmplx.Phase(b)) })
	add("Equal", array.Equal(x, y).As[C](), func(a, b complex128) complex128 { return choose[complex128](a == b, 1, 0) })
	add("As", x.As[complex64]().As[C](), func(a, _ complex128) complex128 { return complex128(complex64(a)) })
	verify(t, s, a, b, func(want, got C) bool {
		return cmplx.Abs(complex128(want-got)) <= 32*kernels.TypeOf[C]().Roundoff()*cmplx.Abs(complex128(want))
	}, claims...)
}

func TestComplexNumbersAgreeWithPackageCmplx(t *testing.T) {
	on(t, oneVariant, testComplex[complex64, float32])
	on(t, hostOnly, func(t *testing.T, s *device.Stream) {
		needsFloat64(t, s)
		testComplex[complex128, float64](t, s)
	})
}

func TestConjugatedOutputsAndTables(t *testing.T) {
	on(t, hostOnly, func(t *testing.T, s *device.Stream) {
		a, dst := devtest.Upload(t, s, []complex64{1 + 2i, 3 - 1i}), zeros[complex64](t, s, 2).Conj()
		x, backwards := array.Of(a), array.Index(0, 2).Neg().Offset(1)
		for i, c := range []struct {
			call func() error
			want []complex64
		}{
			{func() error { return array.Assign(s, dst, x) }, []complex64{1 + 2i, 3 - 1i}},
			{func() error { return array.CumProduct(s, dst, x, 0) }, []complex64{1 + 2i, 5 + 5i}},
			{func() error { return array.Sum(s, dst.Index(0, 1), x) }, []complex64{1 + 2i, 4 + 1i}},
			{func() error { return array.Gather(s, dst, a.Conj(), 0, backwards) }, []complex64{3 + 1i, 1 - 2i}},
			{func() error { return array.Scatter(s, dst, 0, backwards, x) }, []complex64{3 - 1i, 1 + 2i}},
			{func() error { return array.Assign(s, dst, array.Take(a.Conj(), 0, backwards.Offset(1), 9i)) }, []complex64{9i, 3 + 1i}},
			{func() error {
				keys := devtest.Upload(t, s, []int32{2, 1})
				return array.SortPairs(s, keys, dst, keys, a.Conj(), array.Ascending)
			}, []complex64{3 + 1i, 1 - 2i}},
		} {
			ran(t, s, c.call)
			assert.Equal(t, c.want, devtest.Download(t, s, dst), i)
		}
	})
}
