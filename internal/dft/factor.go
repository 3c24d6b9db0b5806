package dft

import "slices"

// Primes returns the prime factors of n in rising order, with repeats.
func Primes(n int) []int { return appendPrimes(nil, n) }

func appendPrimes(primes []int, n int) []int {
	for p := 2; p*p <= n; p++ {
		for ; n%p == 0; n /= p {
			primes = append(primes, p)
		}
	}
	if n > 1 {
		primes = append(primes, n)
	}
	return primes
}

// LargestPrime returns the largest prime factor of n, and 1 for n = 1.
func LargestPrime(n int) int {
	return slices.Max(append(Primes(n), 1))
}

// Split writes n as a product of as few factors as possible, each of them prime or at most limit. Among such
// products it takes the one with the smallest sum, which is the most even. The factors are in falling order.
func Split(n, limit int) []int {
	if n == 1 {
		return []int{1}
	}
	primes := Primes(n)
	allowed := slices.DeleteFunc(divisors(primes), func(d int) bool {
		return d == 1 || d > limit && !slices.Contains(primes, d)
	})
	slices.Reverse(allowed)
	for count := 1; ; count++ {
		if factors, _ := evenest(n, count, allowed); factors != nil {
			return factors
		}
	}
}

// evenest returns the count factors of n with the smallest sum, drawn from the falling list allowed, or nil.
func evenest(n, count int, allowed []int) (factors []int, sum int) {
	if count == 1 {
		if slices.Contains(allowed, n) {
			return []int{n}, n
		}
		return nil, 0
	}
	for i, d := range allowed {
		if !reaches(d, count, n) {
			break
		}
		if n%d != 0 {
			continue
		}
		if rest, s := evenest(n/d, count-1, allowed[i:]); rest != nil && (factors == nil || d+s < sum) {
			factors, sum = append([]int{d}, rest...), d+s
		}
	}
	return factors, sum
}

// reaches reports whether d^count ≥ n, without overflow.
func reaches(d, count, n int) bool {
	for range count {
		n = (n + d - 1) / d
	}
	return n == 1
}

// divisors returns every divisor of the product of primes, in rising order.
func divisors(primes []int) []int {
	all := []int{1}
	for _, p := range primes {
		for _, d := range all {
			all = append(all, d*p)
		}
		slices.Sort(all)
		all = slices.Compact(all)
	}
	return all
}
