package fft

import kernel "github.com/clnum/clnum/kernels/fft"

// foldedChain returns the passes of a job of type 1 whose length is even and smooth.
//
// Taken whole, such a job needs complex signals of twice its size, and as much again to spare. Each fold halves that,
// so it is folded twice if its length allows.
func (j job) foldedChain(v kernel.Variant) []link {
	j.Ortho = j.Ortho && !j.Sine // A sine transform has no points without a mirror image.
	third, first := j.halves()
	links, store := third.throughSweeps(v, third.scratch(spareA, third.Length()))

	// The input may be the output, so what is still needed of it is saved before the first store.
	saved := j.realScratch(spareA, first.Points)
	links = append(links, first.copying(saved, first.in), store)
	first.in, first.Ortho = saved, false // The input's weights are in the copy.

	if first.Length()%2 == 0 {
		third, first = first.halves()
		// spareA is in use, but these signals leave staged half empty if they are halved.
		spare := third.scratch(staged, third.Length())
		spare.offset, spare.size = spare.size, 2*spare.size
		more, store := third.throughSweeps(v, spare)
		links = append(append(links, more...), store)
	}
	more, store := first.throughSweeps(v, first.scratch(spareA, first.Length()))
	store.Ortho = j.Ortho
	return append(append(links, more...), store)
}

// halves splits a job of type 1 into one of type 3 and one of type 1, each of half the length. They read the
// differences and the sums of points that mirror each other, and write alternate points.
func (j job) halves() (third, first job) {
	half := func(points, sign, start int) job {
		part := j
		part.Points, part.in.fold = points, kernel.Fold{Sign: sign, Last: j.Points - 1}
		part.out.offset += start * j.out.strides[j.axis]
		part.out.strides[j.axis] *= 2
		return part
	}
	first, third = half(j.Points/2+1, 1, 0), half(j.Points/2, -1, 1)
	if j.Sine {
		first, third = third, first
	}
	third.Kind, third.in.Step, third.out.Step = kernel.Type2, kernel.Bins, kernel.Samples
	return third, first
}

// throughSweeps returns the passes that load and transform the job's signals, and the sweep that stores them.
func (j job) throughSweeps(v kernel.Variant, spare side) (links []link, store link) {
	middle := j.scratch(staged, j.Length())
	load, inner := j, j.inner()
	load.out, load.scale = middle, 1
	inner.in, inner.out, inner.inPlace = middle, middle, true
	j.in = middle
	return append([]link{load.sweep(kernel.Load)}, inner.plain(v, spare)...), j.sweep(kernel.Store)
}
