package lapack

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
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
		return w.condition(norm, factors{l: a, diagL: Unit, u: a, diagU: NonUnit}, anorm)
	})
}

// Pocon is [Gecon] for the factor that [Potrf] has left. anorm is the 1-norm of A, which [Lansy] gives.
func Pocon[T Float](s *device.Stream, uplo Uplo, a device.Array[T], anorm float64) (float64, error) {
	return measure(s, "Pocon", cmp.Or(args.Uplo(uplo), checkSize(anorm)), args.In("a", a, "nn"), func(w *worker[T], a matrices) float64 {
		l := a.lower(uplo)
		return w.condition(MaxColumnSum, factors{l: l, diagL: NonUnit, u: l.transposed(), diagU: NonUnit}, anorm)
	})
}

// Trcon is [Gecon] for a triangular matrix.
func Trcon[T Float](s *device.Stream, norm Norm, uplo Uplo, diag Diag, a device.Array[T]) (float64, error) {
	options := cmp.Or(checkSumNorm(norm), args.Uplo(uplo), args.Diag(diag))
	return measure(s, "Trcon", options, args.In("a", a, "nn"), func(w *worker[T], a matrices) float64 {
		f := factors{l: a.lower(uplo), diagL: diag}
		if uplo == Upper {
			f = f.transposed()
		}
		return w.condition(norm, f, w.norm(norm, a, triangle(uplo, diag)))
	})
}

func checkSize(anorm float64) error {
	if anorm < 0 {
		return fmt.Errorf("anorm: %v is negative", anorm)
	}
	return nil
}

// factors is a matrix given as L·U. One that is missing is empty.
type factors struct {
	l, u         matrices
	diagL, diagU Diag
}

func (f factors) transposed() factors {
	return factors{l: f.u.transposed(), u: f.l.transposed(), diagL: f.diagU, diagU: f.diagL}
}

// condition runs gonum's estimator, which asks for a few solves with vectors of its choice.
//
// The solves do not guard against overflow. Instead the vectors are scaled with A, so that only a condition number
// near the end of T's range overflows, and that counts as singular.
func (w *worker[T]) condition(norm Norm, f factors, anorm float64) float64 {
	n := max(f.l.n, f.u.n)
	switch {
	case n == 0:
		return 1
	case math.IsNaN(anorm):
		return anorm
	case anorm == 0 || math.IsInf(anorm, 0):
		return 0
	case norm == MaxRowSum:
		f = f.transposed()
	}
	_, e := math.Frexp(anorm)
	safe := safeExponent[T]() * 3 / 4
	scale := math.Ldexp(1, max(min(e, 0), -safe, e-safe))
	onDevice := w.scratch(kernels.TypeOf[T](), 1, n, 1)
	defer onDevice.release()
	x, spare, signs := make([]float64, n), make([]float64, n), make([]int, n)
	var state [3]int
	estimate, request := reference.Dlacn2(n, spare, x, signs, 0, 0, &state)
	for ; request != 0 && w.err == nil; estimate, request = reference.Dlacn2(n, spare, x, signs, estimate, request, &state) {
		by := f
		if request == 2 {
			by = f.transposed()
		}
		floats.Scale(scale, x)
		send(w, onDevice, converted[T](x))
		if !by.l.empty() {
			w.trsm(Lower, by.diagL, 1, by.l, onDevice)
		}
		if !by.u.empty() {
			w.trsm(Upper, by.diagU, 1, by.u, onDevice)
		}
		if x = converted[float64](fetch[T](w, onDevice)); slices.ContainsFunc(x, func(x float64) bool { return !scalars.Finite(x) }) {
			if math.IsNaN(w.norm(MaxAbs, f.l, triangle(Lower, f.diagL)) + w.norm(MaxAbs, f.u, triangle(Upper, f.diagU))) {
				return math.NaN()
			}
			return 0
		}
	}
	if estimate == 0 {
		return 0
	}
	return scale / anorm / estimate
}
