package fft

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
	kernel "github.com/clnum/clnum/kernels/fft"
)

// mostSchedules bounds the layouts that a plan remembers.
const mostSchedules = 32

// scheduler is the backend of an OpenCL device. It makes a schedule for each layout that it meets.
type scheduler struct {
	dev   *engine.Device
	typ   kernels.Type
	shape []int
	axes  []int

	mu        sync.Mutex
	tables    tables
	schedules map[layout]*schedule
}

// layout is what a schedule depends on, besides the plan.
type layout struct {
	dst, src perAxis
	inPlace  bool
}

func newScheduler(dev *engine.Device, typ kernels.Type, shape, axes []int) (*scheduler, error) {
	p := &scheduler{dev: dev, typ: typ, shape: shape, tables: newTables(dev, typ), schedules: map[layout]*schedule{}}
	// An axis of length 1 is its own transform, but one pass must be left to copy the data.
	if p.axes = slices.DeleteFunc(slices.Clone(axes), func(axis int) bool { return shape[axis] == 1 }); len(p.axes) == 0 {
		p.axes = axes[:1]
	}
	var contiguous perAxis
	size := 1
	for axis, extent := range slices.Backward(shape) {
		contiguous[axis] = size
		size *= extent
	}
	if size == 0 {
		return p, nil
	}
	if _, err := p.scheduleFor(layout{dst: contiguous, src: contiguous}); err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

func (p *scheduler) close() { p.tables.close() }

func (p *scheduler) forward(s *engine.Stream, dst, src *engine.View) error {
	sched, err := p.scheduleFor(layout{dst.Strides, src.Strides, engine.Same(dst, src)})
	if err != nil {
		return err
	}
	return sched.run(s, dst, src)
}

func (p *scheduler) scheduleFor(l layout) (*schedule, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if sched := p.schedules[l]; sched != nil {
		return sched, nil
	}
	sched, err := p.newSchedule(l)
	if err != nil {
		return nil, err
	}
	if len(p.schedules) == mostSchedules {
		clear(p.schedules)
	}
	p.schedules[l] = sched
	return sched, nil
}

func (p *scheduler) newSchedule(l layout) (*schedule, error) {
	j := job{rank: len(p.shape), from: source, strides: [stores]perAxis{source: l.src, destination: l.dst}}
	copy(j.shape[:], p.shape)
	if l.inPlace {
		j.from = destination
	}
	var sched schedule
	var variants []string
	for i, axis := range p.axes {
		j.axis = axis
		legs, variant, err := p.choose(j)
		if err != nil {
			return nil, fmt.Errorf("axis %d: %w", axis, err)
		}
		for _, leg := range legs {
			leg.first, leg.last = i == 0, i == len(p.axes)-1
			sched.add(leg)
		}
		if !slices.Contains(variants, variant) {
			variants = append(variants, variant)
		}
		j.from = destination
	}
	sched.variant = strings.Join(variants, "+")
	return &sched, nil
}

// choose does a job with the first of the device's choices that covers it and builds.
func (p *scheduler) choose(j job) (legs []leg, variant string, err error) {
	choices, err := p.dev.Choices(kernel.Family, p.typ)
	if err != nil {
		return nil, "", err
	}
	shape := kernels.Shape{M: 1, K: 1, N: passedLength(j.shape[j.axis]), Batch: j.elements() / j.shape[j.axis]}
	for i := range choices {
		c := &choices[i]
		if !c.Covers(shape) {
			continue
		}
		legs, err = p.legs(j, kernel.NewVariant(p.dev.Target, p.typ, c))
		if err == nil || errors.Is(err, engine.ErrOutOfMemory) {
			return legs, c.Variant, err
		}
	}
	return nil, "", cmp.Or(err, kernels.ErrNoVariant)
}

func (j *job) elements() int {
	n := 1
	for _, extent := range j.shape[:j.rank] {
		n *= extent
	}
	return n
}

// legs prepares a job. One of several passes is cut along its outermost axis into equal chunks and a remainder.
func (p *scheduler) legs(j job, v kernel.Variant) ([]leg, error) {
	j.staging = v.Staging()
	chunk, total := j.staging.Chunk, j.elements()
	links, size := j.chain(v)
	axes := slices.DeleteFunc(j.innermostFirst(), func(axis int) bool { return j.shape[axis] == 1 && axis != j.axis })
	outermost := axes[len(axes)-1]
	extent := j.shape[outermost]
	each := extent
	if len(links) > 1 && chunk > 0 && outermost != j.axis {
		each = min(extent, max(1, chunk/(size/extent)))
	}
	var legs []leg
	for start := 0; start < extent; {
		j.shape[outermost] = min(each, extent-start)
		l := leg{repeats: (extent - start) / j.shape[outermost]}
		for _, s := range [...]store{source, destination} {
			l.start[s], l.step[s] = start*j.strides[s][outermost], each*j.strides[s][outermost]
		}
		links, l.scratch = j.chain(v)
		for _, link := range links {
			if link.Written = l.scratch; link.to == destination {
				link.Written = total
			}
			ready, err := p.prepare(link, v)
			if err != nil {
				return nil, err
			}
			l.launches = append(l.launches, ready)
		}
		legs = append(legs, l)
		start += l.repeats * j.shape[outermost]
	}
	return legs, nil
}

// prepare builds the kernel and the tables of a link.
func (p *scheduler) prepare(l link, v kernel.Variant) (launch, error) {
	k, err := v.Kernel(&l.Pass)
	if err != nil {
		return launch{}, err
	}
	ready, err := newLaunch(&p.tables, l, &k)
	if err != nil {
		return launch{}, err
	}
	if k.Program.PTX != (kernels.PTXEdit{}) {
		if err := verify(p.dev, p.typ, ready, k.Program); err != nil {
			return launch{}, err
		}
	}
	if ready.inValues, err = p.tables.ofStep(l.inTable); err != nil {
		return launch{}, err
	}
	ready.outValues, err = p.tables.ofStep(l.outTable)
	return ready, err
}
