package blas

import (
	"cmp"
	"slices"

	"github.com/clnum/clnum/internal/engine"
)

// walk is the batch axes of some operands, merged where they step as one. Axes past its rank have one element.
type walk struct {
	rank   int
	axes   [engine.MaxRank]axis
	first  [maxOperands]matrix
	output int
}

type axis struct {
	extent  int
	strides [maxOperands]int
}

// walkOf takes operands with one batch shape. The axes run forwards through the last, its fastest first.
func walkOf(operands []operand) walk {
	w := walk{output: len(operands) - 1}
	for i := range operands {
		v := &operands[i].View
		w.first[i] = matrix{buf: v.Buf, offset: v.Offset, conj: v.Conj}
		if operands[i].Axes > 0 {
			w.first[i].column = v.Strides[v.Rank-1]
		}
		if operands[i].Axes > 1 {
			w.first[i].row = v.Strides[v.Rank-2]
		}
	}
	last, axes := &operands[w.output], w.axes[:0]
	for k, extent := range last.View.Shape[:last.View.Rank-last.Axes] {
		a := axis{extent: extent}
		for i := range operands {
			if a.strides[i] = operands[i].View.Strides[k]; last.View.Strides[k] < 0 {
				w.first[i].offset += (extent - 1) * a.strides[i]
				a.strides[i] = -a.strides[i]
			}
		}
		if extent > 1 {
			axes = append(axes, a)
		}
	}
	output := w.output
	slices.SortFunc(axes, func(a, b axis) int { return cmp.Compare(a.strides[output], b.strides[output]) })
	for k := len(axes) - 1; k > 0; k-- {
		next := axes[k-1].strides
		for i := range next {
			next[i] *= axes[k-1].extent
		}
		if next == axes[k].strides {
			axes[k-1].extent *= axes[k].extent
			axes = slices.Delete(axes, k, k+1)
		}
	}
	for w.rank = len(axes); len(axes) < len(w.axes); {
		axes = append(axes, axis{extent: 1})
	}
	return w
}

func (w *walk) longestFirst() {
	for k := range w.rank {
		if w.axes[k].extent > w.axes[0].extent {
			w.axes[0], w.axes[k] = w.axes[k], w.axes[0]
		}
	}
}

// inputsFastestSecond puts next to the output's fastest axis the one on which an input is fastest, so that a tile can transpose.
func (w *walk) inputsFastestSecond() {
	for k := 2; k < w.rank; k++ {
		for i := range w.output {
			if stride := abs(w.axes[k].strides[i]); stride != 0 && stride < min(abs(w.axes[0].strides[i]), abs(w.axes[1].strides[i])) {
				w.axes[1], w.axes[k] = w.axes[k], w.axes[1]
			}
		}
	}
}

// each calls do with the operands at every index of the axes after the first few, which are left to the kernel.
func (w *walk) each(inner int, do func([maxOperands]matrix) error) error {
	calls := 1
	for _, a := range w.axes[inner:] {
		calls *= a.extent
	}
	for number := range calls {
		of := w.first
		for k := inner; k < w.rank; k++ {
			for i := range of {
				of[i].offset += number % w.axes[k].extent * w.axes[k].strides[i]
			}
			number /= w.axes[k].extent
		}
		if err := do(of); err != nil {
			return err
		}
	}
	return nil
}
