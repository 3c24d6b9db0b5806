package blas

import (
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/scalars"
)

// Copy computes y = x. Like the other element-wise routines it takes arrays of
// any shape, broadcasts x to that of y, and lets the two be the same view.
func Copy[T Scalar](s *device.Stream, x, y device.Array[T]) error {
	return callMap("Copy", s, mapping{op: opMove}, in("x", x, ""), out("y", y, ""))
}

// Swap exchanges the elements of x and y.
func Swap[T Scalar](s *device.Stream, x, y device.Array[T]) error {
	return callMap("Swap", s, mapping{op: opSwap}, out("x", x, ""), out("y", y, ""))
}

// Scal computes x = alpha·x. It multiplies even if alpha is 0, so NaN and Inf become NaN.
func Scal[T Scalar](s *device.Stream, alpha T, x device.Array[T]) error {
	return callMap("Scal", s, mapping{op: opScale, alpha: scalars.Wide(alpha)}, out("x", x, ""))
}

// Axpy computes y = alpha·x + y.
func Axpy[T Scalar](s *device.Stream, alpha T, x, y device.Array[T]) error {
	return callMap("Axpy", s, sum(alpha, 1), in("x", x, ""), out("y", y, ""))
}

// Axpby computes y = alpha·x + beta·y.
func Axpby[T Scalar](s *device.Stream, alpha T, x device.Array[T], beta T, y device.Array[T]) error {
	return callMap("Axpby", s, sum(alpha, beta), in("x", x, ""), out("y", y, ""))
}

// Geam computes C = alpha·A + beta·B, for any shape. A and B are broadcast to
// C, and either may be the same view as C. To transpose, pass a.T().
func Geam[T Scalar](s *device.Stream, alpha T, a device.Array[T], beta T, b, c device.Array[T]) error {
	return callMap("Geam", s, sum(alpha, beta), in("a", a, ""), in("b", b, ""), out("c", c, ""))
}

func sum[T Scalar](alpha, beta T) mapping {
	return mapping{op: opAdd, alpha: scalars.Wide(alpha), beta: scalars.Wide(beta)}
}

// Dgmm computes C = diag(x)·A if side is Left, and C = A·diag(x) if it is Right. A may be the same view as C.
func Dgmm[T Scalar](s *device.Stream, side Side, a, x, c device.Array[T]) error {
	if err := args.Side(side); err != nil {
		return refusal("Dgmm", err)
	}
	return callInPlace("Dgmm", s, func(j job) error {
		m := mapping{op: opMultiply, m: j.M, n: j.N, batch: j.Batch, x: j.of[0], y: j.of[1], z: j.of[2]}
		if side == Left {
			m.y = m.y.transposed()
		}
		if m.m > 1 && m.z.byColumns() {
			m.m, m.n, m.x, m.y, m.z = m.n, m.m, m.x.transposed(), m.y.transposed(), m.z.transposed()
		}
		return m.run(j.s)
	}, true, in("a", a, "mn"), in("x", x, order(side)[:1]), out("c", c, "mn"))
}
