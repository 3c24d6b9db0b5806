package blas_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/reference"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

// target is a device with one variant forced.
type target struct {
	*device.Device
	variant string
}

func variants[T blas.Scalar](t *testing.T, test func(*testing.T, target)) {
	t.Helper()
	variantsOf[T](t, kernels.Gemm, test)
}

func variantsOf[T blas.Scalar](t *testing.T, f *kernels.Family, test func(*testing.T, target)) {
	t.Helper()
	typ := kernels.TypeOf[T]()
	t.Run(typ.String(), func(t *testing.T) {
		devtest.Variants(t, f, typ, func(t *testing.T, d *device.Device, variant string) {
			test(t, target{d, variant})
		})
	})
}

// allTypes runs the four instances of a generic test on every variant of GEMM.
func allTypes(t *testing.T, s, d, c, z func(*testing.T, target)) {
	t.Helper()
	allTypesOf(t, kernels.Gemm, s, d, c, z)
}

func allTypesOf(t *testing.T, f *kernels.Family, s, d, c, z func(*testing.T, target)) {
	t.Helper()
	variantsOf[float32](t, f, s)
	variantsOf[float64](t, f, d)
	variantsOf[complex64](t, f, c)
	variantsOf[complex128](t, f, z)
}

// layouts are those of A, B and C, each with the axes batch, rows, columns.
type layouts [3]devtest.Layout

var columnMajor = devtest.Layout{Order: []int{0, 2, 1}}

// transposes are the four ways to store A and B.
var transposes = []layouts{{}, {columnMajor}, {1: columnMajor}, {columnMajor, columnMajor}}

// gaussian returns C = A·B with random A and B. C starts as NaN.
func gaussian[T blas.Scalar](batch, m, n, k int) reference.Gemm[T] {
	return reference.Gemm[T]{
		M: m, N: n, K: k, Batch: batch, Alpha: 1,
		A: scalars.Gaussian[T](1, batch*m*k), B: scalars.Gaussian[T](2, batch*k*n),
	}
}

// filled returns C = A·B for one pair of matrices given by formulas. C starts as NaN.
func filled[T blas.Scalar](m, n, k int, a, b func(i, j int) T) reference.Gemm[T] {
	return reference.Gemm[T]{M: m, N: n, K: k, Batch: 1, Alpha: 1, A: table(m, k, a), B: table(k, n, b)}
}

func table[T blas.Scalar](rows, columns int, at func(i, j int) T) []T {
	values := make([]T, rows*columns)
	for i := range values {
		values[i] = at(i/columns, i%columns)
	}
	return values
}

func of[T blas.Scalar](x float64) T { return scalars.From[T](complex(x, 0)) }

// run computes g among guard cells, and requires that the forced variant did it.
func run[T blas.Scalar](t require.TestingT, on target, g reference.Gemm[T], l layouts) []T {
	s := on.Stream()
	a := devtest.NewGuarded(t, s, g.A, l[0], g.Batch, g.M, g.K)
	defer a.Close()
	b := devtest.NewGuarded(t, s, g.B, l[1], g.Batch, g.K, g.N)
	defer b.Close()
	c := devtest.NewGuarded(t, s, g.C, l[2], g.Batch, g.M, g.N)
	defer c.Close()
	call := func() error { return blas.Gemm(s, g.Alpha, a.Array, b.Array, g.Beta, c.Array) }
	if g.Alpha == 0 || c.Len()*g.K == 0 {
		require.NoError(t, call())
	} else {
		devtest.RanKernel(t, on.Device, call)
		require.Equal(t, on.variant, devtest.LastVariant(s))
	}
	return c.Result(t, s)
}

// check requires every element of g to be within its bound.
func check[T blas.Scalar](t require.TestingT, on target, g reference.Gemm[T], l layouts) []T {
	got := run(t, on, g, l)
	require.LessOrEqual(t, g.Error(got).OfBound, 1.0, describe(g, l))
	return got
}

func describe[T blas.Scalar](g reference.Gemm[T], l layouts) string {
	return fmt.Sprintf("batch %d, m %d, n %d, k %d, alpha %v, beta %v, layouts %+v", g.Batch, g.M, g.N, g.K, g.Alpha, g.Beta, l)
}

// same is require.Equal with a short message for long slices.
func same[T blas.Scalar](t require.TestingT, want, got []T) {
	require.Len(t, got, len(want))
	for i := range want {
		if want[i] != got[i] {
			require.Failf(t, "not equal", "element %d is %v, and should be %v", i, got[i], want[i])
		}
	}
}
