package blas

import (
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/scalars"
)

// Ger computes A = alpha·x·yᵀ + A. For x·yᴴ, pass y.Conj().
func Ger[T Scalar](s *device.Stream, alpha T, x, y, a device.Array[T]) error {
	return callUpdate("Ger", s, update{alpha: scalars.Wide(alpha)}, in("x", x, "m"), in("y", y, "n"), general(a))
}

// Syr computes one triangle of A = alpha·x·xᵀ + A.
func Syr[T Scalar](s *device.Stream, uplo Uplo, alpha T, x, a device.Array[T]) error {
	return rankOne("Syr", s, update{alpha: scalars.Wide(alpha)}, x, triangle(uplo, a))
}

// Spr is [Syr] for a packed matrix.
func Spr[T Scalar](s *device.Stream, alpha T, x device.Array[T], a Packed[T]) error {
	return rankOne("Spr", s, update{alpha: scalars.Wide(alpha)}, x, a.triangle())
}

// Her computes one triangle of A = alpha·x·xᴴ + A, with a real diagonal.
func Her[T Scalar](s *device.Stream, uplo Uplo, alpha float64, x, a device.Array[T]) error {
	return rankOne("Her", s, update{alpha: rounded[T](alpha), hermitian: true}, x, triangle(uplo, a))
}

// Hpr is [Her] for a packed matrix.
func Hpr[T Scalar](s *device.Stream, alpha float64, x device.Array[T], a Packed[T]) error {
	return rankOne("Hpr", s, update{alpha: rounded[T](alpha), hermitian: true}, x, a.triangle())
}

// Syr2 computes one triangle of A = alpha·x·yᵀ + alpha·y·xᵀ + A.
func Syr2[T Scalar](s *device.Stream, uplo Uplo, alpha T, x, y, a device.Array[T]) error {
	return rankTwo("Syr2", s, symmetric, alpha, x, y, triangle(uplo, a))
}

// Spr2 is [Syr2] for a packed matrix.
func Spr2[T Scalar](s *device.Stream, alpha T, x, y device.Array[T], a Packed[T]) error {
	return rankTwo("Spr2", s, symmetric, alpha, x, y, a.triangle())
}

// Her2 computes one triangle of A = alpha·x·yᴴ + conj(alpha)·y·xᴴ + A, with a real diagonal.
func Her2[T Scalar](s *device.Stream, uplo Uplo, alpha T, x, y, a device.Array[T]) error {
	return rankTwo("Her2", s, hermitian, alpha, x, y, triangle(uplo, a))
}

// Hpr2 is [Her2] for a packed matrix.
func Hpr2[T Scalar](s *device.Stream, alpha T, x, y device.Array[T], a Packed[T]) error {
	return rankTwo("Hpr2", s, hermitian, alpha, x, y, a.triangle())
}

// rounded returns a real factor as T holds it.
func rounded[T Scalar](x float64) complex128 { return scalars.Wide(scalars.From[T](complex(x, 0))) }

func rankOne[T Scalar](routine string, s *device.Stream, u update, x device.Array[T], a storage) error {
	return callUpdate(routine, s, u, in("x", x, "n"), operand{}, a)
}

func rankTwo[T Scalar](routine string, s *device.Stream, mirror symmetry, alpha T, x, y device.Array[T], a storage) error {
	u := update{alpha: scalars.Wide(alpha), twoTerms: true, hermitian: mirror == hermitian}
	return callUpdate(routine, s, u, in("x", x, "n"), in("y", y, "n"), a)
}

// callUpdate takes x for a y that has no name.
func callUpdate(routine string, s *device.Stream, u update, x, y operand, a storage) error {
	a.Written = true
	operands := []operand{x, y, a.operand}
	if y.Name == "" {
		operands[1] = x
		operands = operands[1:]
	}
	last := len(operands) - 1
	return call(routine, s, func(j job) error {
		u.x, u.y, u.a, u.batch = j.of[0], j.of[last-1].conjugated(u.hermitian), a.lines(j.of[last]), j.Batch
		return u.run(j.s)
	}, operands...)
}

// Trttp copies to p the triangle of A that p stands for.
func Trttp[T Scalar](s *device.Stream, a device.Array[T], p Packed[T]) error {
	st := p.triangle()
	st.Name, st.Written = "p", true
	return call("Trttp", s, func(j job) error { return repack(j.s, st.lines(j.of[1]), j.of[0], j.Batch, true) }, in("a", a, "nn"), st.operand)
}

// Tpttr copies p to its triangle of A, and leaves the other as it is.
func Tpttr[T Scalar](s *device.Stream, p Packed[T], a device.Array[T]) error {
	st := p.triangle()
	st.Name = "p"
	return call("Tpttr", s, func(j job) error { return repack(j.s, st.lines(j.of[0]), j.of[1], j.Batch, false) }, st.operand, out("a", a, "nn"))
}
