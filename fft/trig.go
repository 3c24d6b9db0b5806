package fft

import (
	"fmt"
	"slices"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
	kernel "github.com/clnum/clnum/kernels/fft"
)

// Trig is a discrete cosine or sine transform, defined as in FFTW and SciPy. Each is the Fourier transform of a
// symmetric sequence of length N, and that is what a [Scaling] divides by. [Orthonormal] also weighs the end points
// so that the transform is an orthogonal matrix.
type Trig int

// The transforms. Sums run over all j, and a term in braces counts half.
const (
	DCT1 Trig = iota + 1 // y[k] = 2Σ x[j]·cos(π·j·k/(n-1)) {j = 0, n-1}; N = 2(n-1), and n ≥ 2
	DCT2                 // y[k] = 2Σ x[j]·cos(π·(j+½)·k/n); N = 2n
	DCT3                 // y[k] = 2Σ x[j]·cos(π·j·(k+½)/n) {j = 0}; N = 2n
	DCT4                 // y[k] = 2Σ x[j]·cos(π·(j+½)·(k+½)/n); N = 2n
	DST1                 // y[k] = 2Σ x[j]·sin(π·(j+1)·(k+1)/(n+1)); N = 2(n+1)
	DST2                 // y[k] = 2Σ x[j]·sin(π·(j+½)·(k+1)/n); N = 2n
	DST3                 // y[k] = 2Σ x[j]·sin(π·(j+1)·(k+½)/n) {j = n-1}; N = 2n
	DST4                 // y[k] = 2Σ x[j]·sin(π·(j+½)·(k+½)/n); N = 2n
)

// String returns a name such as "DCT2".
func (t Trig) String() string {
	switch {
	case t < DCT1 || t > DST4:
		return fmt.Sprintf("Trig(%d)", int(t))
	case t < DST1:
		return fmt.Sprint("DCT", t.number())
	default:
		return fmt.Sprint("DST", t.number())
	}
}

// number returns the type, from 1 to 4.
func (t Trig) number() int { return int(t-DCT1)%4 + 1 }

// TrigPlan takes one cosine or sine transform along the axes of real arrays of one shape. It is safe for concurrent use.
type TrigPlan[R Real] struct{ core *core }

// NewTrigPlan returns a plan for arrays of the given shape on dev, on the terms of [NewRealPlan].
func NewTrigPlan[R Real](dev *device.Device, kind Trig, shape []int, opts ...Option) (*TrigPlan[R], error) {
	c, err := newTrigCore(engineOf(dev), kind, operand{kernels.TypeOf[R](), slices.Clone(shape)}, opts)
	if err != nil {
		return nil, from("NewTrigPlan", err)
	}
	return &TrigPlan[R]{c}, nil
}

func newTrigCore(dev *engine.Device, kind Trig, signal operand, opts []Option) (*core, error) {
	if kind < DCT1 || kind > DST4 {
		return nil, fmt.Errorf("there is no transform %v", kind)
	}
	o, err := readOptions(signal.shape, opts)
	if err != nil {
		return nil, err
	}
	for _, axis := range o.axes {
		if kind == DCT1 && signal.shape[axis] < 2 {
			return nil, fmt.Errorf("%w: DCT1 needs two points, and axis %d of shape %v has one", engine.ErrShape, axis, signal.shape)
		}
	}
	recipe := func(l layout) []job { return kind.jobs(l, signal.shape, o) }
	return newCore(dev, blueprint{
		names: [2]string{"TrigForward", "TrigInverse"}, signal: signal, result: signal, recipe: recipe, invertible: true, coincide: engine.Same,
	})
}

func (t Trig) jobs(l layout, shape []int, o options) (jobs []job) {
	kind := [...]kernel.Kind{1: kernel.Type1, kernel.Type2, kernel.Type2, kernel.Type4}[t.number()]
	in, out := kernel.Samples, kernel.Bins
	if kind == kernel.Type2 && (t.number() == 3) != l.inverse {
		in, out = out, in
	}
	from, n := l.src, 1.0
	for _, axis := range lastFirst(o.axes) {
		j := job{
			Kind: kind, Points: shape[axis], Sine: t >= DST1, Ortho: o.scaling == Orthonormal,
			rank: len(shape), axis: axis, shape: perAxisOf(shape), in: from.with(in), out: l.dst.with(out), scale: 1,
		}
		if n *= float64(j.Period()); kind != kernel.Type1 {
			n *= 2
		}
		jobs, from = append(jobs, j), l.dst
	}
	return scaled(jobs, o.scaling.factor(n, l.inverse))
}

// Forward takes the plan's transform along each of its axes, on the terms of [Plan.Forward].
func (p *TrigPlan[R]) Forward(s *device.Stream, dst, src device.Array[R]) error {
	return from("Forward", orZero(p).core.run(s, call{dst: args.View(dst), src: args.View(src)}))
}

// Inverse undoes Forward, up to the factor N of each axis unless [Norm] says otherwise. Types 2 and 3 are each other's
// inverse, and types 1 and 4 their own.
func (p *TrigPlan[R]) Inverse(s *device.Stream, dst, src device.Array[R]) error {
	return from("Inverse", orZero(p).core.run(s, call{dst: args.View(dst), src: args.View(src), inverse: true}))
}

// Scratch is as [Plan.Scratch].
func (p *TrigPlan[R]) Scratch() (int64, error) { return orZero(p).core.scratch() }

// Close is as [Plan.Close].
func (p *TrigPlan[R]) Close() error {
	orZero(p).core.close()
	return nil
}
