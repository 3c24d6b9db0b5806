package imaging_test

import (
	"image"
	"image/color"
	"math"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/image/math/f64"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/imaging"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/kernels"
)

type floatImage = device.Array[float32]

var identity = f64.Aff3{1, 0, 0, 0, 1, 0}

const edge = imaging.Replicate

// likeShaped returns each routine that can take a grey dst and src of one shape.
func likeShaped(s *device.Stream, one floatImage) map[string]func(dst, src floatImage) error {
	return map[string]func(dst, src floatImage) error{
		"Convolve":          func(dst, src floatImage) error { return imaging.Convolve(s, dst, src, one.Reshape(1, 1), edge) },
		"ConvolveSeparable": func(dst, src floatImage) error { return imaging.ConvolveSeparable(s, dst, src, one, one, edge) },
		"Gaussian":          func(dst, src floatImage) error { return imaging.Gaussian(s, dst, src, 1, imaging.Wrap) },
		"Box": func(dst, src floatImage) error {
			return imaging.Box(s, dst, src, imaging.MaxTaps, 2, imaging.Constant{})
		},
		"Sobel":     func(dst, src floatImage) error { return imaging.Sobel(s, dst, floatImage{}, src, edge) },
		"Median":    func(dst, src floatImage) error { return imaging.Median(s, dst, src, 3, edge) },
		"Erode":     func(dst, src floatImage) error { return imaging.Erode(s, dst, src, imaging.Rectangle(3, 3), edge) },
		"Closing":   func(dst, src floatImage) error { return imaging.Closing(s, dst, src, imaging.Cross(3, 3), edge) },
		"Resize":    func(dst, src floatImage) error { return imaging.Resize(s, dst, src, imaging.Cubic) },
		"Warp":      func(dst, src floatImage) error { return imaging.Warp(s, dst, src, identity, imaging.Linear, edge) },
		"Convert":   func(dst, src floatImage) error { return imaging.Convert(s, dst, imaging.Gray, src, imaging.Gray) },
		"Threshold": func(dst, src floatImage) error { return imaging.Threshold(s, dst, src, 0, imaging.Binary) },
	}
}

func TestEveryRoutineRefusesBadImagesAndTakesEmptyOnes(t *testing.T) {
	onEach(t, repeat(1, func(t trial[float32]) {
		one, closed := devtest.Upload(t, t.s, []float32{1}), devtest.Upload(t, t.s, []float32{1}, 1, 1)
		require.NoError(t, closed.Close())
		foreign := devtest.Upload(t, devtest.Open(t, device.Select("host")).Stream(), []float32{1}, 1, 1)
		values := []float32{1, 2, 3, 4, 5, 6}
		good := devtest.Upload(t, t.s, values, 2, 3)
		for name, call := range likeShaped(t.s, one) {
			for _, bad := range []floatImage{
				{}, closed, foreign, one, good.Slice(0, 1, 5), one.Broadcast(2, 3, 5), one.Broadcast(2, 3, 0), one.Broadcast(1, 2, 3, 1),
				one.Broadcast(1, imaging.MaxSide+1),
			} {
				assert.Regexp(t, "^imaging."+name+": .*src", call(good, bad))
				assert.Regexp(t, "^imaging."+name+": .*(dst|dx)", call(bad, good))
			}
			assert.Regexp(t, "dst|dx", call(one.Broadcast(2, 3), good), name)
			assert.ErrorIs(t, call(good, one.Broadcast(2, 3, 2)), device.ErrShape, name)
			assert.ErrorIs(t, call(good, good.Slice(0, 0, 0)), device.ErrShape, name)
			assert.ErrorContains(t, likeShaped(nil, one)[name](good, good), "nil", name)
			for axis := range 2 {
				assert.NoError(t, call(good.Slice(axis, 0, 0), good.Slice(axis, 1, 1)), name)
			}
			require.Equal(t, values, devtest.Download(t, t.s, good), name)
		}
	}))
}

func TestBadArgumentsAreNamed(t *testing.T) {
	s := devtest.Open(t, device.Select("host")).Stream()
	values := []float32{1, 2, 3, 4, 5, 6}
	a, one, counts := devtest.Upload(t, s, values, 2, 3), devtest.Upload(t, s, []float32{1}), devtest.Upload(t, s, []int64{7, 7}, 2, 1)
	warp := func(m f64.Aff3) error { return imaging.Warp(s, a, a, m, imaging.Linear, edge) }
	erode := func(e imaging.Element) error { return imaging.Erode(s, a, a, e, edge) }
	upload := func(img image.Image, f imaging.Format) error {
		_, err := imaging.Upload[uint8](s, img, f)
		return err
	}
	download := func(a floatImage, f imaging.Format) error {
		_, err := imaging.Download(s, a, f)
		return err
	}
	nan, small := math.NaN(), image.NewGray(image.Rect(0, 0, 2, 2))
	for cause, errs := range map[string][]error{
		"border: ":  {imaging.Box(s, a, a, 1, 1, nil), imaging.Box(s, a, a, 1, 1, imaging.Extension(4)), imaging.Box(s, a, a, 1, 1, imaging.Extension(-1))},
		"border: (": {imaging.Box(s, a, a, 1, 1, (*imaging.Constant)(nil)), imaging.Box(s, a, a, 1, 1, new(imaging.Extension(9)))},
		"width: ":   {imaging.Box(s, a, a, 0, 1, edge), imaging.Box(s, a, a, math.MaxInt, 1, edge)},
		"height: ":  {imaging.Box(s, a, a, 1, -1, edge)},
		"sigma: ":   {imaging.Gaussian(s, a, a, -1, edge), imaging.Gaussian(s, a, a, nan, edge), imaging.Gaussian(s, a, a, 683, edge)},
		"side: ":    {imaging.Median(s, a, a, 2, edge), imaging.Median(s, a, a, -1, edge), imaging.Median(s, a, a, imaging.MaxMedian+2, edge)},
		"weights": {
			imaging.Convolve(s, a, a, one, edge), imaging.Convolve(s, a, a, floatImage{}, edge), imaging.Convolve(s, a, a, a.Slice(0, 0, 0), edge),
			imaging.Convolve(s, a, a, one.Broadcast(1, imaging.MaxWindow+1), edge),
		},
		"across": {imaging.ConvolveSeparable(s, a, a, a, one, edge)},
		"down":   {imaging.ConvolveSeparable(s, a, a, one, one.Broadcast(imaging.MaxTaps+1), edge)},
		"dy":     {imaging.Sobel(s, a, a, a, edge), imaging.Sobel(s, a, a.T(), a, edge)},
		"element: ": {
			erode(imaging.Element{}), erode(imaging.Rectangle(0, 1)), erode(imaging.Ellipse(math.MaxInt, 3)), erode(imaging.Cross(3, -3)),
			erode(imaging.Mask(2, 2, func(_, _ int) bool { return false })), erode(imaging.Mask(2, 2, nil)),
		},
		"interpolation: ": {imaging.Resize(s, a, a, -1), imaging.Resize(s, a, a, 5), imaging.Warp(s, a, a, identity, imaging.Area, edge)},
		"m: ": {
			warp(f64.Aff3{}), warp(f64.Aff3{1, 2, 0, 2, 4, 0}), warp(f64.Aff3{1, 0, nan, 0, 1, 0}), warp(f64.Aff3{1, 0, 0, 0, 1, 1e9}),
			warp(f64.Aff3{math.Inf(1), 0, 0, 0, 1, 0}), warp(f64.Aff3{1e-9, 0, 0, 0, 1, 0}),
		},
		"level: ":      {imaging.Threshold(s, a, a, float32(nan), imaging.Binary)},
		"rule: ":       {imaging.Threshold(s, a, a, 0, 5)},
		"to: ":         {imaging.Convert(s, a, 7, a, imaging.Gray)},
		"format: ":     {upload(small, -1), download(a, 7)},
		"3 channels":   {imaging.Convert(s, a, imaging.Gray, a, imaging.HSV), download(a, imaging.RGB)},
		"counts":       {imaging.Histogram(s, counts, a), imaging.Histogram(s, counts.Index(0, 0).Broadcast(4), a), imaging.Histogram(s, counts.Index(0, 0).Slice(0, 0, 0), a)},
		"more row":     {imaging.Integral(s, a, a)},
		"integers":     {imaging.Integral(s, devtest.Upload(t, s, make([]uint32, 12), 3, 4), a)},
		"it is nil":    {upload(nil, imaging.Gray), upload((*image.RGBA)(nil), imaging.Gray), imaging.DownloadTo(s, nil, a, imaging.Gray)},
		"the sides":    {upload(image.NewUniform(color.White), imaging.Gray), upload(&image.Gray{Rect: image.Rectangle{Min: image.Pt(1, 1)}}, imaging.Gray)},
		"its Pix":      {upload(&image.Gray{Pix: small.Pix[:3], Stride: 2, Rect: small.Rect}, imaging.Gray), upload(&image.Gray{Pix: small.Pix, Rect: small.Rect}, imaging.Gray)},
		"width of dst": {imaging.DownloadTo(s, small, a, imaging.Gray)},
		"memory":       {download(one.Broadcast(imaging.MaxSide, imaging.MaxSide), imaging.Gray)},
		"no range":     {download(imaging.Sub(a, image.Rect(1, 1, 4, 2)), imaging.Gray)},
	} {
		for i, err := range errs {
			assert.ErrorContains(t, err, cause, i)
		}
	}
	require.Equal(t, values, devtest.Download(t, s, a))
	require.Equal(t, []int64{7, 7}, devtest.Download(t, s, counts))
}

func TestMeasuresOfAnEmptyImageAreZero(t *testing.T) {
	measure(t, repeat(1, func(t trial[uint8]) {
		empty := devtest.Upload(t, t.s, []uint8{}, 0, 2)
		counts, sums := devtest.Upload(t, t.s, []int64{7, 7}), devtest.Upload(t, t.s, []uint32{7, 7, 7}, 1, 3)
		require.NoError(t, imaging.Histogram(t.s, counts, empty))
		require.NoError(t, imaging.Integral(t.s, sums, empty))
		require.Equal(t, []int64{0, 0}, devtest.Download(t, t.s, counts))
		require.Equal(t, []uint32{0, 0, 0}, devtest.Download(t, t.s, sums))
	}))
}

func TestRepeatedCallsMoveAndKeepNothing(t *testing.T) {
	onEach(t, repeat(1, func(t trial[float32]) {
		one, a := devtest.Upload(t, t.s, []float32{1}), devtest.Upload(t, t.s, make([]float32, 35), 5, 7).T()
		for name, call := range likeShaped(t.s, one) {
			require.NoError(t, call(a, a))
			before := t.d.Stats()
			require.NoError(t, call(a, a))
			after := t.d.Stats()
			assert.Equal(t, []int64{before.BytesUp, before.BytesDown, before.Compiles}, []int64{after.BytesUp, after.BytesDown, after.Compiles}, name)
			assert.LessOrEqual(t, after.LiveBytes, before.LiveBytes, name)
		}
	}))
}

func TestStreamsShareMoreTablesThanAreKept(t *testing.T) {
	onEach(t, repeat(1, func(t trial[uint8]) {
		var group sync.WaitGroup
		for range 4 {
			s, err := t.d.NewStream()
			require.NoError(t, err)
			a := devtest.Upload(t, s, []uint8{200, 200, 200, 200}, 2, 2)
			group.Go(func() {
				defer s.Close()
				got := make([]uint8, 4)
				for i := range 50 {
					assert.NoError(t, imaging.Gaussian(s, a, a, float64(i)/10, imaging.Mirror))
				}
				assert.NoError(t, a.Download(s, got))
				assert.Equal(t, []uint8{200, 200, 200, 200}, got)
			})
		}
		group.Wait()
	}))
}

func TestModestGPUsGetThePortableVariant(t *testing.T) {
	choices, err := kernels.Imaging.Choices(kernels.Target{Kind: kernels.GPU, MaxGroup: 64, LocalMemory: 16 << 10}, kernels.Float32, nil, "")
	require.NoError(t, err)
	require.Equal(t, kernels.Portable, choices[0].Variant)
}
