package device

import (
	"github.com/x448/float16"

	"github.com/clnum/clnum/kernels"
)

// Float16 is an IEEE half-precision number. Its value is its bits, so make one
// with [ToFloat16] and not by conversion. Its Float32 method goes back.
type Float16 = float16.Float16

// BFloat16 is the upper half of a float32. Its value is its bits, so make one
// with [ToBFloat16] and not by conversion. Its Float32 method goes back.
type BFloat16 = kernels.Brain

// ToFloat16 rounds x to nearest, and ties to even.
func ToFloat16(x float32) Float16 { return float16.Fromfloat32(x) }

// ToBFloat16 rounds x to nearest, and ties to even.
func ToBFloat16(x float32) BFloat16 { return kernels.ToBrain(x) }
