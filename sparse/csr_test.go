package sparse_test

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
	"github.com/clnum/clnum/sparse"
)

type entry = sparse.Triplet[float64]

// summed returns entries in order, with repeats summed as they come.
func summed(entries []entry) []entry {
	sums := map[[2]int]entry{}
	for _, e := range entries {
		e.Value += sums[[2]int{e.Row, e.Col}].Value
		sums[[2]int{e.Row, e.Col}] = e
	}
	return append([]entry{}, slices.SortedFunc(maps.Values(sums), func(a, b entry) int { return cmp.Or(a.Row-b.Row, a.Col-b.Col) })...)
}

func TestTripletsAreSortedSummedAndTransposed(t *testing.T) {
	hostAndDevice(t, func(t *testing.T, d *device.Device) {
		s := d.Stream()
		rapid.Check(t, func(t *rapid.T) {
			rows, cols := rapid.IntRange(0, 7).Draw(t, "rows"), rapid.IntRange(0, 7).Draw(t, "cols")
			var entries, turned []entry
			for _, value := range rapid.SliceOfN(rapid.SampledFrom([]float64{0, 1, -1, 0.1, 1e17, -1e17}), 0, 3*rows*cols).Draw(t, "values") {
				i, j := rapid.IntRange(0, rows-1).Draw(t, "i"), rapid.IntRange(0, cols-1).Draw(t, "j")
				entries, turned = append(entries, entry{i, j, value}), append(turned, entry{j, i, value})
			}
			a, err := sparse.FromTriplets(s, rows, cols, entries)
			require.NoError(t, err)
			defer a.Close()
			require.Equal(t, summed(entries), triplets(t, s, a))
			require.Len(t, summed(entries), a.NNZ())

			at, err := a.Transpose(s)
			require.NoError(t, err)
			defer at.Close()
			require.Equal(t, summed(turned), triplets(t, s, at))
			r, c := at.Dims()
			require.Equal(t, []int{cols, rows}, []int{r, c})
		})
	})
}

func TestCompressedRowsMayBeUnsorted(t *testing.T) {
	s := devtest.Open(t, device.Select("host")).Stream()
	a, err := sparse.FromCompressed(s, 3, sparse.MaxSize, []int32{0, 3, 3, 4}, []int32{sparse.MaxSize - 1, 2, 2, 0}, []float64{1, 2, 3, 4})
	require.NoError(t, err)
	require.Equal(t, []entry{{0, 2, 5}, {0, sparse.MaxSize - 1, 1}, {2, 0, 4}}, triplets(t, s, a))
}

func TestGonumMatricesKeepTheirNonZeros(t *testing.T) {
	s, data := devtest.Open(t, device.Select("host")).Stream(), scalars.Gaussian[float64](1, 16)
	data[1], data[5] = 0, 0
	for _, m := range []mat.Matrix{
		mat.NewDense(2, 8, data), mat.NewDense(2, 8, data).T(), mat.NewSymDense(4, data), mat.NewVecDense(16, data), new(mat.Dense),
		mat.NewTriDense(4, mat.Lower, data), mat.NewTriDense(4, mat.Upper, data).TTri(), mat.NewDiagDense(16, data), new(mat.DiagDense),
		mat.NewBandDense(4, 6, 1, 2, data), mat.NewBandDense(4, 6, 1, 2, data).TBand(), mat.NewSymBandDense(8, 1, data),
		mat.NewTriBandDense(8, 1, mat.Lower, data), mat.NewTridiag(4, data[:3], data[3:7], data[7:10]),
	} {
		want := []entry{}
		rows, cols := m.Dims()
		for i := range rows * cols {
			if v := m.At(i/cols, i%cols); v != 0 {
				want = append(want, entry{i / cols, i % cols, v})
			}
		}
		a, err := sparse.FromMatrix(s, m)
		require.NoError(t, err)
		require.Equal(t, want, triplets(t, s, a), "%T", m)
	}

	const n = 1 << 20 // Visiting every element would take hours.
	a, err := sparse.FromMatrix(s, mat.NewDiagDense(n, slices.Repeat([]float64{1}, n)).T())
	require.NoError(t, err)
	require.Equal(t, n, a.NNZ())

	z, err := sparse.FromCMatrix(s, mat.NewCDense(1, 3, []complex128{1i, 0, 2 - 1i}))
	require.NoError(t, err)
	z, err = z.ConjTranspose(s)
	require.NoError(t, err)
	require.Equal(t, []sparse.Triplet[complex128]{{0, 0, -1i}, {2, 0, 2 + 1i}}, triplets(t, s, z))
}

func errorOf[V any](_ V, err error) error { return err }

func TestInvalidMatricesAreRefused(t *testing.T) {
	hostAndDevice(t, func(t *testing.T, d *device.Device) {
		s, live, ones := d.Stream(), d.Stats().LiveBytes, []float64{1, 1}
		for text, err := range map[string]error{
			"sparse.FromTriplets: entry 1: wrong shape: (2, 0) lies outside a matrix of 2×3": errorOf(sparse.FromTriplets(s, 2, 3, []entry{{0, 0, 1}, {2, 0, 1}})),

			"(0, 3)":                 errorOf(sparse.FromTriplets(s, 2, 3, []entry{{0, 3, 1}})),
			"(-1, 0)":                errorOf(sparse.FromTriplets(s, 2, 3, []entry{{-1, 0, 1}})),
			"(0, 4294967296)":        errorOf(sparse.FromTriplets(s, 2, 3, []entry{{0, 1 << 32, 1}})),
			"-1 rows":                errorOf(sparse.FromTriplets[float64](s, -1, 3, nil)),
			"from 0 to 2147483647":   errorOf(sparse.FromTriplets[float64](s, math.MaxInt, 1, nil)),
			"starts: wrong shape":    errorOf(sparse.FromCompressed[int](s, -1, 3, nil, nil, ones)),
			"it has 2 elements":      errorOf(sparse.FromCompressed(s, 2, 3, []int{0, 2}, []int{0, 1}, ones)),
			"1 columns and 2 values": errorOf(sparse.FromCompressed(s, 1, 3, []int{0, 2}, []int{0}, ones)),
			"never fall":             errorOf(sparse.FromCompressed(s, 2, 3, []int{0, 9, 2}, []int{0, 1}, ones)),
			"must go from 0 to 2":    errorOf(sparse.FromCompressed(s, 1, 3, []int{1, 2}, []int{0, 1}, ones)),
			"(0, -1)":                errorOf(sparse.FromCompressed(s, 1, 3, []int64{0, 2}, []int64{0, -1}, ones)),
		} {
			require.ErrorContains(t, err, text)
			require.ErrorIs(t, err, device.ErrShape)
		}
		require.ErrorContains(t, errorOf(sparse.FromMatrix(s, (*mat.Dense)(nil))), "m: the matrix is nil")
		require.ErrorContains(t, errorOf(sparse.FromCMatrix(s, nil)), "m: the matrix is nil")
		require.ErrorContains(t, errorOf(sparse.FromTriplets[float64](nil, 1, 1, nil)), "the stream is nil")
		require.LessOrEqual(t, d.Stats().LiveBytes, live)
	})
}

func TestADevicesLimitsAreErrors(t *testing.T) {
	d := devtest.OpenCL(t, devtest.Pose(func(t *kernels.Target) { t.Float64, t.MaxAlloc = false, 1<<20 }))
	require.ErrorIs(t, errorOf(sparse.FromTriplets[float64](d.Stream(), 1, 1, nil)), device.ErrNoFloat64)
	require.ErrorIs(t, errorOf(sparse.FromTriplets[float32](d.Stream(), sparse.MaxSize, 1, nil)), device.ErrOutOfMemory)
	require.Zero(t, d.Stats().LiveBytes)
}
