package kernels

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// The variants of [Gemm].
const (
	GemmPortable = "portable"  // OpenCL C 1.2 for any GPU.
	GemmCPU      = "cpu"       // Packed panels and vector registers.
	GemmMMA      = "mma"       // float64 and complex128 on Hopper's matrix units.
	GemmSplit    = "split"     // float32 as pairs of float16 on Hopper's matrix units.
	GemmSplitMMA = "split_mma" // The same on those of NVIDIA's cards from Ampere on.
	GemmResidue  = "residue"   // float64 as remainders of 8 bits on Hopper's matrix units.
	GemmHalf     = "half"      // float16 and bfloat16 on Hopper's matrix units.
)

// Gemm is the family of matrix products. Each variant's source describes its
// upper-case parameters. These lower-case ones are for the host:
//
//	fill   work-groups for each compute unit, below which k is cut into slices
//	depth  the least depth of a slice
//	nc     the widest tile of the CPU variant, in reals
//	share  the fewest multiplications worth giving to another core
var Gemm = &Family{
	Name:  "gemm",
	Rules: gemmRules,
	Variants: map[string]func(Target, Type, Params) error{
		GemmPortable: func(t Target, typ Type, p Params) error {
			return t.Allows(GemmItems(GemmPortable, p), 2*p["BK"]*(p["BM"]+p["BN"]+2*p["RUN"])*typ.Size())
		},
		GemmCPU: func(t Target, _ Type, _ Params) error {
			if t.Kind != CPU {
				return errors.New("needs a CPU")
			}
			return nil
		},
		GemmMMA: func(t Target, typ Type, p Params) error {
			if !typ.IsDouble() {
				return errors.New("needs float64 or complex128")
			}
			return needsHopper(t, typ, GemmMMA, p)
		},
		GemmHalf: func(t Target, typ Type, p Params) error {
			if !typ.IsHalf() {
				return errors.New("needs float16 or bfloat16")
			}
			return needsHopper(t, typ, GemmHalf, p)
		},
		GemmSplit: func(t Target, typ Type, p Params) error {
			return cmp.Or(maySplit(t, typ, Float32), needsHopper(t, typ, GemmSplit, p))
		},
		GemmSplitMMA: func(t Target, typ Type, p Params) error {
			if t.capability() < ampere {
				return errors.New("needs an NVIDIA GPU from Ampere on")
			}
			const driversOwn = 16 // NVIDIA's driver adds an element of local memory.
			return cmp.Or(maySplit(t, typ, Float32), t.Allows(GemmItems(GemmSplitMMA, p), p["STAGES"]*2*SplitSide*SplitStep*4+driversOwn))
		},
		GemmResidue: func(t Target, typ Type, p Params) error {
			return cmp.Or(maySplit(t, typ, Float64), needsHopper(t, typ, GemmResidue, p))
		},
	},
}

// The blocks of the variants on narrow numbers, which are fixed by the shape of their instructions.
const (
	SplitSide    = 128
	SplitDepth   = 64
	SplitStep    = 16 // The depth that split_mma sums in the matrix units.
	ResidueDepth = 128
	HalfHeight   = 128
	HalfWidth    = 256
)

func maySplit(t Target, typ, takes Type) error {
	if typ.Real() != takes || t.PlainArithmetic {
		return fmt.Errorf("needs %v or its complex type, without PlainArithmetic", takes)
	}
	return nil
}

func needsHopper(t Target, typ Type, variant string, p Params) error {
	if wideLocalBytes(variant, typ, p) > t.WideLocalMemory() {
		return errors.New("needs an NVIDIA Hopper GPU, and blocks that fit its local memory")
	}
	return t.Allows(GemmItems(variant, p), 0)
}

// GemmItems returns the size of a variant's work-groups.
func GemmItems(variant string, p Params) int {
	switch variant {
	case GemmPortable:
		return p["BM"] / p["TM"] * (p["BN"] / p["TN"])
	case GemmMMA:
		return 32 * (p["BM"] / p["WM"]) * (p["BN"] / p["WN"])
	case GemmSplitMMA:
		return 256
	case GemmSplit, GemmHalf, GemmResidue:
		return 288
	}
	return 1
}

// GemmWidth returns the columns in a tile of the portable or mma variant. The second's BN counts reals.
func GemmWidth(variant string, t Type, p Params) int {
	if variant == GemmMMA && t.IsComplex() {
		return p["BN"] / 2
	}
	return p["BN"]
}

func wideLocalBytes(variant string, t Type, p Params) int {
	switch variant {
	case GemmMMA:
		return p["STAGES"] * (p["BM"] + GemmWidth(variant, t, p)) * 16 * 8
	case GemmSplit:
		return p["STAGES"] * (2*SplitSide*SplitDepth*4 + 16) // With two barriers.
	case GemmResidue:
		return p["STAGES"] * (3*SplitSide*ResidueDepth + 16)
	case GemmHalf:
		return p["STAGES"]*((HalfHeight+HalfWidth)*SplitDepth*2+16) + 128 // And the draft of a map.
	}
	return 0
}

// gemmNeeds lists the files that a variant needs between gemm.cl and its own.
var gemmNeeds = map[string][]string{
	GemmCPU:      {"blas/vector.cl"},
	GemmMMA:      {"ptx.cl"},
	GemmHalf:     {"ptx.cl", "blas/ring.cl"},
	GemmSplit:    {"ptx.cl", "blas/ring.cl", "blas/gemm_strips.cl", "blas/gemm_split_pack.cl"},
	GemmSplitMMA: {"ptx.cl", "blas/gemm_strips.cl", "blas/gemm_split_pack.cl"},
	GemmResidue:  {"ptx.cl", "blas/ring.cl", "blas/gemm_strips.cl", "blas/gemm_residue_pack.cl"},
}

// Narrow says which matrices of a float32 product have 16-bit elements.
type Narrow int

// These are the values of SHORTS in gemm.cl.
const (
	NoneNarrow Narrow = iota
	OperandsNarrow
	AllNarrow
)

func (n Narrow) macros(p Params) Params {
	p = p.macros()
	p["SHORTS"] = int(n)
	return p
}

var gemmShared = []string{"sixteen.cl", "blas/scale.cl", "blas/gemm.cl"}

// GemmProgram returns a variant's program. The variants that split numbers take real types only, and only
// the portable one takes narrow matrices.
func GemmProgram(variant string, t Type, narrow Narrow, p Params) Program {
	source := Source(t, narrow.macros(p), slices.Concat(gemmShared, gemmNeeds[variant], []string{"blas/gemm_" + variant + ".cl"})...)
	if variant == GemmResidue {
		source = residueMacros() + source
	}
	return Program{Name: "gemm/" + variant, Source: source, PTX: PTXEdit{LocalBytes: wideLocalBytes(variant, t, p)}}
}

// HalfForm is what a program of the half variant is built for.
type HalfForm struct {
	Operands, Result Type
	AcrossA, AcrossB bool // The operand's neighbours in memory lie across its lines, and not along k.
}

// HalfProgram returns a program of the half variant.
func HalfProgram(f HalfForm, p Params) Program {
	p = p.macros()
	for name, on := range map[string]bool{"BRAIN": f.Operands == BFloat16, "WIDE": f.Result == Float32, "A_ACROSS": f.AcrossA, "B_ACROSS": f.AcrossB} {
		if p[name] = 0; on {
			p[name] = 1
		}
	}
	return GemmProgram(GemmHalf, Float32, NoneNarrow, p)
}

// GemmSteps is the family of element-wise steps around a product.
var GemmSteps = &Family{
	Name: "gemm_steps",
	Variants: map[string]func(Target, Type, Params) error{
		"spans": func(t Target, _ Type, p Params) error { return t.Allows(p["ITEMS"], 0) },
	},
}

// GemmStepsProgram returns the program of gemm_steps.cl. A narrow one also has the kernels of convert.cl.
func GemmStepsProgram(t Type, narrow Narrow, p Params) Program {
	files := slices.Concat(gemmShared, []string{"blas/gemm_steps.cl"})
	if narrow != NoneNarrow {
		files = append(files, "blas/convert.cl")
	}
	return Program{Name: "gemm_steps", Source: Source(t, narrow.macros(p), files...)}
}
