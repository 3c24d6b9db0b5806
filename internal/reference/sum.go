package reference

import (
	"math"
	"math/cmplx"
)

// sum is a sum of products, with the rounding errors kept beside it.
type sum struct{ high, low float64 }

func (s *sum) add(x, y float64) {
	product := float64(x * y) // The conversion forbids fusing it with the sum.
	total := s.high + product
	part := total - s.high
	s.low += (s.high - (total - part)) + (product - part) + math.FMA(x, y, -product)
	s.high = total
}

func (s sum) value() float64 {
	if math.IsInf(s.high, 0) {
		return s.high
	}
	return s.high + s.low
}

// Sum is a sum of complex products, in twice float64's precision.
type Sum struct{ re, im sum }

// Add adds x·y.
func (s *Sum) Add(x, y complex128) {
	s.re.add(real(x), real(y))
	if imag(x) != 0 || imag(y) != 0 {
		s.re.add(-imag(x), imag(y))
		s.im.add(real(x), imag(y))
		s.im.add(imag(x), real(y))
	}
}

// Value returns the sum, rounded.
func (s Sum) Value() complex128 { return complex(s.re.value(), s.im.value()) }

// minus returns s - z without rounding s first.
func (s Sum) minus(z complex128) complex128 {
	return complex(s.re.high-real(z)+s.re.low, s.im.high-imag(z)+s.im.low)
}

func magnitude(z complex128) float64 {
	if imag(z) == 0 {
		return math.Abs(real(z))
	}
	return cmplx.Abs(z)
}
