package random

import (
	"fmt"
	"math"
	"slices"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// Bits fills dst with the words of the stream, so that every value of T is equally likely.
// A narrower type takes the low bits of a word, and one of 64 bits takes two words, the low half first.
func (g *Generator) Bits[T Integer](s *device.Stream, dst device.Array[T]) error {
	return g.fill("Bits", s, dst, law{op: opBits})
}

// Integers fills dst with integers in [low, high), all equally likely. It uses Lemire's method, whose
// retries do not come from the stream, so an element always takes the same number of words.
func (g *Generator) Integers[T Integer](s *device.Stream, dst device.Array[T], low, high T) error {
	if low >= high {
		return refusal("Integers", fmt.Errorf("low and high: they are %v and %v, and low must be the less", low, high))
	}
	count := uint64(high) - uint64(low)
	threshold := -count % count
	if kernels.TypeOf[T]().Size() < 8 {
		threshold = 1 << 32 % count
	}
	return g.fill("Integers", s, dst, law{op: opBounded, low: uint64(low), count: count, threshold: threshold})
}

// MaxPoissonMean is the largest mean that [Generator.Poisson] takes.
const MaxPoissonMean = 1 << 30

// Poisson fills dst with Poisson counts. It inverts a table of the distribution, which is made on the host
// in time and memory proportional to √mean. A device keeps the tables of its last few means.
func (g *Generator) Poisson[T int32 | int64 | uint32 | uint64](s *device.Stream, dst device.Array[T], mean float64) error {
	if mean < 0 || mean > MaxPoissonMean || math.IsNaN(mean) {
		return refusal("Poisson", fmt.Errorf("mean: it is %v, and must be from 0 to %d", mean, MaxPoissonMean))
	}
	return g.fill("Poisson", s, dst, law{op: opPoisson, mean: mean})
}

// poissonLaw returns the law for a mean, with its table on d.
func poissonLaw(d *engine.Device, mean float64) (law, error) {
	const mostTables = 8
	return engine.Recent(d, mostTables, mean, func() (law, error) {
		low, steps := poissonSteps(mean)
		table, err := d.Utility().Upload(kernels.Uint64, engine.Flat(steps), len(steps))
		return law{op: opPoisson, low: low, count: uint64(len(steps)) + 1, steps: table.Buf}, err
	})
}

// poissonSteps returns the least count that can occur, and 2^63 times the chance of at most low+i for each count but the greatest.
// It calls no function of package math, whose last bits depend on the processor.
func poissonSteps(mean float64) (low uint64, steps []uint64) {
	const negligible = 0x1p-60 // Beside the chance of the mode.
	weights := []float64{1}
	for low = uint64(mean); low > 0 && weights[len(weights)-1] > negligible; low-- {
		weights = append(weights, weights[len(weights)-1]*float64(low)/mean)
	}
	slices.Reverse(weights)
	for weights[len(weights)-1] > negligible {
		weights = append(weights, weights[len(weights)-1]*mean/float64(low+uint64(len(weights))))
	}
	for i := 1; i < len(weights); i++ {
		weights[i] += weights[i-1]
	}
	steps = make([]uint64, len(weights)-1)
	for i := range steps {
		steps[i] = uint64(weights[i] / weights[len(steps)] * 0x1p63)
	}
	return low, steps
}
