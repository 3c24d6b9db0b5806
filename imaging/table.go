package imaging

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// table is a recipe for weights.
type table interface {
	comparable
	weights() (values []float32, shape []int)
}

// mostTables bounds the tables of each type that a device keeps, so that a call that is repeated uploads nothing.
const mostTables = 32

// upload returns the weights of t on the device.
func (c *call) upload[T table](t T) (v engine.View) {
	if c.err == nil {
		v, c.err = engine.Recent(c.s.Device(), mostTables, t, func() (engine.View, error) {
			values, shape := t.weights()
			return c.s.Upload(kernels.Float32, engine.Flat(values), shape...)
		})
	}
	return v
}

// flat is a table of equal weights.
type flat struct {
	taps   int
	weight float32
}

func (f flat) weights() ([]float32, []int) {
	return slices.Repeat([]float32{f.weight}, f.taps), []int{f.taps}
}

// triple is a table of three weights.
type triple [3]float32

func (t triple) weights() ([]float32, []int) { return t[:], []int{len(t)} }

// bell is the table of a Gaussian with this standard deviation.
type bell float64

const bellReach = 3 // In standard deviations.

func (sigma bell) weights() ([]float32, []int) {
	radius := int(math.Ceil(bellReach * float64(sigma)))
	curve := make([]float64, 2*radius+1)
	for i := range curve {
		t := float64(i-radius) / float64(sigma)
		curve[i] = math.Exp(-t * t / 2)
	}
	curve[radius] = 1 // Even if sigma is 0.
	values, sum := make([]float32, len(curve)), floats.Sum(curve)
	for i, w := range curve {
		values[i] = float32(w / sum)
	}
	return values, []int{len(values)}
}
