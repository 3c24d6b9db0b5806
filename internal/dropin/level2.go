package dropin

import (
	"gonum.org/v1/gonum/blas"

	clblas "github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/kernels"
)

// gonum's routines of level 2. A real symmetric matrix is Hermitian, so hemv is also symv, her is syr, and so on.
type (
	gemvFunc[T kernels.Scalar] func(_ native, tA blas.Transpose, m, n int, alpha T, a []T, lda int, x []T, incX int, beta T, y []T, incY int)
	gbmvFunc[T kernels.Scalar] func(_ native, tA blas.Transpose, m, n, kL, kU int, alpha T, a []T, lda int, x []T, incX int, beta T, y []T, incY int)
	hemvFunc[T kernels.Scalar] func(_ native, ul blas.Uplo, n int, alpha T, a []T, lda int, x []T, incX int, beta T, y []T, incY int)
	hbmvFunc[T kernels.Scalar] func(_ native, ul blas.Uplo, n, k int, alpha T, a []T, lda int, x []T, incX int, beta T, y []T, incY int)
	hpmvFunc[T kernels.Scalar] func(_ native, ul blas.Uplo, n int, alpha T, ap, x []T, incX int, beta T, y []T, incY int)

	trxvFunc[T kernels.Scalar] func(_ native, ul blas.Uplo, tA blas.Transpose, d blas.Diag, n int, a []T, lda int, x []T, incX int)
	tbxvFunc[T kernels.Scalar] func(_ native, ul blas.Uplo, tA blas.Transpose, d blas.Diag, n, k int, a []T, lda int, x []T, incX int)
	tpxvFunc[T kernels.Scalar] func(_ native, ul blas.Uplo, tA blas.Transpose, d blas.Diag, n int, ap, x []T, incX int)

	gerFunc[T kernels.Scalar]          func(_ native, m, n int, alpha T, x []T, incX int, y []T, incY int, a []T, lda int)
	herFunc[T kernels.Scalar, S float] func(_ native, ul blas.Uplo, n int, alpha S, x []T, incX int, a []T, lda int)
	hprFunc[T kernels.Scalar, S float] func(_ native, ul blas.Uplo, n int, alpha S, x []T, incX int, ap []T)
	her2Func[T kernels.Scalar]         func(_ native, ul blas.Uplo, n int, alpha T, x []T, incX int, y []T, incY int, a []T, lda int)
	hpr2Func[T kernels.Scalar]         func(_ native, ul blas.Uplo, n int, alpha T, x []T, incX int, y []T, incY int, ap []T)
)

func gemv[T kernels.Scalar](r *routes[T], host gemvFunc[T], tA blas.Transpose, m, n int, alpha T, a []T, lda int, x []T, incX int, beta T, y []T, incY int) {
	if r.forced && r.try(func(v visit[T], s *device.Stream) error {
		rows, cols := transposedIf(tA, m, n)
		return clblas.Gemv(s, alpha, v.matrix(reads, general(tA, rows, cols, a, lda)), v.vector(reads, cols, x, incX), beta, v.vector(writes, rows, y, incY))
	}) {
		return
	}
	host(native{}, tA, m, n, alpha, a, lda, x, incX, beta, trimmedForGemv(tA, n, y, incY), incY)
}

func gbmv[T kernels.Scalar](r *routes[T], host gbmvFunc[T], tA blas.Transpose, m, n, kL, kU int, alpha T, a []T, lda int, x []T, incX int, beta T, y []T, incY int) {
	switch {
	case r.forced && r.try(func(v visit[T], s *device.Stream) error {
		rows, cols := transposedIf(tA, m, n)
		return clblas.Gbmv(s, alpha, v.band(tA, m, n, kL, kU, a, lda), v.vector(reads, cols, x, incX), beta, v.vector(writes, rows, y, incY))
	}):
	case alpha == 0 && r.isComplex:
		gbmvWithoutTerms(r, host, tA, m, n, kL, kU, a, lda, x, incX, beta, y, incY)
	default:
		host(native{}, tA, m, n, kL, kU, alpha, a, lda, x, incX, beta, y, incY)
	}
}

func hemv[T kernels.Scalar](r *routes[T], host hemvFunc[T], ul blas.Uplo, n int, alpha T, a []T, lda int, x []T, incX int, beta T, y []T, incY int) {
	if r.forced && r.try(func(v visit[T], s *device.Stream) error {
		return clblas.Hemv(s, ul, alpha, v.matrix(reads, triangle(ul, blas.NoTrans, n, a, lda)), v.vector(reads, n, x, incX), beta, v.vector(writes, n, y, incY))
	}) {
		return
	}
	host(native{}, ul, n, alpha, a, lda, x, incX, beta, y, incY)
}

func hbmv[T kernels.Scalar](r *routes[T], host hbmvFunc[T], ul blas.Uplo, n, k int, alpha T, a []T, lda int, x []T, incX int, beta T, y []T, incY int) {
	if r.forced && r.try(func(v visit[T], s *device.Stream) error {
		return clblas.Hbmv(s, alpha, v.halfBand(ul, blas.NoTrans, n, k, a, lda), v.vector(reads, n, x, incX), beta, v.vector(writes, n, y, incY))
	}) {
		return
	}
	host(native{}, ul, n, k, alpha, a, lda, x, incX, beta, y, incY)
}

func hpmv[T kernels.Scalar](r *routes[T], host hpmvFunc[T], ul blas.Uplo, n int, alpha T, ap, x []T, incX int, beta T, y []T, incY int) {
	if r.forced && r.try(func(v visit[T], s *device.Stream) error {
		return clblas.Hpmv(s, alpha, v.packed(reads, ul, blas.NoTrans, n, ap), v.vector(reads, n, x, incX), beta, v.vector(writes, n, y, incY))
	}) {
		return
	}
	host(native{}, ul, n, alpha, ap, x, incX, beta, y, incY)
}

// action is what a routine does with a triangular matrix.
type action bool

const (
	multiply action = false
	solve    action = true
)

// choose returns the function that does an action.
func choose[F any](do action, multiplies, solves F) F {
	if do == solve {
		return solves
	}
	return multiplies
}

func trxv[T kernels.Scalar](r *routes[T], host trxvFunc[T], do action, ul blas.Uplo, tA blas.Transpose, d blas.Diag, n int, a []T, lda int, x []T, incX int) {
	if r.forced && validDiag(d) && r.try(func(v visit[T], s *device.Stream) error {
		m := triangle(ul, tA, n, a, lda)
		return choose(do, clblas.Trmv[T], clblas.Trsv[T])(s, m.half(), d, v.matrix(reads, m), v.vector(writes, n, x, incX))
	}) {
		return
	}
	host(native{}, ul, tA, d, n, a, lda, x, incX)
}

func tbxv[T kernels.Scalar](r *routes[T], host tbxvFunc[T], do action, ul blas.Uplo, tA blas.Transpose, d blas.Diag, n, k int, a []T, lda int, x []T, incX int) {
	if r.forced && validDiag(d) && r.try(func(v visit[T], s *device.Stream) error {
		return choose(do, clblas.Tbmv[T], clblas.Tbsv[T])(s, d, v.halfBand(ul, tA, n, k, a, lda), v.vector(writes, n, x, incX))
	}) {
		return
	}
	host(native{}, ul, tA, d, n, k, a, lda, x, incX)
}

func tpxv[T kernels.Scalar](r *routes[T], host tpxvFunc[T], do action, ul blas.Uplo, tA blas.Transpose, d blas.Diag, n int, ap, x []T, incX int) {
	if r.forced && validDiag(d) && r.try(func(v visit[T], s *device.Stream) error {
		return choose(do, clblas.Tpmv[T], clblas.Tpsv[T])(s, d, v.packed(reads, ul, tA, n, ap), v.vector(writes, n, x, incX))
	}) {
		return
	}
	host(native{}, ul, tA, d, n, ap, x, incX)
}

func ger[T kernels.Scalar](r *routes[T], host gerFunc[T], c conjugation, m, n int, alpha T, x []T, incX int, y []T, incY int, a []T, lda int) {
	switch {
	case r.forced && r.try(func(v visit[T], s *device.Stream) error {
		return clblas.Ger(s, alpha, v.vector(reads, m, x, incX), conjugatedIf(c, v.vector(reads, n, y, incY)), v.matrix(writes, general(blas.NoTrans, m, n, a, lda)))
	}):
	case min(incX, incY) < 0 && !r.isComplex:
		gerForwards(r, host, m, n, alpha, x, incX, y, incY, a, lda)
	default:
		host(native{}, m, n, alpha, x, incX, y, incY, a, lda)
	}
}

func her[T kernels.Scalar, S float](r *routes[T], host herFunc[T, S], ul blas.Uplo, n int, alpha S, x []T, incX int, a []T, lda int) {
	if r.forced && r.try(func(v visit[T], s *device.Stream) error {
		return clblas.Her(s, ul, float64(alpha), v.vector(reads, n, x, incX), v.matrix(writes, triangle(ul, blas.NoTrans, n, a, lda)))
	}) {
		return
	}
	host(native{}, ul, n, alpha, x, incX, a, lda)
}

func hpr[T kernels.Scalar, S float](r *routes[T], host hprFunc[T, S], ul blas.Uplo, n int, alpha S, x []T, incX int, ap []T) {
	if r.forced && r.try(func(v visit[T], s *device.Stream) error {
		return clblas.Hpr(s, float64(alpha), v.vector(reads, n, x, incX), v.packed(writes, ul, blas.NoTrans, n, ap))
	}) {
		return
	}
	host(native{}, ul, n, alpha, x, incX, ap)
}

func her2[T kernels.Scalar](r *routes[T], host her2Func[T], ul blas.Uplo, n int, alpha T, x []T, incX int, y []T, incY int, a []T, lda int) {
	if r.forced && r.try(func(v visit[T], s *device.Stream) error {
		return clblas.Her2(s, ul, alpha, v.vector(reads, n, x, incX), v.vector(reads, n, y, incY), v.matrix(writes, triangle(ul, blas.NoTrans, n, a, lda)))
	}) {
		return
	}
	host(native{}, ul, n, alpha, x, incX, y, incY, a, lda)
}

func hpr2[T kernels.Scalar](r *routes[T], host hpr2Func[T], ul blas.Uplo, n int, alpha T, x []T, incX int, y []T, incY int, ap []T) {
	if r.forced && r.try(func(v visit[T], s *device.Stream) error {
		return clblas.Hpr2(s, alpha, v.vector(reads, n, x, incX), v.vector(reads, n, y, incY), v.packed(writes, ul, blas.NoTrans, n, ap))
	}) {
		return
	}
	host(native{}, ul, n, alpha, x, incX, y, incY, ap)
}
