package kernels

import (
	"maps"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	roomyGPU = Target{Kind: GPU, Vendor: NVIDIA, Arch: Hopper, MaxGroup: 1024, LocalMemory: 48 << 10}
	roomyCPU = Target{Kind: CPU, Arch: "simd256", MaxGroup: 1024, LocalMemory: 512 << 10}
)

func TestRulesNameWhatIsWrong(t *testing.T) {
	tile := Params{"BM": 64, "BN": 64, "BK": 8, "TM": 8, "TN": 4, "RUN": 2, "WIDE": 0, "fill": 4, "depth": 128}
	patch := Params{"WIDTH": 8, "MR": 6, "NV": 2, "KC": 256, "MC": 48, "nc": 256, "share": 1024, "fill": 1, "depth": 2048}
	warps := Params{"BM": 64, "BN": 64, "WM": 32, "WN": 32, "STEP": 8, "STAGES": 3, "fill": 2, "depth": 128}
	lines := Params{"ITEMS": 64, "ROWS": 4, "EACH": 2, "STEPS": 1, "lanes": 16, "thin": 16, "fill": 32, "least": 16384, "terms": 16384}
	oneLine := maps.Clone(lines)
	oneLine["ITEMS"] = 1
	for _, c := range []struct {
		family       *Family
		variant      string
		good, change Params
		want         string
	}{
		{Gemm, GemmPortable, tile, Params{"TM": 0}, "TM is 0, and must be a power of two from 1 to 64"},
		{Gemm, GemmPortable, tile, Params{"BM": 48}, "BM is 48, and must be a power of two"},
		{Gemm, GemmPortable, tile, Params{"BM": 4}, "TM (8) must be at most BM (4)"},
		{Gemm, GemmPortable, tile, Params{"TN": 16}, "BM (64) must be at most the work-items"},
		{Gemm, GemmPortable, tile, Params{"BK": 1}, "must be at most BM·BK (64)"},
		{Gemm, GemmPortable, tile, Params{"WIDE": 1, "BK": 2}, "with WIDE, RUN (2)"},
		{Gemm, GemmPortable, tile, Params{"BK": 64}, "bytes of local memory"},
		{Gemm, GemmPortable, tile, Params{"DOUBLE": 0}, `no parameter "DOUBLE"`},
		{Gemm, GemmPortable, tile, Params{"": 1}, `no parameter ""`},
		{Gemm, GemmCPU, patch, Params{"MC": 50}, "MC (50) must be a multiple of MR (6)"},
		{Gemm, GemmCPU, patch, Params{"KC": 100}, "KC (100) must be a multiple of WIDTH (8)"},
		{Gemm, GemmCPU, patch, Params{"WIDTH": 16}, "WIDTH (16) must be at most"},
		{Gemm, GemmCPU, patch, Params{"NV": 6}, "MR·NV (36) must be at most a CPU's vector registers (32)"},
		{Gemm, GemmMMA, warps, Params{"WM": 64}, "WM (64) must be at most BM/2"},
		{Gemm, GemmMMA, warps, Params{"STAGES": 2}, "STAGES is 2"},
		{Map, Portable, Params{"ITEMS": 64, "EACH": 4}, Params{"EACH": 1}, "ITEMS·EACH (64)"},
		{Map, OneItem, Params{"ITEMS": 1, "EACH": 2, "span": 4096}, Params{"ITEMS": 2}, "ITEMS is 2, and must be 1"},
		{Map, OneItem, Params{"ITEMS": 1, "EACH": 16, "span": 4096}, Params{"EACH": 64}, "EACH is 64, and must be a power of two from 1 to 16"},
		{MatVec, OneItem, oneLine, Params{"EACH": 64}, "ROWS·EACH (256) must be at most"},
		{MatVec, Portable, lines, Params{"ROWS": 3}, "ROWS is 3"},
		{MatVec, Portable, lines, Params{"ITEMS": 1}, "ITEMS is 1"},
		{Symv, Portable, lines, Params{"least": 8}, "least is 8"},
		{Trsv, Chained, Params{"ITEMS": 64, "SIDE": 16, "leaf": 128}, Params{"ITEMS": 128}, "must be 4·SIDE"},
		{Trsv, Portable, Params{"ITEMS": 64, "SIDE": 16, "leaf": 128}, Params{"ITEMS": 96, "SIDE": 24}, "a panel's runs"},
		{Trsm, Portable, Params{"ITEMS": 64, "SIDE": 16, "STRIPS": 2, "few": 2}, Params{"ITEMS": 256}, "a panel's runs"},
	} {
		target := roomyGPU
		if c.variant == OneItem {
			target = roomyCPU
		}
		require.NoError(t, c.family.Check(target, Float64, c.variant, c.good))
		bad := maps.Clone(c.good)
		maps.Copy(bad, c.change)
		assert.ErrorContains(t, c.family.Check(target, Float64, c.variant, bad), c.want)
	}
	tile["RUN"] = 4
	assert.ErrorContains(t, Gemm.Check(roomyGPU, Complex64, GemmPortable, tile), "RUN (4) must be at most the elements in 4 reals (2)")
	assert.ErrorContains(t, Map.Check(roomyGPU, Float32, Portable, Params{"ITEMS": 64}), "EACH is missing")
	assert.ErrorContains(t, Map.Check(roomyGPU, Float32, "quick", nil), `no variant "quick", only cpu, portable`)
	assert.ErrorContains(t, Gemm.Check(roomyGPU, Float32, GemmMMA, warps), "takes only [float64 complex128]")
}

// Checks divide by parameters and multiply them, and must do so only once that is safe.
func TestCheckTakesAnyNumbers(t *testing.T) {
	for _, f := range []*Family{Gemm, Map, Reduce, MatVec, Symv, Trsv, Trsm, Offload} {
		for variant, rules := range f.Rules {
			for corner := range 1 << len(rules.Parameters) {
				params := Params{}
				for i, p := range rules.Parameters {
					params[p.Name] = [2]int{p.Low, p.High}[corner>>i&1]
				}
				check := func() error { return f.Check(roomyGPU, rules.ElementTypes()[0], variant, params) }
				require.NotPanics(t, func() { _ = check() })
				p := rules.Parameters[corner%len(rules.Parameters)]
				for _, wild := range []int{p.Low - 1, p.High + 1, math.MinInt, math.MaxInt} {
					params[p.Name] = wild
					require.ErrorContains(t, check(), p.Name+" is ")
				}
			}
		}
	}
}
