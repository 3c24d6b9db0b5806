package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image/color"
	"image/png"
	"io"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
)

const (
	testRate, testWindow    = 8192, 256 // A bin is 32 Hz.
	integer, adpcm, float   = 1, 2, 3
	extensibleTag, guidTail = 0xfffe, "\x00\x00\x00\x00\x10\x00\x80\x00\x00\xaa\x00\x38\x9b\x71"
)

type format struct {
	tag, bits, channels int
	extensible          bool
}

func little(v uint64, size int) []byte { return binary.LittleEndian.AppendUint64(nil, v)[:size] }

func chunk(id string, parts ...[]byte) []byte {
	body := slices.Concat(parts...)
	return slices.Concat([]byte(id), little(uint64(len(body)), 4), body, make([]byte, len(body)%2))
}

// file returns a WAV file of n samples a channel, with other chunks of odd length around them.
func (f format) file(n int, signal func(i, channel int) float64) []byte {
	var data []byte
	for i := range n * f.channels {
		v := signal(i/f.channels, i%f.channels)
		word := uint64(int64(math.Round(math.Ldexp(v, f.bits-1))))
		switch {
		case f.tag == float && f.bits == 32:
			word = uint64(math.Float32bits(float32(v)))
		case f.tag == float:
			word = math.Float64bits(v)
		case f.bits == 8:
			word += 128
		}
		data = append(data, little(word, f.bits/8)...)
	}
	tag, bits, frame := little(uint64(f.tag), 2), little(uint64(f.bits), 2), uint64(f.channels*f.bits/8)
	var extension []byte
	if f.extensible {
		tag, extension = little(extensibleTag, 2), slices.Concat(little(22, 2), bits, little(0, 4), tag, []byte(guidTail))
	}
	return chunk("RIFF", []byte("WAVE"), chunk("JUNK", []byte("odd")),
		chunk("fmt ", tag, little(uint64(f.channels), 2), little(testRate, 4), little(testRate*frame, 4), little(frame, 2), bits, extension),
		chunk("data", data), chunk("LIST", []byte("INFO"), chunk("INAM", []byte("a tone\x00"))))
}

var mono16 = format{tag: integer, bits: 16, channels: 1}

// tone is a sine wave in the middle of a bin. Odd channels are inverted, so that a mix of two would be silent.
func tone(bin int, amplitude float64) func(i, channel int) float64 {
	return func(i, channel int) float64 {
		return amplitude * math.Sin(2*math.Pi*float64(bin*i)/testWindow+math.Pi*float64(channel))
	}
}

func analysed(t *testing.T, d *device.Device, file []byte) (g *spectrogram) {
	in, err := openSound(bytes.NewReader(file))
	require.NoError(t, err)
	devtest.RanKernel(t, d, func() error {
		g, err = analyse(d, in, testWindow)
		return err
	})
	return g
}

func TestEveryFormatGivesTheTone(t *testing.T) {
	d := devtest.Open(t)
	for _, f := range []format{
		{integer, 8, 1, false}, {integer, 16, 2, false}, {integer, 24, 1, false}, {integer, 32, 2, false},
		{integer, 24, 6, true}, {float, 32, 1, false}, {float, 32, 2, true}, {float, 64, 1, false},
	} {
		t.Run(fmt.Sprintf("%+v", f), func(t *testing.T) {
			amplitude := 0.5
			if f.tag == float {
				amplitude = 3 // Past full scale, as an editor may leave it.
			}
			g := analysed(t, d, f.file(4097, tone(31, amplitude)))
			require.InDelta(t, 4097.0/testRate, g.seconds, 1e-12)
			middle := g.columns[len(g.columns)/2]
			require.InEpsilon(t, amplitude*amplitude, middle[31], 0.01)
			require.Less(t, max(slices.Max(middle[:30]), slices.Max(middle[33:])), float32(1e-5))
		})
	}
}

func TestLongRecordingKeepsAClickInPlace(t *testing.T) {
	const samples, click = 2*batchSamples + 77, batchSamples // The click is on a seam between batches.
	steady := tone(20, 0.25)
	file := mono16.file(samples, func(i, _ int) float64 {
		if i == click {
			return 0.5
		}
		return steady(i, 0)
	})
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		g := analysed(t, d, file)
		require.LessOrEqual(t, len(g.columns), maxColumns)
		for i := 1; i < len(g.columns)-1; i++ {
			require.InEpsilon(t, 0.25*0.25, g.columns[i][20], 0.01, "column %d", i)
			require.Equal(t, i == click/(testWindow/2)/g.framesPerColumn, g.columns[i][100] > 1e-6, "column %d", i)
		}
	})
}

// drawn runs the program on a file, and returns what it printed.
func drawn(t *testing.T, file []byte) string {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("in.wav", file, 0o600))
	var printed bytes.Buffer
	require.NoError(t, run(&printed, "in.wav", "", testWindow))
	require.FileExists(t, "in-spectrogram.png")
	return printed.String()
}

func TestPictureShowsTheToneAtItsHeight(t *testing.T) {
	require.Contains(t, drawn(t, mono16.file(testRate, tone(96, 0.5))), "loudest: 3072 Hz, at -6.0 dB")
	file, err := os.ReadFile("in-spectrogram.png")
	require.NoError(t, err)
	img, err := png.Decode(bytes.NewReader(file))
	require.NoError(t, err)

	// Between the axes all is black but the tone, which is three quarters of the way up.
	var black []int
	for y := range height {
		if color.GrayModel.Convert(img.At(width/3, y)) == (color.Gray{}) {
			black = append(black, y)
		}
	}
	top, bottom := black[0], black[len(black)-1]
	require.Greater(t, bottom-top, height/2)
	require.Greater(t, color.GrayModel.Convert(img.At(width/3, top+(bottom-top)/4)).(color.Gray).Y, uint8(240))
}

func TestOddRecordings(t *testing.T) {
	require.Contains(t, drawn(t, mono16.file(1, func(int, int) float64 { return 0.5 })), "0.00012207 s at 8192 Hz")
	require.Contains(t, drawn(t, mono16.file(500, tone(1, 0))), "silent")
	require.Contains(t, drawn(t, mono16.file(testRate, tone(9, 0.5))[:5001]), "the header promises 1s")
}

func TestRefusals(t *testing.T) {
	t.Chdir(t.TempDir())
	good := mono16.file(100, tone(9, 0.5))
	for _, c := range []struct {
		file   []byte
		output string
		window int
		cause  string
	}{
		{good, "in.wav", testWindow, "is the input"},
		{good, "out.png", 255, "-window must be an even number"},
		{good[:30], "out.png", testWindow, "corrupt"},
		{[]byte("ID3 and then an MP3 stream"), "out.png", testWindow, "not a RIFF"},
		{format{adpcm, 16, 1, false}.file(100, tone(9, 0.5)), "out.png", testWindow, "unsupported format"},
		{format{float, 32, 1, false}.file(100, tone(9, math.NaN())), "out.png", testWindow, "sample 0 is NaN"},
		{chunk("RIFF", good[8:48], chunk("data")), "out.png", testWindow, "no samples"},
	} {
		require.NoError(t, os.WriteFile("in.wav", c.file, 0o600))
		require.ErrorContains(t, run(io.Discard, "in.wav", c.output, c.window), c.cause)
		require.NoFileExists(t, "out.png")
		after, err := os.ReadFile("in.wav")
		require.NoError(t, err)
		require.Equal(t, c.file, after)
	}
}
