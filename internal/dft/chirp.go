package dft

import (
	"math/bits"
	"math/cmplx"
)

// Chirp holds the tables of Bluestein's algorithm, which computes a transform of any length n by two forward
// transforms F of a longer, smooth length:
//
//	X = Weights · conj(F(Spectrum · conj(F(Weights · x))))
//
// The products are taken element by element. The innermost is padded with zeros, and the outermost cut to n.
type Chirp struct {
	Weights  []complex128 // exp(-πi·j²/n)
	Spectrum []complex128 // the conjugated transform of the filter conj(Weights), divided by its length
}

// ChirpLength returns the length of the convolution that serves a transform of length n.
//
// It is nearly a power of two. gonum's butterflies of 3 and 5 have constants of only 15 digits, whose errors add up
// through the three transforms, and pass the bound at a length such as 3^7.
func ChirpLength(n int) int {
	least := 2*n - 1
	power := 1 << bits.Len(uint(least-1))
	for _, sixteenths := range [...]int{9, 10, 12} {
		if m := power / 16 * sixteenths; m >= least {
			return m
		}
	}
	return power
}

// NewChirp returns the tables for length n.
func NewChirp(n int) Chirp {
	m := ChirpLength(n)
	c := Chirp{Weights: make([]complex128, n), Spectrum: make([]complex128, m)}
	square := 0 // j² mod 2n, by differences, since j² itself may overflow
	for j := range c.Weights {
		c.Weights[j] = Root(square, 2*n)
		c.Spectrum[j] = cmplx.Conj(c.Weights[j])
		c.Spectrum[(m-j)%m] = c.Spectrum[j]
		square = (square + 2*j + 1) % (2 * n)
	}
	New(m).Forward(c.Spectrum)
	for k, z := range c.Spectrum {
		c.Spectrum[k] = complex(real(z)/float64(m), -imag(z)/float64(m))
	}
	return c
}
