package dft

import "math/bits"

// gonumMostFactors is as many factors as gonum's plans have room for, a 4 counting as one. They panic beyond it, first
// at the length 3,188,646.
const gonumMostFactors = 13

// usualPrimes is room on the stack for a length's factors. Allocating it would take longer than a short transform.
const usualPrimes = 16

// GonumAccepts reports whether gonum can plan a transform of length n ≥ 1.
func GonumAccepts(n int) bool {
	return len(appendPrimes(make([]int, 0, usualPrimes), n))-bits.TrailingZeros(uint(n))/2 <= gonumMostFactors
}

// GonumSteps estimates the time of gonum's complex transform of length n ≥ 1. It makes a pass for each prime factor p,
// which spends about p+1 steps on each element.
func GonumSteps(n int) float64 {
	steps := 0.0
	for _, p := range appendPrimes(make([]int, 0, usualPrimes), n) {
		steps += float64(p + 1)
	}
	return float64(n) * steps
}

// Steps is [GonumSteps] for the transform that [New] returns.
func Steps(n int) float64 { return min(GonumSteps(n), chirpSteps(n)) }

// chirpSteps counts Bluestein's two transforms, and its three weighings as half of one.
func chirpSteps(n int) float64 { return 2.5 * GonumSteps(ChirpLength(n)) }
