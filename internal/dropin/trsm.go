package dropin

import (
	"gonum.org/v1/gonum/blas"

	clblas "github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/kernels"
)

type trxmFunc[T kernels.Scalar] func(_ native, s blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha T, a []T, lda int, b []T, ldb int)

// trxm is trmm and trsm.
func trxm[T kernels.Scalar](r *routes[T], host trxmFunc[T], do action, s blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha T, a []T, lda int, b []T, ldb int) {
	route := choose(do, r.trmm, r.trsm)
	if order, _ := side[T](s).shape(m, n); route.weighs(alpha != 0, r.flops(m, n, order)/2) && validSide(s) && validDiag(d) &&
		(triangular[T]{r, host, do, side[T](s), d, alpha, triangle(ul, tA, order, a, lda), general(blas.NoTrans, m, n, b, ldb)}).offloaded(route) {
		return
	}
	host(native{}, s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
}

// triangular is b = alpha·a·b, or the same with the inverse of a, which stands on either side.
type triangular[T kernels.Scalar] struct {
	r     *routes[T]
	host  trxmFunc[T]
	do    action
	side  side[T]
	diag  blas.Diag
	alpha T
	a, b  Matrix[T]
}

func (t triangular[T]) offloaded(r *Route) bool {
	switch {
	case !t.a.usable() || !t.b.usable():
		return false
	case t.alpha == 0:
		return scaling(t.r, 0, t.b).offloaded()
	case !r.Offloads(t.cost()):
		return false
	}
	r.offload(t)
	return true
}

func (t triangular[T]) cost() Cost {
	s := kernels.Shape{M: t.b.Rows, N: t.b.Cols, K: t.a.Rows, Batch: 1}
	flops := t.r.flops(s.M, s.N, s.K) / 2
	return Cost{
		Shape: s, Flops: flops, Triangle: true, Padding: flops, Chain: choose(t.do, 0, s.K),
		Bytes: float64(t.a.Bytes() + traffic(t.b, true)), HostTasks: 1,
	}
}

// fits leaves room for a copy of b, without which a product cannot work in place.
func (t triangular[T]) fits(r *Route) bool { return r.Fits(t.a.Bytes(), t.b.Bytes(), t.b.Bytes()) }

func (t triangular[T]) split() []task {
	order, vectors := t.side.shape(t.b.Rows, t.b.Cols)
	from, to := halves(max(order, vectors))
	switch {
	case from.count == 0:
		return nil
	case vectors > order:
		first, second := t, t
		first.b, second.b = t.side.outer(t.b, from), t.side.outer(t.b, to)
		return []task{first, second}
	case (t.a.half() == blas.Upper) == (blas.Side(t.side) == blas.Left):
		from, to = to, from
	}
	// The elements from do not depend on the elements to.
	corner, source, target := t.a.part(t.side.coupling(to, from)), t.side.inner(t.b, from), t.side.inner(t.b, to)
	if t.do == solve {
		return []task{t.diagonal(t.alpha, from), t.side.product(t.r, -1, corner, source, t.alpha, target), t.diagonal(1, to)}
	}
	return []task{t.diagonal(t.alpha, to), t.side.product(t.r, t.alpha, corner, source, 1, target), t.diagonal(t.alpha, from)}
}

func (t triangular[T]) diagonal(alpha T, s span) task {
	t.alpha, t.a, t.b = alpha, t.a.part(s, s), t.side.inner(t.b, s)
	return t
}

func (t triangular[T]) onHost() {
	t.host(native{}, blas.Side(t.side), t.a.Uplo, t.a.Trans, t.diag, t.b.Rows, t.b.Cols, t.alpha, t.a.Data, t.a.Stride, t.b.Data, t.b.Stride)
}

func (t triangular[T]) onDevice(r *Route) ([]task, error) {
	return r.inOneJob(t, func(j *Job) error {
		return choose(t.do, clblas.Trmm[T], clblas.Trsm[T])(j.Stream(), blas.Side(t.side), t.a.half(), t.diag, t.alpha, In(j, t.a), InOut(j, t.b))
	})
}
