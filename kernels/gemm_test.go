package kernels

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func servingRow(t *testing.T, target Target, typ Type, s Shape) Choice {
	t.Helper()
	choices, err := Gemm.Choices(target, typ, nil, "")
	require.NoError(t, err)
	return choices[slices.IndexFunc(choices, func(c Choice) bool { return c.Covers(s) })]
}

var largeProduct = Shape{M: 4096, N: 4096, K: 4096, Batch: 1}

func TestSumsOfAnItemSuitTheVendor(t *testing.T) {
	for vendor, reals := range map[string][2]int{"amd": {64, 64}, "intel": {32, 32}, "apple": {32, 32}, "arm": {16, 32}, "qualcomm": {16, 32}} {
		target := Target{Kind: GPU, Vendor: vendor, MaxGroup: 256, LocalMemory: 32 << 10}
		for i, typ := range []Type{Float32, Complex64} {
			p := servingRow(t, target, typ, largeProduct).Params
			require.Equal(t, reals[i], p["TM"]*p["TN"]*(i+1), "%s %v", vendor, typ)
		}
	}
	processor := Target{Kind: CPU, Vendor: "intel", MaxGroup: 256, LocalMemory: 32 << 10}
	require.Equal(t, GemmCPU, servingRow(t, processor, Float32, largeProduct).Variant)
}

func TestSplittingServesOnlyWhereItPays(t *testing.T) {
	for arch, variant := range map[string]string{"sm_75": GemmPortable, "sm_80": GemmSplitMMA, "sm_86": GemmPortable, Hopper: GemmSplit} {
		target := roomyGPU
		target.Arch = arch
		require.Equal(t, variant, servingRow(t, target, Float32, largeProduct).Variant, arch)
		target.PlainArithmetic = true
		require.Equal(t, GemmPortable, servingRow(t, target, Float32, largeProduct).Variant, arch)
	}
}
