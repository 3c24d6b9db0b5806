package dropin

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/lapack"

	"github.com/clnum/clnum/device"
	cllapack "github.com/clnum/clnum/lapack"
)

func (l *solver) Dsyev(jobz lapack.EVJob, uplo blas.Uplo, n int, a []float64, lda int, w, work []float64, lwork int) (ok bool) {
	if wanted := jobz == lapack.EVCompute; n > min(l.eigen.tiny, mostUnscannedEigen) &&
		hasWork(work, lwork, 3*n-1) && (wanted || jobz == lapack.EVNone) && len(w) >= n {
		matrix := triangle(uplo, blas.NoTrans, n, a, lda)
		decompose := func(j *Job, s *device.Stream) error {
			var vectors device.Array[float64]
			if wanted {
				vectors = replacing(j, dense(n, n, a, lda))
			}
			return unlessDiverged(cllapack.Syev(s, uplo, In(j, matrix), stageVector(j, Out, w[:n]), vectors))
		}
		inGonum := func() bool {
			return l.Implementation.Dsyev(jobz, uplo, n, a, lda, w, work, lwork) && isOrthonormal(dense(n, n, a, lda), n)
		}
		switch {
		case !matrix.usable():
		case !allFinite(matrix):
			return noSpectrum(w[:n])
		case n > l.eigen.tiny && l.eigen.serves(eigenCost(n, wanted), decompose),
			wanted && uplo == blas.Lower && n > mostFoundSingly && (tried(inGonum, matrix) || detour(decompose)):
			l.Implementation.Dsyev(jobz, uplo, n, a, lda, w, work, query) // Its answer to a query is false.
			return true
		}
	}
	return l.Implementation.Dsyev(jobz, uplo, n, a, lda, w, work, lwork)
}

func (l *solver) Dgesvd(jobU, jobVT lapack.SVDJob, m, n int, a []float64, lda int, s, u []float64, ldu int, vt []float64, ldvt int, work []float64, lwork int) (ok bool) {
	if k := min(m, n); max(m, n) > min(l.svd.tiny, mostUnscannedSVD) &&
		hasWork(work, lwork, max(3*k+max(m, n), 5*k)) && dense(m, n, a, lda).usable() && len(s) >= k {
		if finite := allFinite(dense(m, n, a, lda)); !finite || max(m, n) > min(l.svd.tiny, mostAppliedSingly) {
			left, right := dense(m, vectorsOf(jobU, m, k), u, ldu), dense(vectorsOf(jobVT, n, k), n, vt, ldvt)
			decompose := func(j *Job, stream *device.Stream) error {
				matrix, values := In(j, dense(m, n, a, lda)), stageVector(j, Out, s[:k])
				return unlessDiverged(cllapack.Gesvd(stream, matrix, values, outIfWanted(j, left), outIfWanted(j, right)))
			}
			inGonum := func() bool {
				norm, size := normOf(dense(m, n, a, lda)), max(m, n)
				return l.Implementation.Dgesvd(jobU, jobVT, m, n, a, lda, s, u, ldu, vt, ldvt, work, lwork) &&
					hasNorm(dense(1, k, s, k), norm, size) && isOrthonormal(left, size) && isOrthonormal(right, size)
			}
			// With less than the best workspace, gonum applies reflectors where it would multiply them out.
			applies := func() bool {
				l.Implementation.Dgesvd(jobU, jobVT, m, n, a, lda, s, u, ldu, vt, ldvt, work, query)
				return lwork < int(work[0])
			}
			switch {
			case !validVectors(left) || !validVectors(right):
			case !finite:
				return noSpectrum(s[:k])
			case l.svd.serves(svdCost(m, n, left.Cols, right.Rows), decompose),
				(k > mostFoundSingly || k > mostAppliedSingly && applies()) && (tried(inGonum, dense(m, n, a, lda)) || detour(decompose)):
				lwork = query
			}
		}
	}
	return l.Implementation.Dgesvd(jobU, jobVT, m, n, a, lda, s, u, ldu, vt, ldvt, work, lwork)
}

// vectorsOf returns how many singular vectors a job asks for, or -1 if gonum refuses it.
func vectorsOf(job lapack.SVDJob, all, thin int) int {
	switch job {
	case lapack.SVDNone:
		return 0
	case lapack.SVDStore:
		return thin
	case lapack.SVDAll:
		return all
	}
	return -1
}

func isWanted(vectors Matrix[float64]) bool { return vectors.Rows != 0 && vectors.Cols != 0 }

func validVectors(m Matrix[float64]) bool { return m.usable() || !isWanted(m) && m.Stride >= 1 }

func outIfWanted(j *Job, vectors Matrix[float64]) (a device.Array[float64]) {
	if isWanted(vectors) {
		a = Out(j, vectors)
	}
	return a
}

// unlessDiverged gives gonum its turn at a finite matrix on which the device's iteration has failed.
func unlessDiverged(err error) error { return declinedIf(failed[*cllapack.ConvergenceError](err), err) }
