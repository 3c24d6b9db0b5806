package dropin

import (
	"gonum.org/v1/gonum/blas"

	"github.com/clnum/clnum/device"
	cllapack "github.com/clnum/clnum/lapack"
)

// Dpotrf leaves a as it was if the device finds it indefinite.
func (l *solver) Dpotrf(uplo blas.Uplo, n int, a []float64, lda int) (ok bool) {
	if n > l.cholesky.tiny {
		matrix, indefinite := triangle(uplo, blas.NoTrans, n, a, lda), false
		if matrix.usable() && l.worthFactorising(matrix) && l.cholesky.serves(choleskyCost(n), func(j *Job, s *device.Stream) error {
			err := cllapack.Potrf(s, uplo, InOut(j, matrix))
			indefinite = failed[*cllapack.IndefiniteError](err)
			return declinedIf(indefinite, err)
		}) || indefinite {
			return !indefinite
		}
	}
	return l.Implementation.Dpotrf(uplo, n, a, lda)
}

// worthFactorising tries a small corner first. Programs use the factorisation as a test, which most indefinite
// matrices fail within a few columns, and gonum then stops before a transfer could have begun.
func (l *solver) worthFactorising(m Matrix[float64]) bool {
	if l.cholesky.always || !l.cholesky.Offloads(choleskyCost(m.Rows)) {
		return l.cholesky.always
	}
	const largest = 32
	order := min(m.Rows, largest)
	corner := make([]float64, order*order)
	l.Dlacpy(m.Uplo, order, order, m.Data, m.Stride, corner, order)
	return l.Dpotf2(m.Uplo, order, corner, order)
}

func (l *solver) Dpotrs(uplo blas.Uplo, n, nrhs int, a []float64, lda int, b []float64, ldb int) {
	if max(n, nrhs) > l.solve.tiny {
		factor, sides := triangle(uplo, blas.NoTrans, n, a, lda), dense(n, nrhs, b, ldb)
		if factor.usable() && sides.usable() && l.solve.serves(solveCost(n, nrhs, 2), func(j *Job, s *device.Stream) error {
			return cllapack.Potrs(s, uplo, In(j, factor), InOut(j, sides))
		}) {
			return
		}
	}
	l.Implementation.Dpotrs(uplo, n, nrhs, a, lda, b, ldb)
}

func (l *solver) Dpotri(uplo blas.Uplo, n int, a []float64, lda int) (ok bool) {
	if n > l.invert.tiny {
		factor := triangle(uplo, blas.NoTrans, n, a, lda)
		if factor.usable() && invertible(factor, blas.NonUnit) && l.invert.serves(invertCost(n, 2), func(j *Job, s *device.Stream) error {
			return cllapack.Potri(s, uplo, InOut(j, factor))
		}) {
			return true
		}
	}
	return l.Implementation.Dpotri(uplo, n, a, lda)
}

func (l *solver) Dtrtrs(uplo blas.Uplo, trans blas.Transpose, diag blas.Diag, n, nrhs int, a []float64, lda int, b []float64, ldb int) (ok bool) {
	if max(n, nrhs) > l.solve.tiny {
		matrix, sides := triangle(uplo, trans, n, a, lda), dense(n, nrhs, b, ldb)
		if matrix.usable() && sides.usable() && invertible(matrix, diag) && l.solve.serves(solveCost(n, nrhs, 1), func(j *Job, s *device.Stream) error {
			return cllapack.Trtrs(s, matrix.half(), diag, In(j, matrix), InOut(j, sides))
		}) {
			return true
		}
	}
	return l.Implementation.Dtrtrs(uplo, trans, diag, n, nrhs, a, lda, b, ldb)
}

func (l *solver) Dtrtri(uplo blas.Uplo, diag blas.Diag, n int, a []float64, lda int) (ok bool) {
	if n > l.invert.tiny {
		matrix := triangle(uplo, blas.NoTrans, n, a, lda)
		if matrix.usable() && invertible(matrix, diag) && l.invert.serves(invertCost(n, 1), func(j *Job, s *device.Stream) error {
			return cllapack.Trtri(s, uplo, diag, InOut(j, matrix))
		}) {
			return true
		}
	}
	return l.Implementation.Dtrtri(uplo, diag, n, a, lda)
}
