package kernels

import "math"

// Brain is a bfloat16: the upper half of a float32.
type Brain uint16

// ToBrain rounds x to the nearest bfloat16, and ties to even.
func ToBrain(x float32) Brain {
	bits := math.Float32bits(x)
	if math.IsNaN(float64(x)) {
		return Brain(bits>>16 | 0x40) // The payload may lie in the half that goes.
	}
	return Brain((bits + 0x7FFF + bits>>16&1) >> 16)
}

// Float32 returns b exactly.
func (b Brain) Float32() float32 { return math.Float32frombits(uint32(b) << 16) }
