package blas_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/reference"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

// The inputs here are hard for a variant that splits numbers. Every variant must pass them.

const (
	side, deep              = 140, 700
	singleLeast, singleMost = -126, 128
)

// hardInput scales the elements of Gaussian A and B. split says whether the split variant may take it.
type hardInput struct {
	name  string
	a, b  func(line, k int) float64
	split bool
}

// hardInputs takes the powers of two near which a type's numbers become subnormal, and overflow.
func hardInputs(least, most int) []hardInput {
	rng := rand.New(rand.NewPCG(1, 1))
	constant := func(x float64) func(int, int) float64 { return func(int, int) float64 { return x } }
	power := func(exponent int) func(int, int) float64 { return constant(math.Ldexp(1, exponent)) }
	when := func(holds func(line, k int) bool, then, otherwise float64) func(int, int) float64 {
		return func(line, k int) float64 {
			if holds(line, k) {
				return then
			}
			return otherwise
		}
	}
	byLine := func(line, _ int) float64 { return math.Ldexp(1, line%81-40) }
	wild := func(int, int) float64 { return math.Ldexp(1, rng.IntN(60)-30) }
	first, coin := func(_, k int) bool { return k == 0 }, func(int, int) bool { return rng.IntN(2) == 0 }
	return []hardInput{
		{"Gaussian", constant(1), constant(1), true},
		{"scaled rows and columns", byLine, byLine, true},
		{"large by small", constant(1e30), constant(1e-30), true},
		{"half zeros", when(coin, 0, 1), when(coin, 0, 1), most == singleMost},
		{"rows of zeros", when(func(line, _ int) bool { return line%3 == 0 }, 0, 1), constant(1), true},
		{"a few tiny elements", when(func(line, k int) bool { return (line+k)%97 == 0 }, 1e-20, 1), constant(1), true},
		{"graded against each other", func(_, k int) float64 { return math.Ldexp(1, -k/10) }, func(_, k int) float64 { return math.Ldexp(1, k/10) }, false},
		{"an outlier that meets a zero", when(first, 1e12, 1), when(first, 0, 1), false},
		{"wild exponents", wild, wild, false},
		{"subnormal inputs", power(least - 10), power(most / 2), false},
		{"subnormal results", power(least/2 - 7), power(least/2 - 7), false},
		{"near overflow", power(most/2 - 6), power(most/2 - 4), false},
		{"diagonal", constant(1), when(func(line, k int) bool { return line == k }, 1, 0), false},
	}
}

func hardProduct[T float32 | float64](h hardInput) reference.Gemm[T] {
	g := gaussian[T](1, side, side, deep)
	for i := range g.A {
		g.A[i] = T(float64(g.A[i]) * h.a(i/deep, i%deep))
		g.B[i] = T(float64(g.B[i]) * h.b(i%side, i/side))
	}
	return g
}

func TestGemmKeepsItsBoundOnHardInput(t *testing.T) {
	variants[float32](t, func(t *testing.T, on target) {
		for i, h := range hardInputs(singleLeast, singleMost) {
			t.Run(h.name, func(t *testing.T) { check(t, on, hardProduct[float32](h), transposes[i%len(transposes)]) })
		}
		t.Run("every rounding goes one way", func(t *testing.T) {
			// The halves of this number lose its last bit, and its square's sums truncate.
			worst := func(int, int) float32 { return 1 + 0x1p-11 + 0x1p-23 }
			for _, k := range []int{168, 256, deep} {
				check(t, on, filled(side, side, k, worst, worst), layouts{})
			}
		})
	})
}

// splitAndPlain runs a test with each variant that splits T, and with the plain one behind it on the same device.
func splitAndPlain[T float32 | float64](t *testing.T, test func(t *testing.T, split, plain target)) {
	t.Helper()
	behind := map[string]string{kernels.GemmSplit: kernels.GemmPortable, kernels.GemmSplitMMA: kernels.GemmPortable, kernels.GemmResidue: kernels.GemmMMA}
	ran := false
	variants[T](t, func(t *testing.T, on target) {
		if plain, ok := behind[on.variant]; ok {
			e := devtest.Engine(on.Device)
			options := []device.Option{device.Select(strconv.Itoa(e.Index)), device.PlainArithmetic()}
			if plain == kernels.GemmMMA { // Its rows differ in their instructions, so this takes the one for large products.
				rows, err := kernels.Gemm.Choices(e.Target, kernels.Float64, nil, plain)
				require.NoError(t, err)
				options = append(options, onlyRow(rows[0]))
			}
			d := devtest.Open(t, options...)
			test(t, on, target{d, plain})
			ran = true
		}
	})
	if !ran {
		t.Skip("no device has a variant that splits numbers")
	}
}

// plainBits pads the batch, so that the plain variant does not slice the depth, as it does not behind the split one.
func plainBits[T blas.Scalar](t *testing.T, plain target, g reference.Gemm[T]) []T {
	t.Helper()
	const copies = 64
	g.A, g.B, g.C, g.Batch = slices.Repeat(g.A, copies), slices.Repeat(g.B, copies), slices.Repeat(g.C, copies), copies
	if g.Beta == 0 {
		g.C = nil
	}
	return run(t, plain, g, layouts{})[:g.M*g.N]
}

func TestSplitTakesOnlyTilesThatKeepThePromises(t *testing.T) {
	splitAndPlain[float32](t, func(t *testing.T, split, plain target) {
		for _, h := range hardInputs(singleLeast, singleMost) {
			g := hardProduct[float32](h)
			got, want := run(t, split, g, layouts{}), plainBits(t, plain, g)
			require.Equal(t, h.split, !slices.Equal(want, got), h.name)
			if h.split {
				require.LessOrEqual(t, g.Error(got).Relative, g.Error(want).Relative, h.name)
			}
		}
	})
}

func TestSplitRefusesTileByTile(t *testing.T) {
	splitAndPlain[float32](t, func(t *testing.T, split, plain target) {
		const n = 300
		g := gaussian[float32](1, n, n, n)
		g.Alpha, g.Beta, g.C = 0.3, 1.7, scalars.Gaussian[float32](3, n*n)
		clear(g.A[130*n+1 : 131*n]) // One non-zero in a row of the second panel.
		got, want := check(t, split, g, layouts{}), plainBits(t, plain, g)
		same(t, want[128*n:256*n], got[128*n:256*n])
		require.NotEqual(t, want[:n], got[:n])
		require.NotEqual(t, want[299*n:], got[299*n:])
	})
}

func TestSplitMatchesPlainExactly(t *testing.T) {
	splitAndPlain[float32](t, func(t *testing.T, split, plain target) {
		rng := rand.New(rand.NewPCG(2, 2))
		between := func(limit int) func(int, int) float32 {
			return func(int, int) float32 { return float32(rng.IntN(2*limit+1) - limit) }
		}
		integers := filled(side, side, deep, between(2048), between(11))
		same(t, plainBits(t, plain, integers), run(t, split, integers, layouts{}))

		x := scalars.Gaussian[complex64](1, 300*300)
		at := func(i, j int) complex64 { return x[i*300+j] }
		diagonal := filled(300, 300, 300, at, func(i, j int) complex64 { return identity[complex64](i, j) * at(i, j) })
		diagonal.Alpha = 0.3 - 0.7i
		same(t, plainBits(t, plain, diagonal), run(t, split, diagonal, layouts{}))

		// The sum is 0, but the plain kernel overflows on the way.
		overflows := filled(side, side, deep, func(_, k int) float32 { return float32(1-2*(k/(deep/2))) * 1e19 }, func(int, int) float32 { return 1e18 })
		same(t, plainBits(t, plain, overflows), run(t, split, overflows, layouts{}))
	})
}
