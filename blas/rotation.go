package blas

import (
	"fmt"
	"math"
	"math/cmplx"

	gonumblas "gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

// Rot applies a plane rotation to each pair of elements:
//
//	x, y = c·x + sin·y, c·y − conj(sin)·x
func Rot[T Scalar](s *device.Stream, x, y device.Array[T], c float64, sin T) error {
	cos, z := complex(c, 0), scalars.Wide(sin)
	return callMap("Rot", s, mapping{op: opRotate, alpha: cos, beta: z, gamma: -cmplx.Conj(z), delta: cos}, out("x", x, ""), out("y", y, ""))
}

// Rotg returns the rotation with which [Rot] turns (a, b) into (r, 0). It runs on the host.
func Rotg[T Scalar](a, b T) (c float64, sin, r T) {
	f, g := scalars.Wide(a), scalars.Wide(b)
	if !kernels.TypeOf[T]().IsComplex() {
		c, s, length, _ := gonum.Implementation{}.Drotg(real(f), real(g))
		return c, scalars.From[T](complex(s, 0)), scalars.From[T](complex(length, 0))
	}
	if g == 0 {
		return 1, 0, a
	}
	over := func(z complex128, size float64) complex128 { return complex(real(z)/size, imag(z)/size) }
	size, phase := cmplx.Abs(f), complex128(1)
	if size > 0 {
		phase = over(f, size)
	}
	length := math.Hypot(size, cmplx.Abs(g))
	return size / length, scalars.From[T](phase * over(cmplx.Conj(g), length)), scalars.From[T](phase * complex(length, 0))
}

// RotmParams is a modified rotation: a 2×2 matrix H, by columns, and a flag that says which of its elements are implied.
type RotmParams = gonumblas.DrotmParams

// Rotm applies a modified rotation to each pair of elements: (x, y) = H·(x, y).
func Rotm[T float32 | float64](s *device.Stream, x, y device.Array[T], p RotmParams) error {
	h := p.H
	switch p.Flag {
	case gonumblas.Identity:
		return callMap("Rotm", s, mapping{op: opNothing}, out("x", x, ""), out("y", y, ""))
	case gonumblas.OffDiagonal:
		h[0], h[3] = 1, 1
	case gonumblas.Diagonal:
		h[1], h[2] = -1, 1
	case gonumblas.Rescaling:
	default:
		return refusal("Rotm", fmt.Errorf("p: the flag %d is not from -2 to 1", int(p.Flag)))
	}
	m := mapping{op: opRotate, alpha: complex(h[0], 0), gamma: complex(h[1], 0), beta: complex(h[2], 0), delta: complex(h[3], 0)}
	return callMap("Rotm", s, m, out("x", x, ""), out("y", y, ""))
}

// Rotmg returns the modified rotation that zeroes the second element of
// (√d1·x1, √d2·y1), with the new d1, d2 and x1. It runs on the host.
func Rotmg(d1, d2, x1, y1 float64) (p RotmParams, newD1, newD2, newX1 float64) {
	return gonum.Implementation{}.Drotmg(d1, d2, x1, y1)
}
