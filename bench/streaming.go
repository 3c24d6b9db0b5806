package bench

import (
	"errors"
	"slices"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

var errNotExact = errors.New("the result differs from plain Go's")

// streaming returns a problem that moves each operand once, on whole numbers that are small enough for exact sums.
// So the result must equal that of the plain loop.
func streaming(call func(*device.Stream, []engine.View) error, plain func(data), operands ...operand) *problem {
	p := &problem{operands: operands, work: totalBytes(operands...), unit: bandwidthUnit}
	p.onDevice = func(s *device.Stream, v []engine.View) (_, release func() error, _ error) {
		return func() error { return call(s, v) }, nil, nil
	}
	p.plain = func(d data) func() { return func() { plain(d) } }
	p.tidy = func(d data) {
		for i, op := range operands[:p.last()] {
			if op.typ == kernels.Float32 {
				makeWhole(values[float32](d[i]))
			}
		}
	}
	p.judge = func(d data, result []byte) Accuracy {
		want := slices.Clone(d[p.last()])
		plain(append(slices.Clip(d[:p.last()]), want))
		return exactIf(slices.Equal(want, result), errNotExact)
	}
	return p
}

func makeWhole(x []float32) {
	for i, v := range x {
		x[i] = float32(int32(4 * v))
	}
}
