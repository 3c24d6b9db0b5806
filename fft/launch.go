package fft

import (
	"cmp"
	"fmt"

	"github.com/clnum/clnum/internal/engine"
	kernel "github.com/clnum/clnum/kernels/fft"
)

// leg is a chain of launches, repeated over equal chunks of the arrays.
type leg struct {
	launches []launch
	repeats  int
}

func (g leg) run(s *engine.Stream, m *memory) error {
	for chunk := range g.repeats {
		for i := range g.launches {
			l := &g.launches[i]
			pass := l.Pass
			in, out := pass.EndParts()
			pass.In.Offset += m.bases[l.from.store] * 2 / in
			pass.Out.Offset += m.bases[l.to.store] * 2 / out
			l.chunk.advance(&pass, chunk)
			if err := l.run(s, m, pass, l.loops); err != nil {
				return err
			}
		}
	}
	return nil
}

// zigzag reverses every other pass of a call, in which this many come before the leg.
func (g leg) zigzag(before int) {
	for i := range g.launches {
		if (before+i)%2 == 1 {
			g.launches[i].Reverse()
		}
	}
}

func (d dimension) advance(pass *kernel.Pass, steps int) {
	pass.In.Offset += steps * d.in
	pass.Out.Offset += steps * d.out
	pass.Filter.Offset += steps * d.filter
	pass.Origin += steps * d.slide
}

// launch is a link with its kernel and tables.
type launch struct {
	link
	design kernel.Kernel
	chunk  dimension // From one repeat of its leg to the next.

	// What build sets.
	kernel   *engine.Kernel
	double   bool
	twiddles *engine.Buffer
	values   [stepTables]*engine.Buffer
	trailing []engine.Arg // The arguments that follow the pass.
}

// newLaunch chooses the kernel of l, and builds nothing.
func newLaunch(l link, v kernel.Variant) (launch, error) {
	if l.sweep {
		return launch{link: l, design: v.Sweep(&l.Pass, l.chore)}, nil
	}
	k, err := v.Kernel(&l.Pass)
	return launch{link: l, design: k}, err
}

// build makes the kernel and the tables of l.
func (l *launch) build(t *tables) (err error) {
	k := &l.design
	if l.kernel, err = buildKernel(t.dev, k.Program); err != nil {
		return err
	}
	if k.GroupSize > l.kernel.MaxGroup {
		return fmt.Errorf("%s needs work-groups of %d, and the limit is %d", k.Program.Name, k.GroupSize, l.kernel.MaxGroup)
	}
	k.Program.Source, l.double = "", t.typ.IsDouble() // The device has a copy of the text, so a plan keeps none.
	var order *engine.Buffer
	if !l.sweep {
		if l.twiddles, order, err = t.ofKernel(k); err != nil {
			return err
		}
	}
	for i, key := range l.tables {
		if l.values[i], err = t.ofStep(key, l.window); err != nil {
			return err
		}
	}
	if k.InPlace {
		l.trailing = []engine.Arg{engine.In(order), engine.Value(k.PackedRadices())}
	}
	if k.Progress > 0 {
		progress, err := t.progress(k.Progress)
		if err != nil {
			return err
		}
		l.trailing = []engine.Arg{engine.Out(progress)}
	}
	for _, value := range k.Extra {
		l.trailing = append(l.trailing, engine.Long(value))
	}
	return nil
}

// run queues pass once for each point of loops.
func (l *launch) run(s *engine.Stream, m *memory, pass kernel.Pass, loops []dimension) error {
	if len(loops) > 0 {
		for range loops[0].count {
			if err := l.run(s, m, pass, loops[1:]); err != nil {
				return err
			}
			loops[0].advance(&pass, 1)
		}
		return nil
	}
	values := l.values
	values[filterTable] = cmp.Or(values[filterTable], m.buffers[spectrum])
	args := append(make([]engine.Arg, 0, 20), engine.In(m.buffers[l.from.store]), engine.Out(m.buffers[l.to.store]), engine.In(l.twiddles))
	for _, table := range values {
		args = append(args, engine.In(table))
	}
	for _, vector := range pass.Pack() {
		args = append(args, engine.Value(vector))
	}
	scale := engine.Value(float32(pass.Scale))
	if l.double {
		scale = engine.Value(pass.Scale)
	}
	k := &l.design
	grid := engine.Grid{Groups: engine.CeilDiv(pass.Signals(), k.SignalsPerGroup) * max(1, k.Stretches), Size: k.GroupSize}
	return s.Launch(l.kernel, grid, append(append(args, scale), l.trailing...)...)
}
