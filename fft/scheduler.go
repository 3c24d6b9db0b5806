package fft

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
	kernel "github.com/clnum/clnum/kernels/fft"
)

// scheduler is the backend of an OpenCL device.
type scheduler struct{ tables }

func newScheduler(dev *engine.Device, typ kernels.Type) *scheduler {
	return &scheduler{newTables(dev, typ)}
}

// draft is how one row would do a job. Its launches have no kernels or tables yet.
type draft struct {
	choice  *kernels.Choice
	later   []kernels.Choice // The rows to try if this one fails.
	variant kernel.Variant
	legs    []leg
	err     error // Why no row is left.
}

// prepare does each job with the first of the device's choices that covers it and builds.
func (p *scheduler) prepare(jobs []job, sched *schedule) error {
	choices, err := p.dev.Choices(kernel.Family, p.typ)
	if err != nil {
		return err
	}
	drafts := make([]draft, len(jobs))
	for i, j := range jobs {
		drafts[i] = p.draft(j, choices, kernels.ErrNoVariant)
	}
	p.compile(drafts...)
	for i, j := range jobs {
		if err := p.settle(j, drafts[i], sched); err != nil {
			return fmt.Errorf("axis %d: %w", j.axis, err)
		}
	}
	return nil
}

// draft takes the first of the choices that covers j and has kernels for it. If none covers j, its error is failure.
func (p *scheduler) draft(j job, choices []kernels.Choice, failure error) draft {
	j.in.Aligned, j.out.Aligned = j.isAligned(j.in), j.isAligned(j.out)
	shape := j.tuningShape()
	for i := range choices {
		if c := &choices[i]; c.Covers(shape) {
			d := draft{choice: c, later: choices[i+1:], variant: kernel.NewVariant(p.dev.Target, p.typ, c)}
			if d.legs, failure = j.legs(d.variant); failure == nil {
				return d
			}
		}
	}
	return draft{err: failure}
}

// compile builds the programs of drafts side by side. The device keeps each result, so a failure is met again when its
// launch is completed.
func (p *scheduler) compile(drafts ...draft) {
	var programs []kernels.Program
	for _, d := range drafts {
		for l := range d.launches {
			if !slices.Contains(programs, l.design.Program) {
				programs = append(programs, l.design.Program)
			}
		}
	}
	if len(programs) < 2 {
		return
	}
	var group sync.WaitGroup
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	for _, program := range programs {
		cores <- struct{}{}
		group.Go(func() {
			_, _ = buildKernel(p.dev, program)
			<-cores
		})
	}
	group.Wait()
}

func (d *draft) launches(yield func(*launch) bool) {
	for _, g := range d.legs {
		for i := range g.launches {
			if !yield(&g.launches[i]) {
				return
			}
		}
	}
}

// settle adds the draft of j to sched, or if that does not build, the first later one that does.
func (p *scheduler) settle(j job, d draft, sched *schedule) error {
	if d.err != nil {
		return d.err
	}
	for l := range d.launches {
		switch err := p.complete(l); {
		case errors.Is(err, engine.ErrOutOfMemory):
			return err
		case err != nil:
			next := p.draft(j, d.later, err)
			p.compile(next)
			return p.settle(j, next, sched)
		}
	}
	for _, g := range d.legs {
		if d.variant.Zigzags() {
			g.zigzag(sched.passes)
		}
		sched.add(d.choice.Variant, g.run)
	}
	for l := range d.launches {
		sched.reserve(l.to)
	}
	sched.passes += len(d.legs[0].launches)
	return nil
}

// tuningShape returns the shape by which rows cover j. A prime has Bluestein's length, whichever algorithm a row takes.
func (j *job) tuningShape() kernels.Shape {
	shape := kernels.Shape{M: 1, K: 1, N: kernel.PassedLength(j.Length()), Batch: j.signals()}
	if j.Kind != kernel.Complex {
		shape.M = 2
	}
	if j.filtered() || shape.N != j.Length() {
		shape.K = 2
	}
	return shape
}

// legs drafts a job. One of several passes is cut along its outermost axis into equal chunks and a remainder.
func (j job) legs(v kernel.Variant) ([]leg, error) {
	axes := slices.DeleteFunc(j.out.order(j.rank), func(axis int) bool { return j.shape[axis] == 1 && axis != j.axis })
	outermost := axes[len(axes)-1]
	if outermost == j.axis {
		g, err := j.leg(v, 1, j.axis)
		return []leg{g}, err
	}
	each := j.shape[outermost]
	if chunk := v.Chunk(); chunk > 0 && len(j.chain(v)) > 1 {
		each = min(each, max(1, chunk/(j.signals()/each*kernel.PassedLength(j.Length()))))
	}
	var legs []leg
	for j.shape[outermost] > 0 {
		part := j
		part.shape[outermost] = min(each, j.shape[outermost])
		g, err := part.leg(v, j.shape[outermost]/part.shape[outermost], outermost)
		if err != nil {
			return nil, err
		}
		legs, j = append(legs, g), j.advanced(outermost, g.repeats*part.shape[outermost])
	}
	return legs, nil
}

// leg drafts repeats of a job, one after another along an axis.
func (j job) leg(v kernel.Variant, repeats, axis int) (leg, error) {
	g := leg{repeats: repeats}
	next := j.advanced(axis, j.shape[axis])
	next.shape = j.shape
	following := next.chain(v)
	for i, l := range j.chain(v) {
		drafted, err := newLaunch(l, v)
		if err != nil {
			return leg{}, err
		}
		after := &following[i]
		drafted.chunk = dimension{
			in: after.In.Offset - l.In.Offset, out: after.Out.Offset - l.Out.Offset,
			filter: after.Filter.Offset - l.Filter.Offset, slide: after.Origin - l.Origin,
		}
		g.launches = append(g.launches, drafted)
	}
	return g, nil
}

// complete gives l its kernel and tables, and checks a kernel whose PTX was edited.
func (p *scheduler) complete(l *launch) error {
	err := l.build(&p.tables)
	if err == nil && l.design.Program.PTX != (kernels.PTXEdit{}) {
		err = verify(p.dev, *l)
	}
	return err
}
