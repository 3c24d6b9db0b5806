package lapack

import (
	"fmt"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// mailboxes carry the votes of a GPU's work-groups. They serve all the panels of one factorisation.
type mailboxes struct{ *engine.Buffer }

func (m *mailboxes) release() { m.Release() }

// luByRows is the kernel of panel_rows.cl, which leaves the panel's rows to be exchanged.
const luByRows = "lu_by_rows"

// kernelForLU returns the fastest kernel that can take a panel.
func (su *suite) kernelForLU(a matrices) string {
	if su.variant == kernels.Chained && a.m <= su.mostGroups(a)*su.params["ITEMS"] {
		return luByRows
	}
	return "lu"
}

// factorPanel runs a kernel of LU or QR on the panel whose corner is at (first, first) of the whole matrix.
// results is the whole vector of pivots or of tau.
func (w *worker[T]) factorPanel(mail *mailboxes, kernel string, a, results matrices, first int) {
	launch := func(groups int, own ...engine.Arg) {
		args := append([]engine.Arg{engine.Out(a.buf), a.layout(), engine.Long(a.m), engine.Int(a.n), engine.Long(first)}, own...)
		w.launch(kernel, groups, append(args, engine.Out(results.buf), results.from(0, first).layout())...)
	}
	if w.variant == kernels.OneItem {
		// A loop may run four vectors past a column. An odd number of cache lines spreads the columns over the cache's sets.
		line := 64 / kernels.TypeOf[T]().Size()
		pitch := (engine.CeilDiv(a.m+4*w.pack, line) | 1) * line
		room := w.scratch(kernels.TypeOf[T](), a.count, a.n, pitch)
		defer room.release()
		launch(a.count, engine.Out(room.buf), engine.Long(pitch))
		return
	}
	groups := w.groupsFor(kernel, a)
	steps := func(launched, from, to int, tickets *engine.Buffer) {
		launch(launched, engine.Value([4]int32{int32(from), int32(to), int32(groups), int32(a.count)}), engine.Out(mail.Buffer), engine.Out(tickets))
	}
	if groups > 1 && mail.Buffer == nil && w.err == nil {
		box := (w.params["WIDE"] + 2) * kernels.TypeOf[T]().Size() / 4
		mail.Buffer, w.err = w.stream().ZeroScratch(kernels.Uint64, a.count*2*(w.mostGroups(a)+1)*box)
	}
	switch {
	case groups == 1:
		steps(a.count, 0, a.n+1, nil)
	case w.variant == kernels.Chained:
		tickets, err := w.stream().Counts()
		w.keep(err)
		steps(2*a.count*groups, 0, a.n+1, tickets)
	default:
		for step := range a.n + 1 {
			steps(a.count*groups, step, step+1, nil)
		}
	}
}

// tile returns TILE of panel_portable.cl.
func (su *suite) tile() int { return su.params["ITEMS"] / su.params["WIDE"] * su.params["ROWS"] }

// groupsFor returns the work-groups that share each panel of a batch on a GPU.
func (su *suite) groupsFor(kernel string, a matrices) int {
	if kernel == luByRows {
		return engine.CeilDiv(a.m, su.params["ITEMS"])
	}
	if tiles := engine.CeilDiv(a.m, su.tile()); tiles > su.params["alone"] {
		return min(tiles, su.mostGroups(a))
	}
	return 1
}

// mostGroups bounds [suite.groupsFor].
func (su *suite) mostGroups(a matrices) int {
	room := 2 * su.units
	if su.variant == kernels.Chained {
		// They must all run at once, so they leave room for those of another stream. A claim names its group in a byte.
		room = min(max(su.units/2, min(su.units, 2)), 256)
	}
	return max(room/a.count, 1)
}

// checkChain checks that the work-groups of the chained variant hear from each other, which no driver promises.
// With rows of (i+1, 1), each pivot is in the last row, which the first group does not hold.
func checkChain[T Float](s *engine.Stream, su *suite) error {
	w, tall := &worker[T]{s: (*device.Stream)(s), suite: su}, 2*max(su.params["alone"]*su.tile(), su.params["ITEMS"])
	a, pivots := w.scratch(kernels.TypeOf[T](), 1, tall, 2), w.scratch(kernels.Int32, 1, 1, 2)
	defer a.release()
	defer pivots.release()
	values := make([]T, 0, 2*tall)
	for i := range tall {
		values = append(values, T(i+1), 1)
	}
	for kernel, m := range map[string]int{"lu": tall, luByRows: min(su.mostGroups(a), 2) * su.params["ITEMS"]} {
		mail := new(mailboxes)
		send(w, a, values)
		w.factorPanel(mail, kernel, a.rows(0, m), pivots, 0)
		mail.release()
		if got := fetch[int32](w, pivots); w.err == nil && (int(got[0]) != m-1 || int(got[1]) != m-1) {
			return fmt.Errorf("the %s variant is %w: it failed its known-answer check", su.variant, engine.ErrUnfit)
		}
	}
	// NVIDIA's driver tells only at a launch whether a kernel's registers allow its work-group.
	w.factorPanel(new(mailboxes), "qr", a.part(0, 0, 1, 1), a.from(1, 0), 0)
	w.factorTrapezoid(a.part(0, 0, 1, 1))
	w.keep(s.Sync())
	return w.err
}
