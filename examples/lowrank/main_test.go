package main

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"image/jpeg"
	"image/png"
	"io"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/clnum/clnum"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/scalars"
)

func TestErrorIsNearTheLeastPossible(t *testing.T) {
	const rows, cols, rank = 90, 150, 12
	a := mat.NewDense(rows, cols, scalars.Gaussian[float64](1, rows*cols))
	a.Apply(func(i, _ int, v float64) float64 { return v / float64(1+i) }, a) // A photo's spectrum falls about so.
	var svd mat.SVD
	require.True(t, svd.Factorize(a, mat.SVDNone))
	least := floats.Norm(svd.Values(nil)[rank:], 2) / a.Norm(2)

	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		undo := clnum.Use(d, clnum.Offload(clnum.Always))
		defer undo()
		var approx *mat.Dense
		devtest.RanKernel(t, d, func() (err error) {
			approx, err = approximate(a, rank)
			return err
		})
		undo()
		require.InEpsilon(t, least, relativeError(a, approx), 0.01)
		require.True(t, svd.Factorize(approx, mat.SVDNone))
		require.Equal(t, rank, svd.Rank(1e-10))
	})
}

var bounds = image.Rect(0, 0, 48, 32)

// quarters paints img in four colours, which makes a picture of rank 2.
func quarters(img draw.Image) image.Image {
	colours := []color.NRGBA{{R: 255, A: 255}, {G: 204, A: 255}, {B: 255, A: 128}, {R: 51, G: 102, B: 153, A: 255}}
	for i, c := range colours {
		draw.Draw(img, image.Rect(0, 0, 24, 16).Add(image.Pt(i%2*24, i/2*16)), image.NewUniform(c), image.Point{}, draw.Src)
	}
	return img
}

func asPNG(t *testing.T, img image.Image) []byte {
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, img))
	return file.Bytes()
}

func asJPEG(t *testing.T, img image.Image) []byte {
	var file bytes.Buffer
	require.NoError(t, jpeg.Encode(&file, img, &jpeg.Options{Quality: 100}))
	return file.Bytes()
}

// approximated runs the program on a file, and returns its picture and what it printed.
func approximated(t *testing.T, file []byte, rank int) (image.Image, string) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("photo", file, 0o600))
	var printed bytes.Buffer
	require.NoError(t, run(&printed, "photo", "out.png", rank))
	written, err := os.ReadFile("out.png")
	require.NoError(t, err)
	img, err := png.Decode(bytes.NewReader(written))
	require.NoError(t, err)
	return img, printed.String()
}

func requireColour(t *testing.T, want, got color.Color) {
	t.Helper()
	levels := func(c color.Color) []uint32 {
		r, g, b, a := c.RGBA()
		return []uint32{r >> 8, g >> 8, b >> 8, a >> 8}
	}
	require.InDeltaSlice(t, levels(want), levels(got), 4)
}

func TestEveryKindOfPixelSurvives(t *testing.T) {
	for name, c := range map[string]struct {
		blank  draw.Image
		encode func(*testing.T, image.Image) []byte
	}{
		"grey":        {image.NewGray(bounds), asPNG},
		"grey16":      {image.NewGray16(bounds), asPNG},
		"alpha":       {image.NewNRGBA(bounds), asPNG},
		"alpha16":     {image.NewNRGBA64(bounds), asPNG},
		"palette":     {image.NewPaletted(bounds, palette.WebSafe), asPNG},
		"grey JPEG":   {image.NewGray(bounds), asJPEG},
		"colour JPEG": {image.NewCMYK(bounds), asJPEG},
	} {
		t.Run(name, func(t *testing.T) {
			want := quarters(c.blank)
			got, printed := approximated(t, c.encode(t, want), 2)
			require.Equal(t, bounds, got.Bounds())
			require.Contains(t, printed, "48×32 pixels at rank 2, relative error 0.00")
			for _, p := range []image.Point{{4, 4}, {40, 4}, {4, 28}, {40, 28}} {
				requireColour(t, want.At(p.X, p.Y), got.At(p.X, p.Y))
			}
		})
	}
}

func TestPrintedError(t *testing.T) {
	img := image.NewGray(image.Rect(0, 0, 2, 2))
	img.Pix = []uint8{200, 0, 0, 150} // Rank 1 loses the 150, out of a norm of 250.
	got, printed := approximated(t, asPNG(t, img), 1)
	require.Contains(t, printed, "relative error 0.6000")
	requireColour(t, color.Gray{Y: 200}, got.At(0, 0))
	requireColour(t, color.Black, got.At(1, 1))
}

func TestBlackPixelAtAnyRank(t *testing.T) {
	got, printed := approximated(t, asPNG(t, image.NewGray(image.Rect(0, 0, 1, 1))), math.MaxInt)
	require.Contains(t, printed, "1×1 pixels at rank 1, relative error 0.0000")
	requireColour(t, color.Black, got.At(0, 0))
}

func TestPhotoTakenSidewaysIsTurnedUpright(t *testing.T) {
	stored := quarters(image.NewCMYK(bounds))
	file := asJPEG(t, stored)
	// An EXIF segment whose one tag, the orientation, says to turn a quarter clockwise.
	exif := "\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08" + "\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	got, _ := approximated(t, slices.Concat(file[:2], []byte(exif), file[2:]), 2)
	require.Equal(t, image.Rect(0, 0, 32, 48), got.Bounds())
	requireColour(t, stored.At(4, 4), got.At(28, 4))
	requireColour(t, stored.At(4, 28), got.At(4, 4))
}

// bilevelTIFF returns a file of 8×2 pixels, of one bit each, in one strip.
func bilevelTIFF(t *testing.T, compression, photometric uint32, strip string) []byte {
	const short, long, stripAt = 3, 4, 8 + 2 + 8*12 + 4
	file, err := binary.Append([]byte("II*\x00\x08\x00\x00\x00\x08\x00"), binary.LittleEndian, []struct {
		tag, kind    uint16
		count, value uint32
	}{
		{256, short, 1, 8}, {257, short, 1, 2}, {258, short, 1, 1}, {259, short, 1, compression}, {262, short, 1, photometric},
		{273, long, 1, stripAt}, {278, short, 1, 2}, {279, long, 1, uint32(len(strip))},
	})
	require.NoError(t, err)
	return append(file, "\x00\x00\x00\x00"+strip...)
}

func TestBilevelTIFFKeepsBlackAndWhite(t *testing.T) {
	// Each strip is the rows 11110000 and 00000000, as libtiff codes them.
	for name, c := range map[string]struct {
		compression uint32
		strip       string
	}{
		"uncompressed": {1, "\xf0\x00"},
		"group 3":      {3, "\x00\x13\x57\x60\x03\x30"},
		"group 4":      {4, "\x26\xae\x30\x01\x00\x10"},
	} {
		for photometric, p := range []struct {
			name      string
			zero, one color.Color
		}{{"min-is-white", color.White, color.Black}, {"min-is-black", color.Black, color.White}} {
			t.Run(name+", "+p.name, func(t *testing.T) {
				got, _ := approximated(t, bilevelTIFF(t, c.compression, uint32(photometric), c.strip), 2)
				requireColour(t, p.one, got.At(0, 0))
				requireColour(t, p.zero, got.At(7, 0))
				requireColour(t, p.zero, got.At(0, 1))
			})
		}
	}
}

func TestJPEGWithTheTagsOfAFaxIsNotInverted(t *testing.T) {
	want := quarters(image.NewGray(bounds))
	file, tags := asJPEG(t, want), bilevelTIFF(t, 4, 1, "")
	exif := append([]byte{0xff, 0xe1, 0, byte(8 + len(tags))}, "Exif\x00\x00"...)
	got, _ := approximated(t, slices.Concat(file[:2], exif, tags, file[2:]), 2)
	requireColour(t, want.At(4, 4), got.At(4, 4))
}

func TestRefusals(t *testing.T) {
	t.Chdir(t.TempDir())
	good := asPNG(t, quarters(image.NewNRGBA(bounds)))
	for _, c := range []struct {
		file   []byte
		output string
		rank   int
		cause  string
	}{
		{good, "in.png", 2, "is the input"},
		{good, "out.png", 0, "-rank must be at least 1"},
		{good[:len(good)/2], "out.png", 2, "reading in.png"},
		{bytes.Repeat([]byte("not a picture\n"), 20), "out.png", 2, "unknown format"},
	} {
		require.NoError(t, os.WriteFile("in.png", c.file, 0o600))
		require.ErrorContains(t, run(io.Discard, "in.png", c.output, c.rank), c.cause)
		require.NoFileExists(t, "out.png")
		after, err := os.ReadFile("in.png")
		require.NoError(t, err)
		require.Equal(t, c.file, after)
	}
}
