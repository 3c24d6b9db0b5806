package fft

import (
	"fmt"
	"math"
	"slices"

	"github.com/clnum/clnum/internal/engine"
)

// Complex is the set of complex element types.
type Complex interface{ complex64 | complex128 }

// Real is the set of real element types.
type Real interface{ float32 | float64 }

// Option changes what a plan computes. A nil Option changes nothing.
type Option func(*options)

type options struct {
	axes    []int
	scaling Scaling
}

// Axes names the axes to transform, counted from 0. The others are batch axes. By default all are transformed.
func Axes(axes ...int) Option {
	axes = slices.Clone(axes)
	return func(o *options) { o.axes = slices.Clone(axes) }
}

// Scaling says how a transform and its inverse share the division by n that makes one undo the other. For several
// axes n is the product of their lengths. For cosines and sines see [Trig].
type Scaling int

// The scalings.
const (
	Unscaled    Scaling = iota // Neither divides, as in gonum, FFTW and cuFFT. The default.
	OverN                      // The inverse divides by n, as in NumPy and MATLAB.
	Orthonormal                // Both divide by √n, and keep the 2-norm.
)

// Norm sets the scaling.
func Norm(s Scaling) Option { return func(o *options) { o.scaling = s } }

func (s Scaling) factor(n float64, inverse bool) float64 {
	switch {
	case s == Orthonormal:
		return 1 / math.Sqrt(n)
	case s == OverN && inverse:
		return 1 / n
	default:
		return 1
	}
}

// readOptions returns the checked options for arrays of this shape.
func readOptions(shape []int, opts []Option) (o options, err error) {
	if err := checkShape(shape); err != nil {
		return o, err
	}
	for axis := range shape {
		o.axes = append(o.axes, axis)
	}
	for _, opt := range opts {
		if opt != nil {
			opt(&o)
		}
	}
	if o.scaling < Unscaled || o.scaling > Orthonormal {
		return o, fmt.Errorf("there is no scaling %d", o.scaling)
	}
	return o, checkAxes(shape, o.axes)
}

func checkShape(shape []int) error {
	if len(shape) == 0 || len(shape) > engine.MaxRank {
		return fmt.Errorf("%w: shape %v must have from 1 to %d axes", engine.ErrShape, shape, engine.MaxRank)
	}
	if slices.Min(shape) < 0 {
		return fmt.Errorf("%w: shape %v has a negative length", engine.ErrShape, shape)
	}
	return nil
}

func checkAxes(shape, axes []int) error {
	if len(axes) == 0 {
		return fmt.Errorf("%w: Axes names no axis", engine.ErrShape)
	}
	for i, axis := range axes {
		switch {
		case axis < 0 || axis >= len(shape):
			return fmt.Errorf("%w: axis %d is out of range for shape %v", engine.ErrShape, axis, shape)
		case slices.Contains(axes[:i], axis):
			return fmt.Errorf("%w: axis %d is repeated", engine.ErrShape, axis)
		case shape[axis] == 0:
			return fmt.Errorf("%w: axis %d of shape %v is empty", engine.ErrShape, axis, shape)
		}
	}
	return nil
}

// lastFirst returns the axes in falling order. Their order changes only the rounding, and fixing it makes equal plans
// agree to the bit.
func lastFirst(axes []int) []int {
	sorted := slices.Sorted(slices.Values(axes))
	slices.Reverse(sorted)
	return sorted
}
