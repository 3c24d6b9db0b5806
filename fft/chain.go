package fft

import (
	"cmp"
	"slices"

	"github.com/clnum/clnum/internal/dft"
	"github.com/clnum/clnum/internal/engine"
	kernel "github.com/clnum/clnum/kernels/fft"
)

// noLimit lies beyond every position, and leaves a kernel room to add to it.
const noLimit = 1 << 62

// store is one of the buffers that passes read and write.
type store int

const (
	source store = iota
	destination
	scratchA
	scratchB
	stores
)

// perAxis holds a number for each axis of a view.
type perAxis = [engine.MaxRank]int

// job is the transform of one axis, from the source or the destination to the destination.
type job struct {
	rank, axis int
	shape      perAxis
	strides    [stores]perAxis
	from       store
	staging    kernel.Staging
}

// link is a pass with the buffers and tables that it uses.
type link struct {
	kernel.Pass
	from, to          store
	inTable, outTable tableKey
	loops             []dimension // The batch dimensions that are beyond the kernel, and take a launch each.
}

// dimension is a batch dimension of a pass.
type dimension struct {
	count, in, out int
	index          bool
}

// stage is a pass of a transform of length done·radix·left, after passes whose lengths multiply to done.
type stage struct{ done, radix, left int }

// chain returns the passes that do the job with v, and the elements that each scratch buffer must hold.
//
// A length that is too long for one pass is split in Stockham's way: every pass but the last multiplies by twiddles
// and reorders, so it cannot work in place, and no pass is spent on a transpose.
func (j job) chain(v kernel.Variant) (links []link, scratch int) {
	n := j.shape[j.axis]
	length := passedLength(n)
	scratch = j.layScratch(length)
	stages := j.stages(v, length)
	if length == n {
		return j.transform(stages, j.from, destination, tableKey{}, tableKey{}), scratch
	}
	weights, spectrum := tableKey{kind: chirpWeights, n: n}, tableKey{kind: chirpSpectrum, n: n}
	links = j.transform(stages, j.from, scratchA, weights, spectrum)
	return append(links, j.transform(stages, scratchA, destination, tableKey{}, weights)...), scratch
}

// passedLength returns the length that passes transform for an axis of length n: n itself, or Bluestein's.
func passedLength(n int) int {
	if dft.LargestPrime(n) > kernel.LargestPrime {
		return dft.ChirpLength(n)
	}
	return n
}

// layScratch makes the scratch buffers dense, with their axes in the destination's order, and returns their size.
func (j *job) layScratch(length int) int {
	size := 1
	for _, axis := range j.innermostFirst() {
		j.strides[scratchA][axis], j.strides[scratchB][axis] = size, size
		if axis == j.axis {
			size *= length
		} else {
			size *= j.shape[axis]
		}
	}
	return size
}

// innermostFirst orders the axes by their strides in the destination.
func (j *job) innermostFirst() []int {
	axes := make([]int, j.rank)
	for axis := range axes {
		axes[axis] = axis
	}
	slices.SortStableFunc(axes, func(a, b int) int {
		return cmp.Compare(abs(j.strides[destination][a]), abs(j.strides[destination][b]))
	})
	return axes
}

// stages splits a transform into the passes that v wants.
func (j *job) stages(v kernel.Variant, length int) []stage {
	whole := j.link(stage{1, length, 1}, j.from, destination, false)
	var stages []stage
	done := 1
	for _, radix := range v.Split(&whole.Pass) {
		stages = append(stages, stage{done, radix, length / done / radix})
		done *= radix
	}
	return stages
}

// transform returns the passes of one transform, which weighs its input and output if it is given tables.
func (j *job) transform(stages []stage, from, to store, inWeights, outWeights tableKey) []link {
	links := make([]link, len(stages))
	last := len(stages) - 1
	// The last pass can work in place, if the buffer that it writes may take partial results. With weights, the
	// destination is too short for them.
	roomy := to != destination || outWeights.kind == noTable && !j.staging.Scratch
	for i, s := range stages {
		next := scratchA
		switch {
		case i == last, i == last-1 && roomy && from != to:
			next = to
		case from == scratchA, to == scratchA && (last-i)%2 == 0:
			next = scratchB
		}
		l := j.link(s, from, next, i < last || outWeights.kind != noTable)
		if i == 0 && inWeights.kind != noTable {
			l.In.Step, l.In.Limit, l.inTable = kernel.Weigh, inWeights.len(), inWeights
		}
		if i < last {
			l.Out.Step, l.outTable = kernel.Twiddle, tableKey{kind: splitRoots, n: s.radix * s.left}
			l.RootShift = dft.SplitShift(s.radix * s.left)
		} else if outWeights.kind != noTable {
			l.Out.Step, l.Out.Limit, l.outTable = kernel.Weigh, outWeights.len(), outWeights
		}
		links[i], from = l, next
	}
	return links
}

// link returns the pass for a stage, with no steps. For q below done and p below left, it transforms the elements
// q + done·(p + left·e) into the bins q + done·(radix·p + e). If indexed, the index is p, or q in the last pass.
func (j *job) link(s stage, from, to store, indexed bool) link {
	in, out := j.strides[from][j.axis], j.strides[to][j.axis]
	dims := []dimension{
		{count: s.done, in: in, out: out, index: indexed && s.left == 1},
		{count: s.left, in: s.done * in, out: s.done * s.radix * out, index: indexed && s.left > 1},
	}
	for axis, extent := range j.shape[:j.rank] {
		if axis != j.axis {
			dims = append(dims, dimension{count: extent, in: j.strides[from][axis], out: j.strides[to][axis]})
		}
	}
	dims = simplify(dims)

	l := link{from: from, to: to, Pass: kernel.Pass{
		Length: s.radix, Span: s.done * s.left, IndexDim: -1, Counts: [...]int{1, 1, 1, 1},
		In:  kernel.End{Stride: s.done * s.left * in, Limit: noLimit},
		Out: kernel.End{Stride: s.done * out, Limit: noLimit},
	}}
	if len(dims) > kernel.BatchDims {
		if i := slices.IndexFunc(dims, func(d dimension) bool { return d.index }); i >= kernel.BatchDims {
			dims[i], dims[kernel.BatchDims-1] = dims[kernel.BatchDims-1], dims[i]
		}
		dims, l.loops = dims[:kernel.BatchDims], dims[kernel.BatchDims:]
	}
	for i, d := range dims {
		l.Counts[i], l.In.Batch[i], l.Out.Batch[i] = d.count, d.in, d.out
		if d.index {
			l.IndexDim = i
		}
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
		if !inner.index && !outer.index && outer.in == inner.count*inner.in && outer.out == inner.count*inner.out {
			inner.count *= outer.count
			dims = slices.Delete(dims, i, i+1)
		}
	}
	return dims
}

func abs(x int) int { return max(x, -x) }
