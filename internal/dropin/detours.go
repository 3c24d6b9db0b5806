package dropin

// This file steps around gonum's faults. Where a detour changes an argument,
// gonum first sees the original, or the change cannot affect its checks.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"

	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

// sumBlock is the most terms that gonum may add in single precision, where a
// sum of like terms loses digits as it nears 2²⁴ of them, and then stops growing.
const sumBlock = 1 << 16

// mayStall reports whether x is a vector in single precision.
func mayStall[T kernels.Scalar](n int, x []T, inc int) bool {
	return !kernels.TypeOf[T]().IsDouble() && isVector(n, x, inc)
}

// subvector returns the data of count elements, from element i of a vector of n.
func subvector[T kernels.Scalar](n int, x []T, inc, i, count int) []T {
	if inc < 0 {
		return x[(i+count-n)*inc:]
	}
	return x[i*inc:]
}

func dotInBlocks[T kernels.Scalar](host dotFunc[T, T], n int, x []T, incX int, y []T, incY int) T {
	var sum complex128
	for i := 0; i < n; i += sumBlock {
		count := min(sumBlock, n-i)
		sum += scalars.Wide(host(native{}, count, subvector(n, x, incX, i, count), incX, subvector(n, y, incY, i, count), incY))
	}
	return scalars.From[T](sum)
}

// powersInBlocks sums a power of what host returns for each block of x.
func powersInBlocks[T kernels.Scalar, S float](host reduceFunc[T, S], power float64, n int, x []T, inc int) (sum float64) {
	for i := 0; i < n; i += sumBlock {
		sum += math.Pow(float64(host(native{}, min(sumBlock, n-i), x[i*inc:], inc)), power)
	}
	return sum
}

// hostNrm2 also lets NaN win over Inf, as gonum does only for real types.
func hostNrm2[T kernels.Scalar, S float](r *routes[T], host reduceFunc[T, S], n int, x []T, inc int) (norm S) {
	if n > sumBlock && inc > 0 && mayStall(n, x, inc) {
		norm = S(math.Sqrt(powersInBlocks(host, 2, n, x, inc)))
	} else {
		norm = host(native{}, n, x, inc)
	}
	if r.isComplex && float64(norm) > math.MaxFloat64 {
		for i := range n {
			if v := x[i*inc]; v != v { //nolint:gocritic // The test for NaN in any type.
				return S(math.NaN())
			}
		}
	}
	return norm
}

// trimmedForGemv cuts y to the vector, since a transposed product may clear all of the slice.
func trimmedForGemv[T kernels.Scalar](tA blas.Transpose, n int, y []T, incY int) []T {
	if tA != blas.NoTrans && incY == 1 && uint(n) < uint(len(y)) {
		return y[:n]
	}
	return y
}

// gbmvWithoutTerms serves alpha = 0, with which gonum's complex routines would still read A and x.
func gbmvWithoutTerms[T kernels.Scalar](r *routes[T], host gbmvFunc[T], tA blas.Transpose, m, n, kL, kU int, a []T, lda int, x []T, incX int, beta T, y []T, incY int) {
	host(native{}, tA, m, n, kL, kU, 0, a, lda, x, incX, 1, y, incY) // This only checks.
	if rows, cols := transposedIf(tA, m, n); cols > 0 && beta != 1 {
		r.hostScal(native{}, rows, beta, y, max(incY, -incY))
	}
}

// gerForwards copies a vector that runs backwards, for which gonum's assembly reads outside the slice.
func gerForwards[T kernels.Scalar](r *routes[T], host gerFunc[T], m, n int, alpha T, x []T, incX int, y []T, incY int, a []T, lda int) {
	host(native{}, m, n, 0, x, incX, y, incY, a, lda) // This only checks.
	if m == 0 || n == 0 || alpha == 0 {
		return
	}
	scratch := r.scratch.Get().(*[]T)
	*scratch = slices.Grow((*scratch)[:0], m+n)[:m+n]
	x, incX = forwards((*scratch)[:m], x, incX)
	y, incY = forwards((*scratch)[m:], y, incY)
	host(native{}, m, n, alpha, x, incX, y, incY, a, lda)
	r.scratch.Put(scratch)
}

// forwards returns a vector of len(room) elements with a positive increment, in room if need be.
func forwards[T kernels.Scalar](room, x []T, inc int) ([]T, int) {
	if inc > 0 {
		return x, inc
	}
	for i := range room {
		room[i] = x[(i+1-len(room))*inc]
	}
	return room, 1
}

// gemmWithoutTerms serves alpha = 0, with which gonum's real routines would still read A and B.
func gemmWithoutTerms[T kernels.Scalar](host gemmFunc[T], tA, tB blas.Transpose, m, n, k int, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int) {
	host(native{}, tA, tB, m, n, k, 0, a, lda, b, ldb, 1, c, ldc) // This only checks.
	if beta != 1 {
		host(native{}, tA, tB, m, n, 0, 0, a, lda, b, ldb, beta, c, ldc)
	}
}

func hostRankK[T, S kernels.Scalar](host rankKFunc[T, S], mirror blas.Transpose, ul blas.Uplo, t blas.Transpose, n, k int, alpha S, a []T, lda int, beta S, c []T, ldc int) {
	if mirror == hermitian && alpha != 0 && spoilsDiagonal(t, n, k, beta, c, ldc) {
		host(native{}, ul, t, n, k, 0, a, lda, 1, c, ldc) // This only checks.
		makeDiagonalReal(n, c, ldc)
	}
	host(native{}, ul, t, n, k, alpha, a, lda, beta, c, ldc)
}

func hostRank2K[T, S kernels.Scalar](host rank2KFunc[T, S], mirror blas.Transpose, ul blas.Uplo, t blas.Transpose, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta S, c []T, ldc int) {
	if mirror == hermitian && alpha != 0 && spoilsDiagonal(t, n, k, beta, c, ldc) {
		host(native{}, ul, t, n, k, 0, a, lda, b, ldb, 1, c, ldc) // This only checks.
		makeDiagonalReal(n, c, ldc)
	}
	host(native{}, ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}

// spoilsDiagonal reports whether NaN or Inf in the imaginary part of a Hermitian diagonal could reach its real
// part: gonum multiplies it by a complex beta where A is not transposed. It is safe with any arguments.
func spoilsDiagonal[T, S kernels.Scalar](t blas.Transpose, n, k int, beta S, c []T, ldc int) bool {
	var zero T
	if t == blas.NoTrans && beta != 0 && (k > 0 || beta != 1) {
		for i, at := 0, uint(0); i < n && at < uint(len(c)) && ldc >= n; i, at = i+1, at+uint(ldc)+1 {
			zero += c[at] * 0
		}
	}
	return zero != 0
}

func makeDiagonalReal[T kernels.Scalar](n int, c []T, ldc int) {
	for i := range n {
		c[i*ldc+i] = converted[T](converted[float64](c[i*ldc+i]))
	}
}
