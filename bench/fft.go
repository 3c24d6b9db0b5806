package bench

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"

	"github.com/clnum/clnum/bench/internal/peer"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/fft"
	"github.com/clnum/clnum/internal/dft"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

var fftOptions = []string{"batch", "inverse", inPlaceOption, viewsOption}

const (
	inPlaceOption = "inplace"
	// gonumFFTSteps is about half a second of gonum's transform, which spends p steps on an element for each prime factor p.
	gonumFFTSteps = 1 << 28
)

func describeFFT[T fft.Complex](s spec) (*problem, error) {
	if len(s.sizes) > 3 {
		return nil, fmt.Errorf("a transform has up to 3 lengths, not %d", len(s.sizes))
	}
	typ, inverse := kernels.TypeOf[T](), s.has("inverse")
	signals := operand{typ, slices.Concat([]int{s.batch}, s.sizes)}
	p := &problem{
		operands: []operand{signals, signals},
		work:     2 * float64(signals.bytes()),
		unit:     "GB/s",
		peer:     peer.FFT{Type: typ, Shape: s.sizes, Batch: s.batch, Inverse: inverse},
		onDevice: func(stream *device.Stream, v []engine.View) (call, release func() error, err error) {
			plan, err := fft.NewPlan[T](stream.Device(), signals.shape, fft.Axes([]int{1, 2, 3}[:len(s.sizes)]...))
			if err != nil {
				return nil, nil, err
			}
			transform, dst, src := plan.Forward, array[T](v[len(v)-1]), array[T](v[0])
			if inverse {
				transform = plan.Inverse
			}
			return func() error { return transform(stream, dst, src) }, plan.Close, nil
		},
		gonum: func(d data) func() { return gonumFFT(values[T](d[1]), values[T](d[0]), s.sizes, inverse) },
		judge: func(d data, result []byte) Accuracy {
			return judgeFFT(values[T](result), values[T](d[0]), s.sizes, inverse)
		},
	}
	if s.has(inPlaceOption) {
		p.operands, p.updates = p.operands[:1], true
	}
	if affordable := max(1, int(gonumFFTSteps/gonumFFTCost(s.sizes))); affordable < s.batch {
		p.lighter = new(s)
		p.lighter.batch = affordable
	}
	return p, nil
}

func gonumFFTCost(shape []int) float64 {
	steps := 1
	for _, n := range shape {
		for n > 1 {
			prime := dft.LargestPrime(n)
			steps, n = steps+prime, n/prime
		}
	}
	return product(shape) * float64(steps)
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
	return func() {
		wideSrc, isWide := any(src).([]complex128)
		if n := shape[0]; isWide && len(shape) == 1 {
			for i := 0; i < len(src); i += n {
				steps[0](any(dst).([]complex128)[i:i+n], wideSrc[i:i+n])
			}
			return
		}
		alongAxes(dst, src, shape, func(axis int, line []complex128) { steps[axis](line, line) })
	}
}

// alongAxes applies transform, in place and in float64, to each line of each signal along every axis.
func alongAxes[D, S fft.Complex](dst []D, src []S, shape []int, transform func(axis int, line []complex128)) {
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

func fftBound(size int, typ kernels.Type) float64 {
	return (2*math.Log2(float64(size)) + 4) * typ.Roundoff()
}
