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
	chunk                      dimension // From one repeat of its leg to the next.
	kernel                     *engine.Kernel
	groupSize, signalsPerGroup int
	stretches                  int
	double                     bool
	twiddles                   *engine.Buffer
	values                     [stepTables]*engine.Buffer
	trailing                   []engine.Arg // The arguments that follow the pass.
}

func newLaunch(t *tables, l link, k *kernel.Kernel) (launch, error) {
	built, err := buildKernel(t.dev, k.Program)
	if err != nil {
		return launch{}, err
	}
	if k.GroupSize > built.MaxGroup {
		return launch{}, fmt.Errorf("%s needs work-groups of %d, and the limit is %d", k.Program.Name, k.GroupSize, built.MaxGroup)
	}
	ready := launch{
		link: l, kernel: built, groupSize: k.GroupSize, signalsPerGroup: k.SignalsPerGroup, stretches: max(1, k.Stretches),
		double: t.typ.IsDouble(),
	}
	var order *engine.Buffer
	if !l.sweep {
		if ready.twiddles, order, err = t.ofKernel(k); err != nil {
			return launch{}, err
		}
	}
	for i, key := range l.tables {
		if ready.values[i], err = t.ofStep(key, l.window); err != nil {
			return launch{}, err
		}
	}
	if k.InPlace {
		ready.trailing = []engine.Arg{engine.In(order), engine.Value(k.PackedRadices())}
	}
	if k.Progress > 0 {
		progress, err := t.progress(k.Progress)
		if err != nil {
			return launch{}, err
		}
		ready.trailing = []engine.Arg{engine.Out(progress)}
	}
	for _, value := range k.Extra {
		ready.trailing = append(ready.trailing, engine.Long(value))
	}
	return ready, nil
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
	grid := engine.Grid{Groups: engine.CeilDiv(pass.Signals(), l.signalsPerGroup) * l.stretches, Size: l.groupSize}
	return s.Launch(l.kernel, grid, append(append(args, scale), l.trailing...)...)
}
