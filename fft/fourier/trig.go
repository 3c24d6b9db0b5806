package fourier

import (
	"sync"

	gonum "gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/fft"
	"github.com/clnum/clnum/internal/dft"
)

// trigs makes each of a plan's transforms on the host, by its kind, at first need.
type trigs map[fft.Trig]func() *dft.Trig

func newTrigs(n int) trigs {
	all := trigs{}
	for kind, definition := range map[fft.Trig]dft.TrigKind{
		fft.DCT1: {Type: 1}, fft.DCT2: {Type: 2}, fft.DCT3: {Type: 3},
		fft.DST1: {Type: 1, Sine: true}, fft.DST2: {Type: 2, Sine: true}, fft.DST3: {Type: 3, Sine: true},
	} {
		all[kind] = sync.OnceValue(func() *dft.Trig { return dft.NewTrig(definition, n) })
	}
	return all
}

type trigMethod[G any] struct {
	method[G, trigs, float64, float64]
}

func newTrigMethod[G any](kind fft.Trig, own func(*G, []float64, []float64) []float64) *trigMethod[G] {
	m := new(trigMethod[G])
	m.gonum = own
	m.host = func(t trigs, dst, src []float64) {
		copy(dst, src)
		t[kind]().Transform(dst)
	}
	m.device = func(s *device.Stream, dst, src device.Array[float64]) error {
		return fft.TrigForward(s, kind, dst, src)
	}
	if kind == fft.DCT2 || kind == fft.DST2 {
		m.finish = func(dst []float64) { floats.Scale(2, dst) }
	}
	return m
}

func (m *trigMethod[G]) apply(h *holder[G, trigs], dst, src []float64, badSource string) []float64 {
	p := h.get()
	return m.run(p, dst, p.n, src, p.n, badSource)
}

var (
	cosine          = newTrigMethod(fft.DCT1, (*gonum.DCT).Transform)
	sine            = newTrigMethod(fft.DST1, (*gonum.DST).Transform)
	cosCoefficients = newTrigMethod(fft.DCT3, (*gonum.QuarterWaveFFT).CosCoefficients)
	cosSequence     = newTrigMethod(fft.DCT2, (*gonum.QuarterWaveFFT).CosSequence)
	sinCoefficients = newTrigMethod(fft.DST3, (*gonum.QuarterWaveFFT).SinCoefficients)
	sinSequence     = newTrigMethod(fft.DST2, (*gonum.QuarterWaveFFT).SinSequence)
)

// DCT is the cosine transform of type 1, for sequences of one length.
type DCT struct{ plan holder[gonum.DCT, trigs] }

// NewDCT returns the transform of length n. It panics if n < 2.
func NewDCT(n int) *DCT {
	t := new(DCT)
	t.Reset(n)
	return t
}

// Len returns the length of a sequence.
func (t *DCT) Len() int { return t.plan.get().n }

// Reset changes the length to n. It panics if n < 2.
func (t *DCT) Reset(n int) { t.plan.reset(n, gonum.NewDCT, newTrigs, n-1, true, n-1) }

// Transform sets dst to the [fft.DCT1] of src, and returns dst, which it allocates if nil. Doing so twice multiplies
// by 2(n-1). dst may be src. It panics if either has another length than n.
func (t *DCT) Transform(dst, src []float64) []float64 {
	return cosine.apply(&t.plan, dst, src, badSequence)
}

// DST is the sine transform of type 1, for sequences of one length.
type DST struct{ plan holder[gonum.DST, trigs] }

// NewDST returns the transform of length n.
func NewDST(n int) *DST {
	t := new(DST)
	t.Reset(n)
	return t
}

// Len returns the length of a sequence.
func (t *DST) Len() int { return t.plan.get().n }

// Reset changes the length to n.
func (t *DST) Reset(n int) { t.plan.reset(n, gonum.NewDST, newTrigs, n+1, true, n+1) }

// Transform sets dst to the [fft.DST1] of src, on the terms of [DCT.Transform]. Doing so twice multiplies by 2(n+1).
func (t *DST) Transform(dst, src []float64) []float64 {
	return sine.apply(&t.plan, dst, src, badSequence)
}

// QuarterWaveFFT is the cosine and sine transforms of types 2 and 3, for sequences of one length. Its methods work on
// the terms of [DCT.Transform]. Taking coefficients and then their sequence multiplies by 4n.
type QuarterWaveFFT struct {
	plan holder[gonum.QuarterWaveFFT, trigs]
}

// NewQuarterWaveFFT returns the transforms of length n.
func NewQuarterWaveFFT(n int) *QuarterWaveFFT {
	t := new(QuarterWaveFFT)
	t.Reset(n)
	return t
}

// Len returns the length of a sequence.
func (t *QuarterWaveFFT) Len() int { return t.plan.get().n }

// Reset changes the length to n.
func (t *QuarterWaveFFT) Reset(n int) {
	t.plan.reset(n, gonum.NewQuarterWaveFFT, newTrigs, n, true, halved(n))
}

// CosCoefficients sets dst to the [fft.DCT3] of seq.
func (t *QuarterWaveFFT) CosCoefficients(dst, seq []float64) []float64 {
	return cosCoefficients.apply(&t.plan, dst, seq, badSequence)
}

// CosSequence sets dst to twice the [fft.DCT2] of coeff.
func (t *QuarterWaveFFT) CosSequence(dst, coeff []float64) []float64 {
	return cosSequence.apply(&t.plan, dst, coeff, badCoefficients)
}

// SinCoefficients sets dst to the [fft.DST3] of seq.
func (t *QuarterWaveFFT) SinCoefficients(dst, seq []float64) []float64 {
	return sinCoefficients.apply(&t.plan, dst, seq, badSequence)
}

// SinSequence sets dst to twice the [fft.DST2] of coeff.
func (t *QuarterWaveFFT) SinSequence(dst, coeff []float64) []float64 {
	return sinSequence.apply(&t.plan, dst, coeff, badCoefficients)
}
