package fft

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/internal/dft"
	"github.com/clnum/clnum/kernels"
)

var (
	hopper = kernels.Target{Kind: kernels.GPU, Arch: kernels.Hopper, MaxGroup: 1024, LocalMemory: 48 << 10}
	types  = []kernels.Type{kernels.Complex64, kernels.Complex128}
)

func rows(n int) *Pass {
	return &Pass{Points: n, Counts: [...]int{1 << 20, 1, 1, 1}, In: End{Stride: 1}, Out: End{Stride: 1}}
}

func TestEveryRowIsValid(t *testing.T) {
	table, err := Family.Table()
	require.NoError(t, err)
	for _, c := range table {
		for _, typ := range types {
			require.NoError(t, Family.Variants[c.Variant](hopper, typ, c.Params))
			bad := maps.Clone(c.Params)
			bad["RADIX"] = 64
			require.ErrorContains(t, Family.Rules[c.Variant].Check(typ, bad), "RADIX is 64")
		}
	}
}

// Whatever a device's limits, its last choice takes every length.
func TestLastChoiceFits(t *testing.T) {
	for _, target := range []kernels.Target{
		hopper,
		{Kind: kernels.GPU, MaxGroup: 1, LocalMemory: 16 << 10},
		{Kind: kernels.CPU, MaxGroup: 1, LocalMemory: 32 << 10, VectorBytes: 64},
	} {
		choices, err := Family.Choices(target, kernels.Complex128, nil, "")
		require.NoError(t, err)
		v := NewVariant(target, kernels.Complex128, &choices[len(choices)-1])
		for _, n := range []int{1, 13 * 13 * 13 * 13, 3 * 5 * 7 * 11 * 13 << 10, 1 << 33} {
			product := 1
			for _, length := range v.Split(rows(n)) {
				k, err := v.Kernel(rows(length))
				require.NoError(t, err)
				require.NoError(t, target.Allows(k.GroupSize, length*16))
				product *= length
			}
			require.Equal(t, n, product)
		}
	}
}

func TestHopperTakesLongSignalsInOnePass(t *testing.T) {
	for typ, n := range map[kernels.Type]int{kernels.Complex64: 16384, kernels.Complex128: 8192} {
		choices, err := Family.Choices(hopper, typ, nil, "")
		require.NoError(t, err)
		for _, c := range choices {
			if !c.Covers(kernels.Shape{M: 1, K: 1, N: n, Batch: 1024}) {
				continue
			}
			v := NewVariant(hopper, typ, &c)
			require.Equal(t, []int{n}, v.Split(rows(n)))
			k, err := v.Kernel(rows(n))
			require.NoError(t, err)
			require.Greater(t, k.Program.PTX.LocalBytes, hopper.LocalMemory)
			break
		}
	}
}

func TestPowersOfTwoHaveNoBankConflicts(t *testing.T) {
	for _, cellBytes := range []int{8, 16} {
		for _, n := range []int{256, 4096} {
			c := crew{length: n, radices: dft.Split(n, 16), slots: 4096 / n, team: n / 16}
			layouts, cells := c.exchanges(cellBytes, 1<<20)
			require.LessOrEqual(t, cells, 4096+4096/16)
			banks, l := bankRowBytes/cellBytes, layouts[0]
			require.Equal(t, 256/banks, c.turns(dense, banks, l.pitch, func(b int) int { return b * (16 + l.pad) }))
			require.Equal(t, 256/banks, c.turns(dense, banks, l.pitch, func(b int) int { return b + b/16*l.pad }))
		}
	}
}

func TestRaderIsChosenByCost(t *testing.T) {
	prefers := func(p, percent, maxGroup int) bool {
		target := hopper
		target.MaxGroup = maxGroup
		v := registers{setting{target, kernels.Complex64, kernels.Params{
			"RADIX": 16, "ROUNDS": 1, "ITEMS": 64, "LONGEST": 4096, "RADER": percent,
		}}}
		rader, bluestein := rows(p-1), rows(PassedLength(p))
		rader.In.Step, rader.Filter.Step, bluestein.Filter.Step = Permute, Weigh, Weigh
		return v.PrefersRader(rader, bluestein)
	}
	require.True(t, prefers(1009, 100, 1024))
	require.False(t, prefers(1009, 50, 1024))
	require.True(t, prefers(4051, 1, 1024), "Bluestein's would take several passes")
	require.False(t, prefers(4051, 0, 1024))
	require.False(t, prefers(4051, 100, 256), "its team is too large")
	require.False(t, prefers(12289, 100, 1024), "it is too long")

	for n, has := range map[int]bool{13: false, 17: true, 47: false, 1009: true, 17 * 17: false, 10007: false} {
		require.Equal(t, has, HasRader(n), n)
	}
}

func TestReverseStartsFromTheLastSignal(t *testing.T) {
	p := Pass{
		Counts: [...]int{8, 5, 1, 1}, IndexDim: 1, Origin: 3, Slide: 10,
		In: End{Offset: 1, Batch: [BatchDims]int{1, 100}}, Out: End{Batch: [BatchDims]int{1, -200}},
	}
	p.Reverse()
	require.Equal(t, Pass{
		Counts: p.Counts, IndexDim: 1, Origin: 43, Slide: -10,
		In: End{Offset: 401, Batch: [BatchDims]int{1, -100}}, Out: End{Offset: -800, Batch: [BatchDims]int{1, 200}},
	}, p)
}
