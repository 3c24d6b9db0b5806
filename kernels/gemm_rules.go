package kernels

import "cmp"

var gemmRules = map[string]Rules{
	GemmPortable: {
		Parameters: withSlicing(
			powerOfTwo("BK", 1, mostItems), powerOfTwo("TM", 1, 64), powerOfTwo("TN", 1, 64),
			powerOfTwo("BM", 1, mostItems), powerOfTwo("BN", 1, mostItems), powerOfTwo("RUN", 1, 4), Between("WIDE", 0, 1)),
		Relations: portableRelations,
	},
	GemmCPU: {
		Parameters: withSlicing(
			Between("nc", 16, 1<<14), Between("KC", 16, 1<<13), Between("MC", 1, 1<<12), Between("MR", 1, 32), Between("NV", 1, 16),
			powerOfTwo("WIDTH", 2, 16), Between("share", 4, 1<<30)),
		Relations: func(t Type, p Params) error {
			return cmp.Or(
				// Packed rows are aligned to a cache line and no further.
				p.term("WIDTH").atMost(term{"the reals in 64 bytes", 64 / t.Real().Size()}),
				p.term("KC").multipleOf(p.term("WIDTH")), p.term("MC").multipleOf(p.term("MR")), p.patch("MR", "NV"))
		},
	},
	GemmMMA: {
		Types: []Type{Float64, Complex128},
		Parameters: withSlicing(
			Between("STAGES", 3, mostStages), powerOfTwo("STEP", 4, 8), powerOfTwo("WM", 16, 512), powerOfTwo("WN", 8, 512),
			powerOfTwo("BM", 32, mostItems), powerOfTwo("BN", 16, mostItems)),
		Relations: mmaRelations,
	},
	GemmSplit: {Types: []Type{Float32, Complex64}, Parameters: []Parameter{Between("STAGES", 1, mostStages)}},
	// These wait for a slot before they give up the one before.
	GemmSplitMMA: {Types: []Type{Float32, Complex64}, Parameters: []Parameter{Between("STAGES", 2, mostStages)}},
	GemmResidue:  {Types: []Type{Float64, Complex128}, Parameters: []Parameter{Between("STAGES", 2, mostStages)}},
	GemmHalf:     {Types: []Type{Float16, BFloat16}, Parameters: []Parameter{Between("STAGES", 2, mostStages)}, LeastDepth: 8},
}

// mostStages is more than any local memory holds.
const mostStages = 32

func withSlicing(own ...Parameter) []Parameter {
	return append(own, Between("fill", 0, mostFill), Between("depth", 1, 1<<30))
}

func portableRelations(t Type, p Params) error {
	run, items := p.term("RUN"), term{"the work-items, (BM/TM)·(BN/TN)", GemmItems(GemmPortable, p)}
	err := cmp.Or(p.term("TM").atMost(p.term("BM")), p.term("TN").atMost(p.term("BN")),
		run.atMost(p.term("TM")), run.atMost(p.term("TN")), run.atMost(term{"the elements in 4 reals", 4 * t.Real().Size() / t.Size()}),
		sharedOut(p, items, p.term("BK")))
	if err != nil || p["WIDE"] == 0 {
		return err
	}
	run.name = "with WIDE, RUN"
	return cmp.Or(run.atMost(p.term("BK")), run.atMost(term{"an item's share of BM·BK or BN·BK", min(p["BM"], p["BN"]) * p["BK"] / items.value}))
}

func mmaRelations(t Type, p Params) error {
	items := term{"the work-items, 32·(BM/WM)·(BN/WN)", GemmItems(GemmMMA, p)}
	err := cmp.Or(p.term("WM").atMost(term{"BM/2", p["BM"] / 2}), p.term("WN").atMost(term{"BN/2", p["BN"] / 2}), sharedOut(p, items, term{"16", 16}))
	if err != nil || !t.IsComplex() {
		return err
	}
	// Two items share each element, and B has half as many lines.
	return cmp.Or(term{"2·BM", 2 * p["BM"]}.atMost(items), items.atMost(term{"BN·8", p["BN"] * 8}))
}

// sharedOut is what share_of in gemm.cl needs: the items cover whole lines of a block either way, and each has an element.
func sharedOut(p Params, items, depth term) error {
	return cmp.Or(p.term("BM").atMost(items), p.term("BN").atMost(items), depth.atMost(items),
		items.atMost(term{"BM·" + depth.name, p["BM"] * depth.value}), items.atMost(term{"BN·" + depth.name, p["BN"] * depth.value}))
}
