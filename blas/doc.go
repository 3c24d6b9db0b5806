// Package blas does dense linear algebra on device arrays: all of BLAS, and the
// extensions that users of cuBLAS expect, each generic over four element types.
//
// Routines take any view, so there are no transpose, leading-dimension or
// increment arguments: pass a.T(), a.H() or a slice. Axes before those of a
// matrix or vector are a batch, and inputs are broadcast to the output's batch.
// An output shares no element with an input, unless a routine says that it may.
// A call returns once its work is queued on the stream.
//
// A call that is refused returns an error that names the argument and the
// cause, and leaves its output as it was. The same call on the same device
// gives the same bits every time.
//
// # NaN and Inf
//
// One rule holds on every device. These are not read, and take no part: an
// operand whose factor alpha or beta is 0 (but [Scal] always multiplies),
// elements outside a triangle or band, a unit diagonal, and the imaginary parts
// of a Hermitian diagonal. All else follows IEEE arithmetic, so a zero element
// does not hide a NaN or Inf that it is multiplied by.
package blas

import "github.com/clnum/clnum/kernels"

// Scalar is the set of element types: float32, float64, complex64 and complex128.
type Scalar = kernels.Scalar
