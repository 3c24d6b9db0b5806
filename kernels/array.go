package kernels

import "maps"

// Array is the family that evaluates expressions, into an array, a reduction, a scan or a histogram. Its sources
// describe the upper-case parameters. For the host:
//
//	fill   work-groups wanted for each compute unit
//	least  the fewest elements worth a work-item
//	terms  the most terms that one running sum takes
//	turn   the length of a line, where some operand is transposed
var Array = suite("array", func(t Type, p Params) int {
	return max(p["ITEMS"]*(p["RUN"]+2)*t.Size(), 4*p["BINS"])
})

// ArrayProgram returns the program with one kernel of [Array]: map, fold, scan, pack or tally. The formula is the generated
// text that array/lines.cl asks for, and options are the macros that the kernel's source lists as such.
func ArrayProgram(kernel, variant string, p, options Params, double bool, formula string) Program {
	macros, t := p.macros(), Float32
	maps.Copy(macros, options)
	if double {
		t = Float64
	}
	source := Source(t, macros, "sixteen.cl", "array/operations.cl", "array/lines.cl") + "#line 1 \"formula\"\n" + formula
	if variant != OneItem && kernel != "map" && kernel != "tally" {
		source += File("array/prefix.cl")
	}
	return Program{Name: "array/" + variant, Source: source + File("array/"+kernel+".cl")}
}

// Sort is the family of radix sorts. Its source describes the upper-case parameters, and it has the fill and least of [Array].
var Sort = suite("sort", func(t Type, p Params) int {
	return p["ITEMS"]*(p["RUN"]*max(t.Size(), 4)+4*11) + 3*4*SortDigits
})

// SortDigits is the number of values of the digit that one pass of a sort orders by.
const SortDigits = 256

// SortProgram returns the program of a variant of [Sort], which serves all types of one size, and the names of its kernels.
func SortProgram(_ Target, variant string, t Type, p Params) (Program, []string) {
	macros, files := p.macros(), []string{"array/keys.cl", "array/sort_cpu.cl"}
	macros["BYTES"], macros["DIGITS"] = t.Size(), SortDigits
	if variant != OneItem {
		files = []string{"array/keys.cl", "array/prefix.cl", "array/sort_portable.cl"}
	}
	return Program{Name: "sort/" + variant, Source: Source(Float32, macros, files...)}, []string{"count", "move"}
}
