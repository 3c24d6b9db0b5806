package lapack_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/lapack/gonum"
	"gonum.org/v1/gonum/mat"

	"github.com/clnum/clnum/lapack"
)

var norms = []lapack.Norm{lapack.MaxAbs, lapack.MaxColumnSum, lapack.MaxRowSum, lapack.Frobenius}

func gonumNorm(norm lapack.Norm, a mat.Matrix) float64 {
	m, n := a.Dims()
	return gonum.Implementation{}.Dlange(norm, m, n, mat.DenseCopyOf(a).RawMatrix().Data, n, make([]float64, n))
}

// number is [rig.run] for a routine that returns one.
func (r *rig[T]) number(call func() (float64, error)) (x float64) {
	r.Helper()
	r.run(func() (err error) {
		x, err = call()
		return err
	})
	return x
}

// eachNorm calls check with each norm of a, of its triangles, and of the symmetric matrices that they make.
func (r *rig[T]) eachNorm(a mat.Matrix, check func(norm lapack.Norm, of mat.Matrix, got float64)) {
	m, n := a.Dims()
	for i, norm := range norms {
		check(norm, a, r.number(func() (float64, error) { return lapack.Lange(r.s, norm, r.place(a).Array) }))
		for k, uplo := range triangles {
			diag := []lapack.Diag{lapack.Unit, lapack.NonUnit}[(i+k+m)%2]
			check(norm, triangleOf(uplo, diag, a, 0), r.number(func() (float64, error) {
				return lapack.Lantr(r.s, norm, uplo, diag, r.placeTriangle(uplo, diag, a).Array)
			}))
			if m == n {
				check(norm, symmetrised(uplo, a), r.number(func() (float64, error) {
					return lapack.Lansy(r.s, norm, uplo, r.placeTriangle(uplo, lapack.NonUnit, a).Array)
				}))
			}
		}
	}
}

func TestNorms(t *testing.T) { unchained(t, testNorms, testNorms) }

func testNorms[T lapack.Float](r *rig[T]) {
	try := func(k kind, m, n int) {
		r.eachNorm(sample[T](k, 1, m, n), func(norm lapack.Norm, of mat.Matrix, got float64) {
			require.InEpsilon(r, gonumNorm(norm, of), got, 256*r.u, "norm %c of a %s %d×%d matrix", norm, k.name, m, n)
		})
	}
	for _, shape := range [][2]int{{1, 1}, {8, 8}, {1, 256}, {257, 9}, {7, 513}, {258, 258}} {
		try(gaussianKind, shape[0], shape[1])
	}
	for _, k := range generalKinds {
		try(k, 21, 21)
	}
}

func TestNormsOfNaNAndInf(t *testing.T) { unchained(t, testOddNorms, testOddNorms) }

func testOddNorms[T lapack.Float](r *rig[T]) {
	for _, pair := range [][2]float64{{math.Inf(-1), math.Inf(1)}, {math.NaN(), 1}, {math.Inf(1), math.NaN()}, {math.NaN(), math.Inf(1)}} {
		a := gaussian(1, 11, 11)
		a.Set(2, 5, pair[0])
		a.Set(9, 10, pair[1])
		r.eachNorm(symmetrised(lapack.Upper, a), func(norm lapack.Norm, _ mat.Matrix, got float64) {
			r.describe("norm %c with %v", norm, pair)
			r.same("the norm", mat.NewDense(1, 1, []float64{math.Abs(pair[0]) + pair[1]}), mat.NewDense(1, 1, []float64{got}))
		})
	}
}

func TestNormsBeyondFloat32(t *testing.T) {
	onVariants(t, unlessTwin(func(r *rig[float32]) {
		a := mapped(identity(4, 4), func(_, _ int, _ float64) float64 { return -math.MaxFloat32 })
		r.eachNorm(a, func(norm lapack.Norm, of mat.Matrix, got float64) {
			require.InEpsilon(r, gonumNorm(norm, of), got, 8*r.u, "norm %c", norm)
		})
	}))
}
