package dropin

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/lapack"

	"github.com/clnum/clnum/device"
	cllapack "github.com/clnum/clnum/lapack"
)

// measure returns a norm or a reciprocal condition number, if the device was worth the call. Near the ends of the
// range gonum has its own ways with overflow, zeros and NaN, which decide mat's warnings, so it redoes those.
func (r lapackRoute) measure(c Cost, work func(*Job, *device.Stream) (float64, error)) (value float64, served bool) {
	served = r.serves(c, func(j *Job, s *device.Stream) (err error) {
		value, err = work(j, s)
		return declinedIf(err == nil && !ordinary(value), err)
	})
	return value, served
}

func ordinary(x float64) bool { return 0x1p-900 < x && x < 0x1p900 }

func isSumNorm(norm lapack.MatrixNorm) bool {
	return norm == lapack.MaxColumnSum || norm == lapack.MaxRowSum
}

// validNorm takes the workspace that gonum needs for sums of columns.
func validNorm(norm lapack.MatrixNorm, work []float64, columns int) bool {
	return norm == lapack.MaxAbs || norm == lapack.Frobenius || norm == lapack.MaxRowSum || norm == lapack.MaxColumnSum && len(work) >= columns
}

func (l *solver) Dlange(norm lapack.MatrixNorm, m, n int, a []float64, lda int, work []float64) float64 {
	if max(m, n) > l.norm.tiny && validNorm(norm, work, n) && dense(m, n, a, lda).usable() {
		if value, ok := l.norm.measure(normCost(m, n, whole), func(j *Job, s *device.Stream) (float64, error) {
			return cllapack.Lange(s, norm, In(j, dense(m, n, a, lda)))
		}); ok {
			return value
		}
	}
	return l.Implementation.Dlange(norm, m, n, a, lda, work)
}

func (l *solver) Dlansy(norm lapack.MatrixNorm, uplo blas.Uplo, n int, a []float64, lda int, work []float64) float64 {
	if n > l.norm.tiny && validNorm(norm, work, n) && (norm != lapack.MaxRowSum || len(work) >= n) &&
		validUplo(uplo) && dense(n, n, a, lda).usable() {
		if value, ok := l.norm.measure(normCost(n, n, whole), func(j *Job, s *device.Stream) (float64, error) {
			return cllapack.Lansy(s, norm, uplo, In(j, dense(n, n, a, lda)))
		}); ok {
			return value
		}
	}
	return l.Implementation.Dlansy(norm, uplo, n, a, lda, work)
}

func (l *solver) Dlantr(norm lapack.MatrixNorm, uplo blas.Uplo, diag blas.Diag, m, n int, a []float64, lda int, work []float64) float64 {
	rows, cols := m, min(m, n) // The rest is outside the triangle.
	if uplo == blas.Upper {
		rows, cols = min(m, n), n
	}
	if max(m, n) > l.norm.tiny && validNorm(norm, work, n) && validUplo(uplo) && validDiag(diag) && dense(m, n, a, lda).usable() {
		if value, ok := l.norm.measure(normCost(rows, cols, half), func(j *Job, s *device.Stream) (float64, error) {
			return cllapack.Lantr(s, norm, uplo, diag, In(j, dense(rows, cols, a, lda)))
		}); ok {
			return value
		}
	}
	return l.Implementation.Dlantr(norm, uplo, diag, m, n, a, lda, work)
}

func estimable(n int, a []float64, lda int, diag blas.Diag) bool {
	factors := dense(n, n, a, lda)
	return factors.usable() && invertible(factors, diag)
}

func (l *solver) Dgecon(norm lapack.MatrixNorm, n int, a []float64, lda int, anorm float64, work []float64, iwork []int) float64 {
	if n > l.estimate.tiny && isSumNorm(norm) && ordinary(anorm) &&
		len(work) >= 4*n && len(iwork) >= n && estimable(n, a, lda, blas.NonUnit) {
		if rcond, ok := l.estimate.measure(estimateCost(n, 2), func(j *Job, s *device.Stream) (float64, error) {
			return cllapack.Gecon(s, norm, In(j, dense(n, n, a, lda)), anorm)
		}); ok {
			return rcond
		}
	}
	return l.Implementation.Dgecon(norm, n, a, lda, anorm, work, iwork)
}

func (l *solver) Dpocon(uplo blas.Uplo, n int, a []float64, lda int, anorm float64, work []float64, iwork []int) float64 {
	if n > l.estimate.tiny && ordinary(anorm) &&
		len(work) >= 3*n && len(iwork) >= n && validUplo(uplo) && estimable(n, a, lda, blas.NonUnit) {
		if rcond, ok := l.estimate.measure(estimateCost(n, 2), func(j *Job, s *device.Stream) (float64, error) {
			return cllapack.Pocon(s, uplo, In(j, dense(n, n, a, lda)), anorm)
		}); ok {
			return rcond
		}
	}
	return l.Implementation.Dpocon(uplo, n, a, lda, anorm, work, iwork)
}

func (l *solver) Dtrcon(norm lapack.MatrixNorm, uplo blas.Uplo, diag blas.Diag, n int, a []float64, lda int, work []float64, iwork []int) float64 {
	if n > l.estimate.tiny && isSumNorm(norm) &&
		len(work) >= 3*n && len(iwork) >= n && validUplo(uplo) && estimable(n, a, lda, diag) {
		if rcond, ok := l.estimate.measure(estimateCost(n, 1), func(j *Job, s *device.Stream) (float64, error) {
			return cllapack.Trcon(s, norm, uplo, diag, In(j, dense(n, n, a, lda)))
		}); ok {
			return rcond
		}
	}
	return l.Implementation.Dtrcon(norm, uplo, diag, n, a, lda, work, iwork)
}
