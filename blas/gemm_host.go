package blas

import (
	gonumblas "gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/clnum/clnum/internal/scalars"
)

// hostMatrix is one matrix in the form that gonum takes.
type hostMatrix[T Scalar] struct {
	data   []T
	stride int
	trans  gonumblas.Transpose
}

func (host[T]) multiply(p product) error {
	data, err := hostData[T](p.a, p.b, p.c)
	for i := 0; err == nil && i < p.Batch; i++ {
		one := p
		one.a, one.b, one.c = p.a.item(i), p.b.item(i), p.c.item(i)
		if p.triangles&(lowerC|upperC) == 0 {
			hostProduct(&one, data[0], data[1], data[2])
		} else {
			hostTriangle(one, data[0], data[1], data[2])
		}
	}
	return err
}

// hostTriangle goes down C in panels, each of which is a product beside the diagonal and a square on it.
func hostTriangle[T Scalar](p product, a, b, c []T) {
	const side = 128
	square := make([]T, min(side, p.M)*min(side, p.M))
	for i := 0; i < p.M; i += side {
		n, q := min(side, p.M-i), p
		left, right := 0, i
		if p.triangles&upperC != 0 {
			left, right = i+n, p.N
		}
		if q.M, q.N, q.a, q.b, q.c = n, right-left, p.a.at(i, 0), p.b.at(0, left), p.c.at(i, left); q.N > 0 {
			hostProduct(&q, a, b, c)
		}
		q.N, q.b, q.c, q.beta = n, p.b.at(0, i), contiguous(nil, n, n), 0
		hostProduct(&q, a, b, square)
		visit(p.c.at(i, i), c, n, n, func(x *T, row, column int) {
			if row == column || (column < row) == (p.triangles&lowerC != 0) {
				*x = square[row*n+column] + scaled(scalars.From[T](p.beta), *x)
			}
		})
	}
}

// hostProduct leaves to gonum only finite products with alpha not 0: it reads
// A and B when alpha is 0, and skips zeros of A, which hides NaN and Inf in B.
func hostProduct[T Scalar](p *product, a, b, c []T) {
	alpha, beta := scalars.From[T](p.alpha), scalars.From[T](p.beta)
	if beta != 1 {
		visit(p.c, c, p.M, p.N, func(x *T, _, _ int) { *x = scaled(beta, *x) })
	}
	if p.onlyScales() || hostProductInHalves(*p, a, b, c) {
		return
	}
	if !scalars.Finite(p.alpha) || !allFinite(p.a, a, p.M, p.K) || !allFinite(p.b, b, p.K, p.N) {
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

// hostProductInHalves adds alpha·A·B to C, and returns true, if a copy of A or B would be large and
// larger than its buffer. A view that repeats elements, such as the frames of a signal, need not fit in memory.
func hostProductInHalves[T Scalar](p product, a, b, c []T) bool {
	const most = 1 << 20
	p.beta = 1
	q, largeA, largeB := p, p.M*p.K > max(most, len(a)), p.K*p.N > max(most, len(b))
	switch {
	case largeA && p.M > p.K:
		p.M /= 2
		q.M, q.a, q.c = q.M-p.M, q.a.at(p.M, 0), q.c.at(p.M, 0)
	case largeB && p.N > p.K:
		p.N /= 2
		q.N, q.b, q.c = q.N-p.N, q.b.at(0, p.N), q.c.at(0, p.N)
	case largeA || largeB:
		p.K /= 2
		q.K, q.a, q.b = q.K-p.K, q.a.at(0, p.K), q.b.at(p.K, 0)
	default:
		return false
	}
	hostProduct(&p, a, b, c)
	hostProduct(&q, a, b, c)
	return true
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
