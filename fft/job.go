package fft

import (
	"cmp"
	"slices"

	"github.com/clnum/clnum/internal/engine"
	kernel "github.com/clnum/clnum/kernels/fft"
)

// store is one of the buffers that a call reads and writes.
type store int

const (
	source store = iota
	destination
	spectrum // A filter's, conjugated.
	// The rest is scratch memory.
	work   // What one job hands to the next.
	staged // A job's complex signals, between its sweeps.
	spareA // What one pass hands to the next.
	spareB
	stores
)

// perAxis holds a number for each axis of a view, and for one more: the blocks or frames of a long signal.
type perAxis = [engine.MaxRank + 1]int

func perAxisOf(values []int) (p perAxis) {
	copy(p[:], values)
	return p
}

// side is where a job reads or writes. Distances are in its elements, which are real or complex as its step has them.
type side struct {
	kernel.Access
	store   store
	offset  int
	strides perAxis
	fold    kernel.Fold
	size    int // For scratch memory, the complex elements that the store must hold.
}

// sideOf returns what a schedule depends on in v. Of its offset that is only whether it splits a complex element.
func sideOf(s store, v *engine.View) side {
	d := side{store: s, Conj: v.Conj}
	if !v.Buf.Type.IsComplex() {
		d.offset = v.Offset % 2
	}
	for axis, extent := range v.Shape[:v.Rank] {
		if extent > 1 {
			d.strides[axis] = v.Strides[axis]
		}
	}
	return d
}

// baseOf returns the rest of v's offset, in complex elements.
func baseOf(v *engine.View) int {
	if v.Buf.Type.IsComplex() {
		return v.Offset
	}
	return v.Offset / 2
}

// dense lays an array out with no gaps. order lists its axes, the fastest first.
func dense(s store, shape perAxis, order []int) side {
	d := side{store: s, size: 1}
	for _, axis := range order {
		if shape[axis] > 1 {
			d.strides[axis] = d.size
		}
		d.size *= shape[axis]
	}
	return d
}

// rowMajor returns the order for [dense] of a contiguous array.
func rowMajor(rank int) []int {
	order := make([]int, rank)
	for i := range order {
		order[i] = rank - 1 - i
	}
	return order
}

// order returns the axes by their strides in d, the fastest first.
func (d side) order(rank int) []int {
	axes := rowMajor(rank)
	slices.SortStableFunc(axes, func(a, b int) int { return cmp.Compare(abs(d.strides[a]), abs(d.strides[b])) })
	return axes
}

func (d side) with(step kernel.Step) side {
	d.Step = step
	return d
}

func (d side) conjugated() side {
	d.Conj = !d.Conj
	return d
}

// placed puts the count elements that d has along an axis at the positions from first on, in a signal of this length.
func (d side) placed(axis, first, count, length int) side {
	if first != 0 || count != length {
		d.offset -= first * d.strides[axis]
		d.Bounds = kernel.Bounds{First: first, Limit: first + count}
	}
	return d
}

// job is one transform along one axis. Every plan is a list of jobs, which the host or a device's kernels carry out.
//
// A complex job has no steps. A real one goes from Samples to Bins or back, or with a filter, from Samples to Samples.
type job struct {
	kernel.Transform
	rank, axis int
	shape      perAxis // Its entry for the axis is not used.
	in, out    side
	inPlace    bool // in and out share memory, each signal with itself.
	scale      float64

	// If filter has the step Weigh, the job gives the conjugate of a circular convolution, times the number of points.
	filter side
	window []float64 // Weighs the samples as they are loaded.

	// If slide is not 0, the signals are blocks of longer ones: each step along blockAxis adds slide to their positions.
	blockAxis, slide, origin int

	// overlapAdd takes the place of the transform: see sweep.cl.
	overlapAdd bool
}

func (j *job) filtered() bool { return j.filter.Step == kernel.Weigh }

func (j *job) signals() int {
	n := 1
	for axis, extent := range j.shape[:j.rank] {
		if axis != j.axis {
			n *= extent
		}
	}
	return n
}

// advanced returns j from this index of a batch axis on.
func (j job) advanced(axis, index int) job {
	for _, d := range [...]*side{&j.in, &j.out, &j.filter} {
		d.offset += index * d.strides[axis]
	}
	if axis == j.blockAxis {
		j.origin += index * j.slide
	}
	j.shape[axis] -= index
	return j
}

func abs(x int) int { return max(x, -x) }
