package fourier

import (
	"math/bits"
	"sync"

	gonum "gonum.org/v1/gonum/dsp/fourier"
)

// powers holds the router for each power of two, made at first need.
var powers = func() (all [bits.UintSize]func() *router) {
	for exponent := range all {
		all[exponent] = sync.OnceValue(func() *router {
			r := new(router)
			r.init(1<<exponent, true, 1<<exponent) // gonum's radix transforms are about as quick as its real one.
			return r
		})
	}
	return all
}()

// inPlace transforms x on the device if its length is a power of 2^step and that gains. Otherwise gonum does, or panics.
func inPlace(x []complex128, step int, m *complexMethod, own func([]complex128) []complex128) []complex128 {
	if exponent := bits.TrailingZeros(uint(len(x))); len(x) > 1 && len(x) == 1<<exponent && exponent%step == 0 {
		if route := powers[exponent]().route(); route != nil && offload(route, x, x, m.device) {
			return x
		}
	}
	return own(x)
}

// CoefficientsRadix2 is [CmplxFFT.Coefficients] in place, and returns seq. It panics unless the length is 0 or a power
// of 2. On the host it is gonum's routine, which allocates nothing and is less accurate on long sequences.
func CoefficientsRadix2(seq []complex128) []complex128 {
	return inPlace(seq, 1, &complexForward, gonum.CoefficientsRadix2)
}

// SequenceRadix2 is [CmplxFFT.Sequence] on the terms of [CoefficientsRadix2].
func SequenceRadix2(coeff []complex128) []complex128 {
	return inPlace(coeff, 1, &complexInverse, gonum.SequenceRadix2)
}

// CoefficientsRadix4 is [CoefficientsRadix2] for powers of 4.
func CoefficientsRadix4(seq []complex128) []complex128 {
	return inPlace(seq, 2, &complexForward, gonum.CoefficientsRadix4)
}

// SequenceRadix4 is [SequenceRadix2] for powers of 4.
func SequenceRadix4(coeff []complex128) []complex128 {
	return inPlace(coeff, 2, &complexInverse, gonum.SequenceRadix4)
}

// PadRadix2 returns x if its length is a power of 2, and otherwise a copy that zeros extend to the next.
func PadRadix2(x []complex128) []complex128 { return gonum.PadRadix2(x) }

// PadRadix4 is [PadRadix2] for powers of 4.
func PadRadix4(x []complex128) []complex128 { return gonum.PadRadix4(x) }

// TrimRadix2 cuts x after the greatest power of 2 within its length.
func TrimRadix2(x []complex128) (even, remains []complex128) { return gonum.TrimRadix2(x) }

// TrimRadix4 is [TrimRadix2] for powers of 4.
func TrimRadix4(x []complex128) (even, remains []complex128) { return gonum.TrimRadix4(x) }
