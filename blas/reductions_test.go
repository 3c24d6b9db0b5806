package blas_test

import (
	"math"
	"math/cmplx"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

func TestReductions(t *testing.T) {
	allTypesOf(t, kernels.Reduce, reductions[float32], reductions[float64], reductions[complex64], reductions[complex128])
}

func reductions[T blas.Scalar](t *testing.T, on target) {
	trials(t, on, 24, func(c *trial[T]) {
		s, m, n := c.s, c.size(2), c.size(150_000)*pick(c, 1, 2)
		if c.large && c.coin() {
			m, n = c.size(1100), c.size(600)
		}
		x, y := c.gaussian(m, n), c.gaussian(m, n)
		dx, dy := c.place(x).Array, c.place(y).Array
		sums := func(call func(result device.Array[T]) error, term func(x, y complex128) complex128, root bool) {
			result := c.vector(unless(0, c.gaussian(m, 1)))
			c.must(true, func() error { return call(result.Array) })
			for row, got := range result.Result(c, s) {
				var sum complex128
				var size float64
				for i := row * n; i < (row+1)*n; i++ {
					v := term(scalars.Wide(x.values[i]), scalars.Wide(y.values[i]))
					sum, size = sum+v, size+math.Abs(real(v))+math.Abs(imag(v))
				}
				if root {
					sum, size = cmplx.Sqrt(sum), math.Sqrt(size)
				}
				// Random errors grow as the root of their number, and the promised bound would hide a lost term.
				c.near(row, got, sum, size, 4+int(math.Sqrt(float64(n))))
			}
		}
		size1 := func(x, _ complex128) complex128 { return complex(math.Abs(real(x))+math.Abs(imag(x)), 0) }
		sums(func(r device.Array[T]) error { return blas.DotTo(s, dx, dy, r) }, func(x, y complex128) complex128 { return x * y }, false)
		sums(func(r device.Array[T]) error { return blas.SumTo(s, dx, r) }, func(x, _ complex128) complex128 { return x }, false)
		sums(func(r device.Array[T]) error { return blas.AsumTo(s, dx, r) }, size1, false)
		sums(func(r device.Array[T]) error { return blas.Nrm2To(s, dx, r) }, func(x, _ complex128) complex128 { return x * cmplx.Conj(x) }, true)

		indices := devtest.Upload(c, s, make([]int64, c.batch*m), c.batch, m)
		defer indices.Close()
		for sign, find := range map[float64]func(*device.Stream, device.Array[T], device.Array[int64]) error{1: blas.IamaxTo[T], -1: blas.IaminTo[T]} {
			c.must(true, func() error { return find(s, dx, indices) })
			for row, got := range devtest.Download(c, s, indices) {
				keys := make([]float64, n)
				for i := range keys {
					keys[i] = sign * real(scalars.Wide(scalars.From[T](size1(scalars.Wide(x.values[row*n+i]), 0))))
				}
				require.EqualValues(c, slices.Index(keys, slices.Max(keys)), got)
			}
		}
	})
}

func TestReductionsOfSpecialValues(t *testing.T) {
	allTypesOf(t, kernels.Reduce, specialSums[float32], specialSums[float64], specialSums[complex64], specialSums[complex128])
}

func specialSums[T blas.Scalar](t *testing.T, on target) {
	s, inf, nan := on.Stream(), math.Inf(1), math.NaN()
	vector := func(values ...float64) device.Array[T] {
		return devtest.Upload(t, s, table(1, len(values), func(_, j int) T { return of[T](values[j]) }))
	}
	norm := func(values ...float64) float64 {
		got, err := blas.Nrm2(s, vector(values...))
		require.NoError(t, err)
		return got
	}
	least, most := -147, 124
	if kernels.TypeOf[T]().IsDouble() {
		least, most = -1072, 1020
	}
	for exponent := least; exponent <= most; exponent += 1 + most/100 {
		require.Equal(t, math.Ldexp(5, exponent), norm(math.Ldexp(3, exponent), math.Ldexp(-4, exponent)), exponent)
	}
	require.Equal(t, []float64{inf, inf, 0, 0}, []float64{norm(0, -inf), norm(1, -inf, -inf), norm(), norm(0)})
	require.True(t, math.IsNaN(norm(inf, nan)) && math.IsNaN(norm(nan, inf)) && math.IsNaN(norm(1e-30, nan)))

	for _, test := range []struct {
		values            []float64
		largest, smallest int
	}{
		{[]float64{1, -3, 3, 1}, 1, 0}, {[]float64{0, 0}, 0, 0}, {nil, -1, -1}, {slices.Repeat([]float64{7}, 300_000), 0, 0},
		{[]float64{nan, 0, 2}, 0, 0}, {[]float64{1, nan, 2, 0}, 2, 3}, {[]float64{inf, inf}, 0, 0}, {[]float64{4, nan}, 0, 0},
	} {
		largest, err := blas.Iamax(s, vector(test.values...))
		require.NoError(t, err)
		smallest, err := blas.Iamin(s, vector(test.values...))
		require.NoError(t, err)
		require.Equal(t, [2]int{test.largest, test.smallest}, [2]int{largest, smallest})
	}

	dot, err := blas.Dot(s, vector(0, 1), vector(inf, 1))
	require.NoError(t, err)
	require.True(t, isNaN(dot))
	total, err := blas.Sum(s, vector())
	require.NoError(t, err)
	require.Zero(t, total)
}

func TestFloat32SumsKeepGrowing(t *testing.T) {
	variantsOf[float32](t, kernels.Reduce, func(t *testing.T, on target) {
		const n = 1 << 25
		s := on.Stream()
		x := ones(t, s, 1).Broadcast(n)
		dot, err := blas.Dot(s, x, x)
		require.NoError(t, err)
		size, err := blas.Asum(s, x)
		require.NoError(t, err)
		norm, err := blas.Nrm2(s, x)
		require.NoError(t, err)
		require.InEpsilonSlice(t, []float64{n, n, math.Sqrt(n)}, []float64{float64(dot), size, norm}, 1e-7)

		y := devtest.Upload(t, s, slices.Repeat([]float32{4097}, 1001))
		wide, err := blas.Dsdot(s, y, y)
		require.NoError(t, err)
		require.Equal(t, 4097.0*4097*1001, wide)
	})
}

func TestNormsOfComplexVectorsCanBeReal(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		s := d.Stream()
		x, result := devtest.Upload(t, s, []complex64{3 + 4i, 5 - 12i}, 2, 1), ones(t, s, 2)
		devtest.RanKernel(t, d, func() error { return blas.Nrm2To(s, x, result) })
		same(t, []float32{5, 13}, devtest.Download(t, s, result))
	})
}

func TestConcurrentChainedReductionsTakeOneLaunch(t *testing.T) {
	const n, goroutines = 5000, 4 // With so few terms to a sum, two groups share each row.
	row := kernels.Choice{Variant: kernels.Chained, Params: kernels.Params{"ITEMS": 256, "EACH": 8, "fill": 4, "least": 32768, "terms": 16}}
	devtest.EachOpenCL(t, func(t *testing.T, which device.Option) {
		d := devtest.Open(t, which, devtest.With(func(c *engine.Config) { c.Tuning = map[string][]kernels.Choice{kernels.Reduce.Name: {row}} }))
		if _, err := kernels.Reduce.Choices(devtest.Engine(d).Target, kernels.Float32, nil, kernels.Chained); err != nil {
			t.Skip(err)
		}
		sum := func(t require.TestingT, s *device.Stream, value float32, rows int) {
			x, sums := devtest.Upload(t, s, []float32{value}, 1, 1), devtest.Upload(t, s, make([]float32, rows), rows)
			require.NoError(t, blas.SumTo(s, x.Broadcast(rows, n), sums))
			same(t, slices.Repeat([]float32{value * n}, rows), devtest.Download(t, s, sums))
		}
		sum(t, d.Stream(), 1, 1)
		for rows, launches := range map[int]int{1: 1, engine.CountsLen: 1, engine.CountsLen + 1: 2} {
			before := d.Stats().Launches
			sum(t, d.Stream(), 3, rows)
			require.EqualValues(t, launches, d.Stats().Launches-before, "%d rows", rows)
		}

		var group sync.WaitGroup
		for i := range goroutines {
			group.Go(func() {
				t.Run("goroutine", func(t *testing.T) {
					own, err := d.NewStream()
					require.NoError(t, err)
					defer own.Close()
					for rows := 1; rows <= 20; rows++ {
						sum(t, own, float32(i), rows)
						sum(t, d.Stream(), float32(-i), rows)
					}
				})
			})
		}
		group.Wait()
	})
}
