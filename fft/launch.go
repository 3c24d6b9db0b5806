package fft

import (
	"fmt"

	"github.com/clnum/clnum/internal/engine"
	kernel "github.com/clnum/clnum/kernels/fft"
)

// schedule is every launch of a transform, for one layout. Once made it does not change.
type schedule struct {
	legs    []leg
	scratch [stores]int // The elements of each scratch buffer.
	variant string
}

// leg is a chain of launches, repeated over equal chunks of the arrays.
type leg struct {
	launches    []launch
	repeats     int
	start, step [stores]int // The offset of the first chunk, and from each to the next.
	scratch     int
	first, last bool // It takes the caller's input, or gives the caller's output, so their conjugation applies.
}

func (sched *schedule) add(l leg) {
	sched.legs = append(sched.legs, l)
	for i := range l.launches {
		if to := l.launches[i].to; to >= scratchA {
			sched.scratch[to] = max(sched.scratch[to], l.scratch)
		}
	}
}

// run queues the transform. It takes all its scratch first, so that a refusal leaves dst as it was.
func (sched *schedule) run(s *engine.Stream, dst, src *engine.View) error {
	buffers := [stores]*engine.Buffer{source: src.Buf, destination: dst.Buf}
	defer func() {
		buffers[scratchA].Close()
		buffers[scratchB].Close()
	}()
	for which, size := range sched.scratch {
		if size == 0 {
			continue
		}
		scratch, err := s.Alloc(dst.Buf.Type, size)
		if err != nil {
			return fmt.Errorf("scratch memory: %w", err)
		}
		buffers[which] = scratch.Buf
	}
	offsets := [stores]int{source: src.Offset, destination: dst.Offset}
	for i := range sched.legs {
		if err := sched.legs[i].run(s, &buffers, &offsets, dst.Conj, src.Conj); err != nil {
			return err
		}
	}
	return s.Submit(sched.variant)
}

func (g *leg) run(s *engine.Stream, buffers *[stores]*engine.Buffer, offsets *[stores]int, conjOut, conjIn bool) error {
	for chunk := range g.repeats {
		offset := func(of store) int { return offsets[of] + g.start[of] + chunk*g.step[of] }
		for i := range g.launches {
			l := &g.launches[i]
			pass := l.Pass
			pass.In.Offset, pass.In.Conj = offset(l.from), conjIn && g.first && i == 0
			pass.Out.Offset, pass.Out.Conj = offset(l.to), conjOut && g.last && i == len(g.launches)-1
			if err := l.run(s, buffers[l.to], buffers[l.from], pass, l.loops); err != nil {
				return err
			}
		}
	}
	return nil
}

// launch is a link with its kernel and tables.
type launch struct {
	link
	kernel                        *engine.Kernel
	groupSize, signalsPerGroup    int
	twiddles, inValues, outValues *engine.Buffer
	trailing                      []engine.Arg // The arguments that follow the pass.
}

// newLaunch leaves the tables of the steps to its caller.
func newLaunch(t *tables, l link, k *kernel.Kernel) (launch, error) {
	built, err := t.dev.Kernel(k.Program, "fft")
	if err != nil {
		return launch{}, err
	}
	if k.GroupSize > built.MaxGroup {
		return launch{}, fmt.Errorf("%s needs work-groups of %d, and the limit is %d", k.Program.Name, k.GroupSize, built.MaxGroup)
	}
	twiddles, order, err := t.ofKernel(k)
	if err != nil {
		return launch{}, err
	}
	ready := launch{link: l, kernel: built, groupSize: k.GroupSize, signalsPerGroup: k.SignalsPerGroup, twiddles: twiddles}
	if k.InPlace {
		ready.trailing = []engine.Arg{engine.In(order), engine.Int(k.Length), engine.Value(k.PackedRadices())}
	}
	for _, value := range k.Extra {
		ready.trailing = append(ready.trailing, engine.Int(value))
	}
	return ready, nil
}

// run queues pass once for each point of loops.
func (l *launch) run(s *engine.Stream, dst, src *engine.Buffer, pass kernel.Pass, loops []dimension) error {
	if len(loops) > 0 {
		for range loops[0].count {
			if err := l.run(s, dst, src, pass, loops[1:]); err != nil {
				return err
			}
			pass.In.Offset += loops[0].in
			pass.Out.Offset += loops[0].out
		}
		return nil
	}
	in, out, batch := pass.Pack()
	args := append(make([]engine.Arg, 0, 16),
		engine.In(src), engine.Out(dst), engine.In(l.twiddles), engine.In(l.inValues), engine.In(l.outValues),
		engine.Value(in), engine.Value(out), engine.Value(batch))
	grid := engine.Grid{Groups: engine.CeilDiv(pass.Signals(), l.signalsPerGroup), Size: l.groupSize}
	return s.Launch(l.kernel, grid, append(args, l.trailing...)...)
}
