package fft

import (
	"slices"

	kernel "github.com/clnum/clnum/kernels/fft"
)

// foldedChain returns the passes of a job of type 1 whose length is even and smooth.
//
// Taken whole, such a job needs complex signals of twice its size, and as much again to spare. Each fold halves that,
// so it is folded twice if its length allows.
func (j job) foldedChain(v kernel.Variant) []link {
	j.Ortho = j.Ortho && !j.Sine // A sine transform has no points without a mirror image.
	third, first := j.halves()

	// The input may be the output, so what is still needed of it is saved before the output is written.
	saved := j.realScratch(spareA, first.Points)
	links := third.partChain(v, third.scratch(spareA, third.Length()))
	written := slices.IndexFunc(links, func(l link) bool { return l.to.store == j.out.store })
	links = slices.Insert(links, written, first.copying(saved, first.in))
	first.in, first.inPlace, first.Ortho = saved, false, false // The copy has weighed the input.

	if first.Length()%2 == 0 {
		third, first = first.halves()
		// spareA is in use, but these signals fill only half of staged.
		spare := third.scratch(staged, third.Length())
		spare.offset, spare.size = spare.size, 2*spare.size
		links = append(links, third.partChain(v, spare)...)
	}
	links = append(links, first.partChain(v, first.scratch(spareA, first.Length()))...)
	links[len(links)-1].Ortho = j.Ortho
	return links
}

// halves splits a job of type 1 into one of type 3 and one of type 1, each of half the length. They read the
// differences and the sums of points that mirror each other, and write alternate points.
func (j job) halves() (third, first job) {
	half := func(points, sign, start int) job {
		part := j
		part.Points, part.in.fold = points, kernel.Fold{Sign: sign, Last: j.Points - 1}
		part.out.offset += start * j.out.strides[j.axis]
		part.out.strides[j.axis] *= 2
		part.out.Aligned = false
		return part
	}
	first, third = half(j.Points/2+1, 1, 0), half(j.Points/2, -1, 1)
	if j.Sine {
		first, third = third, first
	}
	third.Kind, third.in.Step, third.out.Step = kernel.Type2, kernel.Bins, kernel.Samples
	return third, first
}

// partChain returns the passes of one of those halves. They start with a sweep, since no other kernel can fold.
func (j job) partChain(v kernel.Variant, spare side) []link {
	switch {
	case !j.Halved():
		return j.oddChain(v)
	case j.Kind == kernel.Type1 && j.Length()%2 == 1:
		return j.mirroredChain(v)
	}
	middle := j.scratch(staged, j.Length())
	load, inner := j, j.inner()
	load.out, load.scale = middle, 1
	inner.in, inner.out, inner.inPlace = middle, middle, true
	j.in = middle
	return slices.Concat([]link{load.sweep(kernel.Load)}, inner.plain(v, spare), []link{j.sweep(kernel.Store)})
}
