package fft

import kernel "github.com/clnum/clnum/kernels/fft"

// primeChain is plain for a length with a prime factor that has no butterfly. Both ways turn it into a convolution.
func (j job) primeChain(v kernel.Variant) []link {
	n, length := j.Points, kernel.PassedLength(j.Points)

	// Bluestein's algorithm is a filter between two weighings.
	weights, filter := tableKey{kind: chirpWeights, n: n}, tableKey{kind: chirpSpectrum, n: n}
	padded := j
	padded.Points = length
	padded.in.Step, padded.in.Bounds = kernel.Weigh, kernel.Bounds{Limit: n}
	padded.out.Step, padded.out.Bounds = kernel.Weigh, kernel.Bounds{Limit: n}
	whole := padded.filteredBy(weights, filter, weights)
	if kernel.HasRader(n) {
		if rader := j.rader(); v.PrefersRader(&rader.Pass, &whole.Pass) {
			return []link{rader}
		}
	}
	if v.Takes(&whole.Pass) {
		return []link{whole}
	}
	a, b := j.scratch(spareA, length), j.scratch(spareB, length)
	there, back := padded, padded
	there.out, there.scale, back.in = a.with(kernel.Weigh), 1, a
	links := there.split(v, [2]side{a, b})
	links[0].tables[inTable], links[len(links)-1].tables[outTable] = weights, filter
	links = append(links, back.split(v, [2]side{b, a})...)
	links[len(links)-1].tables[outTable] = weights
	return links
}

// rader returns the pass that does a plain job by Rader's algorithm, which is a filter between two permutations.
func (j job) rader() link {
	n := j.Points
	j.Points, j.in.Step, j.out.Step = n-1, kernel.Permute, kernel.Permute
	return j.filteredBy(tableKey{kind: raderIn, n: n}, tableKey{kind: raderSpectrum, n: n}, tableKey{kind: raderOut, n: n})
}

// filteredBy returns the pass that does all of the job with a filter that is a table, and these tables for its steps.
func (j job) filteredBy(in, filter, out tableKey) link {
	j.filter.Step, j.filter.store, j.filter.strides[j.axis] = kernel.Weigh, spectrum, 1
	l := j.whole()
	l.tables[inTable], l.tables[filterTable], l.tables[outTable] = in, filter, out
	return l
}
