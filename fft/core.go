package fft

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// mostSchedules bounds the layouts that a plan remembers.
const mostSchedules = 32

// layout is what the jobs of a call depend on, besides its plan.
type layout struct {
	dst, src         side
	inPlace, inverse bool
}

// recipe returns the jobs of a call.
type recipe func(layout) []job

// operand is the type and shape of an array that a plan takes.
type operand struct {
	typ   kernels.Type
	shape []int
}

// backend turns jobs into tasks, for the host or for kernels. It is not safe for concurrent use, but its tasks are.
type backend interface {
	prepare(j job, sched *schedule) error
	close()
}

// blueprint is what makes one kind of plan differ from another.
type blueprint struct {
	names          [2]string // Of a forward and an inverse call, for the profiler.
	signal, result operand   // What a forward call reads and writes.
	recipe         recipe
	invertible     bool
	// coincide reports whether views that share elements do so in a way that the recipe serves.
	coincide func(result, signal *engine.View) bool
}

// core is what all plans share: it checks a call, and runs the schedule for its layout.
type core struct {
	blueprint
	dev *engine.Device

	life    sync.RWMutex // Held for reading during a call.
	backend backend      // Nil once closed.

	mu        sync.Mutex
	schedules map[layout]*schedule
}

func engineOf(dev *device.Device) *engine.Device { return (*engine.Handle)(dev).Device() }

// orZero lets a nil plan be refused as the zero value is.
func orZero[P any](p *P) *P {
	if p == nil {
		return new(P)
	}
	return p
}

// from names the call that an error comes from.
func from(call string, err error) error { return engine.Refusal("fft", call, err) }

// checkFits returns an error unless dev can hold and compute with such an array.
func checkFits(dev *engine.Device, op operand) error {
	if err := dev.Err(); err != nil {
		return err
	}
	if err := dev.Supports(op.typ); err != nil {
		return err
	}
	bytes := float64(op.typ.Size())
	for _, extent := range op.shape {
		bytes *= float64(max(extent, 1))
	}
	if bytes > float64(dev.MaxAlloc) {
		return fmt.Errorf("%w: %v of shape %v needs %.0f bytes, and the largest buffer on %s is %d",
			engine.ErrOutOfMemory, op.typ, op.shape, bytes, dev.Name, dev.MaxAlloc)
	}
	return nil
}

// newCore builds what a forward call on contiguous arrays needs.
func newCore(dev *engine.Device, b blueprint) (*core, error) {
	c, err := newLazyCore(dev, b)
	if err != nil {
		return nil, err
	}
	if _, err := c.scheduleFor(c.contiguous(false, false)); err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

// newLazyCore builds nothing until a call needs it.
func newLazyCore(dev *engine.Device, b blueprint) (*core, error) {
	if b.signal.typ.Real() != b.result.typ.Real() {
		return nil, fmt.Errorf("%v and %v differ in precision", b.signal.typ, b.result.typ)
	}
	for _, op := range [...]operand{b.signal, b.result} {
		if err := checkFits(dev, op); err != nil {
			return nil, err
		}
	}
	c := &core{blueprint: b, dev: dev, schedules: map[layout]*schedule{}}
	switch {
	case !dev.IsHost():
		c.backend = newScheduler(dev, complexOf(c.signal.typ))
	case b.signal.typ.IsDouble():
		c.backend = newHost[float64]()
	default:
		c.backend = newHost[float32]()
	}
	return c, nil
}

func complexOf(t kernels.Type) kernels.Type {
	if t.IsDouble() {
		return kernels.Complex128
	}
	return kernels.Complex64
}

// operands returns what a call writes and reads.
func (c *core) operands(inverse bool) (dst, src operand) {
	if inverse {
		return c.signal, c.result
	}
	return c.result, c.signal
}

func (c *core) contiguous(inverse, inPlace bool) layout {
	lay := func(s store, op operand) side {
		return side{store: s, strides: dense(s, perAxisOf(op.shape), rowMajor(len(op.shape))).strides}
	}
	dst, src := c.operands(inverse)
	return layout{lay(destination, dst), lay(source, src), inPlace, inverse}
}

func (c *core) scheduleFor(l layout) (*schedule, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if sched := c.schedules[l]; sched != nil {
		return sched, nil
	}
	sched := &schedule{typ: complexOf(c.signal.typ)}
	if slices.Contains(c.result.shape, 0) {
		return sched, nil
	}
	for _, j := range c.recipe(l) {
		j.inPlace = j.in.store == j.out.store || l.inPlace && j.in.store == source && j.out.store == destination
		if err := c.backend.prepare(j, sched); err != nil {
			return nil, fmt.Errorf("axis %d: %w", j.axis, err)
		}
		sched.reserve(j.out)
	}
	if len(c.schedules) == mostSchedules {
		clear(c.schedules)
	}
	c.schedules[l] = sched
	return sched, nil
}

var errNoPlan = errors.New("the plan was not made by NewPlan or its like")

// enter keeps the plan open until leave.
func (c *core) enter() error {
	if c == nil {
		return errNoPlan
	}
	c.life.RLock()
	if c.backend == nil {
		c.life.RUnlock()
		return fmt.Errorf("the plan: %w", engine.ErrClosed)
	}
	return nil
}

func (c *core) leave() { c.life.RUnlock() }

func (c *core) run(stream *device.Stream, k call) error {
	if err := c.enter(); err != nil {
		return err
	}
	defer c.leave()
	s := (*engine.Stream)(stream)
	inPlace, err := c.check(s, &k)
	if err != nil || k.dst.Len() == 0 {
		return err
	}
	sched, err := c.scheduleFor(layout{sideOf(destination, &k.dst), sideOf(source, &k.src), inPlace, k.inverse})
	if err != nil {
		return err
	}
	name := c.names[0]
	if k.inverse {
		name = c.names[1]
	}
	defer s.Begin("fft", name, k.dst, k.src)()
	if k.turn != nil {
		k.turn.Lock()
		defer k.turn.Unlock()
	}
	return sched.run(s, &memory{
		buffers: [stores]*engine.Buffer{source: k.src.Buf, destination: k.dst.Buf, spectrum: k.spectrum},
		bases:   [stores]int{source: baseOf(&k.src), destination: baseOf(&k.dst)},
	})
}

// scratch returns the most scratch memory, in bytes, that any call on contiguous arrays takes.
func (c *core) scratch() (int64, error) {
	if err := c.enter(); err != nil {
		return 0, from("Scratch", err)
	}
	defer c.leave()
	if err := c.dev.Err(); err != nil {
		return 0, from("Scratch", err)
	}
	alike := c.signal.typ == c.result.typ && slices.Equal(c.signal.shape, c.result.shape)
	var most int64
	for _, inverse := range [...]bool{false, c.invertible} {
		for _, inPlace := range [...]bool{false, alike} {
			sched, err := c.scheduleFor(c.contiguous(inverse, inPlace))
			if err != nil {
				return 0, from("Scratch", err)
			}
			most = max(most, sched.scratchBytes())
		}
	}
	return most, nil
}

func (c *core) close() {
	if c == nil {
		return
	}
	c.life.Lock()
	defer c.life.Unlock()
	if c.backend != nil {
		c.backend.close()
		c.backend = nil
	}
}

func (c *core) resultShape() []int {
	if c == nil {
		return nil
	}
	return slices.Clone(c.result.shape)
}
