package fft

import (
	"cmp"
	"slices"

	"github.com/clnum/clnum/internal/dft"
	kernel "github.com/clnum/clnum/kernels/fft"
)

// The tables of a pass's steps, in the order of the kernels' arguments.
const (
	inTable = iota
	outTable
	filterTable // With none, a filtered pass reads the call's spectrum.
	rootsTable
	turnsTable
	stepTables
)

// link is a pass with the buffers and tables that it uses.
type link struct {
	kernel.Pass
	from, to side
	tables   [stepTables]tableKey
	window   []float64
	loops    []dimension // The batch dimensions that are beyond the kernel, and take a launch each.

	chained bool // Its kernel splits it into two passes.

	sweep bool // It does only its chore, and no transform.
	chore kernel.Chore
}

// dimension is a batch dimension of a pass. slide is what each step along it adds to a signal's index.
type dimension struct{ count, in, out, filter, slide int }

// stage is a pass of a transform of length done·radix·left, after passes whose lengths multiply to done.
type stage struct{ done, radix, left int }

// whole returns the pass that does all of the job.
func (j *job) whole() link { return j.withSteps(allRoots) }

// chained returns the link for a kernel that does both passes of a plain job.
func (j *job) chained() link {
	l := j.whole()
	l.chained = true
	l.twiddleBy(j.Points)
	return l
}

// twiddleBy gives l the table for the twiddles between the passes of a transform of this length.
func (l *link) twiddleBy(length int) {
	l.tables[outTable], l.RootShift = tableKey{kind: splitRoots, roots: dft.Circle(length)}, dft.SplitShift(length)
}

// sweep returns the pass that does one of the job's steps alone.
func (j *job) sweep(task kernel.Task) link {
	l := j.withSteps(splitRoots)
	l.sweep, l.chore, l.RootShift = true, kernel.Chore{Task: task, Fold: j.in.fold}, dft.SplitShift(j.Length()+1)
	return l
}

// copying returns the sweep that copies the job's real points. If the job is orthonormal, it weighs the first by √2.
func (j job) copying(to, from side) link {
	j.Kind, j.in, j.out, j.scale = kernel.Complex, from.with(kernel.Samples), to.with(kernel.Samples), 1
	return j.sweep(kernel.Copy)
}

func (j *job) withSteps(kind tableKind) link {
	l := j.link(stage{1, j.Length(), 1})
	l.Transform = j.Transform
	roots, turns := j.Tables()
	for table, p := range map[int]dft.Progression{rootsTable: roots, turnsTable: turns} {
		if p.Count > 0 {
			l.tables[table] = tableKey{kind: kind, roots: p}
		}
	}
	if l.window = j.window; j.window != nil {
		l.Windowed, l.tables[inTable] = true, tableKey{kind: windowWeights}
	}
	if j.overlapAdd {
		l.tables[inTable].kind = synthesisWeights
	}
	return l
}

// link returns the pass for a stage. For q below done and p below left, it transforms the elements
// q + done·(p + left·e) into the bins q + done·(radix·p + e). Where a step needs it, the index is p, or q in the last pass.
func (j *job) link(s stage) link {
	in, out := j.in.strides[j.axis], j.out.strides[j.axis]
	dims := []dimension{{count: s.done, in: in, out: out}, {count: s.left, in: s.done * in, out: s.done * s.radix * out}}
	dims[1].filter = s.radix * j.filter.strides[j.axis]
	switch j.out.Step {
	case kernel.Twiddle:
		dims[1].slide = 1
	case kernel.Weigh:
		dims[0].slide = 1
	}
	return j.linkOver(s, s.done*s.left*in, s.done*out, dims...)
}

// linkOver returns the pass for a stage whose elements lie in and out apart, and whose signals lie along dims and the
// job's batch axes.
func (j *job) linkOver(s stage, in, out int, dims ...dimension) link {
	bounded := j.in.Bounded() || j.out.Bounded()
	for axis, extent := range j.shape[:j.rank] {
		d := dimension{count: extent, in: j.in.strides[axis], out: j.out.strides[axis], filter: j.filter.strides[axis]}
		if bounded && axis == j.blockAxis && !j.overlapAdd {
			d.slide = j.slide
		}
		if axis != j.axis {
			dims = append(dims, d)
		}
	}

	l := link{
		from: j.in, to: j.out, Points: s.radix, Scale: j.scale,
		Span: s.done * s.left, Slide: j.slide, Origin: j.origin, IndexDim: -1, Counts: [...]int{1, 1, 1, 1},
		In:     kernel.End{Access: j.in.Access, Offset: j.in.offset, Stride: in},
		Out:    kernel.End{Access: j.out.Access, Offset: j.out.offset, Stride: out},
		Filter: kernel.End{Access: j.filter.Access, Offset: j.filter.offset, Stride: j.filter.strides[j.axis]},
	}
	if dims = simplify(dims); len(dims) > kernel.BatchDims {
		dims, l.loops = dims[:kernel.BatchDims], dims[kernel.BatchDims:]
	}
	for i, d := range dims {
		l.Counts[i], l.In.Batch[i], l.Out.Batch[i], l.Filter.Batch[i] = d.count, d.in, d.out, d.filter
		if d.slide != 0 {
			l.IndexDim, l.Slide = i, d.slide
		}
	}
	if j.out.Step == kernel.Twiddle {
		l.twiddleBy(s.radix * s.left)
	}
	return l
}

// simplify orders dimensions with the closest signals first, and merges those that step as one.
func simplify(dims []dimension) []dimension {
	dims = slices.DeleteFunc(dims, func(d dimension) bool { return d.count == 1 })
	closest := func(d dimension) int { return min(abs(cmp.Or(d.in, d.out)), abs(d.out)) }
	slices.SortFunc(dims, func(a, b dimension) int {
		return cmp.Or(cmp.Compare(closest(a), closest(b)), cmp.Compare(abs(a.out), abs(b.out)))
	})
	for i := len(dims) - 1; i > 0; i-- {
		inner, outer := &dims[i-1], dims[i]
		n := inner.count
		if inner.slide == 0 && outer == (dimension{outer.count, n * inner.in, n * inner.out, n * inner.filter, 0}) {
			inner.count *= outer.count
			dims = slices.Delete(dims, i, i+1)
		}
	}
	return dims
}
