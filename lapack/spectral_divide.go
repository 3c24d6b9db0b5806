package lapack

import (
	"math"
	"slices"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// division is divide and conquer on a tridiagonal or upper bidiagonal matrix, cut down to single rows.
//
// It goes a level at a time. The host deflates, in O(n) steps, the device solves the secular equations, and the host
// waits for the roots and sorts them. The next level needs only the two end elements of each vector, so the values
// cost O(n²) and do not depend on whether whole vectors are wanted. Those are built alongside, by products.
//
// A bidiagonal block has one more column than it has rows. It is squared off by a row of zeros, whose pair comes last,
// and the merge above it fills that row in. So both problems have one tree, and a bidiagonal one has order n+1.
type division[T Float] struct {
	decomposer[T]
	squared bool
	d, e    []float64

	pairs     []pair // By falling value within each block.
	equations []secular
	slots     []slot
	spare     []slot
	order     []int

	// These are the arrays of secular.cl, a row to a slot.
	onDevice struct{ slots, rows, poles, roots, weights, scales matrices }

	// Each block's vectors are rows of a block on the diagonal. A side that is not wanted is empty.
	right, left, coefficients, next matrices
}

// divide returns the falling eigenvalues of the tridiagonal matrix with diagonal d and off-diagonal e, or if squared
// the singular values of the bidiagonal one. Vectors are the rows of right and left, which the caller releases.
func (w decomposer[T]) divide(d, e []float64, squared, wantRight, wantLeft bool) (values []float64, right, left matrices) {
	n := len(d)
	if squared {
		n++
	}
	v := &division[T]{
		decomposer: w, squared: squared, d: d, e: e,
		pairs: make([]pair, n), slots: make([]slot, n), spare: make([]slot, n), order: make([]int, n),
	}
	for i := range v.pairs {
		v.pairs[i] = pair{first: 1, last: 1}
	}
	if !squared {
		// Each element of e is torn out as a matrix of rank one.
		for i := range d {
			v.pairs[i].value = d[i] - math.Abs(e[i]) - math.Abs(e[(i+n-1)%n])
		}
	}
	on, typ := &v.onDevice, kernels.TypeOf[T]()
	on.slots, on.rows = w.scratch(kernels.Int32, 1, n, 4), w.scratch(kernels.Int32, 1, n, 4)
	on.poles, on.roots, on.weights, on.scales = w.scratch(typ, 1, n, 4), w.scratch(typ, 1, n, 4), w.scratch(typ, 1, n, 1), w.scratch(typ, 1, n, 2)
	square := func(wanted bool) matrices {
		if !wanted {
			return matrices{}
		}
		return w.workspace(n, n)
	}
	v.right, v.left, v.coefficients, v.next = square(wantRight), square(wantLeft), square(wantRight || wantLeft), square(wantRight || wantLeft)
	if w.spectral.variant != kernels.OneItem {
		v.coefficients = v.coefficients.transposed() // Neighbouring work-items write neighbouring rows.
	}

	for _, level := range levels(n) {
		if v.deflate(level); w.err == nil {
			v.solve(level)
			v.combine(level)
		}
	}
	for _, a := range []matrices{on.slots, on.rows, on.poles, on.roots, on.weights, on.scales, v.coefficients, v.next} {
		a.release()
	}
	values = make([]float64, len(d))
	for i := range values {
		values[i] = v.pairs[i].value
	}
	return values, v.right.part(0, 0, min(v.right.m, len(d)), len(d)), v.left.part(0, 0, min(v.left.m, len(d)), len(d))
}

// levels returns the merges that join n rows, the smallest first. Those of a level cover all rows, and differ in size by
// at most one, so only the first level has lone rows. The last merge of a level is a largest one.
func levels(n int) (all [][]merge) {
	halve := func(from, to int) merge { return merge{from, (from + to) / 2, to} }
	level := []merge{halve(0, n)}
	for all = append(all, level); level[len(level)-1].size() > 2; all = append(all, level) {
		below := make([]merge, 0, 2*len(level))
		for _, m := range level {
			below = append(below, halve(m.from, m.middle), halve(m.middle, m.to))
		}
		level = below
	}
	slices.Reverse(all)
	return all
}

// deflate poses the secular equations of a level, and sends them to the device.
func (v *division[T]) deflate(level []merge) {
	n := len(v.pairs)
	slots, poles := make([]int32, 0, 4*n), make([]T, 0, 4*n)
	v.equations = v.equations[:0]
	for _, m := range level {
		q := secular{squared: v.squared, slots: v.slots[m.from:m.to]}
		var alpha, beta float64
		if m.from < m.middle {
			alpha, beta = v.d[m.middle-1], v.e[m.middle-1]
		}
		q.pose(m, v.pairs, alpha, beta)
		q.deflate(kernels.TypeOf[T]().Roundoff(), v.spare)
		for i := range q.slots {
			s := &q.slots[i]
			x, y := s.cos, s.sin
			if i < q.poles {
				x, y = q.scaled(s)
			}
			slots = append(slots, int32(m.from), int32(q.poles), int32(s.vector), int32(s.partner))
			poles = append(poles, T(x), T(y), T(s.first), T(s.last))
		}
		v.equations = append(v.equations, q)
	}
	send(v.worker, v.onDevice.slots, slots)
	send(v.worker, v.onDevice.poles, poles)
}

// solve finds the pairs of a level's blocks.
func (v *division[T]) solve(level []merge) {
	on := &v.onDevice
	v.forEachSlot("solve")
	v.forEachSlot("reweigh", engine.Out(on.weights.buf))
	v.forEachSlot("measure", engine.In(on.weights.buf), engine.Out(on.scales.buf))
	roots := converted[float64](fetch[T](v.worker, on.roots))
	for k, m := range level {
		q, order := &v.equations[k], v.order[m.from:m.to]
		for i := range q.poles {
			root := roots[4*(m.from+i):]
			q.slots[i].pair = pair{q.root(root[0], root[1]), root[2], root[3]}
		}
		q.rank(order)
		for row, i := range order {
			v.pairs[m.from+row] = q.slots[i].pair
		}
	}
}

func (v *division[T]) forEachSlot(kernel string, more ...engine.Arg) {
	on, n := &v.onDevice, len(v.pairs)
	args := []engine.Arg{engine.Int(n), engine.Bool(v.squared), engine.In(on.slots.buf), engine.In(on.poles.buf), engine.Out(on.roots.buf)}
	v.launchFrom(v.spectral, kernel, engine.CeilDiv(n, v.spectral.params["ITEMS"]), append(args, more...)...)
}

// combine builds the vectors of a level's blocks from those of their children.
func (v *division[T]) combine(level []merge) {
	on, w := &v.onDevice, v.coefficients
	if w.empty() {
		return
	}
	rows := make([]int32, 0, 4*len(v.pairs))
	for _, m := range level {
		for _, i := range v.order[m.from:m.to] {
			rows = append(rows, int32(m.from), int32(m.middle), int32(m.to), int32(m.from+i))
		}
	}
	send(v.worker, on.rows, rows)
	for _, side := range []*matrices{&v.right, &v.left} {
		if !side.empty() {
			v.forEachSlot("combine", engine.In(on.weights.buf), engine.In(on.scales.buf), engine.In(on.rows.buf), engine.Bool(side == &v.left),
				engine.Out(w.buf), engine.Value([2]int{w.row, w.column}))
			v.multiply(level, *side)
			*side, v.next = v.next, *side
		}
	}
}

// multiply sets the blocks of v.next to those of the coefficients times the children's vectors.
func (v *division[T]) multiply(level []merge, children matrices) {
	w, n := v.coefficients, len(v.pairs)
	if width := level[len(level)-1].size(); width <= v.spectral.params["small"] {
		v.launchFrom(v.spectral, "multiply", engine.CeilDiv(n*width, v.spectral.params["ITEMS"]), engine.Int(n), engine.Int(width), engine.In(v.onDevice.rows.buf),
			engine.In(w.buf), engine.Value([2]int{w.row, w.column}), engine.In(children.buf), engine.Out(v.next.buf), engine.Long(children.row))
		return
	}
	for _, m := range level {
		for _, child := range [][2]int{{m.from, m.middle}, {m.middle, m.to}} {
			at, k := child[0], child[1]-child[0]
			v.gemm(1, w.part(m.from, at, m.size(), k), children.part(at, at, k, k), 0, v.next.part(m.from, at, m.size(), k))
		}
	}
}
