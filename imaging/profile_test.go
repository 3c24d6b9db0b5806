package imaging_test

import (
	"errors"
	"image"
	"maps"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/imaging"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/profile"
)

func TestProfilerSeesEachCallOnceWithItsBytes(t *testing.T) {
	measure(t, repeat(1, func(t trial[float32]) {
		one, counts := devtest.Upload(t, t.s, []float32{1}), devtest.Upload(t, t.s, make([]int64, 2))
		dst, sums := devtest.Upload(t, t.s, make([]float32, 6), 2, 3), devtest.Upload(t, t.s, make([]float32, 12), 3, 4)
		picture, cross := image.NewGray(image.Rect(0, 0, 3, 2)), imaging.Cross(3, 3)
		p, err := profile.Start(t.d)
		require.NoError(t, err)
		src, err := imaging.Upload[float32](t.s, picture, imaging.Gray)
		require.NoError(t, err)
		_, err = imaging.Download(t.s, src, imaging.Gray)
		require.NoError(t, errors.Join(err, imaging.DownloadTo(t.s, picture, src, imaging.Gray),
			imaging.Dilate(t.s, dst, src, cross, edge), imaging.Opening(t.s, dst, src, cross, edge),
			imaging.Integral(t.s, sums, src), imaging.Histogram(t.s, counts, src)))
		want := map[string]int64{}
		for name, call := range likeShaped(t.s, one) {
			require.NoError(t, call(dst, src))
			want[name] = 48
		}
		maps.Copy(want, map[string]int64{
			"Upload": 24, "Download": 24, "DownloadTo": 24, "Dilate": 48, "Opening": 48, "Integral": 72, "Histogram": 40,
			"Convolve": 52, "ConvolveSeparable": 56,
		})
		report, err := p.Stop()
		require.NoError(t, err)
		got := map[string]int64{}
		for _, call := range report {
			if call.Stream == 0 {
				require.Regexp(t, `^imaging\.`, call.Name)
				got[call.Name[len("imaging."):]] += call.Bytes
			}
		}
		require.Equal(t, want, got)
	}))
}
