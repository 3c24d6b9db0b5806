package blas

import (
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// Trmm computes B = alpha·A·B if side is Left, and B = alpha·B·A if it is Right, where A is triangular.
func Trmm[T Scalar](s *device.Stream, side Side, uplo Uplo, diag Diag, alpha T, a, b device.Array[T]) error {
	return callSided("Trmm", s, multiplyMatrix, side, uplo, diag, alpha, a, b)
}

// fewColumns is the width up to which reading a structured matrix once for each column costs less than writing it out in full.
const fewColumns = 3

// multiplyMatrix is a product of copies: of A with its zeros, most of which the kernels skip, and of B.
func multiplyMatrix(t triangular) (err error) {
	if t.columns <= fewColumns {
		return t.byColumns(multiplyInPlace)
	}
	n := t.a.n
	p := product{Shape: kernels.Shape{M: n, N: t.columns, K: n, Batch: t.batch}, typ: t.b.buf.Type, c: t.b, alpha: t.alpha, triangles: lowerA}
	fill := mapping{op: opLower, m: n, n: n, batch: t.batch, x: t.a.full()}
	if t.unit {
		fill.op = opUnitLower
	}
	if t.a.upper() {
		fill.x, p.triangles = fill.x.transposed(), upperA
	}
	if p.a, err = fill.toScratch(t.s); err != nil {
		return err
	}
	defer p.a.buf.Release()
	if t.a.upper() {
		p.a = p.a.transposed()
	}
	if p.c.byColumns() {
		p.b, err = clone(t.s, p.c.transposed(), p.N, p.M, p.Batch)
		p.b = p.b.transposed()
	} else {
		p.b, err = clone(t.s, p.c, p.M, p.N, p.Batch)
	}
	if err != nil {
		return err
	}
	defer p.b.buf.Release()
	if err := multiply(t.s, p); err != nil {
		return err
	}
	return mend(t.s, p.normalised())
}

// mend repairs the elements in which a zero of the triangle has met an Inf or NaN.
func mend(s *engine.Stream, p product) error {
	if s.Device().IsHost() {
		return hostFor(p.typ).mend(p)
	}
	st, err := stepFor(s.Device(), "mend", p.typ)
	if err != nil {
		return err
	}
	return p.launch(s, st.kernel, st.grid(p.Batch*p.M*p.N), engine.Long(p.Batch))
}
