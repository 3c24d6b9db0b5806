package bench

import (
	"bytes"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"github.com/clnum/clnum/bench/internal/parallel"
	"github.com/clnum/clnum/internal/reference"
	"github.com/clnum/clnum/kernels"
)

// equation states each element of a result as scale·Σ left[l]·right[l] + addendScale·addend.
type equation struct {
	out         *matrix
	scale       complex128
	depth       int                                                    // The number of terms.
	terms       func(d data, item, i, j int, left, right []complex128) // It leaves out zeros at the end.
	addend      factor
	addendScale complex128

	slack int  // Roundings that the promise allows beyond those of a product.
	exact bool // It allows none at all.
}

func multiple(out *matrix, scale complex128, a factor) equation {
	return equation{out: out, scale: scale, depth: 1, terms: func(d data, item, i, j int, left, right []complex128) {
		left[0], right[0] = a.at(d, item, i, j), 1
	}}
}

func productOf(out *matrix, scale complex128, a, b factor) equation {
	_, inner := a.dims()
	below, above := a.reach()
	depth := min(inner, below+above+1)
	return equation{out: out, scale: scale, depth: depth, terms: func(d data, item, i, j int, left, right []complex128) {
		from := max(0, i-below)
		for l := from; l < min(inner, i+above+1); l++ {
			left[l-from], right[l-from] = a.at(d, item, i, l), b.at(d, item, l, j)
		}
	}}
}

// plus adds the terms of two equations.
func (e equation) plus(other equation) equation {
	return equation{out: e.out, scale: 1, depth: e.depth + other.depth, terms: func(d data, item, i, j int, left, right []complex128) {
		for _, part := range []*equation{&e, &other} {
			part.terms(d, item, i, j, left, right)
			for l := range part.depth {
				left[l] *= part.scale
			}
			left, right = left[part.depth:], right[part.depth:]
		}
	}}
}

// bound returns the multiple of the terms' magnitudes within which each element is promised to stay.
func (c *blasCall) bound() float64 {
	depth := c.depth
	switch {
	case c.exact:
		return 0
	case c.out.typ.IsHalf():
		sums := reference.GemmBound(kernels.Float32, depth)
		return sums + roundoff(c.out.typ)*(1+sums)
	case c.takes("uplo") && c.takes("k") && c.takes("b") && !c.takes("tb"): // syr2k's promise counts pairs of terms.
		depth = c.k
	}
	return reference.GemmBound(c.out.typ, depth+c.slack)
}

// cell is an element of one item in a batch.
type cell struct{ item, i, j int }

// sample returns all the elements of a small result. Of a large one it returns the corners of the first and the last
// item, and random elements, of which some lie in the last row, in the last column and on the diagonal.
func (c *blasCall) sample() (cells []cell) {
	const multiplications, least, most = 1 << 21, 16, 1 << 14
	out, batch := c.out, c.spec.batch
	count := min(max(multiplications/c.depth, least), most)
	add := func(item, i, j int) {
		i, j = swapIf(!out.stores(i, j), i, j)
		cells = append(cells, cell{item, i, j})
	}
	if out.used()*float64(batch) <= float64(count) {
		for row := range batch * out.rows {
			for j, end := out.span(row % out.rows); j < end; j++ {
				add(row/out.rows, row%out.rows, j)
			}
		}
		return cells
	}
	for corner := range 8 {
		add(corner/4*(batch-1), corner/2%2*(out.rows-1), corner%2*(out.cols-1))
	}
	for random := rand.New(rand.NewPCG(1, 2)); len(cells) < count; {
		i, j := random.IntN(out.rows), random.IntN(out.cols)
		switch len(cells) % 16 {
		case 0:
			i = out.rows - 1
		case 1:
			j = out.cols - 1
		case 2:
			j = min(i, out.cols-1)
		}
		add(random.IntN(batch), i, j)
	}
	return cells
}

// judge holds a result to its equation. A solution is put back into the product, which must give the right-hand side.
func (c *blasCall) judge(d data, result []byte) Accuracy {
	if c.out.hasGaps() && !sameGaps(c.out, d[c.out.operand], result) {
		return Accuracy{Error: 1, Worst: 1, Bound: Number(c.bound()), fault: errOtherTriangle}
	}
	inputs, outputs, scale := c.problem.split(d), slices.Concat(d[:len(d)-1], data{result}), complex128(1)
	if c.traits.has(solves) {
		inputs, outputs, scale = outputs, inputs, c.alpha
	}
	const termsAtOnce = 1 << 15
	parts := slices.Collect(slices.Chunk(c.sample(), max(1, termsAtOnce/c.depth)))
	tallies := make([]tally, len(parts))
	parallel.Each(len(parts), func(part int) {
		cells := parts[part]
		g := reference.Gemm[complex128]{
			M: 1, N: 1, K: c.depth, Batch: len(cells), Alpha: c.scale, Beta: c.addendScale,
			A: make([]complex128, len(cells)*c.depth), B: make([]complex128, len(cells)*c.depth), C: make([]complex128, len(cells)),
		}
		got, t := make([]complex128, len(cells)), &tallies[part]
		for n, at := range cells {
			if c.terms(inputs, at.item, at.i, at.j, g.A[n*g.K:], g.B[n*g.K:]); g.Beta != 0 {
				g.C[n] = c.addend.at(inputs, at.item, at.i, at.j)
			}
			got[n] = scale * load(c.out.typ, outputs[c.out.operand], c.out.index(at.item, at.i, at.j))
			t.norm = math.Hypot(t.norm, cmplx.Abs(got[n]))
		}
		e := g.Error(got)
		t.miss, t.worst = e.Relative*t.norm, e.OfBound*reference.GemmBound(kernels.Complex128, g.K)
	})
	return accuracyOf(tallies, c.bound())
}

func sameGaps(m *matrix, before, after []byte) bool {
	var changed atomic.Bool
	parallel.Each(len(before)/m.typ.Size()/m.cols, func(row int) {
		if from, to := m.gap(row); !bytes.Equal(before[from:to], after[from:to]) {
			changed.Store(true)
		}
	})
	return !changed.Load()
}
