package fft

import (
	"fmt"
	"slices"
	"sync"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
)

// Scalar is the set of element types that can be convolved.
type Scalar interface{ Real | Complex }

// Mode says what happens at the ends of a signal of n points, as a filter or window of k points slides along it.
type Mode int

// The modes, and the points that a convolution gives. The first three are SciPy's, and pad the signal with zeros.
const (
	Full     Mode = iota // n+k-1: wherever the filter touches the signal.
	Same                 // n: those of Full from (k-1)/2 on.
	Valid                // n-k+1: where the filter lies within the signal. k ≤ n.
	Circular             // n: the signal repeats. k ≤ n.
)

// Convolution applies one filter to arrays of one shape, and keeps the filter's spectrum. It is safe for concurrent use.
type Convolution[T Scalar] struct {
	filtering
	spectrum engine.View
	// issuing keeps a call that reads the spectrum from being queued among the passes that replace it.
	issuing sync.RWMutex
}

// filtering is a convolution or correlation that has no filter yet.
type filtering struct {
	apply, prepare *core
	axes           []int
	// A circular correlation conjugates the filter's spectrum. Any other is a convolution with the filter conjugated
	// and reversed.
	conjugateSpectrum, reverseFilter bool
}

// NewConvolution returns a plan that computes
//
//	dst[j] = Σ filter[i]·src[j-i]
//
// along the axes of arrays of the given shape, for the j that mode chooses. The call may wait for the filter, which may be
// closed or changed once it returns.
//
// On a batch axis the filter and the signal have the same length, or one of them has length 1 and is repeated. A filter
// of lower rank gains leading axes of length 1.
func NewConvolution[T Scalar](s *device.Stream, shape []int, filter device.Array[T], mode Mode, opts ...Option) (*Convolution[T], error) {
	c, err := newConvolution(s, shape, filter, mode, false, opts)
	return c, from("NewConvolution", err)
}

// NewCorrelation returns a plan that computes
//
//	dst[j] = Σ conj(filter[i])·src[j+i]
//
// on the terms of [NewConvolution]. The first point is the lag j = 0 if mode is [Valid] or [Circular], 1-k if it is
// [Full], and -(k/2) if it is [Same].
func NewCorrelation[T Scalar](s *device.Stream, shape []int, filter device.Array[T], mode Mode, opts ...Option) (*Convolution[T], error) {
	c, err := newConvolution(s, shape, filter, mode, true, opts)
	return c, from("NewCorrelation", err)
}

func newConvolution[T Scalar](s *device.Stream, shape []int, filter device.Array[T], mode Mode, correlate bool, opts []Option) (*Convolution[T], error) {
	v, err := filterView(s, args.View(filter), len(shape))
	if err != nil {
		return nil, err
	}
	f, err := newFiltering(v.Buf.Device(), operand{v.Buf.Type, slices.Clone(shape)}, v.Dims(), mode, correlate, opts)
	if err != nil {
		return nil, err
	}
	c := &Convolution[T]{filtering: f}
	if c.spectrum, err = f.newSpectrum(s, v, f.setFirstSpectrum); err != nil {
		f.close()
		return nil, err
	}
	return c, nil
}

// filterView checks a filter, and raises it to the signal's rank.
func filterView(s *device.Stream, filter engine.View, rank int) (engine.View, error) {
	if err := (*engine.Stream)(s).Check(engine.Operand{Name: "filter", View: &filter}); err != nil {
		return filter, err
	}
	if filter.Rank > rank {
		return filter, fmt.Errorf("filter: %w: it is %v, and the signal has only %d axes", engine.ErrShape, filter.Dims(), rank)
	}
	filter = filter.Broadcast(slices.Concat(slices.Repeat([]int{1}, rank-filter.Rank), filter.Dims())...)
	return filter, filter.Err()
}

func newFiltering(dev *engine.Device, signal operand, filter []int, mode Mode, correlate bool, opts []Option) (f filtering, err error) {
	o, err := readOptions(signal.shape, opts)
	if err != nil {
		return f, err
	}
	if err := checkFits(dev, signal); err != nil {
		return f, err
	}
	if err := checkFits(dev, operand{signal.typ, filter}); err != nil {
		return f, err
	}
	c, err := newConvolver(signal, filter, mode, o, dev.IsHost())
	if err != nil {
		return f, err
	}
	f = filtering{axes: o.axes, conjugateSpectrum: correlate && mode == Circular, reverseFilter: correlate && mode != Circular}
	f.apply, err = newCore(dev, blueprint{
		names: [2]string{"Convolve"}, signal: signal, result: operand{signal.typ, c.kept[:c.rank]}, recipe: c.jobs, coincide: engine.Same,
	})
	if err != nil {
		return f, err
	}
	bins := c.filter.spectrumShape()
	f.prepare, err = newLazyCore(dev, blueprint{
		names:  [2]string{"Convolve filter"},
		signal: operand{signal.typ, filter}, result: operand{complexOf(signal.typ), bins[:c.rank]}, recipe: c.filterJobs,
	})
	if err != nil {
		f.close()
	}
	return f, err
}

func (f *filtering) close() {
	f.apply.close()
	f.prepare.close()
}

// spectrumSetter writes the spectrum of a filter.
type spectrumSetter func(s *device.Stream, spectrum, filter engine.View) error

func (f *filtering) newSpectrum(s *device.Stream, filter engine.View, set spectrumSetter) (engine.View, error) {
	v, err := (*engine.Stream)(s).Alloc(f.prepare.result.typ, f.prepare.result.shape...)
	if err != nil {
		return v, fmt.Errorf("the filter's spectrum: %w", err)
	}
	if err = set(s, v, filter); err != nil {
		v.Buf.Close()
	}
	return v, err
}

func (f *filtering) setSpectrum(s *device.Stream, spectrum, filter engine.View) error {
	return f.prepare.run(s, f.spectrumCall(spectrum, filter))
}

// spectrumCall returns the forward transform that gives the spectrum as the plan keeps it.
func (f *filtering) spectrumCall(spectrum, filter engine.View) call {
	if f.reverseFilter {
		filter = filter.Conjugate()
		for _, axis := range f.axes {
			filter = filter.Reverse(axis)
		}
	}
	if !f.conjugateSpectrum { // Kernels take it conjugated.
		spectrum = spectrum.Conjugate()
	}
	return call{dst: spectrum, src: filter}
}

// ResultShape returns the shape of what [Convolution.Apply] writes.
func (c *Convolution[T]) ResultShape() []int { return orZero(c).apply.resultShape() }

// Apply filters src into dst. Where their shapes agree dst may be src; otherwise the two must share no element, and
// src is left as it is. When the call is refused, dst is left as it is too.
func (c *Convolution[T]) Apply(s *device.Stream, dst, src device.Array[T]) error {
	c = orZero(c)
	c.issuing.RLock()
	defer c.issuing.RUnlock()
	return from("Apply", c.apply.run(s, call{dst: args.View(dst), src: args.View(src), spectrum: c.spectrum.Buf}))
}

// SetFilter replaces the filter with another of the same shape, for the calls that are issued after it returns. A call
// that runs at the same time uses one filter or the other. It does not wait for the device, but its first use may build
// a kernel.
func (c *Convolution[T]) SetFilter(s *device.Stream, filter device.Array[T]) error {
	return from("SetFilter", orZero(c).setFilter(s, args.View(filter)))
}

func (c *Convolution[T]) setFilter(s *device.Stream, filter engine.View) error {
	if c.prepare == nil {
		return errNoPlan
	}
	shape := c.prepare.signal.shape
	filter, err := filterView(s, filter, len(shape))
	if err != nil {
		return err
	}
	if err := c.prepare.checkStream((*engine.Stream)(s)); err != nil {
		return err
	}
	if err := checkShapeOf(engine.Operand{Name: "filter", View: &filter}, shape); err != nil {
		return err
	}
	k := c.spectrumCall(c.spectrum, filter)
	k.turn = &c.issuing
	return c.prepare.run(s, k)
}

// Scratch is as [Plan.Scratch], for Apply.
func (c *Convolution[T]) Scratch() (int64, error) { return orZero(c).apply.scratch() }

// Close is as [Plan.Close], and releases the filter's spectrum too.
func (c *Convolution[T]) Close() error {
	c = orZero(c)
	c.close()
	c.spectrum.Buf.Close()
	return nil
}
