package fft

import (
	"slices"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// Plan transforms complex arrays of one shape on one device, whatever their strides. It is safe for concurrent use.
type Plan[T Complex] struct{ core *core }

// NewPlan returns a plan for arrays of the given shape on dev. A transformed axis may have any length but 0.
//
// It builds the kernels and tables for contiguous arrays. Another layout may need more at its first use.
func NewPlan[T Complex](dev *device.Device, shape []int, opts ...Option) (*Plan[T], error) {
	c, err := newComplexCore(engineOf(dev), operand{kernels.TypeOf[T](), slices.Clone(shape)}, opts)
	if err != nil {
		return nil, from("NewPlan", err)
	}
	return &Plan[T]{c}, nil
}

func newComplexCore(dev *engine.Device, signal operand, opts []Option) (*core, error) {
	o, err := readOptions(signal.shape, opts)
	if err != nil {
		return nil, err
	}
	recipe := newGrid(signal.shape, lastFirst(o.axes), false).transform(o.scaling)
	return newCore(dev, blueprint{
		names: [2]string{"Forward", "Inverse"}, signal: signal, result: signal, recipe: recipe, invertible: true, coincide: engine.Same,
	})
}

// Forward computes
//
//	dst[k] = Σ src[j]·exp(-2πi·jk/n)
//
// along each of the plan's axes, where n is the length of that axis. dst may be src; otherwise the two must share no
// element, and src is left as it is. When the call is refused, dst is left as it is too.
func (p *Plan[T]) Forward(s *device.Stream, dst, src device.Array[T]) error {
	return from("Forward", orZero(p).core.run(s, call{dst: args.View(dst), src: args.View(src)}))
}

// Inverse computes
//
//	dst[j] = Σ src[k]·exp(+2πi·jk/n)
//
// along each of the plan's axes, on the terms of [Plan.Forward]. Unless [Norm] says otherwise it does not divide by n,
// so it undoes Forward only up to the product of the transformed lengths.
func (p *Plan[T]) Inverse(s *device.Stream, dst, src device.Array[T]) error {
	return from("Inverse", orZero(p).core.run(s, call{dst: args.View(dst), src: args.View(src), inverse: true}))
}

// Scratch returns the most bytes that a call on contiguous arrays borrows from the device, in either direction, in
// place or not. It builds whatever kernels those calls need.
func (p *Plan[T]) Scratch() (int64, error) {
	return orZero(p).core.scratch()
}

// Close releases the plan's tables. Work that is already queued still completes. Closing twice is harmless.
func (p *Plan[T]) Close() error {
	orZero(p).core.close()
	return nil
}
