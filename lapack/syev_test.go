package lapack_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/lapack"
)

// syev passes one triangle of a, with NaN in the other, and asks for so many vectors: none or all.
func (r *rig[T]) syev(uplo lapack.Uplo, a *mat.Dense, vectors int) ([]float64, *mat.Dense) {
	r.Helper()
	n, _ := a.Dims()
	values, z := r.vector(n), r.output(n, vectors)
	r.decompose(triangleOf(uplo, lapack.NonUnit, a, math.NaN()), func(a device.Array[T]) error {
		return lapack.Syev(r.s, uplo, a, values.Array, z.Array)
	})
	return values.dense().RawRowView(0), z.wanted()
}

func (r *rig[T]) checkSyev(uplo lapack.Uplo, a *mat.Dense) {
	r.Helper()
	n, _ := a.Dims()
	values, z := r.syev(uplo, a, n)
	require.True(r, slices.IsSorted(values), "the values of %s do not rise", r.about)
	r.within("the residual", product(timesValues(z, values), z.T()), a, float64(n), oneNorm(a))
	r.orthonormalColumns("Z", z)
	alone, _ := r.syev(uplo, a, 0)
	r.sameValues(values, alone)
}

func (r *rig[T]) checkSyevOf(k kind, seed, n int) {
	r.Helper()
	r.describe("%s, order %d, seed %d", k.name, n, seed)
	r.checkSyev([]lapack.Uplo{lapack.Lower, lapack.Upper}[seed%2], sample[T](k, uint64(seed), n, n))
}

func TestSyevOnHardMatrices(t *testing.T) { spectralTypes(t, testSyevKinds, testSyevKinds) }

func testSyevKinds[T lapack.Float](r *rig[T]) {
	for i, k := range spectralKinds(true) {
		for j, n := range []int{2, 7, 70} {
			r.checkSyevOf(k, i+j, n)
		}
	}
}

func TestSyevAroundBlockSizes(t *testing.T) { spectralTypes(t, testSyevSizes, testSyevSizes) }

func testSyevSizes[T lapack.Float](r *rig[T]) {
	for i, n := range append(r.spectralSizes(), 259) {
		r.checkSyevOf(spectralKinds(true)[0], i, n)
	}
}
