package blas

import (
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

// hostKernels do on the host device what the kernels do elsewhere. They give
// gonum whole products and single runs of elements, where its results follow
// this package's rule for NaN and Inf, and not its structured routines, where they do not.
type hostKernels interface {
	apply(mapping) error
	reduce(reduction) error
	matVec(matVec, sweep) error
	update(update) error
	repack(a lines, full matrix, batch int, packing bool) error
	solve(triangular) error
	multiply(product) error
	mend(product) error
}

// host holds gonum's routines for T. They bypass blas64 and its kin, which may lead back to a device.
type host[T Scalar] struct {
	gonumDot  func(n int, x []T, incX int, y []T, incY int) T
	gonumAxpy func(n int, alpha T, x []T, incX int, y []T, incY int)
}

var hosts = func() [4]hostKernels {
	var g gonum.Implementation
	return [...]hostKernels{
		kernels.Float32: host[float32]{g.Sdot, g.Saxpy}, kernels.Float64: host[float64]{g.Ddot, g.Daxpy},
		kernels.Complex64: host[complex64]{g.Cdotu, g.Caxpy}, kernels.Complex128: host[complex128]{g.Zdotu, g.Zaxpy},
	}
}()

func hostFor(t kernels.Type) hostKernels { return hosts[t] }

// hostData returns the elements of each matrix's buffer, or nil if it has none.
func hostData[T Scalar](matrices ...matrix) (data [4][]T, err error) {
	for i := 0; err == nil && i < len(matrices); i++ {
		if buf := matrices[i].buf; buf != nil {
			data[i], err = engine.HostData[T](buf)
		}
	}
	return data, err
}

// run is elements of a host array that lie a stride apart.
type run[T Scalar] struct {
	data          []T
	first, stride int
	conj          bool
}

// rowOf returns the first row of m.
func rowOf[T Scalar](m matrix, data []T) run[T] { return run[T]{data, m.offset, m.column, m.conj} }

func (r run[T]) from(i int) run[T] {
	r.first += i * r.stride
	return r
}

func (r run[T]) get(i int) T { return scalars.ConjIf(r.conj, r.data[r.first+i*r.stride]) }

func (r run[T]) set(i int, v T) { r.data[r.first+i*r.stride] = scalars.ConjIf(r.conj, v) }

func (r run[T]) plain() bool { return r.stride == 1 && !r.conj }

func realPart[T Scalar](v T) T { return scalars.From[T](complex(real(scalars.Wide(v)), 0)) }

// dot sums in blocks, since one float32 sum stops growing at 2^24 times its terms.
func (h host[T]) dot(x, y run[T], n int) T {
	const block = 4096
	var total complex128
	for i := 0; i < n; i += block {
		var sum T
		if m := min(block, n-i); x.plain() && y.plain() {
			sum = h.gonumDot(m, x.data[x.first+i:], 1, y.data[y.first+i:], 1)
		} else {
			for k := i; k < i+m; k++ {
				sum += x.get(k) * y.get(k)
			}
		}
		total += scalars.Wide(sum)
	}
	return scalars.From[T](total)
}

// axpy adds alpha·x to y. gonum would skip an alpha of 0, and so hide a NaN in x.
func (h host[T]) axpy(alpha T, x, y run[T], n int) {
	if n > 0 && alpha != 0 && x.plain() && y.plain() {
		h.gonumAxpy(n, alpha, x.data[x.first:], 1, y.data[y.first:], 1)
		return
	}
	for i := range n {
		y.set(i, alpha*x.get(i)+y.get(i))
	}
}

func visit[T device.Element](m matrix, data []T, rows, columns int, f func(x *T, i, j int)) {
	for i := range rows {
		for j := range columns {
			f(&data[m.offset+i*m.row+j*m.column], i, j)
		}
	}
}

// gather returns the elements of m in row-major order.
func gather[T Scalar](m matrix, data []T, rows, columns int) []T {
	out := make([]T, rows*columns)
	visit(m, data, rows, columns, func(x *T, i, j int) { out[i*columns+j] = scalars.ConjIf(m.conj, *x) })
	return out
}

func allFinite[T Scalar](m matrix, data []T, rows, columns int) bool {
	if m.byColumns() {
		m, rows, columns = m.transposed(), columns, rows
	}
	for i := range rows {
		for j, at := 0, m.offset+i*m.row; j < columns; j, at = j+1, at+m.column {
			if x := data[at]; x*0 != 0 {
				return false
			}
		}
	}
	return true
}

// scaled is [scalars.Times], except that a zero s ignores x.
func scaled[T Scalar](s, x T) T {
	if s == 0 {
		return 0
	}
	return scalars.Times(s, x)
}

// over returns x/d as the kernels form it: a real d keeps the parts separate.
func over[T Scalar](x, d T) T {
	if w, z := scalars.Wide(d), scalars.Wide(x); imag(w) == 0 {
		return scalars.From[T](complex(real(z)/real(w), imag(z)/real(w)))
	}
	return x / d
}
