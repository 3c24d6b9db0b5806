package sparse

import (
	"github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/device"
)

// CG solves A·x = b by conjugate gradients, for a symmetric or Hermitian positive definite A with both
// triangles stored. x holds a first guess, such as zeros, and receives the solution.
//
// All vectors stay on the device, and each iteration waits once, for five numbers. The error is nil only if the
// residual of x is within the tolerance. One that wraps [ErrNotConverged] says why it is not.
func CG[T Scalar](s *device.Stream, a *CSR[T], b, x device.Array[T], settings Settings) (Result, error) {
	result, err := solve(s, "CG", a, b, x, settings, conjugateGradients[T])
	return result, refusal("CG", err)
}

func conjugateGradients[T Scalar](w *solver[T]) func(float64) bool {
	const rz, pq = 0, 1 // Inner products.
	p, q, precondition := w.vector(), w.vector(), w.preconditioner()
	return func(float64) bool {
		w.combine(1, precondition(w.r), 0, p)
		for rho := w.dot(w.r, p); rho != 0; {
			w.apply(p, q)
			w.combineRatios(blas.Ratio[T]{Const: -rho, Den: w.inner(pq, p, q)}, q, blas.Ratio[T]{Const: 1}, w.r)
			z := precondition(w.r)
			w.inner(rz, w.r, z)
			numbers, norm, ok := w.await()
			if !ok {
				break
			}
			if w.step(rho/numbers[pq], p); !w.advance(norm) {
				return true
			}
			w.combine(1, z, numbers[rz]/rho, p)
			rho = numbers[rz]
		}
		return false
	}
}
