package blas_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/internal/scalars"
)

func TestResidueTakesOnlyTilesThatKeepThePromises(t *testing.T) {
	splitAndPlain[float64](t, func(t *testing.T, split, plain target) {
		for i, h := range hardInputs(-1022, 1024) {
			g := hardProduct[float64](h)
			got, want := check(t, split, g, transposes[i%len(transposes)]), plainBits(t, plain, g)
			require.Equal(t, h.split, !slices.Equal(want, got), h.name)
			if h.split {
				require.LessOrEqual(t, g.Error(got).Relative, g.Error(want).Relative, h.name)
			}
		}
	})
}

func TestResidueRefusesTileByTile(t *testing.T) {
	splitAndPlain[float64](t, func(t *testing.T, split, plain target) {
		const m, n = 260, 300
		g := gaussian[float64](1, m, n, deep)
		g.Alpha, g.Beta, g.C = 0.3, 1.7, scalars.Gaussian[float64](3, m*n)
		g.A[130*deep+5] = math.Inf(1)
		got, want := check(t, split, g, layouts{}), plainBits(t, plain, g)
		same(t, want[128*n:256*n], got[128*n:256*n])
		require.NotEqual(t, want[:n], got[:n])
		require.NotEqual(t, want[259*n:], got[259*n:])
	})
}

func TestResidueOnBatchesAndComplexViews(t *testing.T) {
	splitAndPlain[float64](t, func(t *testing.T, split, _ target) {
		g := gaussian[complex128](2, 67, 141, deep/2)
		g.Alpha, g.Beta, g.C = 2-1i, 0.5, scalars.Gaussian[complex128](3, 2*67*141)
		check(t, split, g, layouts{{Offset: 1, Conj: true}, columnMajor, {Pad: 3}})
	})
}

func TestResidueIsExactForIntegers(t *testing.T) {
	splitAndPlain[float64](t, func(t *testing.T, split, plain target) {
		rng := rand.New(rand.NewPCG(2, 2))
		random := func(int, int) float64 { return float64(rng.IntN(1<<21) - 1<<20) }
		// Equal lines whose norms are just under a power of two give the largest scaled sum, here with either sign.
		extreme := func(sign float64) func(int, int) float64 { return func(int, int) float64 { return sign * (1<<20 - 1) } }
		for _, pair := range [][2]func(int, int) float64{{random, random}, {extreme(1), extreme(1)}, {extreme(1), extreme(-1)}} {
			g := filled(side, side, 1024, pair[0], pair[1])
			same(t, plainBits(t, plain, g), run(t, split, g, layouts{}))
		}
	})
}
