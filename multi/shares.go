package multi

import (
	"math"
	"slices"

	"github.com/clnum/clnum/internal/dropin"
)

// leastShare is the smallest share that is worth giving, as a part of the largest.
const leastShare = 0.25

// shares returns numbers in proportion to each member's share of work. Their sum is positive.
func (g *Group) shares(work dropin.Work, members []*member) []float64 {
	shares := make([]float64, len(members))
	if g.weighted {
		for i, m := range members {
			shares[i] = m.weight
		}
	} else {
		starts, times := make([]float64, len(members)), make([]float64, len(members))
		for i, m := range members {
			starts[i], times[i] = work.Time(m.device)
		}
		shares = balance(starts, times)
	}
	if slices.Max(shares) == 0 {
		return slices.Repeat([]float64{1}, len(members))
	}
	return shares
}

// balance returns the shares x at which each starts[i] + x[i]·times[i] is the same, after leaving out, one by one, any device
// whose share is too small. A device with an infinite time gets none.
func balance(starts, times []float64) []float64 {
	rates, shares := make([]float64, len(times)), make([]float64, len(times))
	for i, time := range times {
		rates[i] = 1 / max(time, 1e-3)
	}
	for slices.Max(rates) > 0 {
		rate, headStart := 0.0, 0.0
		for i := range rates {
			rate, headStart = rate+rates[i], headStart+starts[i]*rates[i]
		}
		end, least := (1+headStart)/rate, -1
		for i := range rates {
			if shares[i] = (end - starts[i]) * rates[i]; rates[i] > 0 && (least < 0 || shares[i] < shares[least]) {
				least = i
			}
		}
		if shares[least] >= leastShare*slices.Max(shares) {
			break
		}
		rates[least], shares[least] = 0, 0
	}
	return shares
}

// apportion cuts so many units into runs in proportion to shares.
func apportion(units int, shares []float64) []int {
	total := 0.0
	for _, share := range shares {
		total += share
	}
	counts := make([]int, len(shares))
	sum, given := 0.0, 0
	for i, share := range shares {
		sum += share
		counts[i] = int(math.Round(float64(units)*(sum/total))) - given
		given += counts[i]
	}
	return counts
}
