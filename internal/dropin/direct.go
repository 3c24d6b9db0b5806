package dropin

import "gonum.org/v1/gonum/blas"

// direct is the adapter where levels 1 and 2 stay with gonum. gonum's LAPACK calls these methods on a few elements
// at a time, and the way through a generic routine would add a tenth to a small solve.
type direct struct{ adapter }

func (*direct) Dswap(n int, x []float64, incX int, y []float64, incY int) {
	native{}.Dswap(n, x, incX, y, incY)
}

func (*direct) Dcopy(n int, x []float64, incX int, y []float64, incY int) {
	native{}.Dcopy(n, x, incX, y, incY)
}

func (*direct) Daxpy(n int, alpha float64, x []float64, incX int, y []float64, incY int) {
	native{}.Daxpy(n, alpha, x, incX, y, incY)
}

func (*direct) Dscal(n int, alpha float64, x []float64, incX int) { native{}.Dscal(n, alpha, x, incX) }

func (*direct) Drot(n int, x []float64, incX int, y []float64, incY int, c, s float64) {
	native{}.Drot(n, x, incX, y, incY, c, s)
}

func (*direct) Ddot(n int, x []float64, incX int, y []float64, incY int) float64 {
	return native{}.Ddot(n, x, incX, y, incY)
}

func (*direct) Dasum(n int, x []float64, incX int) float64 { return native{}.Dasum(n, x, incX) }
func (*direct) Dnrm2(n int, x []float64, incX int) float64 { return native{}.Dnrm2(n, x, incX) }
func (*direct) Idamax(n int, x []float64, incX int) int    { return native{}.Idamax(n, x, incX) }

func (*direct) Dgemv(tA blas.Transpose, m, n int, alpha float64, a []float64, lda int, x []float64, incX int, beta float64, y []float64, incY int) {
	native{}.Dgemv(tA, m, n, alpha, a, lda, x, incX, beta, trimmedForGemv(tA, n, y, incY), incY)
}

func (*direct) Dsymv(ul blas.Uplo, n int, alpha float64, a []float64, lda int, x []float64, incX int, beta float64, y []float64, incY int) {
	native{}.Dsymv(ul, n, alpha, a, lda, x, incX, beta, y, incY)
}

func (*direct) Dtrmv(ul blas.Uplo, tA blas.Transpose, d blas.Diag, n int, a []float64, lda int, x []float64, incX int) {
	native{}.Dtrmv(ul, tA, d, n, a, lda, x, incX)
}

func (*direct) Dtrsv(ul blas.Uplo, tA blas.Transpose, d blas.Diag, n int, a []float64, lda int, x []float64, incX int) {
	native{}.Dtrsv(ul, tA, d, n, a, lda, x, incX)
}

func (impl *direct) Dger(m, n int, alpha float64, x []float64, incX int, y []float64, incY int, a []float64, lda int) {
	if incX < 0 || incY < 0 {
		impl.adapter.Dger(m, n, alpha, x, incX, y, incY, a, lda)
		return
	}
	native{}.Dger(m, n, alpha, x, incX, y, incY, a, lda)
}

func (*direct) Dsyr2(ul blas.Uplo, n int, alpha float64, x []float64, incX int, y []float64, incY int, a []float64, lda int) {
	native{}.Dsyr2(ul, n, alpha, x, incX, y, incY, a, lda)
}

func (impl *direct) Dtrsm(s blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int) {
	if !impl.d.trsm.tooSmall(cube(max(m, n))) {
		impl.adapter.Dtrsm(s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
		return
	}
	native{}.Dtrsm(s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
}
