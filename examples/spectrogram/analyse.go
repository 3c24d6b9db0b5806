package main

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/dsp/window"
	"gonum.org/v1/gonum/floats"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/fft"
)

const (
	batchSamples = 1 << 19 // Enough to keep a device busy.
	maxColumns   = 2048
)

// spectrogram holds the greatest power in each frequency bin over each span of
// time. A sine wave at full scale has a power of 1.
type spectrogram struct {
	columns         [][]float32
	framesPerColumn int

	seconds, hopSeconds, binHertz float64
}

// analyse transforms frames of n samples. Frame i is centred on sample i·n/2.
func analyse(dev *device.Device, in *sound, n int) (*spectrogram, error) {
	hop, channels := n/2, in.Channels
	frames := max(batchSamples/(n*channels), 1)
	length, bins := (frames+1)*hop, n/2+1 // The first hop is left from the batch before.
	plan, err := fft.NewShortTime[float32, complex64](dev, []int{channels, length}, hann(n), hop, fft.Valid)
	if err != nil {
		return nil, err
	}
	defer plan.Close()
	s := dev.Stream()
	interleaved, err := device.New[float32](s, length, channels)
	if err != nil {
		return nil, err
	}
	defer interleaved.Close()
	spectra, err := device.New[complex64](s, frames, channels, bins)
	if err != nil {
		return nil, err
	}
	defer spectra.Close()

	rate := float64(in.SampleRate)
	gram := &spectrogram{framesPerColumn: 1, hopSeconds: float64(hop) / rate, binHertz: rate / float64(n)}
	samples, values := make([]float32, interleaved.Len()), make([]complex64, spectra.Len())
	for first, got := 0, frames*hop; got == frames*hop; first += frames {
		copy(samples, samples[frames*hop*channels:])
		if got, err = in.read(samples[hop*channels:]); err != nil {
			return nil, err
		}
		if err := interleaved.Set(s, samples); err != nil {
			return nil, err
		}
		// The plan wants the channels first, and views put them there without moving anything.
		if err := plan.Forward(s, spectra.Permute(1, 0, 2), interleaved.T()); err != nil {
			return nil, err
		}
		if err := spectra.Download(s, values); err != nil {
			return nil, err
		}
		for row := range min(frames, (got+hop-1)/hop+1) * channels {
			gram.add(first+row/channels, values[row*bins:][:bins])
		}
	}
	if in.position == 0 {
		return nil, errors.New("the file holds no samples")
	}
	gram.seconds = float64(in.position) / rate
	return gram, nil
}

// hann returns the Hann window, scaled so that a sine wave's bin holds its amplitude. gonum's ends on a second zero,
// which is cut off so that the window's period is n.
func hann(n int) []float64 {
	weights := window.NewValues(window.Hann, n+1)[:n]
	floats.Scale(4/float64(n), weights)
	return weights
}

// add takes in a spectrum. Frames must come in order.
func (g *spectrogram) add(frame int, spectrum []complex64) {
	if frame/g.framesPerColumn == maxColumns {
		g.halve()
	}
	if frame/g.framesPerColumn == len(g.columns) {
		g.columns = append(g.columns, make([]float32, len(spectrum)))
	}
	column := g.columns[len(g.columns)-1]
	for bin, z := range spectrum {
		column[bin] = max(column[bin], real(z)*real(z)+imag(z)*imag(z))
	}
}

// halve merges neighbouring columns. Doing so on the way means that the length
// need not be known, and a file that was written to a pipe misstates it.
func (g *spectrogram) halve() {
	half := len(g.columns) / 2
	for i := range half {
		g.columns[i] = g.columns[2*i]
		for bin, power := range g.columns[2*i+1] {
			g.columns[i][bin] = max(g.columns[i][bin], power)
		}
	}
	g.columns, g.framesPerColumn = g.columns[:half], 2*g.framesPerColumn
}

// peak returns the greatest power and its bin.
func (g *spectrogram) peak() (bin int, power float32) {
	for _, column := range g.columns {
		for b, p := range column {
			if p > power {
				bin, power = b, p
			}
		}
	}
	return bin, power
}

func decibels(power float32) float64 { return 10 * math.Log10(float64(power)) }
