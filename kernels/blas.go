package kernels

import (
	"errors"
	"maps"
	"unicode"
)

// The variants of the BLAS families other than [Gemm].
const (
	Portable = "portable" // OpenCL C 1.2 for any GPU.
	OneItem  = "cpu"      // Work-groups of one, on vector registers. It is also the last resort on a GPU.
	Chained  = "chained"  // [Portable], with work-groups that pass results to each other within a launch.
)

// Map is the family of element-wise routines. Its sources, like those of the
// families below, describe the upper-case parameters. For the host:
//
//	span  bytes of the result for a work-group of one
var Map = suite("map", func(t Type, p Params) int { return p["ITEMS"] * p["EACH"] * 17 / 16 * t.Size() })

// Reduce is the family of dot products, norms and extremes. For the host:
//
//	fill   work-groups wanted for each compute unit
//	least  the fewest bytes worth a work-group
//	terms  the most terms that one running sum takes
var Reduce = withChained(suite("reduce", func(_ Type, p Params) int { return p["ITEMS"] * 32 }))

// MatVec is the family of level 2 products and updates. For the host, besides those of [Reduce]:
//
//	lanes  work-items along a line
//	thin   the most terms for which one work-item computes a whole element
//	short  the same in bytes, for a sum along a line. A CPU reads short lines fastest one after another.
var MatVec = suite("matvec", matVecBytes)

// Symv is the family of symmetric and Hermitian products. It has the source of [MatVec], and on a GPU wants taller blocks.
var Symv = suite("symv", matVecBytes)

func matVecBytes(t Type, p Params) int {
	return p["ITEMS"] * (p["ROWS"] + p["EACH"]*p["STEPS"]) * t.Size()
}

// Trsv is the family of triangular solves with one right side. For the host:
//
//	leaf  the largest order that one work-group solves
var Trsv = withChained(suite("trsv", func(t Type, p Params) int { return p["SIDE"]*(p["SIDE"]+11)*t.Size() + 16 }))

func withChained(f *Family) *Family {
	f.Unpromised = Chained
	f.Variants[Chained] = func(t Target, typ Type, p Params) error {
		if t.Arch != Hopper && t.Kind != CPU { // No table chooses it for a CPU, where it can be tested.
			return errors.New("needs an NVIDIA Hopper GPU")
		}
		t.LocalMemory -= 8 // For a group's place in the chain.
		return f.Variants[Portable](t, typ, p)
	}
	return f
}

// Trsm is the family of triangular solves with many right sides. The kernel solves an order of up to STRIPS·SIDE. For the host:
//
//	few  the most right sides that are solved one by one
var Trsm = suite("trsm", func(t Type, p Params) int {
	return (p["SIDE"]*(p["STRIPS"]*p["SIDE"]+4) + 4*p["ITEMS"]) * t.Size()
})

func suite(name string, localBytes func(Type, Params) int) *Family {
	return &Family{Name: name, Rules: suiteRules[name], Variants: map[string]func(Target, Type, Params) error{
		Portable: func(t Target, typ Type, p Params) error { return t.Allows(p["ITEMS"], localBytes(typ, p)) },
		OneItem:  func(Target, Type, Params) error { return nil },
	}}
}

// Pack returns the scalars that a work-item of a variant handles as one value.
func Pack(target Target, variant string, t Type) int {
	if variant != OneItem {
		return 1
	}
	return max(target.VectorBytes/t.Size(), 1)
}

// BLASProgram returns the program of one of the families above, and the names of its kernels.
func BLASProgram(f *Family, target Target, variant string, t Type, p Params) (Program, []string) {
	macros := p.macros()
	macros["WIDTH"] = 1
	if pack := Pack(target, variant, t); pack > 1 {
		macros["WIDTH"] = pack * t.Size() / t.Real().Size()
	}
	files, names := []string{"scale", "vector"}, []string{f.Name}
	switch f {
	case Map:
		if files = append(files, "divide", "map"); variant != OneItem {
			names = append(names, "map_turning")
		}
	case Reduce:
		files, names = append(files, "reduce"), []string{"scan", "conclude"}
	case MatVec, Symv:
		f = MatVec // With equal parameters they are one program.
		files, names = append(files, "lines", "matvec"), []string{"along", "across", "both", "conclude", "thin", "update", "repack"}
	default:
		if f == Trsv {
			macros["STRIPS"] = 1
		}
		switch files = append(files, "divide", "lines", "triangle"); {
		case variant == OneItem:
			files = append(files, f.Name+"_cpu")
		case f == Trsv:
			files = append(files, "words", "substitute", "substitute_warp", "trsv_portable")
		default:
			files = append(files, "substitute", "trsm_portable")
		}
	}
	var edit PTXEdit
	if variant == Chained {
		if macros["CHAINED"] = 1; target.Arch == Hopper {
			macros["PTX"] = 1
			if f == Reduce {
				// Left to itself, the assembler saves registers by waiting for each load in turn. This grants it 64.
				edit.MinGroups = min(mostItems/p["ITEMS"], 32)
			}
		}
	}
	for i, file := range files {
		files[i] = "blas/" + file + ".cl"
	}
	return Program{Name: f.Name + "/" + variant, Source: Source(t, macros, files...), PTX: edit}, names
}

// macros returns the upper-case parameters, so that rows which differ only for the host share a program.
func (p Params) macros() Params {
	macros := maps.Clone(p)
	maps.DeleteFunc(macros, func(name string, _ int) bool { return unicode.IsLower(rune(name[0])) })
	return macros
}
