package imaging_test

import (
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/imaging"
	"github.com/clnum/clnum/internal/devtest"
)

var bounds, part = image.Rect(-3, 5, 20, 16), image.Rect(-1, 7, 12, 15)

// canvases returns an image of each of the standard library's types that can be drawn on, full of noise.
func (t trial[T]) canvases() []draw.Image {
	all := []draw.Image{
		image.NewGray(bounds), image.NewGray16(bounds), image.NewRGBA(bounds), image.NewRGBA64(bounds), image.NewNRGBA(bounds),
		image.NewNRGBA64(bounds), image.NewAlpha(bounds), image.NewCMYK(bounds), image.NewPaletted(bounds, palette.WebSafe),
	}
	word := func() uint16 { return uint16(t.Uint32()) }
	for _, img := range all {
		for i := range bounds.Dx() * bounds.Dy() {
			img.Set(bounds.Min.X+i%bounds.Dx(), bounds.Min.Y+i/bounds.Dx(), color.NRGBA64{word(), word(), word(), word()})
		}
	}
	return all
}

func sub(img image.Image, r image.Rectangle) image.Image {
	return img.(interface {
		SubImage(image.Rectangle) image.Image
	}).SubImage(r)
}

func samplesOf(img image.Image) plane {
	r := img.Bounds()
	return newPlane(r.Dy(), r.Dx(), 4, func(y, x, c int) float64 {
		var v [4]uint32
		v[0], v[1], v[2], v[3] = img.At(r.Min.X+x, r.Min.Y+y).RGBA()
		return float64(v[c]) / 0xffff
	})
}

func TestUploadReadsEveryKindOfSubImage(t *testing.T) {
	onEach(t, repeat(1, func(t trial[float32]) {
		photo := image.NewYCbCr(bounds.Add(image.Pt(3, 0)), image.YCbCrSubsampleRatio420)
		for _, samples := range [][]uint8{photo.Y, photo.Cb, photo.Cr} {
			for i := range samples {
				samples[i] = uint8(t.Uint32())
			}
		}
		agrees := func(img image.Image, slack float64) {
			a, err := imaging.Upload[float32](t.s, img, imaging.RGBA)
			require.NoError(t, err)
			require.Equal(t, []int{img.Bounds().Dy(), img.Bounds().Dx(), 4}, a.Shape())
			require.InDeltaSlice(t, samplesOf(img).samples, devtest.Download(t, t.s, a), slack, "%T", img)
			require.NoError(t, a.Close())
		}
		agrees(sub(photo, part), 1.0/255)
		for _, img := range t.canvases() {
			agrees(sub(img, part), 2e-5)
		}
	}))
}

func TestUploadKeepsTheColoursOfFaintPixels(t *testing.T) {
	s, r := devtest.Open(t, device.Select("host")).Stream(), image.Rect(4, 2, 6, 3)
	indexed := image.NewPaletted(r, color.Palette{color.NRGBA{77, 77, 77, 0}, color.NRGBA{201, 201, 201, 1}})
	lossy := image.NewNYCbCrA(r, image.YCbCrSubsampleRatio420)
	indexed.Pix, lossy.Y, lossy.A, lossy.Cb[0], lossy.Cr[0] = []uint8{0, 1}, []uint8{77, 201}, []uint8{0, 1}, 128, 128
	for _, img := range []image.Image{indexed, lossy} {
		a, err := imaging.Upload[uint8](s, img, imaging.NRGBA)
		require.NoError(t, err)
		require.Equal(t, []uint8{77, 77, 77, 0, 201, 201, 201, 1}, devtest.Download(t, s, a), "%T", img)
	}
	deep, err := imaging.Upload[uint16](s, image.NewPaletted(r, color.Palette{color.Gray16{Y: 1000}}), imaging.Gray)
	require.NoError(t, err)
	require.Equal(t, []uint16{1000, 1000}, devtest.Download(t, s, deep))
}

func TestDownloadToWritesOnlyTheSubImage(t *testing.T) {
	onEach(t, repeat(1, func(t trial[uint16]) {
		others := t.canvases()
		for i, img := range t.canvases() {
			format := imaging.RGBA
			if img.ColorModel() == color.NRGBAModel || img.ColorModel() == color.NRGBA64Model {
				format = imaging.NRGBA
			}
			a, err := imaging.Upload[uint16](t.s, others[i], format)
			require.NoError(t, err)
			want := samplesOf(img)
			from := samplesOf(others[i])
			want = want.remade(func(y, x, c int) float64 {
				if image.Pt(x, y).Add(bounds.Min).In(part) {
					return from.at(y, x, c, nil)
				}
				return want.at(y, x, c, nil)
			})
			require.NoError(t, imaging.DownloadTo(t.s, sub(img, part).(draw.Image), imaging.Sub(a, part.Sub(bounds.Min)), format))
			slack := 0.0
			if img.ColorModel() == color.CMYKModel { // Its model loses a level on the way back.
				slack = 2.0 / 255
			}
			require.InDeltaSlice(t, want.samples, samplesOf(img).samples, slack, "%T", img)
		}
	}))
}

func comesBack[T imaging.Sample](t trial[T], img image.Image, format imaging.Format) {
	a, err := imaging.Upload[T](t.s, img, format)
	require.NoError(t, err)
	got, err := imaging.Download(t.s, a, format)
	require.NoError(t, err)
	require.IsType(t, img, got)
	require.Equal(t, img.Bounds().Sub(img.Bounds().Min), got.Bounds())
	require.Equal(t, samplesOf(img), samplesOf(got))
}

func TestDownloadReturnsWhatWasUploaded(t *testing.T) {
	formats := []imaging.Format{imaging.Gray, imaging.RGBA, imaging.NRGBA}
	each := func(t trial[uint8]) {
		all := t.canvases()
		for i, format := range formats {
			for _, r := range []image.Rectangle{bounds, part, {}, {part.Min, part.Min.Add(image.Pt(1, 1))}} {
				comesBack(t, sub(all[2*i], r), format)
				comesBack(trial[uint16](t), sub(all[2*i+1], r), format)
				comesBack(trial[float32](t), sub(all[2*i+1], r), format)
			}
		}
	}
	onEach(t, repeat(1, each))
}

func TestDownloadKeepsColoursBelowAlpha(t *testing.T) {
	onEach(t, repeat(1, func(t trial[uint8]) {
		img, err := imaging.Download(t.s, devtest.Upload(t, t.s, []uint8{200, 50, 101, 100}, 1, 1, 4), imaging.RGBA)
		require.NoError(t, err)
		require.Equal(t, color.RGBA{100, 50, 100, 100}, img.At(0, 0))
		img, err = imaging.Download(t.s, devtest.Upload(t, t.s, []float32{2, -1, 0.6, 0.2}, 1, 1, 4), imaging.RGBA)
		require.NoError(t, err)
		require.Equal(t, color.RGBA64{13107, 0, 13107, 13107}, img.At(0, 0))
	}))
}
