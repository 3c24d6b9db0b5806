package blas

import (
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
)

// Trmm computes B = alpha·A·B if side is Left, and B = alpha·B·A if it is Right, where A is triangular.
func Trmm[T Scalar](s *device.Stream, side Side, uplo Uplo, diag Diag, alpha T, a, b device.Array[T]) error {
	return callSided("Trmm", s, multiplyMatrix, side, uplo, diag, alpha, a, b)
}

// fewColumns is the width up to which reading a structured matrix once for each column costs less than writing it out in full.
const fewColumns = 3

// multiplyMatrix is, unless it is small, a product of copies: of A with its zeros, most of which the kernels skip, and of B.
func multiplyMatrix(t triangular) (err error) {
	n := t.a.n
	p := product{M: n, N: t.columns, K: n, Batch: t.batch, typ: t.b.buf.Type, a: t.a.full(), b: t.b, c: t.b, alpha: t.alpha, triangles: lowerA}
	if served, err := p.inOneLaunch(t.s, t.a.upper(), asymmetric, t.unit); served || err != nil {
		return err
	}
	if t.columns <= fewColumns {
		return t.byColumns(multiplyInPlace)
	}
	fill := mapping{op: opTriangle, m: n, n: n, batch: t.batch, x: t.a.matrix, upper: t.a.above > 0}
	if t.unit {
		fill.op = opUnitTriangle
	}
	if t.a.upper() {
		p.triangles = upperA
	}
	if t.a.matrix, err = fill.toScratch(t.s); err != nil {
		return err
	}
	defer t.a.buf.Release()
	p.a = t.a.full()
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
	return mend(t.s, p)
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
	const rows = 64 // For each work-item.
	bands := engine.CeilDiv(p.M, rows)
	p.slices = 1
	return p.launch(s, st.kernel, st.grid(p.Batch*bands*p.N), engine.Long(p.Batch), engine.Long(bands), engine.Int(rows))
}
