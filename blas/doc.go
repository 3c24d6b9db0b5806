// Package blas does dense linear algebra on device arrays.
//
// Routines take any view, so there are no transpose, leading-dimension or
// increment arguments: pass a.T(), a.H() or a slice. Axes before the last two
// are a batch. A call returns once its work is queued on the stream.
//
// A call that is refused returns an error that names the argument and the
// cause, and leaves its output as it was. The same call on the same device
// gives the same bits every time.
package blas

import "github.com/clnum/clnum/kernels"

// Scalar is the set of element types: float32, float64, complex64 and complex128.
type Scalar = kernels.Scalar
