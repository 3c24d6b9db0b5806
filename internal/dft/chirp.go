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
func ChirpLength(n int) int {
	// A power of two takes fewer stages, which is worth a little more data.
	least := 2*n - 1
	if power := 1 << bits.Len(uint(least-1)); power-least <= least/8 {
		return power
	}
	return NextSmooth(least)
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
