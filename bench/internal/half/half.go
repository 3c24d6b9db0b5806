// Package half knows the two floating-point types of 16 bits.
package half

import "github.com/clnum/clnum/kernels"

// Is reports whether t is one of them.
func Is(t kernels.Type) bool { return t == kernels.Float16 || t == kernels.BFloat16 }

// Roundoff is [kernels.Type.Roundoff], for them too.
func Roundoff(t kernels.Type) float64 {
	switch t {
	case kernels.Float16:
		return 0x1p-11
	case kernels.BFloat16:
		return 0x1p-8
	}
	return t.Roundoff()
}
