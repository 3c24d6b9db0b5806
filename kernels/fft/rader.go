package fft

import "github.com/clnum/clnum/internal/dft"

// HasRader reports whether n is a prime that passes could transform by Rader's algorithm.
func HasRader(n int) bool {
	return n > LargestPrime && dft.LargestPrime(n) == n && dft.LargestPrime(n-1) <= LargestPrime
}

// PrefersRader is that of the variants that have no Permute step.
func (setting) PrefersRader(_, _ *Pass) bool { return false }

func (v registers) PrefersRader(rader, bluestein *Pass) bool {
	if v.params["RADER"] == 0 || !v.Takes(rader) {
		return false
	}
	c := v.crew(rader)
	if c.slots*c.team > v.target.MaxGroup {
		return false
	}
	if !v.Takes(bluestein) { // One pass beats several.
		return true
	}
	other := v.crew(bluestein)
	return 100*c.cost() <= v.params["RADER"]*other.cost()
}

// cost counts the elements that a team moves through the stages of one signal, idle work-items included.
func (c *crew) cost() int {
	// A permutation meets bank conflicts that no padding removes, so each counts as this many stages.
	const permutationStages = 2
	cost := bit(c.permuted) * 2 * permutationStages * c.length
	for _, s := range stagesOf(c.radices, c.filtered) {
		cost += c.team * c.heldAt(s.radix)
	}
	return cost
}
