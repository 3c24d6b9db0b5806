// Package dft is the arithmetic of the discrete Fourier transform that needs no device: roots of unity, ways to
// factor a length, Bluestein's tables, and a transform of any length on the host.
package dft
