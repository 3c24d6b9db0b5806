package lapack_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/clnum/clnum/lapack"
)

// gels returns X, and what b holds below it.
func (r *rig[T]) gels(a, b mat.Matrix) (x *mat.Dense, rest mat.Matrix) {
	r.Helper()
	m, n := a.Dims()
	_, columns := b.Dims()
	padded := mapped(mat.NewDense(max(m, n), columns, nil), func(i, j int, _ float64) float64 {
		if i < m {
			return b.At(i, j)
		}
		return math.NaN()
	})
	both := r.place(padded)
	r.run(func() error { return lapack.Gels(r.s, r.place(a).Array, both.Array) })
	if x = both.dense(); m > n {
		rest = x.Slice(n, m, 0, columns)
	}
	return mat.DenseCopyOf(x.Slice(0, n, 0, columns)), rest
}

func TestGels(t *testing.T) { bothTypes(t, testGels, testGels) }

func testGels[T lapack.Float](r *rig[T]) {
	n, tall := r.middling(), r.tallSizes()[len(r.tallSizes())-2]
	for _, k := range generalKinds {
		for _, shape := range [][2]int{{1, 1}, {9, 4}, {4, 9}, {n, n}, {n + 30, n}, {n, n + 30}, {tall, 5}, {5, tall}} {
			m, n := shape[0], shape[1]
			if r.describe("a %s %d×%d matrix", k.name, m, n); k.fullRank {
				a := sample[T](k, uint64(m), m, n)
				b := rightSideFor[T](a, 1+m%2*4)
				x, _ := r.gels(a, b)
				r.solves(a, x, b)
			}
		}
	}
}

func TestGelsFindsTheLeast(t *testing.T) { bothTypes(t, testLeast, testLeast) }

// The shifts take A and B to the very ends of the range, where they have to be scaled.
func testLeast[T lapack.Float](r *rig[T]) {
	n, end := r.middling(), r.reach+int(-math.Log2(r.u))
	for _, shifts := range [][2]int{{0, 0}, {end, end - 9}, {end - 20, end - 1}, {-end + 8, -end + 12}} {
		for _, shape := range [][2]int{{2 * n, n}, {n, 2 * n}} {
			m, n := shape[0], shape[1]
			r.describe("a %d×%d matrix and shifts of %v", m, n, shifts)
			farA, farB := rounded[T](shifted(gaussian(1, m, n), shifts[0])), rounded[T](shifted(gaussian(2, m, 3), shifts[1]))
			farX, rest := r.gels(farA, farB)
			a, b, x := shifted(farA, -shifts[0]), shifted(farB, -shifts[1]), shifted(farX, shifts[0]-shifts[1])
			var want mat.Dense
			require.NoError(r, want.Solve(a, b))
			r.within("X", x, &want, float64(max(m, n)), oneNorm(&want))
			if m > n {
				want.CloneFrom(product(a, x))
				want.Sub(&want, b)
				require.InEpsilon(r, mat.Norm(&want, 2), mat.Norm(shifted(rest, -shifts[1]), 2), 100*r.u, r.about)
			}
		}
	}
}
