package main

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	wav "github.com/tphakala/go-wav"
	"github.com/tphakala/go-wav/pcm"
)

// sound is a WAV file that is being read.
type sound struct {
	wav.StreamInfo
	decoder  *pcm.Decoder
	raw      []byte
	position int // Samples read from each channel.
}

func openSound(r io.Reader) (*sound, error) {
	decoder, err := pcm.NewDecoder(r)
	if err != nil {
		return nil, err
	}
	return &sound{StreamInfo: decoder.Info(), decoder: decoder}, nil
}

// read fills dst with the next samples, channels interleaved, and with silence
// past the end. It returns how many each channel had.
func (s *sound) read(dst []float32) (int, error) {
	size := s.BytesPerSample()
	s.raw = slices.Grow(s.raw[:0], len(dst)*size)[:len(dst)*size]
	bytes, err := io.ReadFull(s.decoder, s.raw)
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return 0, err
	}
	n := bytes / s.BytesPerFrame()
	for i := range n * s.Channels {
		dst[i] = s.value(s.raw[i*size:][:size])
		if level := math.Abs(float64(dst[i])); !(level <= math.MaxInt32) {
			return 0, fmt.Errorf("sample %d is %v, which is no level of sound", s.position+i/s.Channels, dst[i])
		}
	}
	clear(dst[n*s.Channels:])
	s.position += n
	return n, nil
}

// value scales a sample so that full scale is 1. The decoder can convert only to
// integers, which would clip a floating-point file that goes past full scale.
func (s *sound) value(b []byte) float32 {
	switch {
	case s.Format == wav.SampleFormatFloat && len(b) == 4:
		return math.Float32frombits(binary.LittleEndian.Uint32(b))
	case s.Format == wav.SampleFormatFloat:
		return float32(math.Float64frombits(binary.LittleEndian.Uint64(b)))
	case len(b) == 1:
		return (float32(b[0]) - 128) / 128
	}
	var word uint32
	for _, octet := range b {
		word = word>>8 | uint32(octet)<<24
	}
	return float32(int32(word)) / (1 << 31)
}
