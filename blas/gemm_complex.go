package blas

import "github.com/clnum/clnum/internal/engine"

// embedded computes a complex product with a variant that splits real numbers. A and C are
// read as real matrices of twice the width, and each element of B becomes a 2×2 block.
// The multiplications are the same as in the complex formula.
type embedded struct{ real multiplier }

func (v embedded) multiply(s *engine.Stream, p product) error {
	if imag(p.alpha) != 0 || imag(p.beta) != 0 || p.c.column != 1 {
		return throughScratch(s, p, 1, func(p product) error { return v.multiply(s, p) })
	}
	if p.a.column != 1 {
		rows, err := clone(s, p.a, p.M, p.K, p.Batch)
		if err != nil {
			return err
		}
		defer rows.buf.Release()
		p.a = rows
	}
	embed, err := stepFor(s.Device(), "embed", p.typ)
	if err != nil {
		return err
	}
	matrices := p.b.distinct(p.Batch)
	blocks, err := s.Scratch(p.typ.Real(), count(matrices, 2*p.K, 2*p.N))
	if err != nil {
		return err
	}
	defer blocks.Release()
	err = embed.launch(s, matrices*p.K*p.N, engine.Out(blocks), engine.In(p.b.buf), p.b.layout(),
		engine.Long(p.K), engine.Long(p.N), engine.Long(matrices), p.form())
	if err != nil {
		return err
	}
	p.typ, p.N, p.K = p.typ.Real(), 2*p.N, 2*p.K
	p.a, p.b, p.c = p.a.asReals(), p.b.movedTo(contiguous(blocks, p.K, p.N)), p.c.asReals()
	p.paired = true
	return v.real.multiply(s, p)
}

// asReals reads a complex matrix whose rows are contiguous as a real one.
func (m matrix) asReals() matrix {
	return matrix{buf: m.buf, offset: 2 * m.offset, row: 2 * m.row, column: 1, batch: 2 * m.batch}
}
