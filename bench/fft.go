package bench

import (
	"errors"
	"fmt"
	"slices"

	gonum "gonum.org/v1/gonum/dsp/fourier"

	"github.com/clnum/clnum/bench/internal/peer"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/fft"
	"github.com/clnum/clnum/fft/fourier"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

var (
	fftOptions  = []string{"batch", inverseOption, inPlaceOption, viewsOption, useOption}
	realOptions = []string{"batch", inverseOption, viewsOption, useOption}
	trigOptions = []string{"batch", "type=1", "type=2", "type=3", "type=4", inPlaceOption, viewsOption, useOption}
)

// transform is what the FFT's routines have in common: a linear map from each signal of a batch to its result.
type transform struct {
	operands []operand // The batch, any filter, and the results.
	// bind is in the case's precision, and wide in float64. Both take the size of the batch from their operands, so
	// that they serve a sample too.
	bind, wide planner
	// entry computes one element of a signal's result by the definition.
	entry  func(signal, filter []complex128, at int) complex128
	bound  float64
	peer   peer.Routine
	tidied func(data)
}

func batchOf[T kernels.Element](s spec, shape ...int) operand {
	return operand{kernels.TypeOf[T](), slices.Concat([]int{s.batch}, shape)}
}

func (t *transform) problem(s spec) (*problem, error) {
	in, out := t.operands[0], t.operands[len(t.operands)-1]
	if len(in.shape) > 4 {
		return nil, fmt.Errorf("a transform has up to 3 lengths, not %d", len(in.shape)-1)
	}
	p := &problem{
		operands: t.operands, work: totalBytes(in, out), unit: bandwidthUnit,
		onDevice: t.bind, peer: t.peer, judge: t.judge, tidy: t.tidied,
	}
	if s.has(inPlaceOption) {
		p.operands, p.updates = p.operands[:1], true
	}
	p.lighten(s)
	return p, nil
}

// signalAxes names every axis but the batch's.
func signalAxes(signals engine.View) fft.Option { return fft.Axes([]int{1, 2, 3}[:signals.Rank-1]...) }

// bindCall completes a planner, with the first operand as the input and the last as the output.
func bindCall[D, S kernels.Element](s *device.Stream, v []engine.View, plan interface{ Close() error }, err error,
	call func(*device.Stream, device.Array[D], device.Array[S]) error,
) (_, release func() error, _ error) {
	dst, src := args.Typed[D](v[len(v)-1]), args.Typed[S](v[0])
	if err != nil {
		return nil, nil, err
	}
	return func() error { return call(s, dst, src) }, plan.Close, nil
}

func describeFFT[T fft.Complex](s spec) (*problem, error) {
	signals, inverse := batchOf[T](s, s.sizes...), s.has(inverseOption)
	t := transform{
		operands: []operand{signals, signals}, bind: bindFFT[T](inverse), wide: bindFFT[complex128](inverse),
		entry: separable(s.sizes, s.sizes, fourierTerms(inverse)), bound: fftBound(product(s.sizes), signals.typ),
		peer: peer.FFT{Type: signals.typ, Shape: s.sizes, Batch: s.batch, Inverse: inverse},
	}
	p, err := t.problem(s)
	if err != nil {
		return nil, err
	}
	p.gonum = func(d data) func() { return gonumFFT(values[T](d[1]), values[T](d[0]), s.sizes, inverse) }
	if len(s.sizes) == 1 {
		p.gonum = fourierRows[complex128](p, s, gonum.NewCmplxFFT)
	}
	return p.underUse(s, fourierRows[complex128](p, s, fourier.NewCmplxFFT))
}

func bindFFT[T fft.Complex](inverse bool) planner {
	return func(s *device.Stream, v []engine.View) (call, release func() error, err error) {
		plan, err := fft.NewPlan[T](s.Device(), v[0].Dims(), signalAxes(v[0]))
		if inverse {
			return bindCall(s, v, plan, err, plan.Inverse)
		}
		return bindCall(s, v, plan, err, plan.Forward)
	}
}

func describeReal[R fft.Real, C fft.Complex](s spec) (*problem, error) {
	last, inverse := len(s.sizes)-1, s.has(inverseOption)
	n := s.sizes[last]
	bins := append(slices.Clone(s.sizes[:last]), n/2+1)
	t := transform{
		operands: []operand{batchOf[R](s, s.sizes...), batchOf[C](s, bins...)},
		bind:     bindReal[R, C](inverse), wide: bindReal[float64, complex128](inverse),
		entry: separable(s.sizes, bins, fourierTerms(false)), bound: fftBound(product(s.sizes), kernels.TypeOf[R]()),
		peer: peer.FFT{Kind: peer.RealFFT, Type: kernels.TypeOf[R](), Shape: s.sizes, Batch: s.batch, Inverse: inverse},
	}
	if inverse {
		slices.Reverse(t.operands)
		// Libraries differ over spectra that no real signal has. With these bins zero, any other values are valid.
		t.tidied = func(d data) {
			for row := range slices.Chunk(values[C](d[0]), n/2+1) {
				if row[0] = 0; n%2 == 0 {
					row[n/2] = 0
				}
			}
		}
		half := separable(bins, s.sizes, fourierTerms(true))
		t.entry = func(x, _ []complex128, at int) complex128 { return complex(2*real(half(x, nil, at)), 0) }
	}
	if inverse && n < 3 {
		return nil, errors.New("an inverse real transform needs a last length of at least 3")
	}
	p, err := t.problem(s)
	if err != nil {
		return nil, err
	}
	if last == 0 {
		p.gonum = fourierRows[float64](p, s, gonum.NewFFT)
	}
	return p.underUse(s, fourierRows[float64](p, s, fourier.NewFFT))
}

func bindReal[R fft.Real, C fft.Complex](inverse bool) planner {
	return func(s *device.Stream, v []engine.View) (call, release func() error, err error) {
		if inverse {
			plan, err := fft.NewRealPlan[R, C](s.Device(), v[1].Dims(), signalAxes(v[1]))
			return bindCall(s, v, plan, err, plan.Inverse)
		}
		plan, err := fft.NewRealPlan[R, C](s.Device(), v[0].Dims(), signalAxes(v[0]))
		return bindCall(s, v, plan, err, plan.Forward)
	}
}

// describeTrig returns the description of the cosine or sine transforms, given the one of type 1.
func describeTrig[R fft.Real](first fft.Trig) func(spec) (*problem, error) {
	return func(s spec) (*problem, error) {
		number := 2
		for _, other := range [...]int{1, 3, 4} {
			if s.has(fmt.Sprint("type=", other)) {
				number = other
			}
		}
		kind, signals := first+fft.Trig(number-1), batchOf[R](s, s.sizes...)
		if kind == fft.DCT1 && slices.Min(s.sizes) < 2 {
			return nil, errors.New("the cosine transform of type 1 needs two points")
		}
		routine := peer.FFT{Kind: peer.CosineFFT, Type: signals.typ, Shape: s.sizes, Batch: s.batch, TrigType: number}
		if first == fft.DST1 {
			routine.Kind = peer.SineFFT
		}
		t := transform{
			operands: []operand{signals, signals}, bind: bindTrig[R](kind), wide: bindTrig[float64](kind),
			entry: separable(s.sizes, s.sizes, trigTerms(kind)), bound: fftBound(product(s.sizes), signals.typ), peer: routine,
		}
		p, err := t.problem(s)
		if err != nil {
			return nil, err
		}
		if len(s.sizes) == 1 && number < 4 {
			p.gonum = trigRows(p, kind, s.sizes[0], gonum.NewDCT, gonum.NewDST, gonum.NewQuarterWaveFFT)
		}
		return p.underUse(s, trigRows(p, kind, s.sizes[0], fourier.NewDCT, fourier.NewDST, fourier.NewQuarterWaveFFT))
	}
}

func bindTrig[R fft.Real](kind fft.Trig) planner {
	return func(s *device.Stream, v []engine.View) (call, release func() error, err error) {
		plan, err := fft.NewTrigPlan[R](s.Device(), kind, v[0].Dims(), signalAxes(v[0]))
		return bindCall(s, v, plan, err, plan.Forward)
	}
}
