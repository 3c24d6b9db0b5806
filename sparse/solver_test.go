package sparse_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/cmplxs"
	"gonum.org/v1/gonum/mat"

	"github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
	"github.com/clnum/clnum/sparse"
)

type method[T sparse.Scalar] func(*device.Stream, *sparse.CSR[T], device.Array[T], device.Array[T], sparse.Settings) (sparse.Result, error)

// grid returns a five-point Laplacian that is Hermitian, plus a drift that is not, with rows and columns scaled by up to spread.
func grid[T sparse.Scalar](side int, drift complex128, spread float64) matrix[T] {
	m := matrix[T]{rows: side * side, cols: side * side}
	add := func(i, j int, v complex128) {
		m.add(i, j, v*complex(math.Pow(spread, float64(i%7+j%7)/6), 0))
	}
	for i := range m.rows {
		add(i, i, 4.1)
		for _, j := range []int{i + 1, i + side} {
			if j < m.rows && (j != i+1 || j%side != 0) {
				add(i, j, -0.96+0.28i+drift)
				add(j, i, -0.96-0.28i-drift)
			}
		}
	}
	return m
}

func (m matrix[T]) residual(b, x []T) float64 {
	r := scalars.Widen(b)
	for _, e := range m.entries {
		r[e.Row] -= scalars.Wide(e.Value) * scalars.Wide(x[e.Col])
	}
	return cmplxs.Norm(r, 2) / cmplxs.Norm(scalars.Widen(b), 2)
}

// solve starts from zero on awkward views, and requires the residual that it reports to be that of x.
func (m matrix[T]) solve(t *testing.T, d *device.Device, solve method[T], b []T, settings sparse.Settings) ([]T, sparse.Result, error) {
	t.Helper()
	s := d.Stream()
	right := devtest.NewGuarded(t, s, b, devtest.Layout{Reverse: []int{0}}, m.rows)
	unknown := devtest.NewGuarded(t, s, make([]T, m.rows), devtest.Layout{Gap: 1, Conj: true}, m.rows)
	_, err := blas.Nrm2(s, right.Array) // The first reduction may upload its kernel's known-answer check.
	require.NoError(t, err)
	a, before := m.on(t, s), d.Stats()
	result, err := solve(s, a, right.Array, unknown.Array, settings)
	after := d.Stats()
	require.LessOrEqual(t, after.LiveBytes, before.LiveBytes)
	require.Equal(t, before.BytesUp, after.BytesUp)
	require.LessOrEqual(t, after.BytesDown-before.BytesDown, int64(80*(result.Iterations+8)), "vectors stay on the device")
	require.True(t, d.Info().Kind == device.Host || after.Launches-before.Launches > int64(result.Iterations))
	x := unknown.Result(t, s)
	require.InDelta(t, m.residual(b, x), result.Residual, 0.01*result.Residual+50*kernels.TypeOf[T]().Roundoff())
	return x, result, err
}

func converges[T sparse.Scalar](t *testing.T, d *device.Device) {
	tolerance, extreme := 1e-4, 1e25
	if kernels.TypeOf[T]().IsDouble() {
		tolerance, extreme = 1e-8, 1e200
	}
	for _, c := range []struct {
		solve method[T]
		m     matrix[T]
	}{{sparse.CG[T], grid[T](12, 0, 5)}, {sparse.BiCGSTAB[T], grid[T](12, 0.3+0.1i, 5)}} {
		iterations := func(size float64, p sparse.Preconditioner) int {
			b := scalars.Gaussian[T](1, c.m.rows)
			for i := range b {
				b[i] *= scalars.From[T](complex(size, 0))
			}
			_, result, err := c.m.solve(t, d, c.solve, b, sparse.Settings{Preconditioner: p})
			require.NoError(t, err)
			require.LessOrEqual(t, result.Residual, tolerance)
			return result.Iterations
		}
		usual := iterations(1, sparse.Jacobi)
		require.Less(t, usual, iterations(1, sparse.Identity))
		require.InDelta(t, usual, iterations(extreme, sparse.Jacobi), 3)
		require.InDelta(t, usual, iterations(1/extreme, sparse.Jacobi), 3)
	}
}

func TestSolversConverge(t *testing.T) {
	hostAndDevice(t, converges[float64])
	hostAndDevice(t, converges[complex64])
	host := devtest.Open(t, device.Select("host"))
	converges[float32](t, host)
	converges[complex128](t, host)
}

func eachMethod(t *testing.T, test func(*testing.T, *device.Device, method[float64])) {
	hostAndDevice(t, func(t *testing.T, d *device.Device) {
		t.Run("CG", func(t *testing.T) { test(t, d, sparse.CG[float64]) })
		t.Run("BiCGSTAB", func(t *testing.T) { test(t, d, sparse.BiCGSTAB[float64]) })
	})
}

func TestSolutionsAreGonums(t *testing.T) {
	eachMethod(t, func(t *testing.T, d *device.Device, solve method[float64]) {
		m, b := grid[float64](6, 0, 2), scalars.Gaussian[float64](1, 36)
		dense := mat.NewDense(m.rows, m.cols, nil)
		for _, e := range m.entries {
			dense.Set(e.Row, e.Col, e.Value)
		}
		var want mat.VecDense
		require.NoError(t, want.SolveVec(dense, mat.NewVecDense(m.rows, b)))
		x, result, err := m.solve(t, d, solve, b, sparse.Settings{Tolerance: 1e-13})
		require.NoError(t, err)
		require.InDeltaSlice(t, want.RawVector().Data, x, 1e-11)
		require.LessOrEqual(t, result.Iterations, m.rows)
	})
}

func TestEasySystemsEndAtOnce(t *testing.T) {
	eachMethod(t, func(t *testing.T, d *device.Device, solve method[float64]) {
		s, m := d.Stream(), matrix[float64]{2, 2, []entry{{0, 0, 2}, {1, 1, 8}}}
		for _, c := range []struct {
			m              matrix[float64]
			b, guess, want []float64
			iterations     int
		}{
			{m, []float64{2, 4}, []float64{0, 0}, []float64{1, 0.5}, 1},
			{m, []float64{2, 4}, []float64{1, 0.5}, []float64{1, 0.5}, 0},
			{m, []float64{0, 0}, []float64{3, math.NaN()}, []float64{0, 0}, 0},
			{matrix[float64]{2, 2, []entry{{0, 1, 2}, {1, 0, 2}}}, []float64{4, 4}, []float64{0, 0}, []float64{2, 2}, 1},
			{matrix[float64]{}, nil, nil, []float64{}, 0},
		} {
			x := devtest.Upload(t, s, c.guess)
			result, err := solve(s, c.m.on(t, s), devtest.Upload(t, s, c.b), x, sparse.Settings{})
			require.NoError(t, err)
			require.Equal(t, c.iterations, result.Iterations)
			require.InDeltaSlice(t, c.want, devtest.Download(t, s, x), 1e-15)
		}
	})
}

func TestSolversSayWhyTheyStop(t *testing.T) {
	eachMethod(t, func(t *testing.T, d *device.Device, solve method[float64]) {
		m, b := grid[float64](8, 0, 1), scalars.Gaussian[float64](1, 64)
		_, result, err := m.solve(t, d, solve, b, sparse.Settings{MaxIterations: 3})
		require.ErrorIs(t, err, sparse.ErrNotConverged)
		require.ErrorContains(t, err, "MaxIterations")
		require.Equal(t, 3, result.Iterations)

		var seen []sparse.Result
		_, result, err = m.solve(t, d, solve, b, sparse.Settings{Monitor: func(r sparse.Result) error {
			if seen = append(seen, r); len(seen) == 4 {
				return context.Canceled
			}
			return nil
		}})
		require.ErrorIs(t, err, context.Canceled)
		require.Equal(t, 4, result.Iterations)
		require.InEpsilon(t, result.Residual, seen[3].Residual, 1e-9)

		_, result, err = m.solve(t, d, solve, b, sparse.Settings{Tolerance: 1e-300})
		require.ErrorContains(t, err, "rounding")
		require.Less(t, result.Residual, 1e-14)

		for _, singular := range []matrix[float64]{{2, 2, nil}, {2, 2, []entry{{1, 1, 1}}}} {
			x, _, err := singular.solve(t, d, solve, []float64{1, 0}, sparse.Settings{})
			require.ErrorIs(t, err, sparse.ErrNotConverged)
			require.ErrorContains(t, err, "broke down")
			require.Equal(t, []float64{0, 0}, x)
		}
	})
}

// The second residual is orthogonal to the first, which is the shadow.
func TestBiCGSTABRecoversFromABreakdown(t *testing.T) {
	hostAndDevice(t, func(t *testing.T, d *device.Device) {
		m := matrix[float64]{3, 3, []entry{{0, 0, 1}, {1, 0, 1}, {1, 1, 2}, {2, 1, 1}, {2, 2, 3}}}
		_, _, err := m.solve(t, d, sparse.BiCGSTAB[float64], []float64{1, 0, 0}, sparse.Settings{})
		require.NoError(t, err)
	})
}

// With b only in the constraints, A·b is orthogonal to b.
func TestBiCGSTABSolvesASaddlePoint(t *testing.T) {
	hostAndDevice(t, func(t *testing.T, d *device.Device) {
		m := matrix[float64]{3, 3, []entry{{0, 0, 2}, {1, 1, 4}, {0, 2, 1}, {1, 2, 1}, {2, 0, 1}, {2, 1, 1}}}
		for _, preconditioner := range []sparse.Preconditioner{sparse.Jacobi, sparse.Identity} {
			x, _, err := m.solve(t, d, sparse.BiCGSTAB[float64], []float64{0, 0, 3}, sparse.Settings{Preconditioner: preconditioner})
			require.NoError(t, err)
			require.InDeltaSlice(t, []float64{2, 1, -4}, x, 1e-6)
		}
	})
}

func TestRefusedSolvesChangeNothing(t *testing.T) {
	eachMethod(t, func(t *testing.T, d *device.Device, solve method[float64]) {
		s, guess := d.Stream(), []float64{1, 2, 3, 4}
		a, spoilt := grid[float64](2, 0, 1).on(t, s), grid[float64](2, complex(math.NaN(), 0), 1).on(t, s)
		b, x := devtest.Upload(t, s, slices.Repeat([]float64{1}, 4)), devtest.Upload(t, s, guess)
		for text, err := range map[string]error{
			"n×n, n and n":                 errorOf(solve(s, withLengths[float64](5, 1, 1, 1, 1).on(t, s), b, x, sparse.Settings{})),
			"b is [3]":                     errorOf(solve(s, a, b.Slice(0, 0, 3), x, sparse.Settings{})),
			"x is [2 2]":                   errorOf(solve(s, a, b, x.Reshape(2, 2), sparse.Settings{})),
			"x: it shares elements with b": errorOf(solve(s, a, x, x, sparse.Settings{})),
			"a: the matrix is nil":         errorOf(solve(s, nil, b, x, sparse.Settings{})),
			"b: its norm is NaN":           errorOf(solve(s, a, devtest.Upload(t, s, devtest.NaNs[float64](4)), x, sparse.Settings{})),
			"is not finite":                errorOf(solve(s, spoilt, b, x, sparse.Settings{})),
			"settings.Tolerance":           errorOf(solve(s, a, b, x, sparse.Settings{Tolerance: math.NaN()})),
			"settings.MaxIterations":       errorOf(solve(s, a, b, x, sparse.Settings{MaxIterations: -1})),
			"settings.Preconditioner":      errorOf(solve(s, a, b, x, sparse.Settings{Preconditioner: 7})),
		} {
			require.ErrorContains(t, err, text)
		}
		require.Equal(t, guess, devtest.Download(t, s, x))
	})
}

func scaleDoesNotMatter[T sparse.Scalar](t *testing.T, d *device.Device) {
	extremes := []float64{1e25, 1e-25, 1e30, 1e-30}
	if kernels.TypeOf[T]().IsDouble() {
		extremes = []float64{1e200, 1e-200, 1e290, 1e-290}
	}
	for _, c := range []struct {
		solve method[T]
		drift complex128
	}{{sparse.CG[T], 0}, {sparse.BiCGSTAB[T], 0.3 + 0.1i}} {
		for _, p := range []sparse.Preconditioner{sparse.Jacobi, sparse.Identity} {
			iterations := func(ofA, ofB float64) int {
				m := grid[T](6, c.drift, 2)
				for i := range m.entries {
					m.entries[i].Value *= scalars.From[T](complex(ofA, 0))
				}
				b := scalars.Gaussian[T](1, m.rows)
				for i := range b {
					b[i] *= scalars.From[T](complex(ofB, 0))
				}
				_, result, err := m.solve(t, d, c.solve, b, sparse.Settings{Preconditioner: p})
				require.NoError(t, err, "A times %g, b times %g, preconditioner %d, drift %v", ofA, ofB, p, c.drift)
				return result.Iterations
			}
			usual := iterations(1, 1)
			for _, size := range extremes {
				require.InDelta(t, usual, iterations(size, 1), 3)
				require.InDelta(t, usual, iterations(size, size), 3)
			}
		}
	}
}

func TestSolversTakeMatricesOfAnyScale(t *testing.T) {
	hostAndDevice(t, scaleDoesNotMatter[float64])
	hostAndDevice(t, scaleDoesNotMatter[complex64])
	scaleDoesNotMatter[float32](t, devtest.Open(t, device.Select("host")))
}
