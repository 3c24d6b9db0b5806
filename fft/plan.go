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

// Complex is the set of element types that a [Plan] transforms.
type Complex interface{ complex64 | complex128 }

// Option changes what a plan computes.
type Option func(*options)

type options struct{ axes []int }

// Axes names the axes to transform, counted from 0. The others are batch axes. By default all are transformed.
func Axes(axes ...int) Option {
	return func(o *options) { o.axes = slices.Clone(axes) }
}

// Plan transforms arrays of one shape on one device, whatever their strides. It is safe for concurrent use.
type Plan[T Complex] struct {
	dev   *engine.Device
	shape []int

	mu      sync.RWMutex // Held for reading during a call.
	backend backend      // Nil once closed.
}

// backend computes a plan's transform, on the host or with kernels.
type backend interface {
	// forward is given checked, non-empty views that are either disjoint or the same.
	forward(s *engine.Stream, dst, src *engine.View) error
	close()
}

// NewPlan returns a plan for arrays of the given shape on dev. A transformed axis may have any length but 0.
//
// It builds the kernels and tables for contiguous arrays. Another layout may need more at its first use.
func NewPlan[T Complex](dev *device.Device, shape []int, opts ...Option) (*Plan[T], error) {
	p, err := newPlan[T]((*engine.Handle)(dev).Device(), slices.Clone(shape), opts)
	if err != nil {
		return nil, fmt.Errorf("fft.NewPlan: %w", err)
	}
	return p, nil
}

func newPlan[T Complex](dev *engine.Device, shape []int, opts []Option) (*Plan[T], error) {
	typ := kernels.TypeOf[T]()
	if err := dev.Err(); err != nil {
		return nil, err
	}
	if err := dev.Supports(typ); err != nil {
		return nil, err
	}
	if err := checkShape(dev, typ, shape); err != nil {
		return nil, err
	}
	var o options
	for axis := range shape {
		o.axes = append(o.axes, axis)
	}
	for _, opt := range opts {
		opt(&o)
	}
	if err := checkAxes(shape, o.axes); err != nil {
		return nil, err
	}
	// The order of the axes changes only the rounding. Fixing it makes equal plans agree to the bit.
	slices.Sort(o.axes)
	slices.Reverse(o.axes)

	p := &Plan[T]{dev: dev, shape: shape}
	if dev.IsHost() {
		p.backend = newHost[T](shape, o.axes)
		return p, nil
	}
	backend, err := newScheduler(dev, typ, shape, o.axes)
	if err != nil {
		return nil, err
	}
	p.backend = backend
	return p, nil
}

func checkShape(dev *engine.Device, typ kernels.Type, shape []int) error {
	if len(shape) == 0 || len(shape) > engine.MaxRank {
		return fmt.Errorf("%w: shape %v must have from 1 to %d axes", engine.ErrShape, shape, engine.MaxRank)
	}
	bytes := float64(typ.Size())
	for _, extent := range shape {
		if extent < 0 {
			return fmt.Errorf("%w: shape %v has a negative length", engine.ErrShape, shape)
		}
		bytes *= float64(max(extent, 1))
	}
	if bytes > float64(dev.MaxAlloc) {
		return fmt.Errorf("%w: %v of shape %v needs %.0f bytes, and the largest buffer on %s is %d",
			engine.ErrOutOfMemory, typ, shape, bytes, dev.Name, dev.MaxAlloc)
	}
	return nil
}

func checkAxes(shape, axes []int) error {
	if len(axes) == 0 {
		return fmt.Errorf("%w: Axes names no axis", engine.ErrShape)
	}
	for i, axis := range axes {
		switch {
		case axis < 0 || axis >= len(shape):
			return fmt.Errorf("%w: axis %d is out of range for shape %v", engine.ErrShape, axis, shape)
		case slices.Contains(axes[:i], axis):
			return fmt.Errorf("%w: axis %d is repeated", engine.ErrShape, axis)
		case shape[axis] == 0:
			return fmt.Errorf("%w: axis %d of shape %v is empty", engine.ErrShape, axis, shape)
		}
	}
	return nil
}

// Forward computes
//
//	dst[k] = Σ src[j]·exp(-2πi·jk/n)
//
// along each of the plan's axes, where n is the length of that axis. dst may be src; otherwise the two must share no
// element, and src is left as it is. When the call is refused, dst is left as it is too.
func (p *Plan[T]) Forward(s *device.Stream, dst, src device.Array[T]) error {
	if err := p.transform((*engine.Stream)(s), engine.Array[T](dst).View(), engine.Array[T](src).View()); err != nil {
		return fmt.Errorf("fft.Forward: %w", err)
	}
	return nil
}

// Inverse computes
//
//	dst[j] = Σ src[k]·exp(+2πi·jk/n)
//
// along each of the plan's axes, on the terms of [Plan.Forward]. It does not divide by n, so it undoes Forward only
// up to the product of the transformed lengths.
func (p *Plan[T]) Inverse(s *device.Stream, dst, src device.Array[T]) error {
	to, from := engine.Array[T](dst).View().Conjugate(), engine.Array[T](src).View().Conjugate()
	if err := p.transform((*engine.Stream)(s), to, from); err != nil {
		return fmt.Errorf("fft.Inverse: %w", err)
	}
	return nil
}

func (p *Plan[T]) transform(s *engine.Stream, dst, src engine.View) error {
	if p == nil || p.dev == nil {
		return errNoPlan
	}
	p.mu.RLock()
	defer p.mu.RUnlock()
	if p.backend == nil {
		return fmt.Errorf("the plan: %w", engine.ErrClosed)
	}
	if err := p.checkOperands(s, &dst, &src); err != nil || dst.Len() == 0 {
		return err
	}
	return p.backend.forward(s, &dst, &src)
}

var (
	errNoPlan  = errors.New("the plan was not made by NewPlan")
	errOverlap = errors.New("dst: it shares elements with src without being the same view")
)

func (p *Plan[T]) checkOperands(s *engine.Stream, dst, src *engine.View) error {
	operands := [...]engine.Operand{{Name: "dst", View: dst}, {Name: "src", View: src}}
	if err := s.Check(operands[:]...); err != nil {
		return err
	}
	if s.Device() != p.dev {
		return fmt.Errorf("the plan belongs to another device (%s), not to the stream's (%s)", p.dev.Name, s.Device().Name)
	}
	for _, op := range operands {
		if !slices.Equal(op.View.Shape[:op.View.Rank], p.shape) {
			return engine.Named(op.Name, fmt.Errorf("%w: it is %v, and the plan is for %v", engine.ErrShape, op.View.Dims(), p.shape))
		}
	}
	if err := engine.CheckOutput("dst", dst); err != nil {
		return err
	}
	if !engine.Same(dst, src) && engine.Overlap(dst, src) {
		return errOverlap
	}
	return nil
}

// Close releases the plan's tables. Work that is already queued still completes. Closing twice is harmless.
func (p *Plan[T]) Close() error {
	if p == nil {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.backend != nil {
		p.backend.close()
		p.backend = nil
	}
	return nil
}
