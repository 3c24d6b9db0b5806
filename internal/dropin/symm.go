package dropin

import (
	"gonum.org/v1/gonum/blas"

	clblas "github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/kernels"
)

type symmFunc[T kernels.Scalar] func(_ native, s blas.Side, ul blas.Uplo, m, n int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int)

// What takes the stored triangle of a matrix to the other one.
const (
	symmetric = blas.Trans
	hermitian = blas.ConjTrans
)

func symm[T kernels.Scalar](r *routes[T], host symmFunc[T], mirror blas.Transpose, s blas.Side, ul blas.Uplo, m, n int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int) {
	if order, _ := side[T](s).shape(m, n); r.symm.weighs(alpha != 0, r.flops(m, n, order)) && validSide(s) && (symmetricProduct[T]{
		product[T]{r, alpha, beta, triangle(ul, blas.NoTrans, order, a, lda), general(blas.NoTrans, m, n, b, ldb), general(blas.NoTrans, m, n, c, ldc)},
		host, mirror, side[T](s),
	}).offloaded() {
		return
	}
	host(native{}, s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc)
}

// symmetricProduct is a product whose a is symmetric or Hermitian, and stands on either side of b.
type symmetricProduct[T kernels.Scalar] struct {
	product[T]
	host   symmFunc[T]
	mirror blas.Transpose
	side   side[T]
}

func (p symmetricProduct[T]) offloaded() bool {
	switch {
	case !p.a.usable() || !p.b.usable() || !p.c.usable():
		return false
	case p.alpha == 0:
		return scaling(p.r, p.beta, p.c).offloaded()
	case !p.r.symm.Offloads(p.cost()):
		return false
	}
	p.r.symm.offload(p)
	return true
}

func (p symmetricProduct[T]) cost() Cost {
	cost := p.product.cost()
	cost.HostTasks, cost.Triangle, cost.Plain = 1, true, blas.Side(p.side) == blas.Right
	return cost
}

func (p symmetricProduct[T]) split() []task {
	order, vectors := p.side.shape(p.c.Rows, p.c.Cols)
	first, second := p, p
	switch i, j := halves(max(order, vectors)); {
	case i.count == 0:
		return nil
	case vectors > order:
		first.b, first.c, second.b, second.c = p.side.outer(p.b, i), p.side.outer(p.c, i), p.side.outer(p.b, j), p.side.outer(p.c, j)
		return []task{first, second}
	default:
		return []task{p.diagonal(i), p.offDiagonal(i, j), p.diagonal(j), p.offDiagonal(j, i)}
	}
}

func (p symmetricProduct[T]) diagonal(s span) task {
	p.a, p.b, p.c = p.a.part(s, s), p.side.inner(p.b, s), p.side.inner(p.c, s)
	return p
}

// offDiagonal adds what the elements from of b give to the elements to of c.
func (p symmetricProduct[T]) offDiagonal(to, from span) task {
	rows, cols := p.side.coupling(to, from)
	a := p.a
	if (rows.from < cols.from) != (a.Uplo == blas.Upper) {
		a = a.mirrored(p.mirror)
	}
	return p.side.product(p.r, p.alpha, a.part(rows, cols), p.side.inner(p.b, from), 1, p.side.inner(p.c, to))
}

func (p symmetricProduct[T]) onHost() {
	p.host(native{}, blas.Side(p.side), p.a.Uplo, p.c.Rows, p.c.Cols, p.alpha, p.a.Data, p.a.Stride, p.b.Data, p.b.Stride, p.beta, p.c.Data, p.c.Stride)
}

func (p symmetricProduct[T]) onDevice(r *Route) ([]task, error) {
	routine := clblas.Symm[T]
	if p.mirror == hermitian {
		routine = clblas.Hemm[T]
	}
	return r.inOneJob(p, func(j *Job) error {
		return routine(j.Stream(), blas.Side(p.side), p.a.Uplo, p.alpha, In(j, p.a), In(j, p.b), p.beta, scaledBy(j, p.beta, p.c))
	})
}
