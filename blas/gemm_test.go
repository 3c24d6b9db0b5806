package blas_test

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"math/cmplx"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	gonumblas "gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"
	"pgregory.net/rapid"

	"github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/internal/reference"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func drawLayout(t *rapid.T) devtest.Layout {
	rarely := rapid.SampledFrom([]int{0, 0, 0, 1, 3})
	return devtest.Layout{
		Offset: rarely.Draw(t, "offset"), Pad: rarely.Draw(t, "pad"), Gap: rarely.Draw(t, "gap"),
		Order:   rapid.SampledFrom([][]int{nil, nil, {0, 2, 1}, {0, 2, 1}, {1, 0, 2}, {2, 1, 0}}).Draw(t, "order"),
		Reverse: rapid.SampledFrom([][]int{nil, nil, nil, {0}, {1}, {2}, {1, 2}}).Draw(t, "reverse"),
		Conj:    rapid.Bool().Draw(t, "conj"),
	}
}

func TestGemmOnAnyView(t *testing.T) {
	allTypes(t, anyView[float32], anyView[float64], anyView[complex64], anyView[complex128])
}

func anyView[T blas.Scalar](t *testing.T, on target) {
	rapid.Check(t, func(t *rapid.T) {
		side := rapid.OneOf(rapid.IntRange(0, 9), rapid.IntRange(10, 70))
		depth := rapid.OneOf(side, rapid.IntRange(170, 290))
		factor := rapid.SampledFrom([]complex128{1, 0, -1.5, 0.25 + 2i})
		g := gaussian[T](rapid.IntRange(1, 3).Draw(t, "batch"), side.Draw(t, "m"), side.Draw(t, "n"), depth.Draw(t, "k"))
		g.Alpha, g.Beta = scalars.From[T](factor.Draw(t, "alpha")), scalars.From[T](factor.Draw(t, "beta"))
		if g.Beta != 0 {
			g.C = scalars.Gaussian[T](3, g.Batch*g.M*g.N)
		}
		check(t, on, g, layouts{drawLayout(t), drawLayout(t), drawLayout(t)})
	})
}

func TestGemmAgreesWithGonum(t *testing.T) {
	allTypes(t, likeGonum[float32], likeGonum[float64], likeGonum[complex64], likeGonum[complex128])
}

// likeGonum compares every element, on shapes with several tiles, blocks and slices.
func likeGonum[T blas.Scalar](t *testing.T, on target) {
	magnitudes := func(values []T) []complex128 {
		wide := scalars.Widen(values)
		for i, z := range wide {
			wide[i] = complex(cmplx.Abs(z), 0)
		}
		return wide
	}
	for i, shape := range [][3]int{{257, 131, 300}, {130, 521, 65}, {5, 7, 20011}, {1100, 3, 40}, {1, 1030, 270}, {128, 128, 512}} {
		m, n, k := shape[0], shape[1], shape[2]
		g := gaussian[T](1, m, n, k)
		g.Alpha, g.Beta, g.C = -2, 3, scalars.Gaussian[T](3, m*n)
		got := scalars.Widen(run(t, on, g, transposes[i%len(transposes)]))
		want, size := scalars.Widen(g.C), magnitudes(g.C)
		gonum.Implementation{}.Zgemm(gonumblas.NoTrans, gonumblas.NoTrans, m, n, k, -2, scalars.Widen(g.A), k, scalars.Widen(g.B), n, 3, want, n)
		gonum.Implementation{}.Zgemm(gonumblas.NoTrans, gonumblas.NoTrans, m, n, k, 2, magnitudes(g.A), k, magnitudes(g.B), n, 3, size, n)
		bound := reference.GemmBound(kernels.TypeOf[T](), k) + reference.GemmBound(kernels.Complex128, k)
		for j := range want {
			if miss := cmplx.Abs(got[j] - want[j]); !(miss <= bound*real(size[j])) {
				t.Fatalf("%v: element %d is %v, and gonum's is %v", shape, j, got[j], want[j])
			}
		}
	}
}

func TestGemmEveryTuningRow(t *testing.T) {
	allTypes(t, everyRow[float32], everyRow[float64], everyRow[complex64], everyRow[complex128])
}

// onlyRow makes a row's variant and parameters serve every shape.
func onlyRow(row kernels.Choice) device.Option {
	return devtest.With(func(c *engine.Config) {
		c.Tuning = map[string][]kernels.Choice{kernels.Gemm.Name: {{Variant: row.Variant, Params: row.Params}}}
	})
}

// everyRow runs each set of parameters, also those meant for other shapes and devices.
func everyRow[T blas.Scalar](t *testing.T, on target) {
	g := gaussian[T](2, 150, 141, 277)
	g.Beta, g.C = 2, scalars.Gaussian[T](3, 2*150*141)
	check(t, on, g, layouts{})
	if on.variant == "host" {
		return
	}
	e := devtest.Engine(on.Device)
	rows, err := e.Choices(kernels.Gemm, kernels.TypeOf[T]())
	require.NoError(t, err)
	tried := map[string]bool{}
	for i, row := range rows[:len(rows)-1] {
		if tried[fmt.Sprint(row.Params)] {
			continue
		}
		tried[fmt.Sprint(row.Params)] = true
		t.Run(fmt.Sprint("row", i), func(t *testing.T) {
			d := devtest.Open(t, device.Select(strconv.Itoa(e.Index)), onlyRow(row))
			whole := gaussian[T](1, 128, 256, 48) // Whole, aligned tiles have code of their own.
			for _, l := range transposes {
				check(t, target{d, on.variant}, g, l)
				check(t, target{d, on.variant}, whole, l)
			}
			whole.Beta, whole.C = 2, scalars.Gaussian[T](3, 128*256)
			check(t, target{d, on.variant}, whole, layouts{})
		})
	}
}

func TestGemmSpecialValues(t *testing.T) {
	allTypes(t, special[float32], special[float64], special[complex64], special[complex128])
}

func special[T blas.Scalar](t *testing.T, on target) {
	nan, inf := of[T](math.NaN()), of[T](math.Inf(1))
	one := func(alpha, a, b, beta, c T) T {
		return run(t, on, reference.Gemm[T]{M: 1, N: 1, K: 1, Batch: 1, Alpha: alpha, Beta: beta, A: []T{a}, B: []T{b}, C: []T{c}}, layouts{})[0]
	}
	t.Run("beta 0 does not read C", func(t *testing.T) {
		for _, l := range transposes {
			same(t, []T{1, 0, 0, 1}, run(t, on, filled(2, 2, 2, identity[T], identity[T]), l))
		}
		require.Zero(t, one(0, 1, 1, 0, nan))
	})
	t.Run("alpha 0 and k 0 only scale", func(t *testing.T) {
		require.Equal(t, T(10), one(0, nan, 1, 2, 5))
		same(t, []T{10}, run(t, on, reference.Gemm[T]{M: 1, N: 1, Batch: 1, Alpha: inf, Beta: 2, C: []T{5}}, layouts{}))
	})
	t.Run("a zero does not hide NaN or Inf", func(t *testing.T) {
		for _, pair := range [][2]T{{0, nan}, {nan, 0}, {0, inf}, {inf, 0}} {
			require.True(t, cmplx.IsNaN(scalars.Wide(one(1, pair[0], pair[1], 0, 0))), pair)
		}
	})
	t.Run("NaN and Inf reach only their rows and columns", func(t *testing.T) {
		g := gaussian[T](1, 140, 150, 300)
		g.A[3*g.K+7], g.A[135*g.K+299], g.B[5*g.N+149], g.B[7*g.N+2] = inf, nan, -inf, 0
		for _, l := range transposes {
			check(t, on, g, l)
		}
	})
	t.Run("an infinite alpha scales the whole sum", func(t *testing.T) {
		g := filled(600, 1, 600, identity[T], func(int, int) T { return 1 })
		g.Alpha = inf
		for _, got := range run(t, on, g, layouts{}) {
			require.True(t, math.IsInf(real(scalars.Wide(got)), 1), got)
		}
	})
}

func identity[T blas.Scalar](i, j int) T {
	if i == j {
		return 1
	}
	return 0
}

func TestGemmExactProducts(t *testing.T) {
	allTypes(t, exact[float32], exact[float64], exact[complex64], exact[complex128])
}

func exact[T blas.Scalar](t *testing.T, on target) {
	t.Run("edge tiles", func(t *testing.T) {
		for _, n := range []int{7, 11, 15} {
			g := filled(1, n, 1, func(int, int) T { return 2 }, func(_, j int) T { return of[T](float64(j + 1)) })
			for _, l := range transposes {
				same(t, table(1, n, func(_, j int) T { return of[T](float64(2*j + 2)) }), run(t, on, g, l))
			}
		}
	})
	t.Run("offsets", func(t *testing.T) {
		g := reference.Gemm[T]{M: 2, N: 2, K: 2, Batch: 1, Alpha: 1, A: []T{1, 2, 3, 4}, B: []T{5, 6, 7, 8}}
		same(t, []T{19, 22, 43, 50}, run(t, on, g, layouts{{Offset: 1}, {Offset: 2}, {Offset: 3}}))
	})
	t.Run("identity and permutation", func(t *testing.T) {
		const n = 300
		x := scalars.Gaussian[T](4, n*n)
		at := func(i, j int) T { return x[i*n+j] }
		same(t, x, run(t, on, filled(n, n, n, identity[T], at), layouts{}))
		same(t, table(n, n, func(i, j int) T { return 3 * at(i, 7*j%n) }),
			run(t, on, filled(n, n, n, at, func(i, j int) T { return 3 * identity[T](i, 7*j%n) }), layouts{}))
	})
	t.Run("small integers", func(t *testing.T) {
		sizes := []int{255, 256}
		if kernels.TypeOf[T]() == kernels.Float32 {
			sizes = []int{1151, 1152}
		}
		for _, n := range sizes {
			a, b := func(i, _ int) T { return of[T](float64(1 + i%3)) }, func(_, j int) T { return of[T](float64(1 + j%5)) }
			same(t, table(n, n, func(i, j int) T { return of[T](float64(n)) * a(i, 0) * b(0, j) }), run(t, on, filled(n, n, n, a, b), layouts{}))
		}
	})
}

func TestGemmOfMoreThan2To32Multiplications(t *testing.T) {
	variants[float32](t, func(t *testing.T, on target) {
		if on.variant == kernels.GemmPortable && on.Info().Kind == device.CPU {
			t.Skip("a GPU kernel takes too long on a CPU at this size")
		}
		const n = 2048
		ones := func(int, int) float32 { return 1 }
		same(t, slices.Repeat([]float32{n}, n*n), run(t, on, filled(n, n, n, ones, ones), layouts{}))
	})
}

func TestGemmWithIndicesPast2To31(t *testing.T) {
	const stride = 1<<31 + 5
	variants[float32](t, func(t *testing.T, on target) {
		s, info := on.Stream(), on.Info()
		whole, err := (*engine.Stream)(s).Alloc(kernels.Float32, stride+1024) // Untouched pages cost nothing.
		if info.MaxAlloc < 9<<30 || info.Memory < 12<<30 {
			if err == nil {
				whole.Buf.Close()
				t.Skip("too little memory")
			}
			require.ErrorIs(t, err, device.ErrOutOfMemory)
			return
		}
		require.NoError(t, err)
		big := device.Array[float32](engine.ArrayOf[float32](whole))
		defer big.Close()
		g := gaussian[float32](1, 2, 2, 300)
		a := big.Strided(0, []int{2, 300}, []int{stride, 1})
		b := big.Strided(300, []int{300, 2}, []int{1, stride})
		c := big.Strided(600, []int{2, 2}, []int{stride, 1})
		require.NoError(t, a.Set(s, g.A))
		require.NoError(t, b.Set(s, g.B))
		devtest.RanKernel(t, on.Device, func() error { return blas.Gemm(s, 1, a, b, 0, c) })
		require.LessOrEqual(t, g.Error(devtest.Download(t, s, c)).OfBound, 1.0)
	})
}

func TestGemmBroadcastsBatchAxes(t *testing.T) {
	allTypes(t, broadcasts[float32], broadcasts[float64], broadcasts[complex64], broadcasts[complex128])
}

func broadcasts[T blas.Scalar](t *testing.T, on target) {
	const m, n, k = 9, 11, 200
	s := on.Stream()
	for _, batches := range [][2][]int{{{2, 3}, {2, 3}}, {{2, 3}, nil}, {nil, {3}}, {{2, 1}, {1, 3}}, {nil, nil}} {
		operand := func(seed uint64, batch []int, rows, columns int) device.Array[T] {
			count := rows * columns
			for _, extent := range batch {
				count *= extent
			}
			return devtest.Upload(t, s, scalars.Gaussian[T](seed, count), append(slices.Clone(batch), rows, columns)...)
		}
		a, b := operand(1, batches[0], m, k), operand(2, batches[1], k, n)
		c := devtest.NewGuarded[T](t, s, nil, devtest.Layout{}, 2, 3, m, n)
		devtest.RanKernel(t, on.Device, func() error { return blas.Gemm(s, 1, a, b, 0, c.Array) })
		g := reference.Gemm[T]{
			M: m, N: n, K: k, Batch: 6, Alpha: 1,
			A: devtest.Download(t, s, a.Broadcast(2, 3, m, k)), B: devtest.Download(t, s, b.Broadcast(2, 3, k, n)),
		}
		require.LessOrEqual(t, g.Error(c.Result(t, s)).OfBound, 1.0, batches)
	}
}

func TestLargeGemmWithOneRowOrColumn(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		if d.Info().Kind == device.GPU {
			t.Skip("a GPU has no other way with these")
		}
		s, awkward := d.Stream(), devtest.Layout{Offset: 1, Pad: 3, Conj: true, Reverse: []int{1, 2}}
		for i, shape := range [][4]int{{1, 1030, 1, 1021}, {3, 1, 700, 501}, {1100, 31, 1, 33}} {
			g, l := gaussian[complex64](shape[0], shape[1], shape[2], shape[3]), []layouts{{awkward}, {awkward, columnMajor, awkward}, {columnMajor}}[i]
			if g.Alpha = 0.5 - 1i; i > 0 {
				g.Beta, g.C = 3, scalars.Gaussian[complex64](3, g.Batch*g.M*g.N)
			}
			a, b := devtest.NewGuarded(t, s, g.A, l[0], g.Batch, g.M, g.K), devtest.NewGuarded(t, s, g.B, l[1], g.Batch, g.K, g.N)
			c := devtest.NewGuarded(t, s, g.C, l[2], g.Batch, g.M, g.N)
			devtest.RanKernel(t, d, func() error { return blas.Gemm(s, g.Alpha, a.Array, b.Array, g.Beta, c.Array) })
			require.LessOrEqual(t, g.Error(c.Result(t, s)).OfBound, 1.0, describe(g, l))
			require.NoError(t, errors.Join(a.Close(), b.Close(), c.Close()))
		}
	})
}

func TestABatchOfRowsTimesOneMatrixIsOneProduct(t *testing.T) {
	const rows, k = 1100, 1000
	d := devtest.OpenCL(t)
	s := d.Stream()
	for _, n := range []int{1, 40} {
		g := gaussian[float32](1, rows, n, k)
		a, b, c := devtest.Upload(t, s, g.A, rows, 1, k), devtest.Upload(t, s, g.B, k, n), devtest.Upload(t, s, make([]float32, rows*n), rows, 1, n)
		require.NoError(t, blas.Gemm(s, 1, a.Reshape(rows, k), b, 0, c.Reshape(rows, n)))
		want := devtest.Download(t, s, c)
		require.NoError(t, blas.Gemm(s, 1, a, b.Broadcast(rows, k, n), 0, c))
		require.True(t, slices.Equal(want, devtest.Download(t, s, c)), "another kernel served")
		require.LessOrEqual(t, g.Error(want).OfBound, 1.0)
	}
}

func TestGemmGivesTheSameBitsEveryTime(t *testing.T) {
	variants[float32](t, func(t *testing.T, on target) {
		for _, g := range []reference.Gemm[float32]{gaussian[float32](1, 20, 20, 30000), gaussian[float32](1, 300, 500, 300)} {
			first := run(t, on, g, layouts{})
			for range 3 {
				same(t, first, run(t, on, g, layouts{}))
			}
		}
	})
}
