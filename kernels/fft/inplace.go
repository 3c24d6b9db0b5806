package fft

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/clnum/clnum/internal/dft"
	"github.com/clnum/clnum/kernels"
)

// inPlaceLongest keeps the stages of any length within the 64 bits that list them.
const inPlaceLongest = 1 << 13

// inPlaceKernel returns what the kernels with run-time sizes have in common.
func (s setting) inPlaceKernel(name string, length int, macros kernels.Params, files ...string) Kernel {
	program := sharedProgram(name, fmt.Sprint(s.typ, s.params["RADIX"], macros), func() string { return s.inPlaceSource(macros, files) })
	return Kernel{Program: program, Length: length, Span: length, Radices: dft.Split(length, s.params["RADIX"]), InPlace: true}
}

func (s setting) inPlaceSource(macros kernels.Params, files []string) string {
	var radices []int
	for r := 2; r <= max(s.params["RADIX"], LargestPrime); r++ {
		if prime := dft.LargestPrime(r); prime <= LargestPrime && (r == prime || r <= s.params["RADIX"]) {
			radices = append(radices, r)
		}
	}
	macros["BATCH_DIMS"], macros["RADIX_BITS"], macros["LONG_LINES"] = BatchDims, radixBits, 0
	text := newSource(s.typ, macros, radices)
	text.include("fft/inplace_turns.cl")
	var cases strings.Builder
	cases.WriteString("#define RADIX_CASES")
	for _, r := range radices {
		text.instantiate("fft/inplace_stage.cl", kernels.Params{"RADIX": r})
		fmt.Fprintf(&cases, " RADIX_CASE(%d)", r)
	}
	text.WriteString(cases.String() + "\n")
	text.include("fft/inplace.cl")
	text.include(files...)
	return text.String()
}

// general is the variant of general.cl. Its parameters:
//
//	RADIX    the largest composite radix
//	LONGEST  the most elements in local memory, where the device has room for them
//	ACROSS   the longest pass across signals
//	ITEMS    the largest group, where the device allows it
//
// CHUNK_KIB gives [Variant.Chunk], ZIGZAG gives [Variant.Zigzags], and SWEEP sizes a sweep.
type general struct{ setting }

func checkGeneral(t kernels.Target, typ kernels.Type, _ kernels.Params) error {
	return t.Allows(1, 2*largestRadix*typ.Size())
}

// cells leaves some local memory to the driver, which may keep arguments there.
func (v general) cells() int {
	return min(v.params["LONGEST"], v.target.LocalMemory*3/4/v.typ.Size())
}

func (v general) Takes(whole *Pass) bool {
	return len(v.Split(whole)) == 1 && (!whole.Filtered() || 2*whole.Length() <= v.cells())
}

func (v general) Split(whole *Pass) []int {
	return splitEvenly(whole, v.cells(), min(v.cells(), v.params["ACROSS"]))
}

func (v general) Kernel(p *Pass) (Kernel, error) {
	k := v.inPlaceKernel("fft/general", p.Length(), kernels.Params{"LANES": 1, "CELLS": v.cells()},
		slices.Concat(itemFiles, []string{"fft/outer.cl", "fft/general.cl"})...)
	// One group size for every length, because some runtimes compile anew for each.
	k.GroupSize = floorPowerOfTwo(min(v.params["ITEMS"], v.target.MaxGroup))
	// Few signals are spread over the compute units before any group takes a second.
	share := ceilDiv(p.Signals(), max(1, v.target.ComputeUnits))
	k.SignalsPerGroup = floorPowerOfTwo(min(k.GroupSize, v.cells()/(p.Length()<<bit(p.Filtered())), share))
	k.Extra = []int{k.SignalsPerGroup, bit(p.form(&p.In) == across), bit(p.form(&p.Out) == across)}
	return k, nil
}

// lanes is the variant of lanes.cl. Its parameters:
//
//	RADIX       the largest composite radix
//	TILE_KIB    the most local memory for a bundle of signals, where the device has it
//	LEAF_KIB    the part of the first-level cache that a block of a bundle may fill
//	RUN_KIB     the most data that a work-item takes
//	JOINED      the most elements of short signals that a lane takes together, to share a bundle's fixed costs
//	LAST        the length to aim at for the last of several passes, which writes that many streams at once
//	CHUNK_KIB   the data, for each core, that goes through all passes together
//	SWEEP       sizes a sweep
type lanes struct{ setting }

func checkLanes(t kernels.Target, typ kernels.Type, p kernels.Params) error {
	bundle := lanes{setting{t, typ, p}}.bundleBytes()
	return t.Allows(1, 2*largestRadix*bundle)
}

func (v lanes) lanes() int {
	return floorPowerOfTwo(min(max(v.target.VectorBytes, 16), 64)) / v.typ.Real().Size()
}

// bundleBytes is the size of one element of a bundle.
func (v lanes) bundleBytes() int { return v.lanes() * v.typ.Size() }

// cells leaves room in local memory for the twiddles, which take a sixteenth as much as the tile and a little more.
func (v lanes) cells() int {
	return min(min(v.params["TILE_KIB"]<<10, v.target.LocalMemory*5/8)/v.bundleBytes(), inPlaceLongest)
}

func (v lanes) cores() int { return max(1, v.target.ComputeUnits) }

func (v lanes) Takes(whole *Pass) bool {
	inPlace := whole.Kind == Complex || whole.Kind == Fourier && whole.Halved() && !whole.Windowed
	// Each lane of a pass between two transforms would gather a filter of its own.
	between := whole.Filtered() && whole.Out.Step == Twiddle
	return !whole.Enclosed() && !between && whole.Length()<<bit(!inPlace || whole.Filtered()) <= v.cells()
}

// Split takes no more passes than it must. The last is short, and fills whole vectors in the pass before if it can.
func (v lanes) Split(whole *Pass) []int {
	even := dft.Split(whole.Length(), v.cells())
	if len(even) == 1 {
		return even
	}
	for _, step := range [...]int{v.lanes(), 1} {
		for last := ceilDiv(v.params["LAST"], step) * step; last < even[0]; last += step {
			if whole.Length()%last != 0 {
				continue
			}
			if earlier := dft.Split(whole.Length()/last, v.cells()); len(earlier) < len(even) {
				return append(earlier, last)
			}
		}
	}
	return even
}

func (v lanes) Chunk() int { return v.setting.Chunk() * v.cores() }

func (v lanes) Kernel(p *Pass) (Kernel, error) {
	leaf := v.params["LEAF_KIB"] << 10 / v.bundleBytes()
	k := v.inPlaceKernel("fft/lanes", p.Length(), kernels.Params{"LANES": v.lanes(), "CELLS": v.cells(), "LEAF": leaf},
		"fft/lanes_memory.cl", "fft/real.cl", "fft/lanes.cl")
	bundles := ceilDiv(p.Signals(), v.lanes())
	run := max(1, min(v.params["RUN_KIB"]<<10/(p.Length()*v.bundleBytes()), bundles/v.cores()))
	joinable := 1
	if p.endToEnd() {
		joinable = max(1, min(min(v.params["JOINED"], leaf, v.cells())/p.Length(), run))
	}
	run -= run % joinable
	k.GroupSize, k.SignalsPerGroup, k.Span = 1, run*v.lanes(), joinable*p.Length()
	k.Extra = []int{run, joinable}
	return k, nil
}

func floorPowerOfTwo(n int) int { return 1 << (bits.Len(uint(max(n, 1))) - 1) }
