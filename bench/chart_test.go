package bench

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// textsOf returns the text of each chart, by its file's name.
func textsOf(t *testing.T, results ...Result) map[string][]string {
	t.Helper()
	paths, err := Plot(t.TempDir(), results)
	require.NoError(t, err)
	texts := map[string][]string{}
	for _, path := range paths {
		svg, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.NotRegexp(t, "NaN|Inf", string(svg), path)
		var parsed struct {
			Texts []string `xml:"g>text"`
		}
		require.NoError(t, xml.Unmarshal(svg, &parsed), path)
		texts[filepath.Base(path)] = parsed.Texts
	}
	return texts
}

func TestChartsKeepNamesAsText(t *testing.T) {
	texts := textsOf(t,
		raced("sgemm/65", 1, peerTimes{"cuBLAS": 2, gonumName: 5000}), raced("sgemm/66", 1, nil), raced("sgemm/67", 1, peerTimes{"cuBLAS": 1}),
		raced("zfft/8/batch=2", 1, peerTimes{"cuFFT": 1}), Result{Case: "dgemm/9", Skipped: "no float64"})
	assert.Len(t, texts, 3)
	assert.Subset(t, texts["speedup-blas-in-single-precision.svg"], []string{"R&D <GPU>", "sgemm/65", "2.00×", "cuBLAS", gonumName})
	assert.Subset(t, texts["speedup-fft.svg"], []string{"zfft/8/batch=2", "1×"})
	assert.Subset(t, texts["rate-sgemm.svg"], []string{"R&D <GPU>", "clnum", "cuBLAS", "65", "67"})
}

func TestNothingToDraw(t *testing.T) {
	_, err := Plot(t.TempDir(), []Result{raced("sgemm/8", 1, nil)})
	assert.ErrorContains(t, err, "nothing to draw")
}

func TestCurvesHoldLikeCasesOnly(t *testing.T) {
	var results []Result
	for _, name := range []string{
		"sgemm/32", "sgemm/8", "sgemm/16", "sgemm/9/nt", "sgemm/9/batch=2", "sgemm/9x9x8", "sgemm/9/variant=portable", "dgemm/8",
		"cfft/8/batch=64", "cfft/512", "cfft/64/batch=8", "cfft/64/batch=7", "cfft/16", "cfft/32/batch=16/inverse", "cfft/16x32",
	} {
		results = append(results, raced(name, 1, nil))
	}
	got := map[string][]float64{}
	for _, c := range curvesIn(results) {
		for _, p := range c.points {
			got[c.routine] = append(got[c.routine], p.size())
		}
	}
	assert.Equal(t, map[string][]float64{"sgemm": {8, 16, 32}, "cfft": {8, 64, 512}}, got)
}

func TestEveryCurveCaseIsOnACurve(t *testing.T) {
	var results []Result
	for _, c := range open(t, "host").CurveCases() {
		results = append(results, raced(c.Name, 1, nil))
	}
	var points int
	for _, c := range curvesIn(results) {
		points += len(c.points)
	}
	assert.Len(t, results, points)
}
