package peer

import (
	"github.com/clnum/clnum/kernels"
)

// Routine is a [BLAS] or an [FFT].
type Routine interface{ isRoutine() }

// FFT transforms Batch contiguous row-major signals of one shape from operand 0 to operand 1, unnormalised.
type FFT struct {
	Type    kernels.Type
	Shape   []int
	Batch   int
	Inverse bool
}

func (BLAS) isRoutine() {}
func (FFT) isRoutine()  {}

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
