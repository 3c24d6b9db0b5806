package kernels

import "slices"

// Offload is the family that decides whether a call on Go slices is worth
// sending to a device. Its variants are routines, of which gemm stands for all
// of BLAS level 3, and each other for some of LAPACK. Their parameters are the
// rates from which both times are predicted:
//
//	HOST_MFLOPS  gonum's speed on one core, at its best
//	UNIT_MFLOPS  the device's speed on one compute unit
//	TILE         the side of the block of results that keeps one unit busy
//	COPY_MBS     the speed of transfers, the host's copies included
//	CALL_US      the fixed cost of a call on the device
//	SAVING_US    the least gain for which a program is worth building or loading
//	TRI_MFLOPS   optional, for gemm: HOST_MFLOPS where an operand is stored as a triangle
//	STEP_US      optional: the cost of each TILE unknowns of a solve, or columns of a factorisation, besides their arithmetic
//	DEPTH        optional, for gemm: the fewest terms for a unit, where units gain by sharing a tile
//	PANEL_KB     optional, for gemm: the transfers of one panel, where panels can overlap
var Offload = offloadFamily()

// The variants of [Offload].
const (
	OffloadGemm     = "gemm"
	OffloadLU       = "lu"       // getrf
	OffloadCholesky = "cholesky" // potrf
	OffloadQR       = "qr"       // geqrf, gelqf, gels
	OffloadSolve    = "solve"    // getrs, potrs, trtrs
	OffloadInvert   = "invert"   // getri, potri, trtri
	OffloadReflect  = "reflect"  // orgqr, ormqr, orglq, ormlq
	OffloadEstimate = "estimate" // gecon, pocon, trcon
	OffloadNorm     = "norm"     // lange, lansy, lantr
	OffloadEigen    = "eigen"    // syev
	OffloadSVD      = "svd"      // gesvd
)

func offloadFamily() *Family {
	f := &Family{Name: "offload", Variants: map[string]func(Target, Type, Params) error{}, Rules: map[string]Rules{}}
	add := func(variant string, rules Rules) {
		f.Variants[variant], f.Rules[variant] = func(Target, Type, Params) error { return nil }, rules
	}
	rates := []Parameter{
		Between("HOST_MFLOPS", 1, 1<<30), Between("UNIT_MFLOPS", 1, 1<<30), Between("TILE", 1, 1<<12), Between("COPY_MBS", 1, 1<<30),
		OptionalUpTo("CALL_US", 1<<29), OptionalUpTo("SAVING_US", 1<<29), OptionalUpTo("STEP_US", 1<<29),
	}
	add(OffloadGemm, Rules{Parameters: slices.Concat(rates, []Parameter{
		OptionalUpTo("TRI_MFLOPS", 1<<30), OptionalUpTo("DEPTH", 1<<30), OptionalUpTo("PANEL_KB", 1<<20),
	})})
	for _, variant := range []string{
		OffloadLU, OffloadCholesky, OffloadQR, OffloadSolve, OffloadInvert, OffloadReflect, OffloadEstimate, OffloadNorm, OffloadEigen, OffloadSVD,
	} {
		add(variant, Rules{Types: []Type{Float64}, Parameters: rates})
	}
	return f
}
