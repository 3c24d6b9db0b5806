package dropin

import (
	"sync"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

// BLAS is gonum's four interfaces in one.
type BLAS interface {
	blas.Float32
	blas.Float64
	blas.Complex64
	blas.Complex128
}

// NewBLAS returns a BLAS that sends calls to d as mode says.
func NewBLAS(d *device.Device, mode Mode) BLAS {
	impl := newAdapter(d, mode)
	if impl.d.forced {
		return impl
	}
	return &direct{*impl}
}

func newAdapter(d *device.Device, mode Mode) *adapter {
	return &adapter{
		s: newRoutes(d, mode, native.Sgemm, native.Sscal),
		d: newRoutes(d, mode, native.Dgemm, native.Dscal),
		c: newRoutes(d, mode, native.Cgemm, native.Cscal),
		z: newRoutes(d, mode, native.Zgemm, native.Zscal),
	}
}

// native is gonum's own BLAS. A routine is given its counterpart as a method
// expression, such as native.Dgemv, which unlike a method value costs nothing to make.
type native = gonum.Implementation

// adapter leaves to gonum only the methods that work on no vector: rotg and rotmg.
type adapter struct {
	gonum.Implementation

	s *routes[float32]
	d *routes[float64]
	c *routes[complex64]
	z *routes[complex128]
}

// routes is what the routines of one element type share.
type routes[T kernels.Scalar] struct {
	// forced sends levels 1 and 2 to the device. They use each element about
	// once, so gonum is done in the time that the transfers would take.
	forced bool

	// A kernel that does not build closes only its own route.
	vector, gemm, symm, syrk, trmm, trsm *Route

	isComplex    bool
	flopsPerTerm float64
	hostGemm     gemmFunc[T]
	hostScal     scalFunc[T, T]
	scratch      sync.Pool // Of *[]T.
}

func newRoutes[T kernels.Scalar](d *device.Device, mode Mode, gemm gemmFunc[T], scal scalFunc[T, T]) *routes[T] {
	t := kernels.TypeOf[T]()
	r := &routes[T]{isComplex: t.IsComplex(), flopsPerTerm: scalars.FlopsPerTerm(t), hostGemm: gemm, hostScal: scal}
	for _, route := range []**Route{&r.vector, &r.gemm, &r.symm, &r.syrk, &r.trmm, &r.trsm} {
		*route = NewRoute(d, mode, kernels.OffloadGemm, t)
	}
	r.forced = r.vector.always
	r.scratch.New = func() any { return new([]T) }
	return r
}

// flops returns the arithmetic of an m×k by k×n product.
func (r *routes[T]) flops(m, n, k int) float64 {
	return r.flopsPerTerm * float64(m) * float64(n) * float64(k)
}
