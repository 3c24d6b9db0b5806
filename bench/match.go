package bench

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// match is clnum's time for a case beside one peer's.
type match struct {
	Result
	peer string
}

func (m match) speedUp() float64 { return m.Peers[m.peer] / m.Seconds }

type matches []match

func matchesWith(peer string, results []Result) (ms matches) {
	for _, r := range results {
		if r.timed() && r.Peers[peer] > 0 {
			ms = append(ms, match{r, peer})
		}
	}
	return ms
}

func matchesWithFastest(results []Result) (ms matches) {
	for i, r := range results {
		if peers := peersIn(results[i : i+1]); len(peers) > 0 {
			ms = append(ms, match{r, slices.MinFunc(peers, func(a, b string) int { return cmp.Compare(r.Peers[a], r.Peers[b]) })})
		}
	}
	return ms
}

// peersIn returns the peers that have a time in any of the results.
func peersIn(results []Result) []string {
	return slices.DeleteFunc(PeerNames(), func(peer string) bool { return len(matchesWith(peer, results)) == 0 })
}

func (ms matches) speedUps() []float64 {
	ratios := make([]float64, len(ms))
	for i, m := range ms {
		ratios[i] = m.speedUp()
	}
	return ratios
}

// mean returns the geometric mean speed-up, as text.
func (ms matches) mean() string {
	if len(ms) == 0 {
		return "-"
	}
	return figure(stat.GeometricMean(ms.speedUps(), nil)) + "×"
}
