package dropin

import (
	"gonum.org/v1/gonum/blas"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	cllapack "github.com/clnum/clnum/lapack"
)

func (l *solver) Dgetrf(m, n int, a []float64, lda int, ipiv []int) (ok bool) {
	var found []int32
	if max(m, n) > l.lu.tiny && dense(m, n, a, lda).usable() && len(ipiv) == min(m, n) &&
		l.lu.serves(luCost(m, n), func(j *Job, s *device.Stream) error {
			found = make([]int32, len(ipiv))
			pivots := stagePivots(j, found)
			err := cllapack.Getrf(s, InOut(j, dense(m, n, a, lda)), pivots)
			if ok = err == nil; !ok && !failed[*cllapack.SingularError](err) {
				return err
			}
			return pivots.Download(s, found)
		}) {
		for i, row := range found {
			ipiv[i] = int(row)
		}
		return ok
	}
	return l.Implementation.Dgetrf(m, n, a, lda, ipiv)
}

func (l *solver) Dgetrs(trans blas.Transpose, n, nrhs int, a []float64, lda int, ipiv []int, b []float64, ldb int) {
	if max(n, nrhs) > l.solve.tiny {
		factors, sides := dense(n, n, a, lda), dense(n, nrhs, b, ldb)
		if validTrans(trans) && factors.usable() && sides.usable() && arePivots(ipiv, n) &&
			l.solve.serves(solveCost(n, nrhs, 2), func(j *Job, s *device.Stream) error {
				return cllapack.Getrs(s, trans, In(j, factors), stagePivots(j, asInt32(ipiv)), InOut(j, sides))
			}) {
			return
		}
	}
	l.Implementation.Dgetrs(trans, n, nrhs, a, lda, ipiv, b, ldb)
}

func (l *solver) Dgetri(n int, a []float64, lda int, ipiv []int, work []float64, lwork int) (ok bool) {
	if n > l.invert.tiny {
		factors := dense(n, n, a, lda)
		if hasWork(work, lwork, n) && factors.usable() && arePivots(ipiv, n) && invertible(factors, blas.NonUnit) &&
			l.invert.serves(invertCost(n, 4), func(j *Job, s *device.Stream) error {
				return cllapack.Getri(s, InOut(j, factors), stagePivots(j, asInt32(ipiv)))
			}) {
			lwork = query
		}
	}
	return l.Implementation.Dgetri(n, a, lda, ipiv, work, lwork)
}

// arePivots reports whether a factorisation of order n could have left ipiv.
func arePivots(ipiv []int, n int) bool {
	for i, row := range ipiv {
		if row < i || row >= n {
			return false
		}
	}
	return len(ipiv) == n
}

func asInt32(ipiv []int) []int32 {
	pivots := make([]int32, len(ipiv))
	for i, row := range ipiv {
		pivots[i] = int32(row)
	}
	return pivots
}

// stagePivots is [In] for pivots.
func stagePivots(j *Job, pivots []int32) (a device.Array[int32]) {
	if j.err == nil {
		a, j.err = device.Upload(j.Stream(), pivots, len(pivots))
		j.buffers = append(j.buffers, engine.Array[int32](a).View().Buf)
	}
	return a
}
