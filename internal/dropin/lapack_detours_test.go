package dropin

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/mat"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/scalars"
)

func neverOffloading(t *testing.T) lapack.Float64 {
	return NewLAPACK(devtest.Open(t, device.Select("host")), Never)
}

// tripping returns a matrix whose second reflector ends in more zeros than its first and third.
func tripping(m, n int) *mat.Dense {
	a := mat.NewDense(m, n, scalars.Gaussian[float64](1, m*n))
	for j, ones := range [][2]int{{0, m - 1}, {1, 2}} {
		a.SetCol(j, make([]float64, m))
		a.Set(ones[0], j, 1)
		a.Set(ones[1], j, 1)
	}
	return a
}

func withBestWork(call func(work []float64, lwork int) bool) bool {
	size := []float64{0}
	call(size, query)
	return call(make([]float64, int(size[0])), int(size[0]))
}

func dataOf(a mat.Matrix) []float64 { return mat.DenseCopyOf(a).RawMatrix().Data }

func TestEveryLAPACKCallOnTheHostIsGonums(t *testing.T) {
	l := neverOffloading(t)
	for _, c := range slices.Concat(lapackCalls(9, 2, 4), lapackCalls(2, 9, 1)) {
		c.requireLikeGonum(t, c.on(l))
	}
}

func TestDgelsOnTheHostIsRight(t *testing.T) {
	l := neverOffloading(t)
	for _, c := range []struct {
		m, n  int
		trans blas.Transpose
		scale float64
	}{{300, 150, blas.NoTrans, 1}, {150, 150, blas.Trans, 1}, {5, 3, blas.NoTrans, 1e300}} {
		a, x := tripping(c.m, c.n), scalars.Gaussian[float64](2, c.n)
		a.Scale(c.scale, a)
		var b mat.VecDense
		if c.trans == blas.NoTrans {
			b.MulVec(a, mat.NewVecDense(c.n, x))
		} else {
			b.MulVec(a.T(), mat.NewVecDense(c.n, x))
		}
		got := b.RawVector().Data
		require.True(t, withBestWork(func(work []float64, lwork int) bool {
			return l.Dgels(c.trans, c.m, c.n, 1, a.RawMatrix().Data, c.n, got, 1, work, lwork)
		}))
		assert.InDeltaSlice(t, x, got[:c.n], 1e-10, "%+v", c)
	}
}

func TestDgelsOfATransposedWideMatrixUndoesItsScaling(t *testing.T) {
	l := neverOffloading(t)
	for _, scales := range [][2]float64{{1e-300, 1}, {1e300, 1}, {1, 1e-300}, {1, 1e300}} {
		a, b := []float64{3 * scales[0], 4 * scales[0]}, []float64{6 * scales[1], 8 * scales[1]}
		require.True(t, l.Dgels(blas.Trans, 1, 2, 1, a, 2, b, 1, make([]float64, 2), 2))
		assert.InEpsilon(t, 2*scales[1]/scales[0], b[0], 1e-14, scales)
	}
}

func TestDgesvdOnTheHostIsRight(t *testing.T) {
	l := neverOffloading(t)
	for _, c := range []struct{ m, n int }{{300, 150}, {160, 150}} {
		a, u, vt, s := tripping(c.m, c.n), mat.NewDense(c.m, c.n, nil), mat.NewDense(c.n, c.n, nil), make([]float64, c.n)
		require.True(t, withBestWork(func(work []float64, lwork int) bool {
			return l.Dgesvd(lapack.SVDStore, lapack.SVDStore, c.m, c.n, dataOf(a), c.n, s, u.RawMatrix().Data, c.n, vt.RawMatrix().Data, c.n, work, lwork)
		}))
		var product mat.Dense
		product.Product(u, mat.NewDiagDense(c.n, s), vt)
		assert.True(t, mat.EqualApprox(a, &product, 1e-11), "%+v", c)
	}
}

func TestLowerDsyevOnTheHostIsRight(t *testing.T) {
	const n = 200
	// The first reflector swaps the last column with the second, which then ends in zeros.
	a := mat.NewDense(n, n, scalars.Gaussian[float64](1, n*n))
	a.Add(a, mat.DenseCopyOf(a.T()))
	for j, ones := range map[int][]int{0: {n - 1}, n - 1: {0, 2, 3}} {
		line := make([]float64, n)
		for _, i := range ones {
			line[i] = 1
		}
		a.SetRow(j, line)
		a.SetCol(j, line)
	}
	z, w := mat.DenseCopyOf(a), make([]float64, n)
	require.True(t, withBestWork(func(work []float64, lwork int) bool {
		return neverOffloading(t).Dsyev(lapack.EVCompute, blas.Lower, n, z.RawMatrix().Data, n, w, work, lwork)
	}))
	var product mat.Dense
	product.Product(z, mat.NewDiagDense(n, w), z.T())
	require.True(t, slices.IsSorted(w) && floats.EqualApprox(dataOf(a), dataOf(&product), 1e-11))
}
