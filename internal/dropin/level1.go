package dropin

import (
	"gonum.org/v1/gonum/blas"

	clblas "github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

// float is the type of a real element, or of a part of a complex one.
type float interface{ float32 | float64 }

// gonum's routines of level 1. S is the type of a factor or of a result.
type (
	pairFunc[T kernels.Scalar]    func(_ native, n int, x []T, incX int, y []T, incY int)
	axpyFunc[T kernels.Scalar]    func(_ native, n int, alpha T, x []T, incX int, y []T, incY int)
	scalFunc[T, S kernels.Scalar] func(_ native, n int, alpha S, x []T, incX int)
	rotFunc[T float]              func(_ native, n int, x []T, incX int, y []T, incY int, c, s T)
	dotFunc[T, S kernels.Scalar]  func(_ native, n int, x []T, incX int, y []T, incY int) S

	reduceFunc[T kernels.Scalar, S float | int] func(_ native, n int, x []T, incX int) S
)

func swap[T kernels.Scalar](r *routes[T], host pairFunc[T], n int, x []T, incX int, y []T, incY int) {
	if r.forced && r.try(func(v visit[T], s *device.Stream) error {
		return clblas.Swap(s, v.vector(writes, n, x, incX), v.vector(writes, n, y, incY))
	}) {
		return
	}
	host(native{}, n, x, incX, y, incY)
}

func copyVector[T kernels.Scalar](r *routes[T], host pairFunc[T], n int, x []T, incX int, y []T, incY int) {
	if r.forced && r.try(func(v visit[T], s *device.Stream) error {
		return clblas.Copy(s, v.vector(reads, n, x, incX), v.vector(writes, n, y, incY))
	}) {
		return
	}
	host(native{}, n, x, incX, y, incY)
}

func axpy[T kernels.Scalar](r *routes[T], host axpyFunc[T], n int, alpha T, x []T, incX int, y []T, incY int) {
	if r.forced && r.try(func(v visit[T], s *device.Stream) error {
		return clblas.Axpy(s, alpha, v.vector(reads, n, x, incX), v.vector(writes, n, y, incY))
	}) {
		return
	}
	host(native{}, n, alpha, x, incX, y, incY)
}

// As gonum's interface has it, and its test suite demands, a vector with a negative increment is empty to scal,
// asum, nrm2 and iamax, and scal by 0 stores zeros.

func scal[T, S kernels.Scalar](r *routes[T], host scalFunc[T, S], n int, alpha S, x []T, incX int) {
	if r.forced && incX > 0 && r.try(func(v visit[T], s *device.Stream) error {
		x := v.vector(writes, n, x, incX)
		return clblas.Axpby(s, converted[T](alpha), x, 0, x)
	}) {
		return
	}
	host(native{}, n, alpha, x, incX)
}

func converted[T, S kernels.Scalar](v S) T { return scalars.From[T](scalars.Wide(v)) }

func rot[T float](r *routes[T], host rotFunc[T], n int, x []T, incX int, y []T, incY int, c, sin T) {
	if r.forced && r.try(func(v visit[T], s *device.Stream) error {
		return clblas.Rot(s, v.vector(writes, n, x, incX), v.vector(writes, n, y, incY), float64(c), sin)
	}) {
		return
	}
	host(native{}, n, x, incX, y, incY, c, sin)
}

// rotm takes p twice, as generic code cannot reach the fields of gonum's two types for it.
func rotm[T float, P blas.SrotmParams | blas.DrotmParams](
	r *routes[T], host func(_ native, n int, x []T, incX int, y []T, incY int, p P),
	n int, x []T, incX int, y []T, incY int, p P, flag blas.Flag, h *[4]T,
) {
	if r.forced && blas.Identity < flag && flag <= blas.Diagonal && r.try(func(v visit[T], s *device.Stream) error {
		wide := blas.DrotmParams{Flag: flag, H: [4]float64{float64(h[0]), float64(h[1]), float64(h[2]), float64(h[3])}}
		return clblas.Rotm(s, v.vector(writes, n, x, incX), v.vector(writes, n, y, incY), wide)
	}) {
		return
	}
	host(native{}, n, x, incX, y, incY, p)
}

func dot[T kernels.Scalar](r *routes[T], host dotFunc[T, T], c conjugation, n int, x []T, incX int, y []T, incY int) (sum T) {
	switch {
	case r.forced && r.try(func(v visit[T], s *device.Stream) (err error) {
		sum, err = clblas.Dot(s, conjugatedIf(c, v.vector(reads, n, x, incX)), v.vector(reads, n, y, incY))
		return err
	}):
		return sum
	case n > sumBlock && mayStall(n, x, incX) && mayStall(n, y, incY):
		return dotInBlocks(host, n, x, incX, y, incY)
	}
	return host(native{}, n, x, incX, y, incY)
}

// wideDot reports whether the device summed the products in float64, which it may lack.
func (impl *adapter) wideDot(n int, x []float32, incX int, y []float32, incY int) (sum float64, ok bool) {
	ok = impl.d.forced && impl.s.try(func(v visit[float32], s *device.Stream) (err error) {
		sum, err = clblas.Dsdot(s, v.vector(reads, n, x, incX), v.vector(reads, n, y, incY))
		return err
	})
	return sum, ok
}

func (impl *adapter) Dsdot(n int, x []float32, incX int, y []float32, incY int) float64 {
	if sum, ok := impl.wideDot(n, x, incX, y, incY); ok {
		return sum
	}
	return native{}.Dsdot(n, x, incX, y, incY)
}

func (impl *adapter) Sdsdot(n int, alpha float32, x []float32, incX int, y []float32, incY int) float32 {
	if sum, ok := impl.wideDot(n, x, incX, y, incY); ok {
		return float32(float64(alpha) + sum)
	}
	return native{}.Sdsdot(n, alpha, x, incX, y, incY)
}

// reduce reports whether the device reduced x with f.
func reduce[T kernels.Scalar, S float64 | int](
	r *routes[T], f func(*device.Stream, device.Array[T]) (S, error), n int, x []T, incX int,
) (result S, ok bool) {
	ok = incX > 0 && r.try(func(v visit[T], s *device.Stream) (err error) {
		result, err = f(s, v.vector(reads, n, x, incX))
		return err
	})
	return result, ok
}

func asum[T kernels.Scalar, S float](r *routes[T], host reduceFunc[T, S], n int, x []T, incX int) S {
	if r.forced {
		if sum, ok := reduce(r, clblas.Asum[T], n, x, incX); ok {
			return S(sum)
		}
	}
	if n > sumBlock && incX > 0 && mayStall(n, x, incX) {
		return S(powersInBlocks(host, 1, n, x, incX))
	}
	return host(native{}, n, x, incX)
}

func nrm2[T kernels.Scalar, S float](r *routes[T], host reduceFunc[T, S], n int, x []T, incX int) S {
	if r.forced {
		if norm, ok := reduce(r, clblas.Nrm2[T], n, x, incX); ok {
			return S(norm)
		}
	}
	return hostNrm2(r, host, n, x, incX)
}

func iamax[T kernels.Scalar](r *routes[T], host reduceFunc[T, int], n int, x []T, incX int) int {
	if r.forced {
		if index, ok := reduce(r, clblas.Iamax[T], n, x, incX); ok {
			return index
		}
	}
	return host(native{}, n, x, incX)
}
