package fft

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/clnum/clnum/internal/dft"
	"github.com/clnum/clnum/kernels"
)

// registers is the variant of registers.cl. Its parameters:
//
//	RADIX    the largest composite radix
//	ROUNDS   the butterflies of the largest radix that a work-item takes
//	ITEMS    the group size that short signals are gathered up to
//	LONGEST  the longest pass along signals
//	ACROSS   the longest pass across signals
//	WIDTH    the bytes of neighbouring signals that a pass across them reads together,
//	TILE     as far as that keeps a group within this many elements
//	PARTS    2 to exchange real and imaginary parts in turn even where whole elements would fit, else 1
//	POWERS   1 to multiply out most twiddles, 0 to load them all
//	ROW      the fewest work-items that store a signal together once it has been laid out in order
//	RADER    the most that Rader's algorithm may cost, in percent of Bluestein's in one pass; 0 never takes it
//	LAG_KIB  if not 0, two passes of one length share a launch, and the second follows this much data behind the first
//	HOIST    1 to read tables in a way that lets NVIDIA's assembler move the loads ahead of stores
//	WIDE     1 to use local memory beyond what OpenCL C may declare
//	SPARE    if not 0, the registers that a work-item may have besides its elements; fewer let more groups run at once;
//	         a real inverse may get more
//
// WIDE and SPARE need a PTX edit, and HOIST is for kernels that have SPARE. CHUNK_KIB gives [Variant.Chunk],
// ZIGZAG gives [Variant.Zigzags], and SWEEP sizes a sweep.
type registers struct{ setting }

func checkRegisters(t kernels.Target, _ kernels.Type, p kernels.Params) error {
	if (p["WIDE"] != 0 || p["SPARE"] != 0) && t.WideLocalMemory() == 0 {
		return errors.New("needs a device whose PTX can be edited")
	}
	if p["LAG_KIB"] != 0 && t.Arch != kernels.Hopper && t.Kind != kernels.CPU {
		return errors.New("needs a device whose groups are known to see each other's writes")
	}
	return t.Allows(p["ITEMS"], 0)
}

// room returns the bytes of local memory that a kernel may have.
func (v registers) room() int {
	if v.params["WIDE"] != 0 {
		return v.target.WideLocalMemory()
	}
	return v.target.LocalMemory
}

func (v registers) Takes(whole *Pass) bool {
	if len(v.Split(whole)) > 1 {
		return false
	}
	c := v.crew(whole)
	return !c.ordered || c.slots*c.length*v.typ.Size() <= v.room()
}

func (v registers) Split(whole *Pass) []int {
	return splitEvenly(whole, v.params["LONGEST"], v.params["ACROSS"])
}

// crew is how a group's work-items share the stages of a pass.
type crew struct {
	length      int
	radices     []int
	slots, team int // Signals to a group, and work-items to a signal.
	in, out     form
	filtered    bool
	permuted    bool
	ordered     bool // A step needs whole signals laid out in order in local memory.
}

// stage is one of registers_stage.cl.
type stage struct{ radix, next, done int }

// stagesOf returns the stages of a transform, and if backwards, those of a second with the radices reversed.
func stagesOf(radices []int, backwards bool) (stages []stage) {
	done := 1
	for i, next := range slices.Concat(radices[1:], []int{0}) {
		stages = append(stages, stage{radices[i], next, done})
		done *= radices[i]
	}
	if !backwards {
		return stages
	}
	reversed := slices.Clone(radices)
	slices.Reverse(reversed)
	return append(stages, stagesOf(reversed, false)...)
}

func (v registers) crew(p *Pass) crew {
	c := crew{length: p.Length(), in: p.form(&p.In), out: p.form(&p.Out), filtered: p.Filtered(), permuted: p.Permuted()}
	c.ordered = c.permuted || p.needsMirrors()
	c.radices = dft.Split(p.Length(), v.params["RADIX"])
	if len(c.radices) == 1 && (c.in != across || c.out != across) {
		// With a whole signal to each work-item, neighbours would not touch neighbouring addresses.
		c.radices = dft.Split(p.Length(), p.Length()-1)
	}
	held := c.radices[0] * v.params["ROUNDS"]
	for _, radix := range c.radices {
		c.team = max(c.team, ceilDiv(p.Length()/radix, held/radix))
	}
	c.slots = max(1, v.params["ITEMS"]/c.team)
	if p.Across() {
		wide := min(v.params["WIDTH"]/v.typ.Size(), v.params["TILE"]/p.Length(), v.target.MaxGroup/c.team)
		c.slots = floorPowerOfTwo(max(c.slots, wide))
	}
	return c
}

// held returns the most elements that a work-item holds.
func (c *crew) held() int {
	held := 0
	for _, radix := range c.radices {
		held = max(held, c.heldAt(radix))
	}
	return held
}

// heldAt is held for one stage.
func (c *crew) heldAt(radix int) int { return ceilDiv(c.length/radix, c.team) * radix }

// merged returns how many teams it takes, as far as the group divides into such parts, to have this many work-items.
func (c *crew) merged(items int) int {
	teams := 1
	for c.ordered && c.out != across && teams*c.team < items && c.slots%(2*teams) == 0 {
		teams *= 2
	}
	return teams
}

func (v registers) Kernel(p *Pass) (Kernel, error) {
	if v.Chains(p) {
		return v.chainedKernel(p)
	}
	return v.kernelOf(p, "fft/registers.cl", kernels.Params{"BATCH_DIMS": p.batchDims(), "CHAINED": 0})
}

// kernelOf returns the kernel in a file, with the stages of p and these further macros.
func (v registers) kernelOf(p *Pass, file string, macros kernels.Params) (Kernel, error) {
	c, room, parts := v.crew(p), v.room(), v.params["PARTS"]
	if c.ordered {
		parts = 1
	}
	layouts, cells := c.exchanges(v.typ.Size()/parts, room)
	if cells*v.typ.Size()/parts > room && !c.ordered {
		parts = 2
		layouts, cells = c.exchanges(v.typ.Size()/parts, room)
	}
	localBytes := cells * v.typ.Size() / parts
	limits := v.target
	limits.LocalMemory = room
	if err := limits.Allows(c.slots*c.team, localBytes); err != nil {
		return Kernel{}, fmt.Errorf("a pass of length %d %w", p.Length(), err)
	}

	edit := kernels.PTXEdit{MinGroups: v.minGroups(p, &c, localBytes)}
	if localBytes > v.target.LocalMemory {
		edit.LocalBytes = localBytes
	}
	maps.Copy(macros, kernels.Params{
		"LANES": 1, "LENGTH": p.Length(), "SLOTS": c.slots, "TEAM": c.team, "HELD": c.held(),
		"IN_FORM": int(c.in), "OUT_FORM": int(c.out), "OUT_STEP": int(p.Out.Step), "LONG_LINES": 0,
		"ORDERED_PITCH": layouts[len(c.radices)-1].pitch, "MERGED": c.merged(v.params["ROW"]),
		"PARTS": parts, "CELLS": cells, "WIDE": bit(edit.LocalBytes > 0), "POWERS": v.params["POWERS"],
		"HOIST": v.params["HOIST"], "CHIRPED": bit(p.Chirped()), "PERMUTED": bit(c.permuted), "ENCLOSED": bit(p.Enclosed()),
		"COMPLEX_IN": bit(!p.In.Step.isReal() && !p.Enclosed()), "COMPLEX_OUT": bit(!p.Out.Step.isReal() && !p.Enclosed()),
		"REAL_KIND": int(cmp.Or(p.Kind, Fourier)), "HALVED": bit(p.Halved()),
	})
	text := v.source(p, &c, macros, layouts)
	text.include(file)
	return Kernel{
		Program:   kernels.Program{Name: fmt.Sprintf("fft/registers/%d", p.Length()), Source: text.String(), PTX: edit},
		GroupSize: c.slots * c.team, SignalsPerGroup: c.slots, Length: p.Length(), Radices: c.radices, Backwards: c.filtered,
	}, nil
}

// minGroups turns SPARE into the number of groups that must fit one of Hopper's multiprocessors, or 0.
func (v registers) minGroups(p *Pass, c *crew, localBytes int) int {
	const (
		registerFile, mostItems, mostGroups = 1 << 16, 2048, 32
		warp, registerBytes, localOverhead  = 32, 4, 1024
		forMirroredBins                     = 48 // Registers.
	)
	if v.params["SPARE"] == 0 {
		return 0
	}
	items := ceilDiv(c.slots*c.team, warp) * warp
	each := c.held()*v.typ.Size()/registerBytes + v.params["SPARE"]
	byRegisters := registerFile / (items * each)
	if p.In.Step == Bins {
		// A real inverse loads two bins for each element. Room for those may lower the number of groups, but not below two.
		byRegisters = max(registerFile/(items*(each+forMirroredBins)), min(byRegisters, 2))
	}
	byMemory := (v.target.WideLocalMemory() + localOverhead) / (localBytes + localOverhead)
	return max(1, min(byRegisters, mostItems/items, mostGroups, byMemory))
}

// source returns all of a program but its kernel.
func (v registers) source(p *Pass, c *crew, macros kernels.Params, layouts []layout) *source {
	text := newSource(v.typ, macros, c.radices)
	text.include("ptx.cl")
	text.include(itemFiles...)
	text.include("fft/outer.cl", "fft/registers_common.cl", "fft/registers_rader.cl")
	later, twiddles := "#define LATER_STAGES", 0
	stages := stagesOf(c.radices, c.filtered)
	for i, s := range stages {
		text.instantiate("fft/registers_stage.cl", kernels.Params{
			"STAGE": i, "RADIX": s.radix, "NEXT_RADIX": s.next, "DONE": s.done, "TWIDDLES": twiddles,
			"STORES": bit(i == len(stages)-1), "PAD": layouts[i].pad, "PITCH": layouts[i].pitch,
		})
		twiddles += (s.radix - 1) * s.done
		if i == len(c.radices) {
			later += fmt.Sprintf(" FILTER_STAGE(%d)", i)
		} else if i > 0 {
			later += fmt.Sprintf(" NEXT_STAGE(%d, %d)", i-1, i)
		}
	}
	fmt.Fprintf(text, "%s\n#define KNOWN_FIELDS %s\n", later, knownFields(p))
	return text
}

// knownFields returns the assignments that let the compiler drop the steps and checks that p does not need.
func knownFields(p *Pass) string {
	var text strings.Builder
	set := func(field string, value int) { fmt.Fprintf(&text, "pass.%s = %d; ", field, value) }
	set("length", p.Length())
	if !p.Enclosed() || p.Permuted() { // Many lengths share a pass of Bluestein's algorithm, and so a program.
		set("points", p.points())
	}
	set("outer_load", int(p.Outer.Load))
	set("kind", int(p.Kind))
	set("halved", bit(p.Halved()))
	set("sine", bit(p.Sine))
	set("windowed", bit(p.Windowed))
	for i, end := range [...]*End{&p.In, &p.Out, &p.Filter} {
		name := [...]string{"in.", "out.", "filter."}[i]
		set(name+"step", int(end.Step))
		set(name+"bounded", bit(end.Bounded()))
		set(name+"aligned", bit(end.Aligned))
		if end.Stride == 1 {
			set(name+"stride", 1)
		}
	}
	if p.Chirped() { // Otherwise the position of every element stays in registers from the load to the store.
		set("span", 1)
		set("index_dim", -1)
		for _, field := range [...]string{"origin", "in.first", "out.first", "out.skip"} {
			set(field, 0)
		}
	}
	return text.String()
}
