// Package sparse holds sparse matrices on a device in compressed sparse row (CSR) form, multiplies
// dense vectors and matrices by them, and solves systems by conjugate gradients and BiCGSTAB.
//
// A matrix is checked and put in order on the host when it is made, and its
// pattern never changes. So an invalid index is an error there, and no product
// can reach out of bounds. Dense arguments are device arrays of any strides. An
// output shares no element with an input.
//
// A call that is refused returns an error that names the argument and the
// cause, and leaves its output as it was. A product returns once its work is
// queued on the stream. The same call on the same device gives the same bits every time.
//
// # NaN and Inf
//
// An element that is not stored takes no part, so it hides a NaN or Inf that it
// would be multiplied by. A stored zero does not. As in package blas, an operand
// whose factor alpha or beta is 0 is not read.
package sparse

import "github.com/clnum/clnum/kernels"

// Scalar is the set of element types: float32, float64, complex64 and complex128.
type Scalar = kernels.Scalar
