package main

import (
	"bytes"
	"image"
	"image/color"
	"io"
	"math"
	"os"
	"testing"

	"github.com/kovidgoyal/imaging"
	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/examples/internal/outfile"
	"github.com/clnum/clnum/examples/internal/photo"
	"github.com/clnum/clnum/internal/devtest"
)

// scene has detail of a different size in each colour, and is level at its edges.
func scene(width, height int) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	wave := func(i, n, halves int) float64 {
		return math.Cos(math.Pi * float64(halves) * (float64(i) + 0.5) / float64(n))
	}
	for y := range height {
		for x := range width {
			level := func(across, down int) uint8 { return uint8(128 + 100*wave(x, width, across)*wave(y, height, down)) }
			img.SetNRGBA(x, y, color.NRGBA{level(12, 0), level(0, 8), level(7, 5), 255})
		}
	}
	return img
}

// distance is the root mean square difference in levels of 255, away from the edges, where libraries blur differently.
func distance(a, b image.Image) float64 {
	inner := a.Bounds().Inset(10)
	var sum float64
	p, q := imaging.Crop(a, inner).Pix, imaging.Crop(b, inner).Pix
	for i := range p {
		sum += math.Pow(float64(p[i])-float64(q[i]), 2)
	}
	return math.Sqrt(sum / float64(len(p)))
}

func TestDeblurUndoesABlurAndStaysOnTheDevice(t *testing.T) {
	const width, height, sigma = 64, 48, 2
	want := scene(width, height)
	blurred := imaging.Blur(want, sigma)
	require.Greater(t, distance(want, blurred), 15.0)
	check := func(t *testing.T, d *device.Device) {
		var sharp *image.RGBA
		var misfit float64
		devtest.RanKernel(t, d, func() (err error) {
			sharp, misfit, err = deblur(d.Stream(), blurred, sigma, 0.005)
			return err
		})
		require.Less(t, distance(want, sharp), 2.0)
		require.Less(t, misfit, 2.0/255)
		require.True(t, sharp.Opaque())
		if d.Info().Kind != device.Host {
			require.EqualValues(t, len(sharp.Pix)+4, d.Stats().BytesDown, "only the picture and its misfit come back")
		}
	}
	t.Run("host", func(t *testing.T) { check(t, devtest.Open(t, device.Select("host"))) })
	t.Run("opencl", func(t *testing.T) { check(t, devtest.OpenCL(t)) })
}

func TestRunKeepsTheSizeAndTransparency(t *testing.T) {
	t.Setenv("CLNUM_DEVICE", "host")
	t.Chdir(t.TempDir())
	veil := color.NRGBA{R: 255, G: 102, A: 85}
	for _, size := range []image.Point{{1, 1}, {1, 7}, {13, 5}} {
		require.NoError(t, outfile.Write("veil.png", imaging.New(size.X, size.Y, veil)))
		var printed bytes.Buffer
		require.NoError(t, run(&printed, "veil.png", "", 2, 0.005))
		require.Contains(t, printed.String(), "0.00 levels")
		got, err := photo.Read("veil-sharp.png")
		require.NoError(t, err)
		require.Equal(t, size, got.Bounds().Size())
		require.Equal(t, veil, color.NRGBAModel.Convert(got.At(size.X-1, size.Y-1)))
	}
}

func TestRunRefusesMistakes(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("notes.png", []byte("no picture"), 0o600))
	for cause, err := range map[string]error{
		"-sigma must":       run(io.Discard, "notes.png", "", math.NaN(), 1),
		"-smooth must":      run(io.Discard, "notes.png", "", 1, 0),
		"is the input":      run(io.Discard, "notes.png", "notes.png", 1, 1),
		"reading notes.png": run(io.Discard, "notes.png", "", 1, 1),
	} {
		require.ErrorContains(t, err, cause)
	}
	require.NoFileExists(t, "notes-sharp.png")
}
