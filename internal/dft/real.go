package dft

import "math/cmplx"

// Real is the Fourier transform of n real samples, whose n/2+1 bins are the lower half of the spectrum. It is safe for
// concurrent use.
type Real struct {
	n     int
	inner Transform
	roots []complex128 // Only for even n, where two samples make one element of a transform of half the length.
	work  *slicePool[complex128]
}

// NewReal returns the transform of n ≥ 1 samples.
func NewReal(n int) *Real {
	t, length := &Real{n: n}, n
	if n%2 == 0 {
		length = n / 2
		t.roots = Progression{Order: n, Step: 1, Count: length/2 + 1}.Roots()
	}
	t.inner, t.work = New(length), newSlicePool[complex128](length)
	return t
}

// untangle relates elements k and n/2-k of the half-length transform to those bins, in either direction.
func untangle(own, mirror, root complex128) (complex128, complex128) {
	even, d := own+cmplx.Conj(mirror), own-cmplx.Conj(mirror)
	odd := complex(imag(d), -real(d)) * root
	return even + odd, cmplx.Conj(even - odd)
}

// Forward sets bins to the transform of samples.
func (t *Real) Forward(bins []complex128, samples []float64) {
	if t.roots == nil {
		held := t.work.get()
		defer t.work.put(held)
		for j, x := range samples {
			(*held)[j] = complex(x, 0)
		}
		t.inner.Forward(*held)
		copy(bins, *held)
		bins[0] = complex(real(bins[0]), 0)
		return
	}
	half := t.n / 2
	for j := range half {
		bins[j] = complex(samples[2*j]/2, samples[2*j+1]/2)
	}
	t.inner.Forward(bins[:half])
	bins[half] = bins[0]
	for k, root := range t.roots {
		bins[k], bins[half-k] = untangle(bins[k], bins[half-k], root)
	}
}

// Inverse sets samples to n times the sequence that has these bins. It ignores the imaginary parts of bins 0 and n/2,
// which that of a real sequence lack.
func (t *Real) Inverse(samples []float64, bins []complex128) {
	held := t.work.get()
	defer t.work.put(held)
	z, half := *held, t.n/2
	if t.roots == nil {
		z[0] = complex(real(bins[0]), 0)
		for k := 1; k <= half; k++ {
			z[k], z[t.n-k] = cmplx.Conj(bins[k]), bins[k]
		}
		t.inner.Forward(z)
		for j := range samples {
			samples[j] = real(z[j])
		}
		return
	}
	z[0] = complex(real(bins[0])+real(bins[half]), real(bins[0])-real(bins[half]))
	for k := 1; k < len(t.roots); k++ {
		z[k], z[half-k] = untangle(bins[half-k], bins[k], t.roots[k])
	}
	t.inner.Forward(z)
	for j, pair := range z {
		samples[2*j], samples[2*j+1] = real(pair), imag(pair)
	}
}
