package fft

import (
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

func upload[T kernels.Element](dev *engine.Device, values []T) (engine.View, error) {
	return dev.Utility().Upload(kernels.TypeOf[T](), engine.Flat(values), len(values))
}

// uploadAs uploads values, rounded to float32 unless double.
func uploadAs(dev *engine.Device, double bool, values []float64) (engine.View, error) {
	if double {
		return upload(dev, values)
	}
	return upload(dev, converted[float32](values))
}

// write sets the parts of v's elements, rounded to its precision.
func write(s *engine.Stream, v engine.View, parts []float64) error {
	if v.Buf.Type.IsDouble() {
		return s.Write(v, engine.Flat(parts))
	}
	return s.Write(v, engine.Flat(converted[float32](parts)))
}

// download returns the parts of v's elements in float64.
func download(s *engine.Stream, v engine.View) ([]float64, error) {
	parts := v.Len() * v.Buf.Type.Size() / v.Buf.Type.Real().Size()
	if v.Buf.Type.IsDouble() {
		wide := make([]float64, parts)
		return wide, s.Read(engine.Flat(wide), v)
	}
	narrow := make([]float32, parts)
	err := s.Read(engine.Flat(narrow), v)
	return converted[float64](narrow), err
}

func converted[To, From Real](values []From) []To {
	out := make([]To, len(values))
	for i, v := range values {
		out[i] = To(v)
	}
	return out
}
