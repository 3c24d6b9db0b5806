package dropin

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/blas"

	"github.com/clnum/clnum/device"
	cllapack "github.com/clnum/clnum/lapack"
)

// Each routine of the LQ factorisation is one of QR's on the transpose. Only those allow a longer tau.

func (l *solver) Dgeqrf(m, n int, a []float64, lda int, tau, work []float64, lwork int) {
	gonum := func(lwork int) { l.Implementation.Dgeqrf(m, n, a, lda, tau, work, lwork) }
	if max(m, n) > l.qr.tiny && hasWork(work, lwork, n) && len(tau) == min(m, n) {
		l.factorise(dense(m, n, a, lda), tau, lwork, gonum)
	} else {
		gonum(lwork)
	}
}

func (l *solver) Dgelqf(m, n int, a []float64, lda int, tau, work []float64, lwork int) {
	gonum := func(lwork int) { l.Implementation.Dgelqf(m, n, a, lda, tau, work, lwork) }
	if max(m, n) > l.qr.tiny && hasWork(work, lwork, m) && len(tau) >= min(m, n) {
		l.factorise(general(blas.Trans, n, m, a, lda), tau, lwork, gonum)
	} else {
		gonum(lwork)
	}
}

func (l *solver) factorise(a Matrix[float64], tau []float64, lwork int, gonum func(lwork int)) {
	switch m, n := a.Rows, a.Cols; {
	case !a.usable():
		gonum(lwork)
	case l.qr.serves(qrCost(m, n), func(j *Job, s *device.Stream) error {
		return cllapack.Geqrf(s, InOut(j, a), stageVector(j, Out, tau[:min(m, n)]))
	}):
		gonum(query)
	default:
		factoriseOnHost(a, lwork, gonum)
	}
}

func (l *solver) Dorgqr(m, n, k int, a []float64, lda int, tau, work []float64, lwork int) {
	if m > l.reflect.tiny && hasWork(work, lwork, n) && len(tau) == k {
		lwork = l.form(dense(m, n, a, lda), tau, k, lwork)
	}
	l.Implementation.Dorgqr(m, n, k, a, lda, tau, work, lwork)
}

func (l *solver) Dorglq(m, n, k int, a []float64, lda int, tau, work []float64, lwork int) {
	if n > l.reflect.tiny && hasWork(work, lwork, m) && len(tau) >= k {
		lwork = l.form(general(blas.Trans, n, m, a, lda), tau, k, lwork)
	}
	l.Implementation.Dorglq(m, n, k, a, lda, tau, work, lwork)
}

// form returns the lwork with which to call gonum, which is a query if the device has done the work.
func (l *solver) form(a Matrix[float64], tau []float64, k, lwork int) int {
	switch m, n := a.Rows, a.Cols; {
	case k < 1 || k > n || n > m || !a.usable():
	case l.reflect.serves(formCost(m, n, k), func(j *Job, s *device.Stream) error {
		return cllapack.Orgqr(s, InOut(j, a), stageVector(j, In, tau[:k]))
	}):
		return query
	case k > mostFoundSingly && tripsBlocks(a, k):
		return n
	}
	return lwork
}

func (l *solver) Dormqr(s blas.Side, trans blas.Transpose, m, n, k int, a []float64, lda int, tau, c []float64, ldc int, work []float64, lwork int) {
	if length, vectors := side[float64](s).shape(m, n); max(m, n) > l.reflect.tiny && hasWork(work, lwork, vectors) && len(tau) == k {
		lwork = l.apply(s, trans, dense(length, k, a, lda), tau, dense(m, n, c, ldc), lwork)
	}
	l.Implementation.Dormqr(s, trans, m, n, k, a, lda, tau, c, ldc, work, lwork)
}

func (l *solver) Dormlq(s blas.Side, trans blas.Transpose, m, n, k int, a []float64, lda int, tau, c []float64, ldc int, work []float64, lwork int) {
	if length, vectors := side[float64](s).shape(m, n); max(m, n) > l.reflect.tiny && hasWork(work, lwork, vectors) && len(tau) >= k {
		lwork = l.apply(s, blas.NoTrans+blas.Trans-trans, general(blas.Trans, length, k, a, lda), tau, dense(m, n, c, ldc), lwork)
	}
	l.Implementation.Dormlq(s, trans, m, n, k, a, lda, tau, c, ldc, work, lwork)
}

// apply returns what [solver.form] does.
func (l *solver) apply(s blas.Side, trans blas.Transpose, a Matrix[float64], tau []float64, c Matrix[float64], lwork int) int {
	length, vectors := side[float64](s).shape(c.Rows, c.Cols)
	switch k := a.Cols; {
	case !validSide(s) || trans != blas.NoTrans && trans != blas.Trans || k > length || !a.usable() || !c.usable():
	case l.reflect.serves(reflectCost(length, k, vectors), func(j *Job, stream *device.Stream) error {
		return cllapack.Ormqr(stream, s, trans, In(j, a), stageVector(j, In, tau[:k]), InOut(j, c))
	}):
		return query
	case k > mostAppliedSingly && tripsBlocks(a, k):
		return vectors
	}
	return lwork
}

func (l *solver) Dgels(trans blas.Transpose, m, n, nrhs int, a []float64, lda int, b []float64, ldb int, work []float64, lwork int) bool {
	long, short, singular := max(m, n), min(m, n), false
	rows, cols := transposedIf(trans, m, n)
	stored, matrix, sides := dense(m, n, a, lda), general(trans, rows, cols, a, lda), dense(long, nrhs, b, ldb)
	usable := hasWork(work, lwork, short+max(short, nrhs)) && matrix.usable() && sides.usable()
	// gonum keeps a matrix that is not finite. It scales one with an Inf by 0, and then mostly finds it singular.
	if large := usable && !allWithin(stored, mostUnscaled); usable && (!large || allFinite(stored)) {
		solve := func(j *Job, s *device.Stream) error {
			err := leastSquares(s, InOut(j, matrix), InOut(j, sides), m == n && trans != blas.NoTrans)
			if singular = failed[*cllapack.SingularError](err); singular {
				return nil
			}
			return err
		}
		inGonum := func() bool {
			singular = !l.Implementation.Dgels(trans, m, n, nrhs, a, lda, b, ldb, work, lwork)
			if m < n {
				return !tripsBlocks(general(blas.Trans, n, m, a, lda), m)
			}
			return !tripsBlocks(stored, n)
		}
		switch blocked := short > mostFoundSingly || short > mostAppliedSingly && lwork > blockWork; {
		case max(long, nrhs) > l.qr.tiny && l.qr.serves(leastSquaresCost(long, short, nrhs), solve),
			(large || m < n && trans != blas.NoTrans && isScaled(stored, sides)) && detour(solve),
			blocked && (tried(inGonum, matrix, sides) || detour(solve)):
			lwork = query
		}
	}
	return l.Implementation.Dgels(trans, m, n, nrhs, a, lda, b, ldb, work, lwork) && !singular
}

// leastSquares is [cllapack.Gels]. Of a transposed square, that leaves in a the LQ factors where gonum promises QR's.
func leastSquares(s *device.Stream, a, b device.Array[float64], transposedSquare bool) error {
	if !transposedSquare {
		return cllapack.Gels(s, a, b)
	}
	n := a.Shape()[0]
	spare, err := device.New[float64](s, n+1, n)
	if err != nil {
		return err
	}
	defer spare.Close()
	copied, tau := spare.Slice(0, 0, n), spare.Index(0, n)
	diagonal := make([]float64, n)
	if err := cmp.Or(device.Copy(s, copied, a), cllapack.Geqrf(s, a.T(), tau), a.T().Strided(0, []int{n}, []int{n + 1}).Download(s, diagonal)); err != nil {
		return err
	}
	// gonum goes by this R, in which a column of zeros leaves an exact zero. It solves for a matrix of zeros, as Gels does.
	if slices.Contains(diagonal, 0) && slices.ContainsFunc(diagonal, func(x float64) bool { return x != 0 }) {
		return &cllapack.SingularError{}
	}
	return cllapack.Gels(s, copied, b)
}
