package blas

import (
	"cmp"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/scalars"
)

// Symm computes C = alpha·A·B + beta·C if side is Left, and C = alpha·B·A + beta·C
// if it is Right, where A is symmetric and one triangle of it is read.
func Symm[T Scalar](s *device.Stream, side Side, uplo Uplo, alpha T, a, b device.Array[T], beta T, c device.Array[T]) error {
	return callSymm("Symm", s, symmetric, side, uplo, alpha, a, b, beta, c)
}

// Hemm is [Symm] for a Hermitian A.
func Hemm[T Scalar](s *device.Stream, side Side, uplo Uplo, alpha T, a, b device.Array[T], beta T, c device.Array[T]) error {
	return callSymm("Hemm", s, hermitian, side, uplo, alpha, a, b, beta, c)
}

func callSymm[T Scalar](routine string, s *device.Stream, mirror symmetry, side Side, uplo Uplo, alpha T, a, b device.Array[T], beta T, c device.Array[T]) error {
	if err := cmp.Or(args.Side(side), args.Uplo(uplo)); err != nil {
		return refusal(routine, err)
	}
	return call(routine, s, func(j job) error {
		p, uplo := j.product(scalars.Wide(alpha), j.of[0], j.of[1], scalars.Wide(beta), j.of[2]), uplo
		if side == Right {
			p.a, p.b = p.b, p.a
			p, uplo = p.transposed(), flipped(uplo)
		}
		p.K = p.M
		return j.multiplyMirrored(p, mirror, uplo)
	}, in("a", a, order(side)), in("b", b, "mn"), out("c", c, "mn"))
}

// multiplyMirrored queues a product whose A is given by one triangle.
func (j job) multiplyMirrored(p product, mirror symmetry, uplo Uplo) (err error) {
	if p.onlyScales() {
		return multiply(j.s, p)
	}
	if served, err := p.inOneLaunch(j.s, uplo == Upper, mirror, false); served || err != nil {
		return err
	}
	if p.N <= fewColumns {
		for column := 0; column < p.N && err == nil; column++ {
			err = matVec{
				a: triangleOf(p.a, uplo, p.M), x: p.b.at(0, column).transposed(), y: p.c.at(0, column).transposed(),
				batch: p.Batch, alpha: p.alpha, beta: p.beta, mirror: mirror,
			}.run(j.s)
		}
		return err
	}
	fill := mapping{op: opSymmetric, m: p.M, n: p.M, batch: p.Batch, x: p.a, y: p.a.transposed().conjugated(mirror == hermitian)}
	if mirror == hermitian {
		fill.op = opHermitian
	}
	if uplo == Upper {
		fill.x, fill.y = fill.y, fill.x
	}
	// The full matrix is stored the way that C is, since the kernels go along C's rows in memory.
	turned := p.c.byColumns()
	if turned {
		fill.x, fill.y = fill.x.conjugated(mirror == hermitian), fill.y.conjugated(mirror == hermitian)
	}
	if p.a, err = fill.toScratch(j.s); err != nil {
		return err
	}
	defer p.a.buf.Release()
	if turned {
		p.a = p.a.transposed()
	}
	return multiply(j.s, p)
}
