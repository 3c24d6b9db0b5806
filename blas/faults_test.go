package blas_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

// subject is a stream of a device with one variant forced.
type subject[T blas.Scalar] struct {
	*testing.T
	s *device.Stream
}

func (c subject[T]) vector(values ...T) device.Array[T] { return devtest.Upload(c, c.s, values) }

func (c subject[T]) matrix(rows int, values ...T) device.Array[T] {
	return devtest.Upload(c, c.s, values, rows, len(values)/rows)
}

// leaves requires a call to have succeeded and a to hold want, in which NaN stands for a NaN in either part.
func (c subject[T]) leaves(err error, a device.Array[T], want ...T) {
	c.Helper()
	require.NoError(c, err)
	got := devtest.Download(c, c.s, a)
	require.Len(c, got, len(want))
	for i, v := range got {
		require.True(c, v == want[i] || v != v && want[i] != want[i], "it holds %v, and should hold %v", got, want) //nolint:gocritic // The test for NaN in any type.
	}
}

// TestFaults holds inputs on which gonum (G) or another library (B) goes wrong. The root package has all of them
// for the adapter, but that reaches neither the host device nor the answers that gonum's own tests forbid it.
func TestFaults(t *testing.T) {
	for _, f := range []*kernels.Family{kernels.Map, kernels.Reduce, kernels.MatVec, kernels.Symv, kernels.Trsv, kernels.Trsm, kernels.Gemm} {
		t.Run(f.Name, func(t *testing.T) {
			allTypesOf(t, f, faultsOf[float32](f), faultsOf[float64](f), faultsOf[complex64](f), faultsOf[complex128](f))
		})
	}
}

func faultsOf[T blas.Scalar](f *kernels.Family) func(*testing.T, target) {
	return func(t *testing.T, on target) {
		for _, fault := range faults[T]() {
			if fault.family == f {
				t.Run(fault.name, func(t *testing.T) { fault.test(subject[T]{t, on.Stream()}) })
			}
		}
	}
}

type fault[T blas.Scalar] struct {
	family *kernels.Family
	name   string
	test   func(subject[T])
}

func faults[T blas.Scalar]() []fault[T] {
	nan, inf := of[T](math.NaN()), of[T](math.Inf(1))
	// hidden makes a test that runs with each factor of a product 0, and the other NaN.
	hidden := func(test func(c subject[T], p, q T)) func(subject[T]) {
		return func(c subject[T]) {
			test(c, 0, nan)
			test(c, nan, 0)
		}
	}
	return []fault[T]{
		{kernels.Map, "B4 G10 scaling by 0 is a fill", func(c subject[T]) {
			x := c.vector(nan, inf, 1)
			c.leaves(blas.Scal(c.s, 0, x), x, nan, nan, 0)
		}},
		{kernels.Reduce, "G5 a vector that runs backwards has no norm", func(c subject[T]) {
			x, result := c.vector(3, 4).Reverse(0), c.vector(nan)
			c.leaves(blas.Nrm2To(c.s, x, result), result, 5)
			c.leaves(blas.AsumTo(c.s, x, result), result, 7)
		}},
		{kernels.Reduce, "G11 Inf hides NaN in a norm", func(c subject[T]) {
			result := c.vector(0)
			c.leaves(blas.Nrm2To(c.s, c.vector(inf, nan), result), result, nan)
			if kernels.TypeOf[T]().IsComplex() {
				c.leaves(blas.Nrm2To(c.s, c.vector(scalars.From[T](complex(math.Inf(1), math.NaN()))), result), result, nan)
			}
		}},
		{kernels.MatVec, "B1 G1 beta 0 reads the output, or clears past it", func(c subject[T]) {
			y := c.vector(nan, nan, 9, 9)
			c.leaves(blas.Gemv(c.s, 1, c.matrix(2, 1, 0, 0, 1).H(), c.vector(1, 2), 0, y.Slice(0, 0, 2)), y, 1, 2, 9, 9)
		}},
		{kernels.MatVec, "B9 G2 a negative stride", func(c subject[T]) {
			x, y := c.vector(1, 2), c.vector(3, 4)
			ger := func(x, y device.Array[T], want ...T) {
				a := c.matrix(2, 0, 0, 0, 0)
				c.leaves(blas.Ger(c.s, 1, x, y, a), a, want...)
			}
			ger(x.Reverse(0), y, 6, 8, 3, 4)
			ger(x, y.Reverse(0), 4, 3, 8, 6)
			ger(x.Reverse(0), y.Reverse(0), 8, 6, 4, 3)
		}},
		{kernels.MatVec, "G8 alpha 0 reads a band", func(c subject[T]) {
			y := c.vector(5)
			c.leaves(blas.Gbmv(c.s, 0, blas.BandOf(c.matrix(1, nan), 1, 0, 0), c.vector(1), 2, y), y, 10)
		}},
		{kernels.MatVec, "B2 G12 a skipped zero hides NaN", hidden(func(c subject[T], p, q T) {
			a, x := c.matrix(1, 1), c.vector(q)
			c.leaves(blas.Ger(c.s, 1, c.vector(p), x, a), a, nan)
			a = c.matrix(1, 1)
			c.leaves(blas.Ger(c.s, 1, c.vector(p), x.Conj(), a), a, nan)
			a = c.matrix(2, 1, 1, 1, 1)
			c.leaves(blas.Syr(c.s, blas.Upper, 1, c.vector(p, q), a), a, 1+p*p, nan, 1, 1+q*q)
			for _, l := range lowerTriangles(c, p) {
				x := c.vector(q, 1)
				c.leaves(blas.Trmv(c.s, blas.Lower, blas.Unit, l, x), x, q, nan)
			}
		})},
		{kernels.Symv, "G12 a skipped zero hides NaN", hidden(func(c subject[T], p, q T) {
			for _, l := range lowerTriangles(c, p) {
				y := c.vector(1, 1)
				c.leaves(blas.Symv(c.s, blas.Lower, 1, l, c.vector(1, q), 0, y), y.Slice(0, 0, 1), nan)
			}
		})},
		{kernels.Trsv, "G12 a skipped zero hides NaN", hidden(func(c subject[T], p, q T) {
			for _, l := range lowerTriangles(c, p) {
				x := c.vector(q, 1)
				c.leaves(blas.Trsv(c.s, blas.Lower, blas.NonUnit, l, x), x, q, nan)
			}
		})},
		{kernels.Trsm, "G12 a skipped zero hides NaN", hidden(func(c subject[T], p, q T) {
			for _, l := range lowerTriangles(c, p) {
				b := c.matrix(2, q, q, q, 1, 1, 1)
				c.leaves(blas.Trsm(c.s, blas.Left, blas.Lower, blas.NonUnit, 1, l, b), b, q, q, q, nan, nan, nan)
			}
		})},
		{kernels.Gemm, "G7 a rank update reads the output at beta 0", func(c subject[T]) {
			out := c.matrix(1, nan)
			c.leaves(blas.Syrk(c.s, blas.Lower, 1, c.matrix(1, 2).T(), 0, out), out, 4)
		}},
		{kernels.Gemm, "G9 G12 a skipped zero hides NaN", hidden(func(c subject[T], p, q T) {
			out := c.matrix(2, 1, 1, 1, 1)
			c.leaves(blas.Syrk(c.s, blas.Lower, 1, c.matrix(2, p, q), 0, out), out, p, 1, nan, q)
			c.leaves(blas.Gemm(c.s, 1, c.matrix(2, p, 1), c.matrix(1, q, 1), 0, out), out, nan, p, q, 1)
		})},
	}
}

// lowerTriangles returns [1 0; corner 1], stored by rows and by columns.
func lowerTriangles[T blas.Scalar](c subject[T], corner T) []device.Array[T] {
	return []device.Array[T]{c.matrix(2, 1, 0, corner, 1), c.matrix(2, 1, corner, 0, 1).T()}
}
