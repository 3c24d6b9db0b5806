package bench

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"gonum.org/v1/gonum/cmplxs"
	"gonum.org/v1/gonum/floats"

	"github.com/clnum/clnum/bench/internal/parallel"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/fft"
	"github.com/clnum/clnum/internal/dft"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/internal/reference"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

func fftBound(points float64, typ kernels.Type) float64 {
	return (2*math.Log2(points) + 4) * typ.Roundoff()
}

// judge has two references. The host device covers whole signals, but in float64 it is no more exact than what it
// judges, and may be the same code. So the error comes from sums by the definition.
func (t *transform) judge(operands data, result []byte) Accuracy {
	sample := t.sample(append(slices.Clone(operands[:len(t.operands)-1]), result))
	e := t.errorByDefinition(sample)
	worst, err := t.worstSignal(sample)
	if err != nil {
		worst = math.NaN()
	}
	return Accuracy{Error: Number(e), Worst: Number(max(e, worst)), Bound: Number(t.bound)}
}

// wideOperand is an operand with its parts in float64.
type wideOperand struct {
	operand
	parts []float64
}

// signal returns one of a batch.
func (w wideOperand) signal(i int) []float64 {
	size := len(w.parts) / w.shape[0]
	return w.parts[i*size:][:size]
}

func (w wideOperand) asComplex(parts []float64) []complex128 {
	if w.typ.IsComplex() {
		return values[complex128](engine.Bytes(parts))
	}
	return scalars.Widen(parts)
}

// sample returns the operands with only some signals, which are spread over the batch, its ends included.
func (t *transform) sample(d data) []wideOperand {
	const sampledElements = 1 << 20
	batch := t.operands[0].shape[0]
	count := min(batch, max(2, sampledElements/int(product(t.operands[0].shape[1:]))))
	sample := make([]wideOperand, len(d))
	for i, op := range t.operands {
		chosen := d[i]
		sample[i].operand = operand{kernels.Float64, slices.Clone(op.shape)}
		if i == 0 || i == len(d)-1 {
			size := len(d[i]) / batch
			chosen, sample[i].shape[0] = nil, count
			for signal := range count {
				chosen = append(chosen, d[i][signal*(batch-1)/max(1, count-1)*size:][:size]...)
			}
		}
		if op.typ.IsComplex() {
			sample[i].typ = kernels.Complex128
		}
		if sample[i].parts = values[float64](chosen); !op.typ.IsDouble() {
			sample[i].parts = make([]float64, len(chosen)/4)
			convertParts(sample[i].parts, values[float32](chosen))
		}
	}
	return sample
}

// worstSignal returns the largest relative error of a signal, beside the host device's result.
func (t *transform) worstSignal(sample []wideOperand) (worst float64, err error) {
	host, err := device.Open(device.Select("host"))
	if err != nil {
		return 0, err
	}
	defer host.Close()
	s, views := (*engine.Stream)(host.Stream()), make([]engine.View, len(sample))
	for i, op := range sample {
		if views[i], err = s.Upload(op.typ, engine.Flat(op.parts), op.shape...); err != nil {
			return 0, err
		}
	}
	call, _, err := t.wide(host.Stream(), views)
	if err != nil {
		return 0, err
	}
	got := sample[len(sample)-1]
	want := wideOperand{got.operand, make([]float64, len(got.parts))}
	err = errors.Join(call(), s.Read(engine.Flat(want.parts), views[len(views)-1]))
	for i := range got.shape[0] {
		worst = max(worst, floats.Distance(got.signal(i), want.signal(i), 2)/floats.Norm(want.signal(i), 2))
	}
	return worst, err
}

// errorByDefinition returns the relative error of some elements, drawn from the whole sample.
func (t *transform) errorByDefinition(sample []wideOperand) float64 {
	const terms, fewest, most = 1 << 23, 16, 2048
	in, out := sample[0], sample[len(sample)-1]
	signals, results := in.asComplex(in.parts), out.asComplex(out.parts)
	size, resultSize := len(signals)/in.shape[0], len(results)/in.shape[0]
	var filter []complex128
	if len(sample) > 2 {
		filter = in.asComplex(sample[1].parts)
	}
	count := min(max(terms/size, fewest), most)
	want, have := make([]complex128, count), make([]complex128, count)
	parallel.Each(count, func(i int) {
		at := rand.New(rand.NewPCG(uint64(i), 0)).IntN(len(results))
		want[i], have[i] = t.entry(signals[at/resultSize*size:][:size], filter, at%resultSize), results[at]
	})
	return cmplxs.Distance(have, want, 2) / cmplxs.Norm(want, 2)
}

// separable returns the entry function of a transform that acts on one axis at a time. Along an axis, the longer of the
// input and the output has the transform's length.
func separable(in, out []int, along terms) func(signal, _ []complex128, at int) complex128 {
	factor := sync.OnceValue(func() func(j, k int) complex128 { return along(max(in[0], out[0])) })
	var rest func(signal, _ []complex128, at int) complex128
	if len(in) > 1 {
		rest = separable(in[1:], out[1:], along)
	}
	return func(signal, _ []complex128, at int) complex128 {
		inner, outputs, factor := len(signal)/in[0], int(product(out[1:])), factor()
		var sum reference.Sum
		for j := range in[0] {
			term := signal[j*inner]
			if rest != nil {
				term = rest(signal[j*inner:][:inner], nil, at%outputs)
			}
			sum.Add(term, factor(j, at/outputs))
		}
		return sum.Value()
	}
}

// terms returns, for an axis of n points, the factor by which input j enters output k.
type terms func(n int) func(j, k int) complex128

func fourierTerms(inverse bool) terms {
	return func(n int) func(j, k int) complex128 {
		roots := allRoots(n)
		if inverse {
			slices.Reverse(roots[1:])
		}
		return func(j, k int) complex128 { return roots[j*k%n] }
	}
}

func trigTerms(kind fft.Trig) terms {
	return func(n int) func(j, k int) complex128 {
		// The angle is π·(2j+a)(2k+b)/4m.
		c := map[fft.Trig]struct{ a, b, m int }{
			fft.DCT1: {0, 0, n - 1}, fft.DCT2: {1, 0, n}, fft.DCT3: {0, 1, n}, fft.DCT4: {1, 1, n},
			fft.DST1: {2, 2, n + 1}, fft.DST2: {1, 2, n}, fft.DST3: {2, 1, n}, fft.DST4: {1, 1, n},
		}[kind]
		roots, quarter := allRoots(8*c.m), 0
		if kind >= fft.DST1 {
			quarter = 6 * c.m
		}
		return func(j, k int) complex128 {
			wave := real(roots[((2*j+c.a)*(2*k+c.b)+quarter)%len(roots)])
			if (2*j+c.a)%(2*c.m) != 0 { // Only a point at the very end has no mirror image.
				wave *= 2
			}
			return complex(wave, 0)
		}
	}
}

func allRoots(n int) []complex128 {
	roots := make([]complex128, n)
	parallel.Each(n, func(k int) { roots[k] = dft.Root(k, n) })
	return roots
}
