package fft

import (
	"cmp"
	"errors"
	"slices"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
	kernel "github.com/clnum/clnum/kernels/fft"
)

// scheduler is the backend of an OpenCL device.
type scheduler struct{ tables }

func newScheduler(dev *engine.Device, typ kernels.Type) *scheduler {
	return &scheduler{newTables(dev, typ)}
}

// prepare does a job with the first of the device's choices that covers it and builds.
func (p *scheduler) prepare(j job, sched *schedule) error {
	choices, err := p.dev.Choices(kernel.Family, p.typ)
	if err != nil {
		return err
	}
	j.in.Aligned, j.out.Aligned = j.isAligned(j.in), j.isAligned(j.out)
	shape := j.tuningShape()
	for i := range choices {
		c := &choices[i]
		if !c.Covers(shape) {
			continue
		}
		var legs []leg
		v := kernel.NewVariant(p.dev.Target, p.typ, c)
		if legs, err = p.legs(j, v); errors.Is(err, engine.ErrOutOfMemory) {
			break
		}
		if err != nil {
			continue
		}
		for _, g := range legs {
			if v.Zigzags() {
				g.zigzag(sched.passes)
			}
			sched.add(c.Variant, g.run)
			for _, l := range g.launches {
				sched.reserve(l.to)
			}
		}
		sched.passes += len(legs[0].launches)
		return nil
	}
	return cmp.Or(err, kernels.ErrNoVariant)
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

// legs prepares a job. One of several passes is cut along its outermost axis into equal chunks and a remainder.
func (p *scheduler) legs(j job, v kernel.Variant) ([]leg, error) {
	axes := slices.DeleteFunc(j.out.order(j.rank), func(axis int) bool { return j.shape[axis] == 1 && axis != j.axis })
	outermost := axes[len(axes)-1]
	if outermost == j.axis {
		g, err := p.leg(j, v, 1, j.axis)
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
		g, err := p.leg(part, v, j.shape[outermost]/part.shape[outermost], outermost)
		if err != nil {
			return nil, err
		}
		legs, j = append(legs, g), j.advanced(outermost, g.repeats*part.shape[outermost])
	}
	return legs, nil
}

// leg prepares repeats of a job, one after another along an axis.
func (p *scheduler) leg(j job, v kernel.Variant, repeats, axis int) (leg, error) {
	g := leg{repeats: repeats}
	next := j.advanced(axis, j.shape[axis])
	next.shape = j.shape
	following := next.chain(v)
	for i, l := range j.chain(v) {
		ready, err := p.build(l, v)
		if err != nil {
			return leg{}, err
		}
		after := &following[i]
		ready.chunk = dimension{
			in: after.In.Offset - l.In.Offset, out: after.Out.Offset - l.Out.Offset,
			filter: after.Filter.Offset - l.Filter.Offset, slide: after.Origin - l.Origin,
		}
		g.launches = append(g.launches, ready)
	}
	return g, nil
}

// build makes the kernel and the tables of a link.
func (p *scheduler) build(l link, v kernel.Variant) (launch, error) {
	if l.sweep {
		return newLaunch(&p.tables, l, new(v.Sweep(&l.Pass, l.chore)))
	}
	k, err := v.Kernel(&l.Pass)
	if err != nil {
		return launch{}, err
	}
	ready, err := newLaunch(&p.tables, l, &k)
	if err == nil && k.Program.PTX != (kernels.PTXEdit{}) {
		err = verify(p.dev, ready, k.Program)
	}
	return ready, err
}
