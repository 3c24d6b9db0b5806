package kernels

import (
	"fmt"

	"github.com/x448/float16"
)

// Element is the set of types that an array can hold.
type Element interface {
	Scalar | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | float16.Float16 | Brain
}

// Scalar is the set of types that the numerical routines work on.
type Scalar interface {
	float32 | float64 | complex64 | complex128
}

// Type names an [Element] type at run time.
type Type uint8

// The element types.
const (
	Float32 Type = iota
	Float64
	Complex64
	Complex128
	Int8
	Int16
	Int32
	Int64
	Uint8
	Uint16
	Uint32
	Uint64
	Float16
	BFloat16
)

var types = [...]struct {
	name string
	size int
}{
	Float32: {"float32", 4}, Float64: {"float64", 8}, Complex64: {"complex64", 8}, Complex128: {"complex128", 16},
	Int8: {"int8", 1}, Int16: {"int16", 2}, Int32: {"int32", 4}, Int64: {"int64", 8},
	Uint8: {"uint8", 1}, Uint16: {"uint16", 2}, Uint32: {"uint32", 4}, Uint64: {"uint64", 8},
	Float16: {"float16", 2}, BFloat16: {"bfloat16", 2},
}

// TypeOf returns the Type of T.
func TypeOf[T Element]() Type {
	switch any((*T)(nil)).(type) {
	case *float32:
		return Float32
	case *float64:
		return Float64
	case *complex64:
		return Complex64
	case *complex128:
		return Complex128
	case *int8:
		return Int8
	case *int16:
		return Int16
	case *int32:
		return Int32
	case *int64:
		return Int64
	case *uint8:
		return Uint8
	case *uint16:
		return Uint16
	case *uint32:
		return Uint32
	case *float16.Float16:
		return Float16
	case *Brain:
		return BFloat16
	default:
		return Uint64
	}
}

// String returns the type's name in Go.
func (t Type) String() string { return types[t].name }

// MarshalText writes the type's name in Go.
func (t Type) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads a type's name in Go.
func (t *Type) UnmarshalText(text []byte) error {
	for i, known := range types {
		if known.name == string(text) {
			*t = Type(i)
			return nil
		}
	}
	return fmt.Errorf("unknown element type %q", text)
}

// Size returns the bytes in one element.
func (t Type) Size() int { return types[t].size }

// IsComplex reports whether t has an imaginary part.
func (t Type) IsComplex() bool { return t == Complex64 || t == Complex128 }

// IsDouble reports whether t needs float64 arithmetic.
func (t Type) IsDouble() bool { return t == Float64 || t == Complex128 }

// IsHalf reports whether t is a floating-point type of 16 bits.
func (t Type) IsHalf() bool { return t == Float16 || t == BFloat16 }

// Real returns the type of the parts of a [Scalar] type.
func (t Type) Real() Type {
	if t.IsDouble() {
		return Float64
	}
	return Float32
}

// Roundoff returns u, the largest relative error of one rounding in a [Scalar] type.
func (t Type) Roundoff() float64 {
	if t.IsDouble() {
		return 0x1p-53
	}
	return 0x1p-24
}
