package blas

import "github.com/clnum/clnum/internal/engine"

// embedded computes a complex product with a real variant. A and C are read as
// real matrices of twice the width, and each element of B becomes a 2×2 block.
// The multiplications are the same as in the complex formula.
type embedded struct{ real multiplier }

func (v embedded) multiply(s *engine.Stream, p product) error {
	if imag(p.alpha) != 0 || imag(p.beta) != 0 || p.c.column != 1 {
		return throughScratch(s, p, 1, func(p product) error { return v.multiply(s, p) })
	}
	if p.a.column != 1 {
		count := p.a.distinct(p.Batch)
		rows, err := s.Clone(p.a.stored(count, p.M, p.K))
		if err != nil {
			return err
		}
		defer rows.Buf.Close()
		p.a = p.a.movedTo(contiguous(rows.Buf, p.M, p.K))
	}
	embed, err := stepFor(s.Device(), "embed", p.typ)
	if err != nil {
		return err
	}
	count := p.b.distinct(p.Batch)
	blocks, err := s.Alloc(p.typ.Real(), count, 2*p.K, 2*p.N)
	if err != nil {
		return err
	}
	defer blocks.Buf.Close()
	err = embed.launch(s, count*p.K*p.N, engine.Out(blocks.Buf), engine.In(p.b.buf), p.b.layout(),
		engine.Long(p.K), engine.Long(p.N), engine.Long(count), p.conjugation())
	if err != nil {
		return err
	}
	p.typ, p.N, p.K = p.typ.Real(), 2*p.N, 2*p.K
	p.a, p.b, p.c = p.a.asReals(), p.b.movedTo(contiguous(blocks.Buf, p.K, p.N)), p.c.asReals()
	p.b.conj = false
	return v.real.multiply(s, p)
}

// asReals reads a complex matrix whose rows are contiguous as a real one.
func (m matrix) asReals() matrix {
	return matrix{buf: m.buf, offset: 2 * m.offset, row: 2 * m.row, column: 1, batch: 2 * m.batch}
}

// stored returns a view of count matrices as they are stored, without conjugation.
func (m matrix) stored(count, rows, columns int) engine.View {
	return engine.View{
		Buf: m.buf, Offset: m.offset, Rank: 3,
		Shape: [engine.MaxRank]int{count, rows, columns}, Strides: [engine.MaxRank]int{m.batch, m.row, m.column},
	}
}

// movedTo returns to, which holds the distinct matrices of m, as the whole batch.
func (m matrix) movedTo(to matrix) matrix {
	if to.conj = m.conj; m.batch == 0 {
		to.batch = 0
	}
	return to
}
