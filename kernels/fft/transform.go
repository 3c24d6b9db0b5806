package fft

import "github.com/clnum/clnum/internal/dft"

// Kind is what the steps of real.cl make of a complex transform.
type Kind int

// The kinds. Type2 from bins to samples is the cosine or sine transform of type 3.
const (
	Complex Kind = iota
	Fourier
	Type1
	Type2
	Type4
)

// Transform is what a pass does to each signal.
type Transform struct {
	Kind   Kind
	Points int  // The length of a signal, as a user counts it.
	Sine   bool // Sines in place of cosines.
	Ortho  bool // Points without a mirror image are weighted so that the transform is orthogonal.
}

// Period returns the length of the sequence whose Fourier transform is taken.
func (t Transform) Period() int {
	switch {
	case t.Kind != Type1:
		return t.Points
	case t.Sine:
		return 2 * (t.Points + 1)
	default:
		return 2 * (t.Points - 1)
	}
}

// Halved reports whether two samples make one complex element.
func (t Transform) Halved() bool { return t.Kind != Complex && t.Period()%2 == 0 }

// Length returns the length of the complex transform.
func (t Transform) Length() int {
	if t.Halved() {
		return t.Period() / 2
	}
	return t.Period()
}

// Parts returns the reals in an element at an end with this step.
func (t Transform) Parts(s Step) int {
	if s == Samples || s == Bins && t.Kind != Fourier {
		return 1
	}
	return 2
}

// Count returns the elements of a signal at an end with this step.
func (t Transform) Count(s Step) int {
	switch {
	case !s.isReal():
		return t.Length()
	case t.Parts(s) == 1:
		return t.Points
	default:
		return t.Points/2 + 1
	}
}

// Tables returns the roots and turns of real.cl. One that is not needed is the zero value.
func (t Transform) Tables() (roots, turns dft.Progression) {
	eighths := func(start, step int) dft.Progression {
		return dft.Progression{Order: 8 * t.Period(), Start: start, Step: step, Count: t.Length() + 1}
	}
	switch {
	case t.Kind == Type4 && t.Halved():
		return eighths(1, 4), eighths(0, 4)
	case t.Kind == Type4:
		return eighths(0, 4), eighths(1, 2)
	case t.Halved():
		roots = eighths(0, 8)
	}
	if t.Kind == Type2 {
		turns = eighths(0, 2)
	}
	return roots, turns
}

// PassedLength returns the length that passes transform for a complex transform of length n: n itself, or Bluestein's.
func PassedLength(n int) int {
	if dft.LargestPrime(n) > LargestPrime {
		return dft.ChirpLength(n)
	}
	return n
}
