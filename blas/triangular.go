package blas

import (
	"math/cmplx"

	"github.com/clnum/clnum/internal/engine"
)

// triangular is a batch of B = alpha·A·B or B = alpha·A⁻¹·B, where A is triangular and B is not empty.
type triangular struct {
	s              *engine.Stream
	a              lines
	unit           bool
	b              matrix
	columns, batch int
	alpha          complex128
}

// stored returns the same work on the elements of B as they are stored.
func (t triangular) stored() triangular {
	if t.b.conj {
		t.a.conj, t.b.conj, t.alpha = !t.a.conj, false, cmplx.Conj(t.alpha)
	}
	return t
}

// flags are those of triangle.cl.
func (t *triangular) flags() engine.Arg {
	return engine.Int(flags(t.a.transposed, t.a.upper(), t.a.conj, t.unit))
}

// part returns the system of n rows from i.
func (t triangular) part(i, n int) triangular {
	t.a, t.b = t.a.block(i, i, n, n), t.b.at(i, 0)
	return t
}

// link is what solved rows take from others: B = beta·B - A·X, where A is rows×terms.
type link struct {
	a           lines
	x, b        matrix
	rows, terms int
	beta        complex128
}

// inHalves solves t by cutting it, at multiples of leaf, into systems no larger than that and the links between them.
func (t triangular) inHalves(leaf int, solve func(triangular) error, subtract func(link) error) error {
	n := t.a.n
	if n <= leaf {
		return solve(t)
	}
	cut := roundUp(n/2, leaf)
	// In a band, only the rows near the cut meet.
	before, after := min(cut, t.a.depth()), min(n-cut, t.a.depth())
	first, second := t.part(0, cut), t.part(cut, n-cut)
	row, column, l := cut, cut-before, link{rows: after, terms: before, beta: t.alpha}
	if t.a.upper() {
		first, second, row, column, l.rows, l.terms = second, first, column, row, before, after
	}
	l.a, l.x, l.b = t.a.block(row, column, l.rows, l.terms), t.b.at(column, 0), t.b.at(row, 0)
	if err := first.inHalves(leaf, solve, subtract); err != nil {
		return err
	}
	if err := subtract(l); err != nil {
		return err
	}
	second.alpha = 1
	return second.inHalves(leaf, solve, subtract)
}

// byColumns calls do for each column of B, as one batch where it can.
func (t triangular) byColumns(do func(triangular) error) error {
	columns := t.columns
	if t.columns = 1; t.batch == 1 {
		t.batch, t.a.batch, t.b.batch, columns = columns, 0, t.b.column, 1
	}
	for j := range columns {
		one := t
		one.b = t.b.at(0, j)
		if err := do(one); err != nil {
			return err
		}
	}
	return nil
}
