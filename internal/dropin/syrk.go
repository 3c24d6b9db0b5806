package dropin

import (
	"gonum.org/v1/gonum/blas"

	clblas "github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

// gonum's updates of rank k and 2k. S is real if the result is Hermitian.
type (
	rankKFunc[T, S kernels.Scalar]  func(_ native, ul blas.Uplo, t blas.Transpose, n, k int, alpha S, a []T, lda int, beta S, c []T, ldc int)
	rank2KFunc[T, S kernels.Scalar] func(_ native, ul blas.Uplo, t blas.Transpose, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta S, c []T, ldc int)
)

// rankK is syrk and herk.
func rankK[T, S kernels.Scalar](r *routes[T], host rankKFunc[T, S], mirror blas.Transpose, ul blas.Uplo, t blas.Transpose, n, k int, alpha S, a []T, lda int, beta S, c []T, ldc int) {
	if r.syrk.weighs(alpha != 0, r.flops(n, n, k)/2) && (update[T, S]{
		r: r, once: host, mirror: mirror, alpha: converted[T](alpha), beta: beta,
		a: general(t, n, k, a, lda), b: general(t, n, k, a, lda), c: triangle(ul, blas.NoTrans, n, c, ldc),
	}).offloaded() {
		return
	}
	hostRankK(host, mirror, ul, t, n, k, alpha, a, lda, beta, c, ldc)
}

// rank2K is syr2k and her2k.
func rank2K[T, S kernels.Scalar](r *routes[T], host rank2KFunc[T, S], mirror blas.Transpose, ul blas.Uplo, t blas.Transpose, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta S, c []T, ldc int) {
	if r.syrk.weighs(alpha != 0, r.flops(n, n, k)) && (update[T, S]{
		r: r, twice: host, mirror: mirror, alpha: alpha, beta: beta,
		a: general(t, n, k, a, lda), b: general(t, n, k, b, ldb), c: triangle(ul, blas.NoTrans, n, c, ldc),
	}).offloaded() {
		return
	}
	hostRank2K(host, mirror, ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}

// update is c = alpha·a·mirror(b) + beta·c on a triangle. Either once is set and
// b is a, or twice is set and the mirror image of the product is added too.
type update[T, S kernels.Scalar] struct {
	r       *routes[T]
	once    rankKFunc[T, S]
	twice   rank2KFunc[T, S]
	mirror  blas.Transpose
	alpha   T
	beta    S
	a, b, c Matrix[T]
}

func (u update[T, S]) offloaded() bool {
	if !u.a.valid() || !u.b.valid() || !u.c.usable() || u.r.isComplex && u.a.Trans != blas.NoTrans && u.a.Trans != u.mirror {
		return false
	}
	if u.alpha == 0 {
		u = u.terms(span{})
	}
	if !u.r.syrk.Offloads(u.cost()) {
		return false
	}
	u.r.syrk.offload(u)
	return true
}

// products returns the number of products, which is also that of inputs.
func (u update[T, S]) products() int {
	if u.twice != nil {
		return 2
	}
	return 1
}

func (u update[T, S]) cost() Cost {
	n, k := u.a.Rows, u.products()*u.a.Cols
	flops := u.r.flops(n, n, k) / 2
	return Cost{
		Shape: kernels.Shape{M: n, N: n, K: k, Batch: 1}, Flops: flops, Triangle: true, Padding: flops,
		Plain: u.products() == 2 && !u.r.isComplex,
		Bytes: float64(u.products()*u.a.Bytes() + traffic(u.c, u.beta != 0)), HostTasks: 1,
	}
}

func (u update[T, S]) fits(r *Route) bool { return r.Fits(u.products()*u.a.Bytes(), u.c.Bytes()) }

func (u update[T, S]) split() []task {
	i, j := halves(max(u.a.Rows, u.a.Cols))
	switch {
	case i.count == 0:
		return nil
	case u.a.Cols > u.a.Rows:
		later := u.terms(j)
		later.beta = 1
		return []task{u.terms(i), later}
	case u.c.Uplo == blas.Lower:
		i, j = j, i
	}
	corner := u.c.part(i, j)
	parts := []task{u.diagonal(i), u.diagonal(j), product[T]{u.r, u.alpha, converted[T](u.beta), u.a.rows(i), u.b.rows(j).mirrored(u.mirror), corner}}
	if u.twice == nil {
		return parts
	}
	alpha := u.alpha
	if u.mirror == hermitian {
		alpha = scalars.Conj(alpha)
	}
	return append(parts, product[T]{u.r, alpha, 1, u.b.rows(i), u.a.rows(j).mirrored(u.mirror), corner})
}

func (u update[T, S]) terms(s span) update[T, S] {
	u.a, u.b = u.a.cols(s), u.b.cols(s)
	return u
}

func (u update[T, S]) diagonal(s span) task {
	u.a, u.b, u.c = u.a.rows(s), u.b.rows(s), u.c.part(s, s)
	return u
}

func (u update[T, S]) onHost() {
	a, b, c := u.a, u.b, u.c
	if u.twice != nil {
		hostRank2K(u.twice, u.mirror, c.Uplo, a.Trans, a.Rows, a.Cols, u.alpha, a.Data, a.Stride, b.Data, b.Stride, u.beta, c.Data, c.Stride)
		return
	}
	hostRankK(u.once, u.mirror, c.Uplo, a.Trans, a.Rows, a.Cols, converted[S](u.alpha), a.Data, a.Stride, u.beta, c.Data, c.Stride)
}

func (u update[T, S]) onDevice(r *Route) ([]task, error) {
	return r.inOneJob(u, func(j *Job) error {
		s, uplo, a, c := j.Stream(), u.c.Uplo, In(j, u.a), scaledBy(j, u.beta, u.c)
		switch {
		case u.twice != nil && u.mirror == hermitian:
			return clblas.Her2k(s, uplo, u.alpha, a, In(j, u.b), converted[float64](u.beta), c)
		case u.twice != nil:
			return clblas.Syr2k(s, uplo, u.alpha, a, In(j, u.b), converted[T](u.beta), c)
		case u.mirror == hermitian:
			return clblas.Herk(s, uplo, converted[float64](u.alpha), a, converted[float64](u.beta), c)
		}
		return clblas.Syrk(s, uplo, u.alpha, a, converted[T](u.beta), c)
	})
}
