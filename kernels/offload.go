package kernels

import "fmt"

// Offload is the family that decides whether a call on Go slices is worth
// sending to a device. Its variants are routines, of which gemm stands for all
// of BLAS level 3. Their parameters are the rates from which both times are predicted:
//
//	HOST_MFLOPS  gonum's speed on one core, at its best
//	UNIT_MFLOPS  the device's speed on one compute unit
//	TILE         the side of the block of results that keeps one unit busy
//	COPY_MBS     the speed of transfers, the host's copies included
//	CALL_US      the fixed cost of a call on the device
//	SAVING_US    the least gain for which a program is worth building or loading
//	TRI_MFLOPS   optional: HOST_MFLOPS where an operand is stored as a triangle
//	STEP_US      optional: the cost of each TILE unknowns of a triangular solve, besides their arithmetic
//	DEPTH        optional: the fewest terms for a unit, where units gain by sharing a tile
//	PANEL_KB     optional: the transfers of one panel, where panels can overlap
var Offload = &Family{
	Name:     "offload",
	Variants: map[string]func(Target, Type, Params) error{"gemm": offloadRates},
}

func offloadRates(_ Target, _ Type, p Params) error {
	for _, name := range []string{"HOST_MFLOPS", "UNIT_MFLOPS", "TILE", "COPY_MBS"} {
		if p[name] < 1 {
			return fmt.Errorf("needs a positive %s", name)
		}
	}
	return nil
}
