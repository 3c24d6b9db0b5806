package random

import (
	"fmt"
	"math"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/scalars"
)

// Uniform fills dst with numbers in [low, high): low + (high−low)·u, where u is a multiple
// of 2^-24 for float32 and of 2^-53 for float64. A result that would round to high is the number before it.
func (g *Generator) Uniform[T Float](s *device.Stream, dst device.Array[T], low, high T) error {
	if width := high - low; !scalars.Finite(width) || width <= 0 {
		return refusal("Uniform", fmt.Errorf("low and high: they are %v and %v, and high-low must be positive and finite", low, high))
	}
	largest := math.Nextafter(float64(high), math.Inf(-1))
	if single, ok := any(high).(float32); ok {
		largest = float64(math.Nextafter32(single, float32(math.Inf(-1))))
	}
	return g.fill("Uniform", s, dst, law{op: opUniform, shift: float64(low), scale: float64(high - low), largest: largest})
}

// Normal fills dst with normal numbers, by Box and Muller's transform. They are made in pairs,
// so an odd length takes the words of one more. None lies beyond 6.77 deviations in float32, or 8.58 in float64.
func (g *Generator) Normal[T Float](s *device.Stream, dst device.Array[T], mean, deviation T) error {
	return g.gaussian("Normal", s, dst, opNormal, mean, deviation)
}

// LogNormal fills dst with the exponentials of what [Generator.Normal] would.
func (g *Generator) LogNormal[T Float](s *device.Stream, dst device.Array[T], mean, deviation T) error {
	return g.gaussian("LogNormal", s, dst, opLogNormal, mean, deviation)
}

func (g *Generator) gaussian[T Float](routine string, s *device.Stream, dst device.Array[T], op op, mean, deviation T) error {
	switch {
	case !scalars.Finite(mean):
		return refusal(routine, fmt.Errorf("mean: it is %v, and must be finite", mean))
	case !scalars.Finite(deviation) || deviation < 0:
		return refusal(routine, fmt.Errorf("deviation: it is %v, and must be finite and not negative", deviation))
	}
	return g.fill(routine, s, dst, law{op: op, shift: float64(mean), scale: float64(deviation)})
}

// Exponential fills dst with exponential numbers whose mean is 1/rate.
func (g *Generator) Exponential[T Float](s *device.Stream, dst device.Array[T], rate T) error {
	mean := 1 / rate
	if !scalars.Finite(mean) || mean <= 0 {
		return refusal("Exponential", fmt.Errorf("rate: it is %v, and 1/rate must be positive and finite", rate))
	}
	return g.fill("Exponential", s, dst, law{op: opExponential, scale: float64(mean)})
}
