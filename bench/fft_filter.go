package bench

import (
	"errors"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/dsp/window"

	"github.com/clnum/clnum/bench/internal/peer"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/fft"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/internal/reference"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

var (
	convolutionOptions = []string{"batch", "same", "valid", "circular", "correlate", viewsOption}
	shortTimeOptions   = []string{"batch", viewsOption}
)

// sliding is a convolution or correlation of one signal.
type sliding struct {
	signal, filter, result []int
	first                  []int // Along each axis, the index or lag of the first result.
	mode                   fft.Mode
	correlate              bool
}

func newSliding(s spec) (sliding, error) {
	rank := len(s.sizes) / 2
	c := sliding{signal: s.sizes[:rank], filter: s.sizes[rank:], correlate: s.has("correlate")}
	if len(c.filter) != rank {
		return c, errors.New("it needs the signal's lengths and then as many for the filter, as in sconv/480x640x5x5")
	}
	for mode, name := range [...]string{fft.Same: "same", fft.Valid: "valid", fft.Circular: "circular"} {
		if s.has(name) {
			c.mode = fft.Mode(mode)
		}
	}
	for axis, n := range c.signal {
		k := c.filter[axis]
		if k > n && c.mode >= fft.Valid {
			return c, errors.New("in this mode the filter may not be longer than the signal")
		}
		first := [...]int{fft.Same: (k - 1) / 2, fft.Valid: k - 1, fft.Circular: 0}[c.mode]
		if c.correlate && c.mode != fft.Circular {
			first -= k - 1
		}
		c.first = append(c.first, first)
		c.result = append(c.result, [...]int{fft.Full: n + k - 1, fft.Same: n, fft.Valid: n - k + 1, fft.Circular: n}[c.mode])
	}
	return c, nil
}

// entry sums one result over the axes from the given one on.
func (c *sliding) entry(axis int, signal, filter []complex128, at int) complex128 {
	if axis == len(c.signal) {
		if c.correlate {
			return signal[0] * cmplx.Conj(filter[0])
		}
		return signal[0] * filter[0]
	}
	n, k, results := c.signal[axis], c.filter[axis], int(product(c.result[axis+1:]))
	points, taps := len(signal)/n, len(filter)/k
	var sum reference.Sum
	for i := range k {
		from := c.first[axis] + at/results - i
		if c.correlate {
			from += 2 * i
		}
		if c.mode == fft.Circular {
			from = (from + n) % n
		}
		if from >= 0 && from < n {
			sum.Add(c.entry(axis+1, signal[from*points:][:points], filter[i*taps:][:taps], at%results), 1)
		}
	}
	return sum.Value()
}

// describeConvolution takes T and the same type in float64.
func describeConvolution[T, Wide fft.Scalar](s spec) (*problem, error) {
	c, err := newSliding(s)
	if err != nil {
		return nil, err
	}
	typ := kernels.TypeOf[T]()
	t := transform{
		operands: []operand{batchOf[T](s, c.signal...), {typ, c.filter}, batchOf[T](s, c.result...)},
		bind:     bindConvolution[T](c), wide: bindConvolution[Wide](c), bound: 2 * fftBound(product(c.signal)+product(c.filter), typ),
		entry: func(signal, filter []complex128, at int) complex128 { return c.entry(0, signal, filter, at) },
	}
	common := typ.IsComplex() && c.mode == fft.Circular && !c.correlate && slices.Equal(c.signal, c.filter)
	if common {
		t.peer = peer.FFT{Kind: peer.CircularFFT, Type: typ, Shape: c.signal, Batch: s.batch}
	}
	p, err := t.problem(s)
	if err == nil && common && len(c.signal) == 1 {
		p.gonum = gonumRows(p, func(d data) func(dst, src []complex128) []complex128 {
			return gonumCircular(scalars.Widen(values[T](d[1])), c.signal[0])
		})
	}
	return p, err
}

func bindConvolution[T fft.Scalar](c sliding) planner {
	return func(s *device.Stream, v []engine.View) (call, release func() error, err error) {
		newPlan := fft.NewConvolution[T]
		if c.correlate {
			newPlan = fft.NewCorrelation[T]
		}
		plan, err := newPlan(s, v[0].Dims(), args.Typed[T](v[1]), c.mode, signalAxes(v[0]))
		return bindCall(s, v, plan, err, plan.Apply)
	}
}

func describeShortTime[R fft.Real, C fft.Complex](s spec) (*problem, error) {
	if len(s.sizes) != 3 || s.sizes[1] < 2 || s.sizes[1] > s.sizes[0] {
		return nil, errors.New("it needs the samples, a frame of 2 or more within them, and the hop, as in sstft/48000x1024x256")
	}
	samples, n, hop := s.sizes[0], s.sizes[1], s.sizes[2]
	bins, frame := n/2+1, separable([]int{n}, []int{n/2 + 1}, fourierTerms(false))
	weights := window.NewValues(window.Hamming, n)
	t := transform{
		operands: []operand{batchOf[R](s, samples), batchOf[C](s, (samples-n)/hop+1, bins)},
		bind:     bindShortTime[R, C](weights, hop), wide: bindShortTime[float64, complex128](weights, hop),
		bound: fftBound(float64(n), kernels.TypeOf[R]()),
		entry: func(signal, _ []complex128, at int) complex128 {
			return frame(weights.TransformComplex(slices.Clone(signal[at/bins*hop:][:n])), nil, at%bins)
		},
	}
	return t.problem(s)
}

func bindShortTime[R fft.Real, C fft.Complex](weights []float64, hop int) planner {
	return func(s *device.Stream, v []engine.View) (call, release func() error, err error) {
		plan, err := fft.NewShortTime[R, C](s.Device(), v[0].Dims(), weights, hop, fft.Valid)
		return bindCall(s, v, plan, err, plan.Forward)
	}
}
