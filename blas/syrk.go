package blas

import (
	"math/cmplx"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/scalars"
)

// Syrk computes one triangle of C = alpha·A·Aᵀ + beta·C, where A is n×k.
func Syrk[T Scalar](s *device.Stream, uplo Uplo, alpha T, a device.Array[T], beta T, c device.Array[T]) error {
	return callRankK("Syrk", s, symmetric, uplo, scalars.Wide(alpha), scalars.Wide(beta), in("a", a, "nk"), out("c", c, "nn"))
}

// Herk computes one triangle of C = alpha·A·Aᴴ + beta·C, with a real diagonal, where A is n×k.
func Herk[T Scalar](s *device.Stream, uplo Uplo, alpha float64, a device.Array[T], beta float64, c device.Array[T]) error {
	return callRankK("Herk", s, hermitian, uplo, rounded[T](alpha), rounded[T](beta), in("a", a, "nk"), out("c", c, "nn"))
}

// Syr2k computes one triangle of C = alpha·A·Bᵀ + alpha·B·Aᵀ + beta·C, where A and B are n×k.
func Syr2k[T Scalar](s *device.Stream, uplo Uplo, alpha T, a, b device.Array[T], beta T, c device.Array[T]) error {
	return callRankK("Syr2k", s, symmetric, uplo, scalars.Wide(alpha), scalars.Wide(beta), in("a", a, "nk"), in("b", b, "nk"), out("c", c, "nn"))
}

// Her2k computes one triangle of C = alpha·A·Bᴴ + conj(alpha)·B·Aᴴ + beta·C, with a real diagonal, where A and B are n×k.
func Her2k[T Scalar](s *device.Stream, uplo Uplo, alpha T, a, b device.Array[T], beta float64, c device.Array[T]) error {
	return callRankK("Her2k", s, hermitian, uplo, scalars.Wide(alpha), rounded[T](beta), in("a", a, "nk"), in("b", b, "nk"), out("c", c, "nn"))
}

// callRankK takes the operands A, perhaps B, and C.
func callRankK(routine string, s *device.Stream, mirror symmetry, uplo Uplo, alpha, beta complex128, operands ...operand) error {
	if err := args.Uplo(uplo); err != nil {
		return refusal(routine, err)
	}
	last := len(operands) - 1
	return call(routine, s, func(j job) error {
		a, b, c := j.of[0], j.of[last-1], j.of[last]
		p := j.product(alpha, a, b.transposed().conjugated(mirror == hermitian), beta, c).within(uplo)
		if p.onlyScales() && beta == 1 {
			return nil
		}
		realDiagonal := mirror == hermitian && p.typ.IsComplex()
		p.realDiagonal = realDiagonal && p.goesToPortable(j.s.Device())
		err := multiply(j.s, p)
		if err == nil && last == 2 {
			if p.a, p.b, p.beta = b, a.transposed().conjugated(realDiagonal), 1; realDiagonal {
				p.alpha = cmplx.Conj(alpha)
			}
			err = multiply(j.s, p)
		}
		if err != nil || !realDiagonal || p.realDiagonal {
			return err
		}
		// A real beta has kept whatever the imaginary parts held out of the real ones.
		variant := j.s.LastVariant()
		defer j.s.Served(variant)
		c.row, c.column = c.batch, c.row+c.column
		return mapping{op: opRealPart, m: j.Batch, n: j.N, batch: 1, x: c, z: c}.run(j.s)
	}, operands...)
}
