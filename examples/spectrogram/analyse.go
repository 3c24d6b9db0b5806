package main

import (
	"errors"
	"math"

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
	shape := []int{frames, channels, n}
	plan, err := fft.NewPlan[complex64](dev, shape, fft.Axes(2))
	if err != nil {
		return nil, err
	}
	defer plan.Close()
	s := dev.Stream()
	batch, err := device.New[complex64](s, shape...)
	if err != nil {
		return nil, err
	}
	defer batch.Close()

	rate := float64(in.SampleRate)
	gram := &spectrogram{framesPerColumn: 1, hopSeconds: float64(hop) / rate, binHertz: rate / float64(n)}
	window, values := hann(n), make([]complex64, batch.Len())
	samples := make([]float32, (frames+1)*hop*channels) // The first hop is left from the batch before.
	for first, got := 0, frames*hop; got == frames*hop; first += frames {
		copy(samples, samples[frames*hop*channels:])
		if got, err = in.read(samples[hop*channels:]); err != nil {
			return nil, err
		}
		for row := range frames * channels {
			start := row/channels*hop*channels + row%channels
			for i, weight := range window {
				values[row*n+i] = complex(weight*samples[start+i*channels], 0)
			}
		}

		if err := batch.Set(s, values); err != nil {
			return nil, err
		}
		if err := plan.Forward(s, batch, batch); err != nil {
			return nil, err
		}
		if err := batch.Download(s, values); err != nil {
			return nil, err
		}

		// The upper half of a real signal's spectrum mirrors the lower.
		for row := range min(frames, (got+hop-1)/hop+1) * channels {
			gram.add(first+row/channels, values[row*n:][:n/2+1])
		}
	}
	if in.position == 0 {
		return nil, errors.New("the file holds no samples")
	}
	gram.seconds = float64(in.position) / rate
	return gram, nil
}

// hann returns the Hann window, scaled so that a sine wave's bin holds its amplitude.
func hann(n int) []float32 {
	window := make([]float32, n)
	for i := range window {
		window[i] = float32((1 - math.Cos(2*math.Pi*float64(i)/float64(n))) * 2 / float64(n))
	}
	return window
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
