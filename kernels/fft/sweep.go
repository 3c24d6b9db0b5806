package fft

import (
	"fmt"

	"github.com/clnum/clnum/kernels"
)

// Task is what a sweep does. sweep.cl defines each.
type Task int

// The tasks.
const (
	Load Task = iota
	Store
	Filter
	OverlapAdd
)

// Sweep is the kernel of sweep.cl. A variant's ITEMS, if it has one, is the group size. SWEEP is the most elements that
// a work-item takes, and across signals, where a lone work-item uses a part of each cache line, an eighth of that.
func (s setting) Sweep(p *Pass, task Task) Kernel {
	count := p.Length()
	switch {
	case task == Filter, task == Store && p.storesHalf():
		count = count/2 + 1
	case task == OverlapAdd:
		count = p.Out.Bounds.Limit
	}
	group, run := floorPowerOfTwo(min(s.params["ITEMS"], s.target.MaxGroup)), max(1, s.params["SWEEP"])
	slots := group / floorPowerOfTwo(min(group, ceilDiv(count, run)))
	if p.Across() {
		run = ceilDiv(run, 8)
		slots = max(slots, floorPowerOfTwo(min(group, 2*p.Counts[0]-1, bankRowBytes/s.typ.Real().Size())))
	}
	program := sharedProgram("fft/sweep", fmt.Sprint(s.typ, group == 1), func() string {
		text := newSource(s.typ, kernels.Params{"LANES": 1, "BATCH_DIMS": BatchDims, "LONG_LINES": 1, "LONE": bit(group == 1)}, nil)
		text.include(itemFiles...)
		text.include("fft/sweep.cl")
		return text.String()
	})
	return Kernel{
		Program:   program,
		GroupSize: group, SignalsPerGroup: slots, Stretches: ceilDiv(count, group/slots*run),
		Extra: []int{int(task), count, slots, run, bit(p.Across())},
	}
}
