package peer

import "github.com/clnum/clnum/kernels"

// FFTKind is a family of transforms.
type FFTKind int

// The kinds.
const (
	ComplexFFT FFTKind = iota
	RealFFT            // From real signals to the lower half of their last axis' spectrum, or back.
	CosineFFT
	SineFFT
	// CircularFFT is a complex circular convolution with operand 1, which has the shape of one signal.
	CircularFFT
)

// FFT transforms Batch contiguous row-major signals of one shape from the first operand to the last, unnormalised.
type FFT struct {
	Kind     FFTKind
	Type     kernels.Type // Only its precision counts.
	Shape    []int
	Batch    int
	Inverse  bool
	TrigType int // From 1 to 4, for cosines and sines.
}

func (FFT) isRoutine() {}

// sign returns the sign of the exponent, which is how all three FFT libraries take the direction.
func (f FFT) sign() int32 {
	if f.Inverse {
		return 1
	}
	return -1
}

// planMany returns the shape as C ints, and the elements in one signal of the input and of the output.
func (f FFT) planMany() (shape *int32, in, out int32) {
	lengths, in := make([]int32, len(f.Shape)), int32(1)
	for i, n := range f.Shape {
		lengths[i] = int32(n)
		in *= int32(n)
	}
	if out = in; f.Kind == RealFFT {
		n := lengths[len(lengths)-1]
		out = in / n * (n/2 + 1)
	}
	if f.Inverse {
		in, out = out, in
	}
	return &lengths[0], in, out
}
