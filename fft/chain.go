package fft

import kernel "github.com/clnum/clnum/kernels/fft"

// chain returns the passes that do the job with v.
//
// Where one pass cannot take a job whole, sweeps do its steps, and plain complex transforms run between them.
func (j job) chain(v kernel.Variant) []link {
	if j.overlapAdd {
		return []link{j.sweep(kernel.OverlapAdd)}
	}
	smooth := kernel.PassedLength(j.Length()) == j.Length()
	if whole := j.whole(); smooth && v.Takes(&whole.Pass) {
		return []link{whole}
	}
	switch bare := !j.filtered() && j.window == nil && !j.in.Bounded() && !j.out.Bounded(); {
	case smooth && j.Kind == kernel.Type1 && j.Length()%2 == 0:
		return j.foldedChain(v)
	case smooth && j.Kind == kernel.Type1:
		return j.mirroredChain(v)
	case smooth && bare && j.Kind != kernel.Complex && !j.Halved():
		return j.oddChain(v)
	case bare && j.Kind == kernel.Fourier && !j.Halved():
		if l, ok := j.primePass(v); ok {
			return []link{l}
		}
	}
	var links []link
	middle := j.scratch(staged, j.Length())
	inner := j.inner()
	plain := func(to, from side) {
		inner.in, inner.out, inner.inPlace = from, to, from.store == to.store || j.inPlace && to.store != staged && from.store != staged
		links = append(links, inner.plain(v, j.spare(&inner))...)
	}

	from, direct := j.asComplex(j.in)
	if !direct || j.window != nil {
		load := j
		load.out, load.scale, load.filter = middle, 1, side{}
		links, from = append(links, load.sweep(kernel.Load)), middle
	}
	if j.filtered() {
		plain(middle, from)
		filter := j
		filter.in, filter.out = middle, middle
		links, from = append(links, filter.sweep(kernel.Filter)), middle
	}
	if to, direct := j.asComplex(j.out); direct {
		inner.scale = j.scale
		plain(to, from)
		return links
	}
	plain(middle, from)
	j.in, j.filter, j.window = middle, side{}, nil
	return append(links, j.sweep(kernel.Store))
}

// inner returns the complex transform within j, with no sides.
func (j *job) inner() job {
	return job{Points: j.Length(), rank: j.rank, axis: j.axis, shape: j.shape, scale: 1}
}

// isAligned reports whether every signal in d is real, and lies as a complex one of half the length would.
func (j *job) isAligned(d side) bool {
	aligned := j.Parts(d.Step) == 1 && d.strides[j.axis] == 1 && d.offset%2 == 0
	for axis, stride := range d.strides[:j.rank] {
		aligned = aligned && (axis == j.axis || stride%2 == 0)
	}
	return aligned
}

// inPairs returns the memory of d as plain complex elements, if it has room for complex signals of this length.
func (j *job) inPairs(d side, length int) (pairs side, ok bool) {
	if j.Parts(d.Step) == 2 {
		return d.with(kernel.NoStep), !d.Bounded() && j.Count(d.Step) >= length
	}
	pairs = side{store: d.store, offset: d.offset / 2, size: d.size}
	for axis, stride := range d.strides {
		pairs.strides[axis] = stride / 2
	}
	pairs.strides[j.axis] = 1
	return pairs, d.Aligned && !d.Bounded() && j.Points >= 2*length
}

// asComplex returns d as a plain complex side, if its step does nothing more than that.
func (j *job) asComplex(d side) (side, bool) {
	pairs, ok := j.inPairs(d, j.Length())
	return pairs, ok && (j.Kind == kernel.Complex || j.Kind == kernel.Fourier && d.Step == kernel.Samples)
}

// scratch lays out signals of this length, with the axes in the order of the job's output.
func (j *job) scratch(s store, length int) side {
	shape := j.shape
	shape[j.axis] = length
	return dense(s, shape, j.out.order(j.rank))
}

// realScratch is scratch for real signals.
func (j *job) realScratch(s store, points int) side {
	d := j.scratch(s, points).with(kernel.Samples)
	d.size = (d.size + 1) / 2
	return d
}

// spare returns where the passes of a transform within j may keep partial results. Memory that the job already has is
// preferred: the staged signals once they have been read, or the output before it is written.
func (j *job) spare(inner *job) side {
	switch {
	case inner.out.store != staged && inner.in.store == staged:
		return inner.in
	case inner.out.store == staged:
		return j.borrow(spareA, j.Length())
	default:
		return j.scratch(spareA, j.Length())
	}
}

// borrow lays out complex signals of this length in the job's output, or if it has no room for them, in scratch memory.
func (j *job) borrow(otherwise store, length int) side {
	if pairs, ok := j.inPairs(j.out, length); ok {
		pairs.Conj = false
		return pairs
	}
	if !j.fillsBlock(length) {
		return j.scratch(otherwise, length)
	}
	block := j.scratch(j.out.store, length)
	block.offset, block.size = j.out.offset/2, j.out.size
	return block
}

// fillsBlock reports whether the output is real, and a block of memory with no gaps that could hold such signals.
func (j *job) fillsBlock(length int) bool {
	fills := j.Parts(j.out.Step) == 1 && !j.out.Bounded() && j.Points%2 == 0 && j.Points >= 2*length && j.out.offset%2 == 0
	for axis, stride := range j.scratch(j.out.store, j.Points).strides {
		// An axis with one signal may be a chunk of a longer one, and every chunk must get the same answer.
		fills = fills && (stride == 0 && j.out.strides[axis]%2 == 0 || stride == j.out.strides[axis])
	}
	return fills
}

// plain returns the passes of a complex job that has no bounds and no filter.
func (j job) plain(v kernel.Variant, spare side) []link {
	if kernel.PassedLength(j.Points) != j.Points {
		return j.primeChain(v)
	}
	if l := j.chained(); !j.inPlace && v.Chains(&l.Pass) {
		return []link{l}
	}
	buffers := [2]side{j.out, spare}
	if buffers[0].Conj = false; j.inPlace {
		buffers[0], buffers[1] = buffers[1], buffers[0]
	}
	return j.split(j.radices(v), buffers)
}

// radices returns the lengths of the passes that v wants for a smooth length.
func (j *job) radices(v kernel.Variant) []int {
	whole := j.whole()
	return v.Split(&whole.Pass)
}

// split returns passes of these lengths. They write their partial results to the two buffers in turn. A filter is the
// first pass's alone, and has a row for each of its signals.
//
// A length that is too long for one pass is split in Stockham's way: every pass but the last multiplies by twiddles
// and reorders, so it cannot work in place, and no pass is spent on a transpose.
func (j job) split(radices []int, buffers [2]side) (links []link) {
	done, from := 1, j.in
	for i, radix := range radices {
		s, pass := stage{done, radix, j.Points / done / radix}, j
		if pass.in = from; s.left > 1 {
			from = buffers[i%2]
			pass.out, pass.scale = from.with(kernel.Twiddle), 1
		}
		links, done, j.filter = append(links, pass.link(s)), done*radix, side{}
	}
	return links
}
