package lapack_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/lapack"
)

// gesvd asks for so many left and right vectors.
func (r *rig[T]) gesvd(a *mat.Dense, left, right int) ([]float64, *mat.Dense, *mat.Dense) {
	r.Helper()
	m, n := a.Dims()
	values, u, vt := r.vector(min(m, n)), r.output(m, left), r.output(right, n)
	r.decompose(a, func(a device.Array[T]) error { return lapack.Gesvd(r.s, a, values.Array, u.Array, vt.Array) })
	return values.dense().RawRowView(0), u.wanted(), vt.wanted()
}

func (r *rig[T]) checkGesvd(a *mat.Dense, full bool) {
	r.Helper()
	m, n := a.Dims()
	k := min(m, n)
	left, right := k, k
	if full {
		left, right = m, n
	}
	values, u, vt := r.gesvd(a, left, right)
	falling := slices.IsSortedFunc(append(values, 0), func(x, y float64) int { return cmp.Compare(y, x) })
	require.True(r, falling, "the values of %s do not fall towards 0", r.about)
	r.within("the residual", product(timesValues(u, values), vt.Slice(0, k, 0, n)), a, float64(max(m, n)), oneNorm(a))
	r.orthonormalColumns("U", u)
	r.orthonormalColumns("V", vt.T())
	alone, _, _ := r.gesvd(a, 0, 0)
	r.sameValues(values, alone)
}

// checkGesvdOf lets the seed choose between thin and full vectors too.
func (r *rig[T]) checkGesvdOf(k kind, seed, m, n int) {
	r.Helper()
	r.describe("%s, %d×%d, seed %d", k.name, m, n, seed)
	r.checkGesvd(sample[T](k, uint64(seed), m, n), seed%2 == 1)
}

func TestGesvdOnHardMatrices(t *testing.T) { spectralTypes(t, testGesvdKinds, testGesvdKinds) }

func testGesvdKinds[T lapack.Float](r *rig[T]) {
	for i, k := range spectralKinds(false) {
		for j, shape := range [][2]int{{2, 2}, {9, 7}, {11, 40}, {66, 66}} {
			r.checkGesvdOf(k, i+j, shape[0], shape[1])
		}
	}
}

func TestGesvdAroundBlockSizes(t *testing.T) { spectralTypes(t, testGesvdSizes, testGesvdSizes) }

func testGesvdSizes[T lapack.Float](r *rig[T]) {
	for i, n := range r.spectralSizes() {
		r.checkGesvdOf(gaussianKind, i, n, n)
	}
	// A QR factorisation comes first if one side is over 5/3 of the other.
	for i, shape := range [][2]int{{5, 1}, {33, 32}, {55, 33}, {56, 33}, {200, 20}} {
		r.checkGesvdOf(gaussianKind, i, shape[0], shape[1])
		r.checkGesvdOf(gaussianKind, i+1, shape[1], shape[0])
	}
}

func TestGesvdWithOneSideOnly(t *testing.T) { spectralTypes(t, testGesvdOneSide, testGesvdOneSide) }

func testGesvdOneSide[T lapack.Float](r *rig[T]) {
	for i, shape := range [][2]int{{20, 18}, {40, 18}, {18, 20}, {18, 40}} {
		m, n := shape[0], shape[1]
		a, k := sample[T](gaussianKind, uint64(i), m, n), min(m, n)
		for _, wanted := range [][2]int{{k, k}, {m, n}} {
			r.describe("%d×%d, with %v vectors", m, n, wanted)
			values, u, _ := r.gesvd(a, wanted[0], 0)
			r.spans("U", a, u, values)
			values, _, vt := r.gesvd(a, 0, wanted[1])
			r.spans("V", a.T(), vt.T(), values)
		}
	}
}
