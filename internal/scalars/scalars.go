// Package scalars does what Go's generics cannot do directly across real and complex types.
package scalars

import (
	"math/rand/v2"

	"github.com/clnum/clnum/kernels"
)

// From rounds z to T. A real type drops the imaginary part.
func From[T kernels.Scalar](z complex128) (v T) {
	switch p := any(&v).(type) {
	case *float32:
		*p = float32(real(z))
	case *float64:
		*p = real(z)
	case *complex64:
		*p = complex64(z)
	case *complex128:
		*p = z
	}
	return v
}

// Wide returns v exactly, as a complex128.
func Wide[T kernels.Scalar](v T) complex128 {
	switch p := any(&v).(type) {
	case *float32:
		return complex(float64(*p), 0)
	case *float64:
		return complex(*p, 0)
	case *complex64:
		return complex128(*p)
	default:
		return *any(&v).(*complex128)
	}
}

// Widen returns [Wide] of each value.
func Widen[T kernels.Scalar](values []T) []complex128 {
	wide := make([]complex128, len(values))
	for i, v := range values {
		wide[i] = Wide(v)
	}
	return wide
}

// Conj returns the conjugate of v.
func Conj[T kernels.Scalar](v T) T {
	z := Wide(v)
	return From[T](complex(real(z), -imag(z)))
}

// ConjIf is [Conj] if conj, and else returns v.
func ConjIf[T kernels.Scalar](conj bool, v T) T {
	if conj {
		return Conj(v)
	}
	return v
}

// Finite reports whether no part of v is NaN or Inf.
func Finite[T kernels.Scalar](v T) bool { return v*0 == 0 }

// FlopsPerTerm returns the real additions and multiplications that add one product to a sum of type t.
func FlopsPerTerm(t kernels.Type) float64 {
	if t.IsComplex() {
		return 8
	}
	return 2
}

// Times returns s·x as the kernels form it: a real s keeps the parts separate, so an Inf in one puts no NaN in the other.
func Times[T kernels.Scalar](s, x T) T {
	if product := s * x; product*0 == 0 {
		return product
	}
	if w, z := Wide(s), Wide(x); imag(w) == 0 {
		return From[T](complex(real(w)*real(z), real(w)*imag(z)))
	}
	return s * x
}

// Gaussian returns n values whose parts are standard normal. The seed fixes them.
func Gaussian[T kernels.Scalar](seed uint64, n int) []T {
	rng := rand.New(rand.NewPCG(seed, 0))
	isComplex := kernels.TypeOf[T]().IsComplex()
	values := make([]T, n)
	for i := range values {
		z := complex(rng.NormFloat64(), 0)
		if isComplex {
			z = complex(real(z), rng.NormFloat64())
		}
		values[i] = From[T](z)
	}
	return values
}
