package fourier

import (
	gonum "gonum.org/v1/gonum/dsp/fourier"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/fft"
	"github.com/clnum/clnum/internal/dft"
)

// FFT is the Fourier transform of real sequences of one length.
type FFT struct{ plan holder[gonum.FFT, *dft.Real] }

var (
	realForward = method[gonum.FFT, *dft.Real, complex128, float64]{
		gonum: (*gonum.FFT).Coefficients, host: (*dft.Real).Forward,
		device: func(s *device.Stream, dst device.Array[complex128], src device.Array[float64]) error {
			return fft.RealForward(s, dst, src)
		},
	}
	realInverse = method[gonum.FFT, *dft.Real, float64, complex128]{
		gonum: (*gonum.FFT).Sequence, host: (*dft.Real).Inverse,
		device: func(s *device.Stream, dst device.Array[float64], src device.Array[complex128]) error {
			return fft.RealInverse(s, dst, src)
		},
	}
)

// NewFFT returns the transform of length n.
func NewFFT(n int) *FFT {
	t := new(FFT)
	t.Reset(n)
	return t
}

// Len returns the length of a sequence.
func (t *FFT) Len() int { return t.plan.get().n }

// Reset changes the length to n.
func (t *FFT) Reset(n int) { t.plan.reset(n, gonum.NewFFT, dft.NewReal, n, true, halved(n)) }

// Coefficients computes
//
//	dst[k] = Σ seq[j]·exp(-2πi·jk/n)
//
// for k up to n/2, and returns dst, which it allocates if nil. It panics if seq or dst has another length.
func (t *FFT) Coefficients(dst []complex128, seq []float64) []complex128 {
	p := t.plan.get()
	return realForward.run(p, dst, p.n/2+1, seq, p.n, badSequence)
}

// Sequence sets dst to n times the sequence that has these coefficients, on the terms of [FFT.Coefficients].
func (t *FFT) Sequence(dst []float64, coeff []complex128) []float64 {
	p := t.plan.get()
	return realInverse.run(p, dst, p.n, coeff, p.n/2+1, badCoefficients)
}

// Freq returns the frequency of coefficient i, in cycles per sample. It panics unless 0 ≤ i < n.
func (t *FFT) Freq(i int) float64 {
	n := t.Len()
	checkIndex(i, n)
	return 1 / float64(n) * float64(i)
}
