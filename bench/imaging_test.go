package bench

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestImageCasesPassOnTheHostAndInPlainGo(t *testing.T) {
	r := open(t, "host")
	race := startRace(t, r, plainName)
	for _, name := range append([]string{"img-gaussian/1x1x1x1", "img-resize/9x7x4x5x20/nearest"}, imagingKit.checks...) {
		result := r.Check(named(t, name))
		require.Empty(t, result.Failure+result.Skipped, name)
		if c := named(t, name); c.problem.plain != nil {
			s := contest(race, c)
			assert.Positive(t, s.seconds, "%s: %s", name, s.notes)
			assert.Less(t, s.error, Number(0.01), name)
		}
	}
}

func TestWrongImagesFail(t *testing.T) {
	r := open(t, "host")
	for _, name := range []string{"img-gaussian/99x99x3x5/float32", "img-resize/9x7x1x5x20/float32", "img-median/5x5x1x3/float32"} {
		assert.Contains(t, r.Check(spoil(named(t, name), func(x []float32) { x[len(x)-1] += 1e-5 })).Failure, "exceeds the bound", name)
	}
}

func TestBadImageNames(t *testing.T) {
	for name, cause := range map[string]string{
		"img-gaussian/9x9": "HxWxCxK", "img-gaussian/9x9x1x4": "must be odd", "img-convolve/9x9x1x99999": "at most 255",
		"img-warp/9x9x5": "1 to 4 channels", "img-gray/9x9x1": "3 or 4 channels", "img-integral/9": "HxWxC",
	} {
		_, err := NewCase(name)
		assert.ErrorContains(t, err, cause, name)
	}
}
