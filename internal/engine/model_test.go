package engine_test

import (
	"iter"
	"slices"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/clnum/clnum/internal/engine"
)

// model is a view with no strides: the place in the buffer of each element, in row-major order.
type model struct {
	shape, cells []int
}

func size(shape []int) int {
	n := 1
	for _, extent := range shape {
		n *= extent
	}
	return n
}

// indices yields each index of a shape in row-major order.
func indices(shape []int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		for flat := range size(shape) {
			index := make([]int, len(shape))
			for axis, extent := range slices.Backward(shape) {
				index[axis], flat = flat%extent, flat/extent
			}
			if !yield(index) {
				return
			}
		}
	}
}

func (m model) at(index []int) int {
	flat := 0
	for axis, i := range index {
		flat = flat*m.shape[axis] + i
	}
	return m.cells[flat]
}

// remap returns the model whose element at an index is that of m at source(index).
func (m model) remap(shape []int, source func(index []int) []int) model {
	out := model{shape: shape}
	for index := range indices(shape) {
		out.cells = append(out.cells, m.at(source(index)))
	}
	return out
}

func (m model) alongAxis(axis, extent int, source func(i int) int) model {
	shape := slices.Clone(m.shape)
	shape[axis] = extent
	return m.remap(shape, func(index []int) []int { index[axis] = source(index[axis]); return index })
}

// strided reports whether some offset and strides give the cells of m.
func (m model) strided() bool {
	for index := range indices(m.shape) {
		want := m.cells[0]
		for axis, i := range index {
			unit := make([]int, len(index))
			unit[axis] = min(i, 1)
			want += i * (m.at(unit) - m.cells[0])
		}
		if m.at(index) != want {
			return false
		}
	}
	return true
}

func cellsOf(v engine.View) (cells []int) {
	for index := range indices(v.Dims()) {
		cell := v.Offset
		for axis, i := range index {
			cell += i * v.Strides[axis]
		}
		cells = append(cells, cell)
	}
	return cells
}

func repeats(cells []int) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(cells)))) < len(cells)
}

func between(t *rapid.T, low, high int, label string) int {
	return rapid.IntRange(low, high).Draw(t, label)
}

func drawOrder(t *rapid.T, rank int) []int {
	order := make([]int, rank)
	for i := range order {
		order[i] = i
	}
	return rapid.Permutation(order).Draw(t, "order")
}

// drawFactors returns a shape of n elements.
func drawFactors(t *rapid.T, n int) (shape []int) {
	for range between(t, 0, 3, "cuts") {
		divisors := []int{1}
		for d := 2; d <= n; d++ {
			if n%d == 0 {
				divisors = append(divisors, d)
			}
		}
		d := rapid.SampledFrom(divisors).Draw(t, "factor")
		shape, n = append(shape, d), n/d
	}
	return append(shape, n)
}

// viewSteps each apply one random operation to a view of at least one axis, and to its model.
var viewSteps = []func(t *rapid.T, v engine.View, m model, axis int) (engine.View, model){
	func(t *rapid.T, v engine.View, m model, _ int) (engine.View, model) {
		want := model{drawFactors(t, len(m.cells)), m.cells}
		w := v.Reshape(want.shape...)
		if !want.strided() {
			require.ErrorIs(t, w.Err(), engine.ErrShape)
			return v, m
		}
		return w, want
	},
	func(t *rapid.T, v engine.View, m model, _ int) (engine.View, model) {
		order, shape := drawOrder(t, v.Rank), make([]int, v.Rank)
		for i, axis := range order {
			shape[i] = m.shape[axis]
		}
		return v.Permute(order...), m.remap(shape, func(index []int) []int {
			source := make([]int, len(index))
			for i, axis := range order {
				source[axis] = index[i]
			}
			return source
		})
	},
	func(t *rapid.T, v engine.View, m model, axis int) (engine.View, model) {
		from := between(t, 0, m.shape[axis], "from")
		to := m.shape[axis] - between(t, 0, m.shape[axis]-from, "cut")
		return v.Slice(axis, from, to), m.alongAxis(axis, to-from, func(i int) int { return from + i })
	},
	func(t *rapid.T, v engine.View, m model, axis int) (engine.View, model) {
		step := between(t, 1, 7, "step")
		return v.Step(axis, step), m.alongAxis(axis, (m.shape[axis]+step-1)/step, func(i int) int { return i * step })
	},
	func(_ *rapid.T, v engine.View, m model, axis int) (engine.View, model) {
		return v.Reverse(axis), m.alongAxis(axis, m.shape[axis], func(i int) int { return m.shape[axis] - 1 - i })
	},
	func(t *rapid.T, v engine.View, m model, axis int) (engine.View, model) {
		if m.shape[axis] == 0 {
			return v, m
		}
		i := between(t, 0, m.shape[axis]-1, "index")
		shape := slices.Delete(slices.Clone(m.shape), axis, axis+1)
		return v.Index(axis, i), m.remap(shape, func(index []int) []int { return slices.Insert(index, axis, i) })
	},
	func(_ *rapid.T, v engine.View, m model, _ int) (engine.View, model) {
		swap := func(s []int) []int { slices.Reverse(s[max(len(s)-2, 0):]); return s }
		return v.T(), m.remap(swap(slices.Clone(m.shape)), swap)
	},
	func(t *rapid.T, v engine.View, m model, axis int) (engine.View, model) {
		if v.Rank == engine.MaxRank {
			return v, m
		}
		shape := append([]int{between(t, 1, 2, "copies")}, m.shape...)
		if m.shape[axis] == 1 {
			shape[axis+1] = between(t, 0, 3, "stretch")
		}
		return v.Broadcast(shape...), m.remap(shape, func(index []int) []int {
			index[axis+1] %= m.shape[axis]
			return index[1:]
		})
	},
}

// drawStrided returns a view with arbitrary strides, zero included, inside a vector.
func drawStrided(t *rapid.T, whole engine.View, shape []int) engine.View {
	strides, low, high := make([]int, len(shape)), 0, 0
	for axis, extent := range shape {
		strides[axis] = between(t, -24, 24, "stride")
		reach := max(extent-1, 0) * strides[axis]
		low, high = low+min(reach, 0), high+max(reach, 0)
	}
	return whole.Strided(between(t, -low, min(whole.Len()-1-high, 30-low), "offset"), shape, strides)
}
