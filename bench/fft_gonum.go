package bench

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/cmplxs"
	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"

	"github.com/clnum/clnum/fft"
	"github.com/clnum/clnum/internal/dft"
)

// gonumFFTSteps is about half a second of gonum's transform.
const gonumFFTSteps = 1 << 28

// lighten times gonum on part of the batch, if the whole would take it too long.
func (p *problem) lighten(s spec) {
	if affordable := max(1, int(gonumFFTSteps/gonumFFTCost(s.sizes))); affordable < s.batch {
		p.lighter = new(s)
		p.lighter.batch = affordable
	}
}

func gonumFFTCost(shape []int) (steps float64) {
	for _, n := range shape {
		steps += product(shape) / float64(n) * dft.GonumSteps(n)
	}
	return max(1, steps)
}

// gonumFFT is the loop that a user of gonum writes. Its transform has one thread, one axis and one precision.
func gonumFFT[T fft.Complex](dst, src []T, shape []int, inverse bool) func() {
	steps := make([]func(dst, src []complex128) []complex128, len(shape))
	for axis, n := range shape {
		plan := fourier.NewCmplxFFT(n)
		if steps[axis] = plan.Coefficients; inverse {
			steps[axis] = plan.Sequence
		}
	}
	return func() { alongAxes(dst, src, shape, func(axis int, line []complex128) { steps[axis](line, line) }) }
}

// alongAxes applies transform, in place and in float64, to each line of each signal along every axis.
func alongAxes[T fft.Complex](dst, src []T, shape []int, transform func(axis int, line []complex128)) {
	size := int(product(shape))
	signal, line := make([]complex128, size), make([]complex128, slices.Max(shape))
	for start := 0; start < len(src); start += size {
		convert(signal, src[start:start+size])
		stride := size
		for axis, n := range shape {
			stride /= n
			for i := range size / n {
				first := signal[i/stride*stride*n+i%stride:]
				if stride == 1 {
					transform(axis, first[:n])
					continue
				}
				for j := range n {
					line[j] = first[j*stride]
				}
				transform(axis, line[:n])
				for j := range n {
					first[j*stride] = line[j]
				}
			}
		}
		convert(dst[start:start+size], signal)
	}
}

func convert[D, S fft.Complex](dst []D, src []S) {
	for i, z := range src {
		dst[i] = D(z)
	}
}

// gonumRows returns the loop that gives each signal to one of gonum's one-dimensional transforms, in float64.
func gonumRows[D, S float64 | complex128](p *problem, plan func(data) rowFunc[D, S]) func(data) func() {
	return func(d data) func() {
		transform := plan(d)
		src, dst := d[0], d[len(d)-1]
		in, out := len(src)/p.batch, len(dst)/p.batch
		if p.operands[0].typ.IsDouble() {
			return func() {
				for i := range p.batch {
					transform(values[D](dst[i*out:][:out]), values[S](src[i*in:][:in]))
				}
			}
		}
		wideIn, wideOut := make([]byte, 2*in), make([]byte, 2*out)
		return func() {
			for i := range p.batch {
				convertParts(values[float64](wideIn), values[float32](src[i*in:][:in]))
				transform(values[D](wideOut), values[S](wideIn))
				convertParts(values[float32](dst[i*out:][:out]), values[float64](wideOut))
			}
		}
	}
}

func convertParts[D, S fft.Real](dst []D, src []S) {
	for i, x := range src {
		dst[i] = D(x)
	}
}

// rowFunc is a transform in the style of gonum's.
type rowFunc[D, S float64 | complex128] = func(dst []D, src []S) []D

// bothWays is a plan of gonum's or of package fourier, whose coefficients are complex.
type bothWays[T float64 | complex128] interface {
	Coefficients(dst []complex128, seq []T) []complex128
	Sequence(dst []T, coeff []complex128) []T
}

// fourierRows is [gonumRows] for one direction of such a plan.
func fourierRows[T float64 | complex128, P bothWays[T]](p *problem, s spec, newPlan func(int) P) func(data) func() {
	if s.has(inverseOption) {
		return gonumRows(p, func(data) rowFunc[T, complex128] { return newPlan(s.sizes[0]).Sequence })
	}
	return gonumRows(p, func(data) rowFunc[complex128, T] { return newPlan(s.sizes[0]).Coefficients })
}

type (
	firstType interface {
		Transform(dst, src []float64) []float64
	}
	quarterWave interface {
		CosCoefficients(dst, seq []float64) []float64
		CosSequence(dst, coeff []float64) []float64
		SinCoefficients(dst, seq []float64) []float64
		SinSequence(dst, coeff []float64) []float64
	}
)

// trigRows is [gonumRows] for a transform of type 1 to 3. A quarter wave's sequence is twice type 2.
func trigRows[C, S firstType, Q quarterWave](p *problem, kind fft.Trig, n int, cosine func(int) C, sine func(int) S, quarter func(int) Q) func(data) func() {
	halved := func(f rowFunc[float64, float64]) rowFunc[float64, float64] {
		return func(dst, src []float64) []float64 { return floats.ScaleTo(dst, 0.5, f(dst, src)) }
	}
	return gonumRows(p, func(data) rowFunc[float64, float64] {
		switch kind {
		case fft.DCT1:
			return cosine(n).Transform
		case fft.DCT2:
			return halved(quarter(n).CosSequence)
		case fft.DCT3:
			return quarter(n).CosCoefficients
		case fft.DST1:
			return sine(n).Transform
		case fft.DST2:
			return halved(quarter(n).SinSequence)
		default:
			return quarter(n).SinCoefficients
		}
	})
}

// underUse makes a problem call package fourier on Go slices, if its name says so.
func (p *problem) underUse(s spec, dropIn func(data) func()) (*problem, error) {
	if !s.has(useOption) {
		return p, nil
	}
	if len(s.sizes) > 1 || !p.operands[0].typ.IsDouble() || p.gonum == nil || s.has(viewsOption) || s.has(inPlaceOption) {
		return nil, errors.New("package fourier has one axis, float64, no type 4, and neither views nor inplace")
	}
	p.onDevice, p.dropIn = nil, dropIn
	return p, nil
}

// gonumCircular returns the circular convolution with a filter, padded to n points.
func gonumCircular(filter []complex128, n int) func(dst, src []complex128) []complex128 {
	plan, spectrum := fourier.NewCmplxFFT(n), make([]complex128, n)
	copy(spectrum, filter)
	cmplxs.ScaleReal(1/float64(n), plan.Coefficients(spectrum, spectrum))
	return func(dst, src []complex128) []complex128 {
		cmplxs.Mul(plan.Coefficients(dst, src), spectrum)
		return plan.Sequence(dst, dst)
	}
}
