package lapack

import (
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// exchanges is a run of pivots to apply.
type exchanges struct {
	first, count, step int
	skipOwnColumns     bool // The panel in which they were found has had them.
}

func forwards(n int) exchanges { return exchanges{count: n, step: 1} }

func backwards(n int) exchanges { return exchanges{first: n - 1, count: n, step: -1} }

// exchange swaps rows k and pivots[k] of A, for each k in turn. The host takes only [forwards] and [backwards].
func (w *worker[T]) exchange(a, pivots matrices, e exchanges) {
	if a.empty() {
		return
	}
	if w.onHost() {
		w.exchangeOnHost(a, pivots, e.step)
		return
	}
	gap, each := 0, w.params["WIDE"]
	if e.skipOwnColumns {
		gap = e.count
	}
	columns := a.n - gap
	if w.variant == kernels.OneItem {
		// Cores take long runs of each row.
		each = max(engine.CeilDiv(columns, w.units), w.params["span"]/e.count, 1)
	}
	w.launch("exchange", a.count*engine.CeilDiv(columns, each), engine.Out(a.buf), a.layout(), engine.In(pivots.buf), pivots.layout(),
		engine.Value([4]int{e.first, e.count, e.step}), engine.Value([4]int{columns, each, e.first, gap}))
}
