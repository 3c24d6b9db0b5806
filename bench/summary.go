package bench

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

const (
	summaryLength = 8
	// negligible is the time by which a call may trail a peer at any ratio.
	negligible = 30e-9
)

// Summary lists the cases in which clnum does worst: against each peer, against the device's copy rate if a copy
// case is among the results, and in the cost of queuing a call.
func Summary(results []Result) string {
	results = slices.DeleteFunc(slices.Clone(results), func(r Result) bool { return r.Timing == nil })
	ofCopy := func(Result) string { return "" }
	if i := slices.IndexFunc(results, func(r Result) bool { return strings.HasPrefix(r.Case, "copy/") }); i >= 0 {
		copyRate := results[i].Rate
		ofCopy = func(r Result) string {
			if r.Unit != bandwidthUnit {
				return ""
			}
			return fmt.Sprintf(", %.0f%% of the copy rate", 100*r.Rate/copyRate)
		}
	}
	var b strings.Builder
	for _, name := range PeerNames() {
		speedUp := func(r Result) float64 { return r.Peers[name] / r.Seconds }
		raced := slices.DeleteFunc(slices.Clone(results), func(r Result) bool { return speedUp(r) == 0 })
		if len(raced) == 0 {
			continue
		}
		var logs float64
		for _, r := range raced {
			logs += math.Log(speedUp(r))
		}
		count := len(raced)
		raced = slices.DeleteFunc(raced, func(r Result) bool { return speedUp(r) < 1 && r.Seconds-r.Peers[name] <= negligible })
		heading := fmt.Sprintf("Against %s in %d cases, the geometric mean speed-up is %s×, and the lowest are",
			name, count, figure(math.Exp(logs/float64(count))))
		b.WriteString(lowest(heading, raced, speedUp, func(r Result) string {
			return fmt.Sprintf("%s×, %s against %s%s", figure(speedUp(r)), duration(r.Seconds), duration(r.Peers[name]), ofCopy(r))
		}))
	}
	queued := slices.DeleteFunc(results, func(r Result) bool { return r.Enqueue == nil })
	cost := func(r Result) string {
		return fmt.Sprintf("%s, %.3g allocations", duration(r.SecondsEnqueue), r.Allocations)
	}
	b.WriteString(lowest("The slowest to queue are", queued, func(r Result) float64 { return -r.SecondsEnqueue }, cost))
	queued = slices.DeleteFunc(queued, func(r Result) bool { return r.Allocations == 0 })
	b.WriteString(lowest("The most allocations are made by", queued, func(r Result) float64 { return -r.Allocations }, cost))
	return strings.TrimRight(b.String(), "\n")
}

// lowest lists the few results that score lowest. It sorts them in place.
func lowest(heading string, results []Result, score func(Result) float64, remark func(Result) string) string {
	if len(results) == 0 {
		return ""
	}
	slices.SortStableFunc(results, func(a, b Result) int { return cmp.Compare(score(a), score(b)) })
	text := "\n" + heading + ":\n"
	for _, r := range results[:min(len(results), summaryLength)] {
		text += fmt.Sprintf("  %-28s %s\n", r.Case, remark(r))
	}
	return text
}
