package fft

import (
	"fmt"
	"math/bits"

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
	Copy
	LoadOdd
	StoreOdd
)

// Fold says that real element i loads with Sign times element Last-i added to it. Only a sweep can do that.
type Fold struct{ Sign, Last int }

// Chore is what a sweep needs to know besides its pass.
type Chore struct {
	Task    Task
	Fold    Fold
	Radices []int // The lengths of the passes of odd.cl, the longest first.
	// What LoadOdd takes of a sequence of type 1.
	FirstColumn, Columns int
}

// extra returns the arguments that carry c to the kernel, but for its task.
func (c Chore) extra() []int {
	width := 0
	if c.Radices != nil {
		width = bits.Len(uint(c.Radices[0]))
	}
	return []int{c.Fold.Sign, c.Fold.Last, int(packRadices(c.Radices, width)), width, c.FirstColumn, c.Columns}
}

// Sweep is the kernel of sweep.cl. A variant's ITEMS, if it has one, is the group size. SWEEP is the most elements that
// a work-item takes, and across signals, where a lone work-item uses a part of each cache line, an eighth of that.
func (s setting) Sweep(p *Pass, c Chore) Kernel {
	count, task := p.Length(), c.Task
	switch {
	case task == Filter, (task == Store || task == StoreOdd) && p.storesHalf():
		count = count/2 + 1
	case c.Columns > 0:
		count = c.Columns * c.Radices[0]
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
		text := newSource(s.typ, kernels.Params{"LANES": 1, "BATCH_DIMS": BatchDims, "LONG_LINES": 1, "FOLDS": 1, "LONE": bit(group == 1)}, nil)
		text.include(itemFiles...)
		text.include("fft/odd.cl", "fft/sweep.cl")
		return text.String()
	})
	return Kernel{
		Program:   program,
		GroupSize: group, SignalsPerGroup: slots, Stretches: ceilDiv(count, group/slots*run),
		Extra: append([]int{int(task), count, slots, run, bit(p.Across())}, c.extra()...),
	}
}
