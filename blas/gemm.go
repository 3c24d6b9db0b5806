package blas

import (
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

// Gemm computes
//
//	C = alpha·A·B + beta·C
//
// where A is m×k, B is k×n and C is m×n. If k is 0, C is scaled by beta.
//
// Barring overflow and underflow, each element is within
// (k+2)·u·(|alpha||A||B| + |beta||C|) of the exact result, where u is the unit
// roundoff, or three times that for a complex type.
func Gemm[T Scalar](s *device.Stream, alpha T, a, b device.Array[T], beta T, c device.Array[T]) error {
	return call("Gemm", s, func(j job) error {
		return multiply(j.s, j.product(scalars.Wide(alpha), j.of[0], j.of[1], scalars.Wide(beta), j.of[2]))
	}, in("a", a, "mk"), in("b", b, "kn"), out("c", c, "mn"))
}

// suitsVector reports whether p has one row or column, and enough multiplications to be worth building the program of [product.byVector].
func (p *product) suitsVector() bool {
	const least = 1 << 20
	return min(p.M, p.N) == 1 && count(p.Batch, p.M, p.N, p.K) >= least && p.triangles == 0 && p.narrow() == kernels.NoneNarrow
}

// byVector queues a product with one row or column as [Gemv] does. A CPU would pack the matrix, to use each element once.
func (p product) byVector(s *engine.Stream) error {
	if p.N > 1 {
		p = p.transposed()
	}
	a := storage{Shape: [2]int{p.M, p.K}}
	return matVec{a: a.lines(p.a), x: p.b.transposed(), y: p.c.transposed(), batch: p.Batch, alpha: p.alpha, beta: p.beta}.run(s)
}

// Gemmt is [Gemm] for one triangle of a square C. The other is neither read nor written.
func Gemmt[T Scalar](s *device.Stream, uplo Uplo, alpha T, a, b device.Array[T], beta T, c device.Array[T]) error {
	if err := args.Uplo(uplo); err != nil {
		return refusal("Gemmt", err)
	}
	return call("Gemmt", s, func(j job) error {
		return multiply(j.s, j.product(scalars.Wide(alpha), j.of[0], j.of[1], scalars.Wide(beta), j.of[2]).within(uplo))
	}, in("a", a, "nk"), in("b", b, "kn"), out("c", c, "nn"))
}

// within keeps p to one triangle of C.
func (p product) within(uplo Uplo) product {
	if p.triangles = lowerC; uplo == Upper {
		p.triangles = upperC
	}
	return p
}
