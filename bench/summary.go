package bench

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
)

const (
	summaryLength, familyLength = 8, 5
	// longCall is the time beyond which the cost of starting a call no longer decides a race.
	longCall = 1e-3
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
		if raced := matchesWith(name, results); len(raced) > 0 {
			mean := fmt.Sprintf("Against %s in %d cases, the geometric mean speed-up is %s", name, len(raced), raced.mean())
			worst := raced.worst(mean+", and the lowest are", summaryLength, func(m match) string { return ofCopy(m.Result) })
			b.WriteString(cmp.Or(worst, "\n"+mean+".\n"))
		}
	}
	queued := slices.DeleteFunc(results, func(r Result) bool { return r.Enqueue == nil })
	cost := func(r Result) (name, remark string) {
		return r.Case, fmt.Sprintf("%s, %.3g allocations", duration(r.SecondsEnqueue), r.Allocations)
	}
	b.WriteString(lowest("The slowest to queue are", summaryLength, queued, func(r Result) float64 { return -r.SecondsEnqueue }, cost))
	queued = slices.DeleteFunc(queued, func(r Result) bool { return r.Allocations == 0 })
	b.WriteString(lowest("The most allocations are made by", summaryLength, queued, func(r Result) float64 { return -r.Allocations }, cost))
	return strings.TrimRight(b.String(), "\n")
}

// FamilySummary gives the geometric mean speed-up for each family of cases, over the fastest peer of each case and
// over each peer, and then each family's worst cases.
func FamilySummary(results []Result) string {
	var table, worst strings.Builder
	w := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "\nGeometric mean speed-up\tover\tcases\tmean\tlowest\tbeyond %s\tmean\n", duration(longCall))
	var onArrays []Result
	naming := func(m match) string { return " for " + m.peer }
	for _, f := range families {
		members := f.among(results)
		if f != onGoSlices {
			onArrays = append(onArrays, members...)
		}
		writeMeans(w, string(f), members)
		worst.WriteString(matchesWithFastest(members).worst("The worst of "+string(f), familyLength, naming))
	}
	// On a CPU the worst are all tiny calls, which would hide those whose kernels are slow.
	worst.WriteString(matchesWithFastest(onArrays).long().worst("The worst on device arrays beyond "+duration(longCall), familyLength, naming))
	writeMeans(w, "all on device arrays", onArrays)
	if err := w.Flush(); err != nil || len(matchesWithFastest(results)) == 0 {
		return "\nNo peer ran any case, so there are no speed-ups."
	}
	return strings.TrimRight(table.String()+worst.String(), "\n")
}

// writeMeans writes a row for each peer that ran, after one for the fastest if there were several.
func writeMeans(w *tabwriter.Writer, title string, results []Result) {
	row := func(peer string, all matches) {
		long := all.long()
		fmt.Fprintf(w, "%s\t%s\t%d\t%s\t%s×\t%d\t%s\n", title, peer, len(all), all.mean(), figure(slices.Min(all.speedUps())), len(long), long.mean())
		title = ""
	}
	peers := peersIn(results)
	if len(peers) > 1 {
		row("the fastest", matchesWithFastest(results))
	}
	for _, peer := range peers {
		row(peer, matchesWith(peer, results))
	}
}

func (ms matches) long() matches {
	return slices.DeleteFunc(slices.Clone(ms), func(m match) bool { return m.Seconds <= longCall })
}

// worst lists the lowest speed-ups, except those that only a negligible time makes low.
func (ms matches) worst(heading string, count int, remark func(match) string) string {
	telling := slices.DeleteFunc(slices.Clone(ms), func(m match) bool { return m.speedUp() < 1 && m.Seconds-m.Peers[m.peer] <= negligible })
	return lowest(heading, count, telling, match.speedUp, func(m match) (string, string) {
		return m.Case, fmt.Sprintf("%s×, %s against %s%s", figure(m.speedUp()), duration(m.Seconds), duration(m.Peers[m.peer]), remark(m))
	})
}

// lowest lists the count items that score lowest. It sorts them in place.
func lowest[T any](heading string, count int, items []T, score func(T) float64, describe func(T) (name, remark string)) string {
	if len(items) == 0 {
		return ""
	}
	slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(score(a), score(b)) })
	items, width := items[:min(len(items), count)], 28
	for _, item := range items {
		name, _ := describe(item)
		width = max(width, len(name))
	}
	var text strings.Builder
	text.WriteString("\n" + heading + ":\n")
	for _, item := range items {
		name, remark := describe(item)
		fmt.Fprintf(&text, "  %-*s %s\n", width, name, remark)
	}
	return text.String()
}
