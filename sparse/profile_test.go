package sparse_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/profile"
	"github.com/clnum/clnum/sparse"
)

func TestProfilerSeesEachCallOnceWithItsBytes(t *testing.T) {
	s := devtest.Open(t, device.Select("host")).Stream()
	b, x := devtest.Upload(t, s, []float64{1, 2, 3, 4}, 2, 2), devtest.Upload(t, s, make([]float64, 4), 2, 2)
	u, v := b.Index(0, 0), x.Index(0, 0)
	p, err := profile.Start(s.Device())
	require.NoError(t, err)
	a, err := sparse.FromMatrix(s, mat.NewDiagDense(2, []float64{2, 4})) // It has 3 starts, 2 columns and 2 values.
	require.NoError(t, errors.Join(err,
		errorOf(sparse.FromCMatrix(s, mat.NewCDense(1, 1, []complex128{1i}))),
		errorOf(sparse.FromTriplets(s, 1, 1, []sparse.Triplet[float32]{{}, {}})),
		errorOf(sparse.FromCompressed(s, 1, 1, []int{0, 1}, []int{0}, []float64{1})),
		errorOf(a.Triplets(s)), errorOf(a.Transpose(s)), errorOf(a.ConjTranspose(s)), a.Diagonal(s, v),
		sparse.MulVec(s, 1, a, u, 0, v), sparse.MulMat(s, 1, a, b, 0, x),
		errorOf(sparse.CG(s, a, u, v, sparse.Settings{})), errorOf(sparse.BiCGSTAB(s, a, u, v, sparse.Settings{}))))
	report, err := p.Stop()
	require.NoError(t, err)
	var got []string
	for _, call := range report {
		got = append(got, fmt.Sprint(call.Name, " ", call.Bytes))
	}
	require.Equal(t, []string{
		"sparse.FromMatrix 36", "sparse.FromCMatrix 28", "sparse.FromTriplets 16", "sparse.FromCompressed 20",
		"sparse.Triplets 36", "sparse.Transpose 72", "sparse.ConjTranspose 72", "sparse.Diagonal 52",
		"sparse.MulVec 68", "sparse.MulMat 100", "sparse.CG 68", "sparse.BiCGSTAB 68",
	}, got)
	require.Equal(t, []float64{4, 8}, []float64{report[8].Flops, report[9].Flops})
}

func TestProductsAllocateNothingForTheProfiler(t *testing.T) {
	s := devtest.Open(t, device.Select("host")).Stream()
	a, x := withLengths[float32](2, 1, 2).on(t, s), devtest.Upload(t, s, make([]float32, 4), 2, 2)
	require.Zero(t, testing.AllocsPerRun(10, func() { require.NoError(t, sparse.MulVec(s, 1, a, x.Index(0, 0), 0, x.Index(0, 1))) }))
}
