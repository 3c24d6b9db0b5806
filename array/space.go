package array

import (
	"cmp"
	"slices"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// space is the elements that a formula is evaluated at, on as few axes as all its views allow.
type space struct {
	rank   int
	shape  [engine.MaxRank]int // 1 past the rank.
	marked axisSet             // The axes that are reduced or scanned.
	views  []engine.View       // The formula's, then the output's. Only their buffers, offsets and strides count.
	across bool                // Axis 0 is marked, and axis 1 is faster in memory.
}

// shortLine is the length below which finding a line costs more than its elements, as with the colours of a pixel.
const shortLine = 8

// newSpace broadcasts the views to a shape, puts its axes in order from the fastest, and merges those that step as
// one. Then it moves the longest marked axis to the front, or with none marked a long axis in place of a very short one.
// A formula that offers elements keeps to row-major order.
func newSpace(shape []int, marked axisSet, f *formula, dst engine.View) *space {
	free := !f.last().offers
	sp := &space{views: append(slices.Clip(f.views), dst)}
	var strides, cost [engine.MaxRank]int
	for i := range sp.views {
		v := &sp.views[i]
		clear(strides[:])
		for axis, extent := range v.Shape[:v.Rank] {
			if at := axis + len(shape) - v.Rank; extent > 1 {
				strides[at] = v.Strides[axis]
				cost[at] += abs(v.Strides[axis])
			}
		}
		v.Strides = strides
	}
	order := make([]int, 0, engine.MaxRank)
	for axis, extent := range slices.Backward(shape) {
		if extent != 1 {
			order = append(order, axis)
		}
	}
	if free {
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(cost[a], cost[b]) })
	}
	order = sp.merge(order, shape, marked)

	longest := -1
	for axis := range order {
		if sp.marked[axis] && (longest < 0 || free && sp.shape[axis] > sp.shape[longest]) {
			longest = axis
		}
	}
	if longest < 0 && (marked != axisSet{} || len(order) == 0) {
		// Lines of one element need an axis to lie along.
		longest, order = len(order), append(order, -1)
		sp.marked[longest] = true
	}
	sp.rank, sp.across = len(order), longest > 0
	if longest < 0 && sp.shape[0] < shortLine && sp.shape[1] >= shortLine*shortLine {
		longest = 1
	}
	if longest > 0 {
		toFront(order, longest)
		toFront(sp.shape[:], longest)
		toFront(sp.marked[:], longest)
	}
	for i := range sp.views {
		clear(strides[:])
		for to, from := range order {
			if strides[to] = 1; from >= 0 {
				strides[to] = sp.views[i].Strides[from]
			}
		}
		sp.views[i].Strides = strides
	}
	return sp
}

// merge sets the shape, and returns the axes that remain. Each stands for itself and the slower ones merged with it.
func (sp *space) merge(order, shape []int, marked axisSet) []int {
	for axis := range sp.shape {
		sp.shape[axis] = 1
	}
	kept := order[:0]
	for _, axis := range order {
		last := len(kept) - 1
		joins := last >= 0 && marked[axis] == sp.marked[last]
		for i := 0; joins && i < len(sp.views); i++ {
			joins = sp.views[i].Strides[axis] == sp.shape[last]*sp.views[i].Strides[kept[last]]
		}
		if !joins {
			last, kept = last+1, append(kept, axis)
		}
		sp.shape[last] *= shape[axis]
		sp.marked[last] = marked[axis]
	}
	return kept
}

func toFront[E any](list []E, i int) {
	moved := list[i]
	copy(list[1:], list[:i])
	list[0] = moved
}

func abs(x int) int { return max(x, -x) }

func (sp *space) dst() *engine.View { return &sp.views[len(sp.views)-1] }

// rows returns the number of places on the axes after the first.
func (sp *space) rows() int { return product(sp.shape[1:]) }

// turns reports whether some view is transposed: it is not consecutive along axis 0, and is faster along axis 1.
func (sp *space) turns() bool {
	return slices.ContainsFunc(sp.views, func(v engine.View) bool {
		return v.Buf != nil && v.Strides[1] != 0 && abs(v.Strides[1]) < abs(v.Strides[0])
	})
}

// perSlice returns scratch memory with an element for each line, when axis 0 has this many slices.
// It lies in memory in the same order as the input.
func (sp *space) perSlice(s *engine.Stream, t kernels.Type, count int) (engine.View, error) {
	v := engine.View{Rank: sp.rank, Shape: sp.shape}
	v.Shape[0] = count
	size := 1
	for i := range sp.rank {
		axis := i
		if sp.across {
			axis = (i + 1) % sp.rank
		}
		v.Strides[axis] = size
		size *= v.Shape[axis]
	}
	var err error
	v.Buf, err = s.Scratch(t, size)
	return v, err
}
