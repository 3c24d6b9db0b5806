package blas

import (
	"math/cmplx"

	gonumblas "gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/internal/scalars"
)

// hostMatrix is one matrix in the form that gonum takes.
type hostMatrix[T Scalar] struct {
	data   []T
	stride int
	trans  gonumblas.Transpose
}

func multiplyOnHost[T Scalar](s *engine.Stream, p product) error {
	var data [3][]T
	for i, m := range []matrix{p.a, p.b, p.c} {
		var err error
		if data[i], err = engine.HostData[T](m.buf); err != nil {
			return err
		}
	}
	for range p.Batch {
		hostProduct(&p, data[0], data[1], data[2])
		p.a.offset, p.b.offset, p.c.offset = p.a.offset+p.a.batch, p.b.offset+p.b.batch, p.c.offset+p.c.batch
	}
	return s.Submit("host")
}

// hostProduct leaves to gonum only finite products with alpha not 0: it reads
// A and B when alpha is 0, and skips zeros of A, which hides NaN and Inf in B.
func hostProduct[T Scalar](p *product, a, b, c []T) {
	alpha, beta := scalars.From[T](p.alpha), scalars.From[T](p.beta)
	if beta != 1 {
		visit(p.c, c, p.M, p.N, func(x *T, _, _ int) { *x = scaled(beta, *x) })
	}
	if p.onlyScales() {
		return
	}
	if !finite(p.alpha) || !allFinite(p.a, a, p.M, p.K) || !allFinite(p.b, b, p.K, p.N) {
		rows, columns := gather(p.a, a, p.M, p.K), gather(p.b.transposed(), b, p.N, p.K)
		visit(p.c, c, p.M, p.N, func(x *T, i, j int) {
			var sum T
			for k, y := range columns[j*p.K:][:p.K] {
				sum += rows[i*p.K+k] * y
			}
			*x += scaled(alpha, sum)
		})
		return
	}
	ha, hb := forGonum(p.a, a, p.M, p.K), forGonum(p.b, b, p.K, p.N)
	if stride, ok := rowMajor(p.c, p.M, p.N); ok {
		gonumGemm(p, ha, hb, c[p.c.offset:], stride)
		return
	}
	sum := gather(p.c, c, p.M, p.N)
	gonumGemm(p, ha, hb, sum, p.N)
	visit(p.c, c, p.M, p.N, func(x *T, i, j int) { *x = sum[i*p.N+j] })
}

// gonumGemm adds alpha·A·B to c. It bypasses blas64 and its kin, which may lead back to a device.
func gonumGemm[T Scalar](p *product, a, b hostMatrix[T], c []T, stride int) {
	var impl gonum.Implementation
	switch c := any(c).(type) {
	case []float32:
		callGemm(impl.Sgemm, p, a, b, c, stride)
	case []float64:
		callGemm(impl.Dgemm, p, a, b, c, stride)
	case []complex64:
		callGemm(impl.Cgemm, p, a, b, c, stride)
	case []complex128:
		callGemm(impl.Zgemm, p, a, b, c, stride)
	}
}

// callGemm needs T and U to be the same type.
func callGemm[T, U Scalar](
	gemm func(tA, tB gonumblas.Transpose, m, n, k int, alpha U, a []U, lda int, b []U, ldb int, beta U, c []U, ldc int),
	p *product, a, b hostMatrix[T], c []U, stride int,
) {
	gemm(a.trans, b.trans, p.M, p.N, p.K, scalars.From[U](p.alpha), any(a.data).([]U), a.stride, any(b.data).([]U), b.stride, 1, c, stride)
}

// rowMajor returns the leading dimension of m, if it has one.
func rowMajor(m matrix, rows, columns int) (stride int, ok bool) {
	if rows == 1 {
		m.row = columns
	}
	return m.row, (m.column == 1 || columns == 1) && m.row >= columns
}

func forGonum[T Scalar](m matrix, data []T, rows, columns int) hostMatrix[T] {
	if stride, ok := rowMajor(m, rows, columns); ok && !m.conj {
		return hostMatrix[T]{data[m.offset:], stride, gonumblas.NoTrans}
	}
	stride, ok := rowMajor(m.transposed(), columns, rows)
	switch {
	case ok && m.conj:
		return hostMatrix[T]{data[m.offset:], stride, gonumblas.ConjTrans}
	case ok:
		return hostMatrix[T]{data[m.offset:], stride, gonumblas.Trans}
	}
	return hostMatrix[T]{gather(m, data, rows, columns), columns, gonumblas.NoTrans}
}

func visit[T Scalar](m matrix, data []T, rows, columns int, f func(x *T, i, j int)) {
	for i := range rows {
		for j := range columns {
			f(&data[m.offset+i*m.row+j*m.column], i, j)
		}
	}
}

// gather returns the elements of m in row-major order.
func gather[T Scalar](m matrix, data []T, rows, columns int) []T {
	out := make([]T, rows*columns)
	visit(m, data, rows, columns, func(x *T, i, j int) {
		if out[i*columns+j] = *x; m.conj {
			out[i*columns+j] = scalars.Conj(*x)
		}
	})
	return out
}

func allFinite[T Scalar](m matrix, data []T, rows, columns int) bool {
	if abs(m.row) < abs(m.column) {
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

func finite(z complex128) bool { return !cmplx.IsInf(z) && !cmplx.IsNaN(z) }

// scaled returns s·x as the kernels form it: a zero s ignores x, and a real one keeps the parts separate.
func scaled[T Scalar](s, x T) T {
	if s == 0 {
		return 0
	}
	if product := s * x; product*0 == 0 {
		return product
	}
	if w, z := scalars.Wide(s), scalars.Wide(x); imag(w) == 0 {
		return scalars.From[T](complex(real(w)*real(z), real(w)*imag(z)))
	}
	return s * x
}
