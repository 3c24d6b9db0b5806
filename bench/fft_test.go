package bench

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func trigNames(shape string, types int) (names []string) {
	for number := 1; number <= types; number++ {
		for _, routine := range []string{"sdct", "ddst"} {
			names = append(names, fmt.Sprintf("%s/%s/batch=3/type=%d", routine, shape, number))
		}
	}
	return names
}

// The references, the peers and the library are written apart, so their agreement checks all three.
func TestRealTransformsAgreeWithPeers(t *testing.T) {
	for peer, names := range map[string][]string{
		"gonum": append(trigNames("12", 3), "sfft/15/batch=2", "dfft/12/inverse", "cconv/12x12/batch=2/circular",
			"zfft/12/inverse/use", "dfft/12/batch=2/use", "ddct/12/use", "ddst/11/type=1/use"),
		"FFTW": append(trigNames("5x6", 4), "sfft/4x7/batch=2", "dfft/3x8/batch=2/inverse"),
	} {
		t.Run(peer, func(t *testing.T) {
			race := startRace(t, open(t, "host"), peer)
			for _, name := range names {
				result := race.Time(named(t, name), func(string) {})
				assert.Empty(t, result.Failure, name)
				assert.Contains(t, result.Peers, peer, "%s: %v", name, result.PeerNotes)
			}
		})
	}
}

func TestFiltersPassAndSpoiledOnesFail(t *testing.T) {
	runner := open(t, "host")
	names := []string{"dstft/300x16x5/batch=2/views", "ddct/5x6/type=4", "dfft/9/batch=2/inverse"}
	for _, mode := range []string{"", "/same", "/valid", "/circular"} {
		names = append(names, "dconv/9x8x4x3/batch=2"+mode, "zconv/30x4/correlate/views"+mode)
	}
	for _, name := range names {
		c := named(t, name)
		assert.Empty(t, runner.Check(c).Failure, name)

		operands := c.problem.generate(new(arena))
		result := operands[c.problem.last()]
		fillGaussian(c.problem.operands[c.problem.last()].typ, result, 9)
		assert.ErrorContains(t, c.problem.assess(operands, result).err(), "exceeds the bound", name)
	}
}

func TestBadTransformNames(t *testing.T) {
	for name, want := range map[string]string{
		"sconv/9":           "as many for the filter",
		"sconv/4x9/valid":   "may not be longer",
		"sstft/8x16x4":      "a frame of 2 or more",
		"sdct/1/type=1":     "needs two points",
		"sfft/2/inverse":    "at least 3",
		"cfft/8/use":        "package fourier has",
		"ddct/8/type=4/use": "package fourier has",
	} {
		_, err := NewCase(name)
		require.ErrorContains(t, err, want, name)
	}
}
