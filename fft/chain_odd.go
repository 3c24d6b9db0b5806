package fft

import (
	"slices"

	"github.com/clnum/clnum/internal/dft"
	kernel "github.com/clnum/clnum/kernels/fft"
)

// halfTransform makes the passes of kernels/fft/odd.cl for a job of odd and smooth length.
//
// The first pass transforms the columns of a matrix and keeps half of their bins, and the others work in place. So the
// rows that they leave take about as much memory as the job's signals, and no more is needed.
type halfTransform struct {
	job     job
	radices []int
	columns int
	width   int // Of a row.
	rows    side
}

// newHalfTransform takes the fewest passes that v can. The first is the longest, which wastes least in the rows.
func newHalfTransform(j job, v kernel.Variant, rows store) *halfTransform {
	for limit := j.Length() - 1; ; {
		h := &halfTransform{job: j, radices: dft.Split(j.Length(), limit)}
		h.columns, h.width = j.Length()/h.radices[0], h.radices[0]/2+1
		h.rows = j.scratch(rows, h.columns*h.width)
		// All passes run across signals, and none asks more of a kernel than the first on real samples.
		hardest := h.first(h.rows.with(kernel.Samples), h.columns, 0, h.columns, 1)
		if limit = h.radices[0] - 1; limit < kernel.LargestPrime || v.Takes(&hardest.Pass) {
			return h
		}
	}
}

// first returns the first pass for count columns of a matrix whose rows lie pitch elements apart. They stand for the
// sequence's columns start, start+step, and so on.
func (h *halfTransform) first(matrix side, pitch, start, count, step int) link {
	pass := h.job.inner()
	in, out := matrix.strides[pass.axis], h.rows.strides[pass.axis]
	pass.in, pass.out, pass.origin = matrix, h.rows.with(kernel.Twiddle), start
	pass.out.offset += start * h.width * out
	pass.out.Bounds.Limit = h.columns * h.width
	l := pass.linkOver(stage{1, h.radices[0], h.columns}, pitch*in, out,
		dimension{count: count, in: in, out: step * h.width * out, slide: step})
	if matrix.Step == kernel.Samples {
		l.Kind = kernel.Fourier
	}
	return l
}

// rest returns the later passes, and the sweep that stores the job's result.
func (h *halfTransform) rest() (links []link) {
	pass, s := h.job.inner(), stage{1, 1, h.columns}
	next := h.rows.strides[pass.axis]
	row := h.width * next
	for _, radix := range h.radices[1:] {
		s = stage{s.done * s.radix, radix, s.left / radix}
		if pass.in, pass.out = h.rows, h.rows; s.left > 1 {
			pass.out.Step = kernel.Twiddle
		}
		gap := s.left * row
		links = append(links, pass.linkOver(s, gap, gap, dimension{count: h.width, in: next, out: next},
			dimension{count: s.left, in: row, out: row, slide: 1}, dimension{count: s.done, in: radix * gap, out: radix * gap}))
	}
	j := h.job
	j.in = h.rows
	store := j.sweep(kernel.StoreOdd)
	store.chore.Radices = h.radices
	return append(links, store)
}

// load returns the sweep that writes the sequence. For type 1 it writes count columns from start on.
func (h *halfTransform) load(to side, start, count int) link {
	j := h.job
	j.out, j.scale = to, 1
	l := j.sweep(kernel.LoadOdd)
	l.chore.Radices, l.chore.FirstColumn, l.chore.Columns = h.radices, start, count
	return l
}

// oddChain returns the passes of a real job of odd and smooth length. Its sequence waits in the output.
func (j job) oddChain(v kernel.Variant) []link {
	h := newHalfTransform(j, v, staged)
	sequence := j.out.with(kernel.Samples)
	var links []link
	switch {
	case j.Kind == kernel.Fourier && j.in.Step == kernel.Samples:
		sequence = j.in
	case j.inPlace: // The load reorders, so it cannot write where it reads.
		via := j.realScratch(staged, j.Points)
		j.Ortho = false
		links = []link{h.load(via, 0, 0), j.copying(sequence, via)}
	default:
		links = []link{h.load(sequence, 0, 0)}
	}
	return slices.Concat(links, []link{h.first(sequence, h.columns, 0, h.columns, 1)}, h.rest())
}

// mirroredChain returns the passes of a job of type 1 whose length is odd and smooth.
//
// Column c of its sequence is column -c upside down, and negated for a sine transform, so only half are loaded. They
// fit the output if column 0, which is its own mirror image, lies apart.
func (j job) mirroredChain(v kernel.Variant) []link {
	h := newHalfTransform(j, v, spareA)
	height, count := h.radices[0], h.columns/2
	lone, matrix := j.scratch(spareB, height), j.borrow(staged, height*count)
	links := []link{h.load(lone, 0, 1)}
	if count == 0 {
		return slices.Concat(links, []link{h.first(lone, 1, 0, 1, 1)}, h.rest())
	}
	if j.inPlace && matrix.store != staged {
		move := j.inner()
		move.Points, move.in, move.out = height*count, j.scratch(spareA, height*count), matrix
		links = append(links, h.load(move.in, 1, count), move.sweep(kernel.Load))
	} else {
		links = append(links, h.load(matrix, 1, count))
	}
	upended := matrix
	upended.offset += (height - 1) * count * matrix.strides[j.axis]
	mirrored := h.first(upended, -count, h.columns-1, count, -1)
	if j.Sine {
		mirrored.Scale = -1
	}
	return slices.Concat(links, []link{h.first(lone, 1, 0, 1, 1), h.first(matrix, count, 1, count, 1), mirrored}, h.rest())
}
