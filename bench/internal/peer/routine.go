package peer

import (
	"github.com/clnum/clnum/kernels"
)

// Routine is a [BLAS] or an [FFT].
type Routine interface{ isRoutine() }

// BLAS is a call of the reference BLAS, so its matrices are column-major.
type BLAS struct {
	Type  kernels.Type
	Name  string // Without the letter of the type, such as "gemm".
	Args  []Arg
	Batch int // How many times it is done, on matrices that lie [Matrix.Stride] apart.
}

// FFT transforms Batch contiguous row-major signals of one shape from operand 0 to operand 1, unnormalised.
type FFT struct {
	Type    kernels.Type
	Shape   []int
	Batch   int
	Inverse bool
}

func (BLAS) isRoutine() {}
func (FFT) isRoutine()  {}

// Arg is an argument of a [BLAS] call: a [Flag], an [Int], a [Scalar] or a [Matrix].
type Arg interface{ isArg() }

type (
	// Flag is an option, with its value in each convention.
	Flag struct {
		letter          byte
		cuBLAS, clBlast int32
	}
	// Int is a size.
	Int int
	// Scalar is rounded to the type of the call.
	Scalar complex128
	// Matrix stands for an operand, given by its index, and the leading dimension that follows it.
	Matrix struct{ Operand, LD, Stride int }
)

func (Flag) isArg()   {}
func (Int) isArg()    {}
func (Scalar) isArg() {}
func (Matrix) isArg() {}

// Transpose returns the flag that says whether a matrix is transposed.
func Transpose(transposed bool) Flag {
	if transposed {
		return Flag{'T', 1, 112}
	}
	return Flag{'N', 0, 111}
}

// letter returns the capital that starts the BLAS names for t.
func letter(t kernels.Type) string {
	return map[kernels.Type]string{kernels.Float32: "S", kernels.Float64: "D", kernels.Complex64: "C", kernels.Complex128: "Z"}[t]
}

func (s Scalar) pointer(t kernels.Type) any {
	// A real routine reads the first part alone.
	if t.IsDouble() {
		return new(complex128(s))
	}
	return new(complex64(s))
}

func (s Scalar) value(t kernels.Type) any {
	switch t {
	case kernels.Float32:
		return float32(real(s))
	case kernels.Float64:
		return real(s)
	case kernels.Complex64:
		return struct{ Re, Im float32 }{float32(real(s)), float32(imag(s))}
	default:
		return struct{ Re, Im float64 }{real(s), imag(s)}
	}
}

// sign returns the sign of the exponent, which is how all three FFT libraries take the direction.
func (f FFT) sign() int32 {
	if f.Inverse {
		return 1
	}
	return -1
}

// planMany returns the shape as C ints, and the elements in one signal.
func (f FFT) planMany() (shape *int32, distance int32) {
	lengths, distance := make([]int32, len(f.Shape)), int32(1)
	for i, n := range f.Shape {
		lengths[i] = int32(n)
		distance *= int32(n)
	}
	return &lengths[0], distance
}
