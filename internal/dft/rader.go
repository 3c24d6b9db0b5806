package dft

import (
	"math"
	"math/cmplx"
	"slices"
)

// Rader holds the tables of Rader's algorithm, which computes a transform of prime length p by two forward transforms F
// of length p-1:
//
//	a[In[j-1]] = x[j]
//	X[0]       = x[0] + F(a)[0]
//	X[k]       = x[0] + conj(F(Spectrum · conj(F(a))))[Out[k-1]]
//
// for j and k from 1. With g a primitive root of p, In holds logarithms to the base g, and Out those to the base 1/g.
type Rader struct {
	In, Out  []int32
	Spectrum []complex128 // the conjugated transform of the filter Root(g^-q, p), divided by its length
}

// NewRader returns the tables for an odd prime p below 2³¹.
func NewRader(p int) Rader {
	m, g := p-1, primitiveRoot(p)
	r := Rader{In: make([]int32, m), Out: make([]int32, m), Spectrum: make([]complex128, m)}
	for q, power := 0, 1; q < m; q, power = q+1, power*g%p {
		back := (m - q) % m
		r.In[power-1], r.Out[power-1], r.Spectrum[back] = int32(q), int32(back), Root(power, p)
	}
	New(m).Forward(r.Spectrum)
	// The bins are Gauss sums: the first is -1 and the others have the modulus √p. That removes part of their error.
	modulus := math.Sqrt(float64(p)) / float64(m)
	for k, z := range r.Spectrum {
		scale := modulus / cmplx.Abs(z)
		r.Spectrum[k] = complex(real(z)*scale, -imag(z)*scale)
	}
	r.Spectrum[0] = complex(-1/float64(m), 0)
	return r
}

// primitiveRoot returns the least number whose powers give every residue of the odd prime p but 0.
func primitiveRoot(p int) int {
	factors := Primes(p - 1)
	for g := 2; ; g++ {
		if !slices.ContainsFunc(factors, func(f int) bool { return powerMod(g, (p-1)/f, p) == 1 }) {
			return g
		}
	}
}

func powerMod(base, exponent, modulus int) int {
	power := 1
	for ; exponent > 0; exponent, base = exponent/2, base*base%modulus {
		if exponent%2 == 1 {
			power = power * base % modulus
		}
	}
	return power
}
