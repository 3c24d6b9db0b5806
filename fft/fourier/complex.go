package fourier

import (
	"slices"

	gonum "gonum.org/v1/gonum/dsp/fourier"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/fft"
	"github.com/clnum/clnum/internal/dft"
)

// CmplxFFT is the Fourier transform of complex sequences of one length.
type CmplxFFT struct {
	plan holder[gonum.CmplxFFT, dft.Transform]
}

type complexMethod = method[gonum.CmplxFFT, dft.Transform, complex128, complex128]

var (
	complexForward = complexMethod{
		gonum: (*gonum.CmplxFFT).Coefficients,
		host: func(t dft.Transform, dst, src []complex128) {
			copy(dst, src)
			t.Forward(dst)
		},
		device: func(s *device.Stream, dst, src device.Array[complex128]) error { return fft.Forward(s, dst, src) },
	}
	complexInverse = complexMethod{
		gonum: (*gonum.CmplxFFT).Sequence,
		host: func(t dft.Transform, dst, src []complex128) {
			complexForward.host(t, dst, src)
			slices.Reverse(dst[1:])
		},
		device: func(s *device.Stream, dst, src device.Array[complex128]) error { return fft.Inverse(s, dst, src) },
	}
)

// NewCmplxFFT returns the transform of length n.
func NewCmplxFFT(n int) *CmplxFFT {
	t := new(CmplxFFT)
	t.Reset(n)
	return t
}

// Len returns the length of a sequence.
func (t *CmplxFFT) Len() int { return t.plan.get().n }

// Reset changes the length to n.
func (t *CmplxFFT) Reset(n int) { t.plan.reset(n, gonum.NewCmplxFFT, dft.New, n, false, n) }

// Coefficients computes
//
//	dst[k] = Σ seq[j]·exp(-2πi·jk/n)
//
// and returns dst, which it allocates if nil. dst may be seq. It panics if either has another length than n.
func (t *CmplxFFT) Coefficients(dst, seq []complex128) []complex128 {
	p := t.plan.get()
	return complexForward.run(p, dst, p.n, seq, p.n, badSequence)
}

// Sequence sets dst to n times the sequence that has these coefficients, on the terms of [CmplxFFT.Coefficients].
func (t *CmplxFFT) Sequence(dst, coeff []complex128) []complex128 {
	p := t.plan.get()
	return complexInverse.run(p, dst, p.n, coeff, p.n, badCoefficients)
}

// Freq returns the frequency of coefficient i, in cycles per sample, from -½ up to ½. It panics unless 0 ≤ i < n.
func (t *CmplxFFT) Freq(i int) float64 {
	n := t.Len()
	if checkIndex(i, n); i >= n-n/2 {
		i -= n
	}
	return 1 / float64(n) * float64(i)
}

// ShiftIdx returns the coefficient that comes i-th in rising order of frequency. It panics unless 0 ≤ i < n.
func (t *CmplxFFT) ShiftIdx(i int) int {
	n := t.Len()
	checkIndex(i, n)
	return (i + n - n/2) % n
}

// UnshiftIdx undoes [CmplxFFT.ShiftIdx].
func (t *CmplxFFT) UnshiftIdx(i int) int {
	n := t.Len()
	checkIndex(i, n)
	return (i + n/2) % n
}
