package fft

import "math"

// NextFastLen returns the least length from n up that has no prime factor above 7, and at least 1. Padding a signal to
// such a length makes its transform fastest. It returns n if no such length is an int.
func NextFastLen(n int) int {
	best := math.MaxInt
	var search func(length int, primes []int)
	search = func(length int, primes []int) {
		if length >= n {
			best = min(best, length)
			return
		}
		for i, p := range primes {
			if length <= best/p {
				search(length*p, primes[i:])
			}
		}
	}
	if search(1, []int{2, 3, 5, 7}); best == math.MaxInt {
		return n
	}
	return best
}

// Frequencies returns the frequency of each bin of a complex transform of n samples that are taken at the given rate:
// zero, the positive frequencies, and then the negative ones, rising. It returns nil if n < 1.
func Frequencies(n int, rate float64) []float64 {
	if n < 1 {
		return nil
	}
	f := make([]float64, n)
	for k := range f {
		f[k] = float64((k+n/2)%n-n/2) * rate / float64(n)
	}
	return f
}

// RealFrequencies is [Frequencies] for the n/2+1 bins of a real transform, none of which is negative.
func RealFrequencies(n int, rate float64) []float64 {
	if n < 1 {
		return nil
	}
	f := make([]float64, n/2+1)
	for k := range f {
		f[k] = float64(k) * rate / float64(n)
	}
	return f
}
