package lapack

import (
	"cmp"
	"fmt"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
)

// Gecon waits for an estimate of the reciprocal condition number
//
//	1 / (‖A‖·‖A⁻¹‖)
//
// from the factors that [Getrf] has left of one matrix. norm is MaxColumnSum or MaxRowSum, and anorm is that norm of
// A itself, which [Lange] gives. The estimate is never below the true value but for rounding, and seldom three times it.
// It is 0 for a singular matrix, and NaN for one that holds a NaN.
func Gecon[T Float](s *device.Stream, norm Norm, a device.Array[T], anorm float64) (float64, error) {
	return measure(s, "Gecon", cmp.Or(checkSumNorm(norm), checkSize(anorm)), args.In("a", a, "nn"), func(w *worker[T], a matrices) float64 {
		wide, _ := w.widen(a)
		return reference.Dgecon(norm, a.n, wide.Data, wide.Stride, anorm, make([]float64, 4*a.n), make([]int, a.n))
	})
}

// Pocon is [Gecon] for the factor that [Potrf] has left. anorm is the 1-norm of A, which [Lansy] gives.
func Pocon[T Float](s *device.Stream, uplo Uplo, a device.Array[T], anorm float64) (float64, error) {
	return measure(s, "Pocon", cmp.Or(args.Uplo(uplo), checkSize(anorm)), args.In("a", a, "nn"), func(w *worker[T], a matrices) float64 {
		wide, _ := w.widen(a)
		return reference.Dpocon(uplo, a.n, wide.Data, wide.Stride, anorm, make([]float64, 3*a.n), make([]int, a.n))
	})
}

// Trcon is [Gecon] for a triangular matrix.
func Trcon[T Float](s *device.Stream, norm Norm, uplo Uplo, diag Diag, a device.Array[T]) (float64, error) {
	options := cmp.Or(checkSumNorm(norm), args.Uplo(uplo), args.Diag(diag))
	return measure(s, "Trcon", options, args.In("a", a, "nn"), func(w *worker[T], a matrices) float64 {
		wide, _ := w.widen(a)
		return reference.Dtrcon(norm, uplo, diag, a.n, wide.Data, wide.Stride, make([]float64, 3*a.n), make([]int, a.n))
	})
}

func checkSize(anorm float64) error {
	if anorm < 0 {
		return fmt.Errorf("anorm: %v is negative", anorm)
	}
	return nil
}
