package fft

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
	kernel "github.com/clnum/clnum/kernels/fft"
)

// ShortTime is a short-time Fourier transform of real signals of one shape: the spectra of windowed frames along their
// last axis. C is the complex type of R's precision. It is safe for concurrent use.
type ShortTime[R Real, C Complex] struct{ core *core }

// NewShortTime returns a plan for frames of len(window) samples that start hop apart. gonum's window.NewValues
// tabulates any of its windows in this form.
//
// The mode says which frames are taken. [Valid] takes those that lie within the signal. [Same] centres frame f on sample
// f·hop, until one is centred at or past the last sample. [Full] takes every frame that touches the signal, one of which
// starts with it. Samples beyond the signal are zero.
func NewShortTime[R Real, C Complex](dev *device.Device, shape []int, window []float64, hop int, mode Mode) (*ShortTime[R, C], error) {
	c, err := newShortTimeCore(engineOf(dev), operand{kernels.TypeOf[R](), slices.Clone(shape)}, kernels.TypeOf[C](),
		framing{window: slices.Clone(window), hop: hop}, mode)
	if err != nil {
		return nil, from("NewShortTime", err)
	}
	return &ShortTime[R, C]{c}, nil
}

// framing is how signals of this shape are cut. The first frame starts lead samples before the signal.
type framing struct {
	shape             []int
	window, synthesis []float64 // For the forward transform, and for the inverse.
	hop, lead, frames int
}

func newShortTimeCore(dev *engine.Device, signal operand, bins kernels.Type, f framing, mode Mode) (*core, error) {
	last := len(signal.shape) - 1
	if _, err := readOptions(signal.shape, []Option{Axes(last)}); err != nil {
		return nil, err
	}
	if err := checkFits(dev, signal); err != nil {
		return nil, err
	}
	f.shape = signal.shape
	if err := f.cut(mode); err != nil {
		return nil, err
	}
	f.synthesis = significant(f.window, signal.typ.Roundoff())
	result := operand{bins, slices.Concat(signal.shape[:last], []int{f.frames, len(f.window)/2 + 1})}
	if err := checkShape(result.shape); err != nil {
		return nil, fmt.Errorf("the spectra: %w", err)
	}
	return newCore(dev, blueprint{
		names: [2]string{"ShortTime.Forward", "ShortTime.Inverse"}, signal: signal, result: result, recipe: f.jobs, invertible: true,
	})
}

// cut sets lead and frames.
func (f *framing) cut(mode Mode) error {
	n, samples := len(f.window), f.shape[len(f.shape)-1]
	switch {
	case n == 0:
		return fmt.Errorf("%w: the window is empty", engine.ErrShape)
	case slices.ContainsFunc(f.window, func(w float64) bool { return math.IsNaN(w) || math.IsInf(w, 0) }):
		return errors.New("the window holds NaN or Inf")
	case f.hop < 1 || f.hop > math.MaxInt32:
		return fmt.Errorf("the hop must be from 1 to %d, not %d", math.MaxInt32, f.hop)
	case mode == Valid && n > samples:
		return fmt.Errorf("%w: no frame of %d samples lies within a signal of %d", engine.ErrShape, n, samples)
	case mode == Valid:
		f.frames = (samples-n)/f.hop + 1
	case mode == Same:
		f.lead, f.frames = n/2, engine.CeilDiv(samples-1, f.hop)+1
	case mode == Full:
		f.lead = (n - 1) / f.hop * f.hop
		f.frames = engine.CeilDiv(f.lead+samples, f.hop)
	default:
		return errors.New("the mode must be Full, Same or Valid")
	}
	return nil
}

// significant returns the window with zeros for the weights that rounding loses beside the largest. Many windows end
// on 1e-17 where they mean 0, and an inverse that divided by that would turn rounding errors into huge samples.
func significant(window []float64, roundoff float64) []float64 {
	least := roundoff * floats.Norm(window, math.Inf(1))
	kept := make([]float64, len(window))
	for i, w := range window {
		if math.Abs(w) > least {
			kept[i] = w
		}
	}
	return kept
}

func (f framing) jobs(l layout) []job {
	last, n := len(f.shape)-1, len(f.window)
	samples := f.shape[last]
	j := job{
		Kind: kernel.Fourier, Points: n,
		rank: last + 2, axis: last + 1, shape: perAxisOf(f.shape), scale: 1,
	}
	j.shape[last], j.shape[j.axis] = f.frames, n
	if !l.inverse {
		j.in, j.out = l.src.with(kernel.Samples), l.dst.with(kernel.Bins)
		j.window, j.blockAxis, j.slide = f.window, last, f.hop
		j.in.strides[j.axis], j.in.strides[last] = l.src.strides[last], f.hop*l.src.strides[last]
		if reach := (f.frames-1)*f.hop + n; f.lead > 0 || reach > samples {
			j.in = j.in.placed(j.axis, f.lead, samples, reach)
		}
		return []job{j}
	}

	j.in, j.out = l.src.with(kernel.Bins), dense(work, j.shape, rowMajor(j.rank)).with(kernel.Samples)
	j.out.size = engine.CeilDiv(j.out.size, 2)
	sum := job{
		Transform: j.Transform, rank: last + 1, axis: last, shape: j.shape, in: j.out, out: l.dst.with(kernel.Samples),
		overlapAdd: true, window: f.synthesis, blockAxis: last, slide: f.hop, origin: f.lead, scale: 1 / float64(n),
	}
	sum.in.strides[last], sum.in.Bounds.Limit, sum.out.Bounds.Limit = 1, f.frames*n, samples
	return []job{j, sum}
}

// SpectrumShape returns the shape of the spectra: the signal's, with its last axis replaced by the frames and their
// len(window)/2+1 bins.
func (p *ShortTime[R, C]) SpectrumShape() []int { return orZero(p).core.resultShape() }

// Forward sets dst to the unscaled [RealPlan.Forward] of each frame of src times the window. The two must share no element.
func (p *ShortTime[R, C]) Forward(s *device.Stream, dst device.Array[C], src device.Array[R]) error {
	return from("Forward", orZero(p).core.run(s, call{dst: args.View(dst), src: args.View(src)}))
}

// Inverse sets dst to the signal whose spectra are closest to src, so it undoes Forward with no factor left over.
// A sample cannot be recovered, and is set to zero, if no frame gives it a weight that counts in R's precision beside
// the window's largest.
func (p *ShortTime[R, C]) Inverse(s *device.Stream, dst device.Array[R], src device.Array[C]) error {
	return from("Inverse", orZero(p).core.run(s, call{dst: args.View(dst), src: args.View(src), inverse: true}))
}

// Scratch is as [Plan.Scratch].
func (p *ShortTime[R, C]) Scratch() (int64, error) { return orZero(p).core.scratch() }

// Close is as [Plan.Close].
func (p *ShortTime[R, C]) Close() error {
	orZero(p).core.close()
	return nil
}
