package bench

import (
	"math"
	"unsafe"

	"github.com/clnum/clnum/bench/internal/parallel"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// data holds the elements of each operand.
type data [][]byte

// values sees bytes as the elements that they hold.
func values[T kernels.Element](b []byte) []T { return engine.Elements[T](b) }

// element returns the address of element i.
func element[T kernels.Element](b []byte, i int) *T {
	var v T
	return (*T)(unsafe.Pointer(&b[i*int(unsafe.Sizeof(v))]))
}

// load returns element i of a floating-point type, exactly.
func load(typ kernels.Type, b []byte, i int) complex128 {
	switch typ {
	case kernels.Float32:
		return complex(float64(*element[float32](b, i)), 0)
	case kernels.Float64:
		return complex(*element[float64](b, i), 0)
	case kernels.Complex64:
		return complex128(*element[complex64](b, i))
	case kernels.Float16:
		return complex(float64(element[device.Float16](b, i).Float32()), 0)
	case kernels.BFloat16:
		return complex(float64(element[device.BFloat16](b, i).Float32()), 0)
	}
	return *element[complex128](b, i)
}

// store rounds z to a floating-point type, as element i.
func store(typ kernels.Type, b []byte, i int, z complex128) {
	switch typ {
	case kernels.Float32:
		*element[float32](b, i) = float32(real(z))
	case kernels.Float64:
		*element[float64](b, i) = real(z)
	case kernels.Complex64:
		*element[complex64](b, i) = complex64(z)
	case kernels.Float16:
		*element[device.Float16](b, i) = device.ToFloat16(float32(real(z)))
	case kernels.BFloat16:
		*element[device.BFloat16](b, i) = device.ToBFloat16(float32(real(z)))
	default:
		*element[complex128](b, i) = z
	}
}

// poison sets every bit, which is NaN in any precision.
func poison(b []byte) {
	parallel.Ranges(len(b), func(from, to int) {
		part := b[from:to]
		part[0] = math.MaxUint8
		for done := 1; done < len(part); {
			done += copy(part[done:], part[:min(done, 1<<14)])
		}
	})
}

// affine multiplies each part of each element by scale, and adds shift.
func affine(typ kernels.Type, b []byte, scale, shift float64) {
	if typ.IsDouble() {
		affineOf(values[float64](b), scale, shift)
	} else {
		affineOf(values[float32](b), float32(scale), float32(shift))
	}
}

func affineOf[R float32 | float64](x []R, scale, shift R) {
	parallel.Ranges(len(x), func(from, to int) {
		for i, v := range x[from:to] {
			x[from+i] = v*scale + shift
		}
	})
}

func conjugate(typ kernels.Type, b []byte) {
	if typ.IsDouble() {
		negateOdd(values[float64](b))
	} else {
		negateOdd(values[float32](b))
	}
}

func negateOdd[R float32 | float64](x []R) {
	parallel.Ranges(len(x)/2, func(from, to int) {
		for i := 2*from + 1; i < 2*to; i += 2 {
			x[i] = -x[i]
		}
	})
}
