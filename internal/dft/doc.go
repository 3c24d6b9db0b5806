// Package dft is the arithmetic of the discrete Fourier transform that needs no device: roots of unity, ways to
// factor a length, Bluestein's tables, and complex, real, cosine and sine transforms of any length on the host.
package dft
