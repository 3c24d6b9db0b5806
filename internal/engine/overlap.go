package engine

import (
	"cmp"
	"errors"
	"slices"
)

// Same reports whether v and w are the same elements in the same order. They may differ in conjugation.
func Same(v, w *View) bool {
	if v.Buf != w.Buf || v.Offset != w.Offset || !v.SameShape(w) {
		return false
	}
	for axis, extent := range v.Shape[:v.Rank] {
		if extent > 1 && v.Strides[axis] != w.Strides[axis] {
			return false
		}
	}
	return true
}

// Overlap reports whether v and w share an element. Disjoint blocks, and
// interleaved views, do not. Strides so irregular that the search gives up count as sharing.
func Overlap(v, w *View) bool {
	if v.Buf != w.Buf || v.Len() == 0 || w.Len() == 0 {
		return false
	}
	e := equation{target: w.Offset - v.Offset}
	for axis, extent := range v.Shape[:v.Rank] {
		e.add(v.Strides[axis], 0, extent-1)
	}
	for axis, extent := range w.Shape[:w.Rank] {
		e.add(-w.Strides[axis], 0, extent-1)
	}
	return e.solvable()
}

// CheckOutput returns an error if two indices of v are one element, so that writing it would race.
func CheckOutput(name string, v *View) error {
	if v.Len() == 0 || v.Contiguous() {
		return nil
	}
	// Two indices differ first on some axis, by a positive amount if they are taken in order.
	for first, extent := range v.Shape[:v.Rank] {
		if extent == 1 {
			continue
		}
		var e equation
		e.add(v.Strides[first], 1, extent-1)
		for axis := first + 1; axis < v.Rank; axis++ {
			e.add(v.Strides[axis], 1-v.Shape[axis], v.Shape[axis]-1)
		}
		if e.solvable() {
			return Named(name, errors.New("an output cannot be a broadcast view, or one whose strides overlap"))
		}
	}
	return nil
}

// equation asks for integers 0 ≤ x[i] ≤ most[i] with Σ step[i]·x[i] = target.
type equation struct {
	terms  [2 * MaxRank]term
	count  int
	target int
	budget int
}

type term struct {
	step, most int
	reach, gcd int // The largest sum of this and the later terms, and what divides every such sum.
}

// add adds step·x for low ≤ x ≤ high.
func (e *equation) add(step, low, high int) {
	if step < 0 {
		step, low, high = -step, -high, -low
	}
	e.target -= step * low
	if step == 0 || low == high {
		return
	}
	for i := range e.terms[:e.count] {
		if e.terms[i].step == step {
			e.terms[i].most += high - low
			return
		}
	}
	e.terms[e.count] = term{step: step, most: high - low}
	e.count++
}

func (e *equation) solvable() bool {
	terms := e.terms[:e.count]
	slices.SortFunc(terms, func(a, b term) int { return cmp.Compare(b.step, a.step) })
	reach, divisor := 0, 0
	for i := len(terms) - 1; i >= 0; i-- {
		reach, divisor = reach+terms[i].step*terms[i].most, gcd(divisor, terms[i].step)
		terms[i].reach, terms[i].gcd = reach, divisor
	}
	e.budget = 1 << 20
	return e.search(terms, e.target)
}

// search tries each multiple of the largest step that leaves the others a sum within their reach.
func (e *equation) search(terms []term, target int) bool {
	if len(terms) == 0 {
		return target == 0
	}
	t := terms[0]
	if target < 0 || target > t.reach || target%t.gcd != 0 {
		return false
	}
	others := t.reach - t.step*t.most
	for x := min(t.most, target/t.step); x >= 0 && target-x*t.step <= others; x-- {
		if e.budget--; e.budget < 0 || e.search(terms[1:], target-x*t.step) {
			return true
		}
	}
	return false
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
