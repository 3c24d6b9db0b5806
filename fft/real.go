package fft

import (
	"errors"
	"slices"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// RealPlan transforms real arrays of one shape into spectra, and back. C is the complex type of R's precision.
//
// The spectrum of real data is its own conjugate mirror image, so along one axis only the bins 0 to n/2 are kept. That
// halved axis is the last that [Axes] names, and by default the last of all. A plan is safe for concurrent use.
type RealPlan[R Real, C Complex] struct {
	core   *core
	halved int
}

// NewRealPlan returns a plan for real arrays of the given shape on dev. A transformed axis may have any length but 0.
//
// It builds what Forward needs for contiguous arrays. Inverse, or another layout, may need more at its first use.
func NewRealPlan[R Real, C Complex](dev *device.Device, shape []int, opts ...Option) (*RealPlan[R, C], error) {
	c, halved, err := newRealCore(engineOf(dev), operand{kernels.TypeOf[R](), slices.Clone(shape)}, kernels.TypeOf[C](), opts)
	if err != nil {
		return nil, from("NewRealPlan", err)
	}
	return &RealPlan[R, C]{c, halved}, nil
}

func newRealCore(dev *engine.Device, signal operand, bins kernels.Type, opts []Option) (c *core, halved int, err error) {
	o, err := readOptions(signal.shape, opts)
	if err != nil {
		return nil, 0, err
	}
	last := len(o.axes) - 1
	halved = o.axes[last]
	g := newGrid(signal.shape, slices.Concat(o.axes[last:], lastFirst(o.axes[:last])), true)
	shape := g.spectrumShape()
	c, err = newCore(dev, blueprint{
		names:  [2]string{"RealForward", "RealInverse"},
		signal: signal, result: operand{bins, shape[:g.rank]}, recipe: g.transform(o.scaling), invertible: true,
		coincide: func(result, signal *engine.View) bool {
			within, ok := signalIn(result, halved, signal.Shape[halved])
			return ok && engine.Same(&within, signal)
		},
	})
	return c, halved, err
}

// signalIn returns signals of n points that start where each of a spectrum's runs along an axis does.
func signalIn(spectrum *engine.View, axis, n int) (engine.View, bool) {
	v := spectrum.RealParts()
	v.Shape[axis], v.Strides[axis] = n, 1
	return v, spectrum.Strides[axis] == 1 || spectrum.Shape[axis] == 1
}

// SpectrumShape returns the shape of a spectrum: that of the plan, with n/2+1 for the halved axis.
func (p *RealPlan[R, C]) SpectrumShape() []int { return orZero(p).core.resultShape() }

// Forward computes the bins of [Plan.Forward] for real src, and its terms apply. To work in place, src must be
// [RealPlan.SignalIn] of dst.
func (p *RealPlan[R, C]) Forward(s *device.Stream, dst device.Array[C], src device.Array[R]) error {
	return from("Forward", orZero(p).core.run(s, call{dst: args.View(dst), src: args.View(src)}))
}

// Inverse computes the real part of [Plan.Inverse] for the whole spectrum that src is half of. So an imaginary part
// that the spectrum of real data cannot have, as in bin 0, is ignored.
//
// src is left as it is, unless dst is [RealPlan.SignalIn] of it.
func (p *RealPlan[R, C]) Inverse(s *device.Stream, dst device.Array[R], src device.Array[C]) error {
	return from("Inverse", orZero(p).core.run(s, call{dst: args.View(dst), src: args.View(src), inverse: true}))
}

// SignalIn returns the real array of the plan's shape that lies in a spectrum's own memory, for transforms in place.
// Each signal along the halved axis starts where its bins do, and those must be adjacent. Closing either array closes both.
func (p *RealPlan[R, C]) SignalIn(spectrum device.Array[C]) (device.Array[R], error) {
	v, err := orZero(p).signalIn(args.View(spectrum))
	return device.Array[R](engine.ArrayOf[R](v)), from("SignalIn", err)
}

func (p *RealPlan[R, C]) signalIn(spectrum engine.View) (engine.View, error) {
	if err := p.core.enter(); err != nil {
		return engine.View{}, err
	}
	defer p.core.leave()
	op := engine.Operand{Name: "spectrum", View: &spectrum}
	if err := p.core.dev.Utility().Check(op); err != nil {
		return engine.View{}, err
	}
	if err := checkShapeOf(op, p.core.result.shape); err != nil {
		return engine.View{}, err
	}
	if v, ok := signalIn(&spectrum, p.halved, p.core.signal.shape[p.halved]); ok {
		return v, nil
	}
	return engine.View{}, errors.New("spectrum: its bins are not adjacent along the halved axis")
}

// Scratch is as [Plan.Scratch].
func (p *RealPlan[R, C]) Scratch() (int64, error) { return orZero(p).core.scratch() }

// Close is as [Plan.Close].
func (p *RealPlan[R, C]) Close() error {
	orZero(p).core.close()
	return nil
}
