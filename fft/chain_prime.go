package fft

import (
	"slices"

	kernel "github.com/clnum/clnum/kernels/fft"
)

// primeChain is plain for a length with a prime factor that has no butterfly. Both ways turn it into a convolution.
func (j job) primeChain(v kernel.Variant) []link {
	if l, ok := j.primePass(v); ok {
		return []link{l}
	}
	there := j.padded()
	back := there
	a, b := j.scratch(spareA, there.Points), j.scratch(spareB, there.Points)
	there.out, there.scale, back.in = a.with(kernel.Weigh), 1, a
	radices := there.radices(v)
	links := there.split(radices, [2]side{a, b})
	last := len(links) - 1

	// With its radices reversed, the second transform starts on the signals with which the first ends. One filtered pass
	// can then do both.
	if last > 0 {
		joined, buffers := back.filteredByTable(), [2]side{a, b}
		joined.in = buffers[(last-1)%2]
		slices.Reverse(radices)
		if rest := joined.split(radices, [2]side{buffers[last%2], joined.in}); v.Takes(&rest[0].Pass) {
			weights, filter := j.chirpTables(radices[0])
			links[0].tables[inTable], rest[0].tables[filterTable], rest[last].tables[outTable] = weights, filter, weights
			return append(links[:last], rest...)
		}
	}
	weights, filter := j.chirpTables(0)
	links[0].tables[inTable], links[last].tables[outTable] = weights, filter
	links = append(links, back.split(back.radices(v), [2]side{b, a})...)
	links[len(links)-1].tables[outTable] = weights
	return links
}

// primePass returns the one pass that does all of such a job, if v has one. The job may also be a real Fourier transform
// of odd length.
func (j job) primePass(v kernel.Variant) (l link, ok bool) {
	l = j.bluestein()
	if kernel.HasRader(j.Points) {
		if rader := j.rader(); v.PrefersRader(&rader.Pass, &l.Pass) {
			return rader, true
		}
	}
	return l, v.Takes(&l.Pass)
}

// bluestein returns the pass that does the job by Bluestein's algorithm, which is a filter between two weighings.
func (j job) bluestein() link {
	weights, filter := j.chirpTables(0)
	return j.through(j.padded(), weights, filter, weights)
}

func (j *job) chirpTables(row int) (weights, filter tableKey) {
	return tableKey{kind: chirpWeights, n: j.Points, row: row}, tableKey{kind: chirpSpectrum, n: j.Points, row: row}
}

// padded returns the convolution of Bluestein's algorithm, with no filter.
func (j *job) padded() job {
	c := j.convolution(kernel.PassedLength(j.Points), kernel.Weigh)
	c.in.Bounds, c.out.Bounds = kernel.Bounds{Limit: j.Points}, kernel.Bounds{Limit: j.Points}
	return c
}

// rader returns the pass that does the job by Rader's algorithm, which is a filter between two permutations.
func (j job) rader() link {
	n := j.Points
	return j.through(j.convolution(n-1, kernel.Permute),
		tableKey{kind: raderIn, n: n}, tableKey{kind: raderSpectrum, n: n}, tableKey{kind: raderOut, n: n})
}

// convolution returns a complex job of this length on the sides of j, with this step at both.
func (j *job) convolution(length int, step kernel.Step) job {
	c := j.inner()
	c.Points, c.in, c.out, c.scale = length, j.in.with(step), j.out.with(step), j.scale
	return c
}

// through returns the pass that does all of j as the convolution c, with these tables for its steps and its filter.
func (j *job) through(c job, in, filter, out tableKey) link {
	c = c.filteredByTable()
	l := c.whole()
	l.tables[inTable], l.tables[filterTable], l.tables[outTable] = in, filter, out
	if j.Kind == kernel.Fourier {
		l.Outer = kernel.Outer{Points: j.Points, Load: j.in.Step, Store: j.out.Step}
	}
	return l
}

// filteredByTable gives j a filter that all its signals share.
func (j job) filteredByTable() job {
	j.filter.Step, j.filter.store, j.filter.strides[j.axis] = kernel.Weigh, spectrum, 1
	return j
}
