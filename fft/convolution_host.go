package fft

import (
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
)

// mostHostBins bounds a spectrum that the host computes for a device. It admits the filter of any convolution that takes
// one pass, and is still far less work than compiling a program.
const mostHostBins = 1 << 16

// setFirstSpectrum is setSpectrum for a new plan. A device would compile a program for the filter alone, which a small
// filter does not repay, so the host transforms that. It waits for the filter, which only making a plan may do.
func (f *filtering) setFirstSpectrum(stream *device.Stream, spectrum, filter engine.View) (err error) {
	s, bins := (*engine.Stream)(stream), spectrum.Len()
	downloadable := filter.Contiguous() && !filter.Conj // Any other would need a program to copy it.
	if s.Device().IsHost() || bins == 0 || bins > mostHostBins || !downloadable {
		return f.setSpectrum(stream, spectrum, filter)
	}
	var data hostMemory[float64]
	if data[source], err = download(s, filter); err != nil {
		return err
	}
	data[destination], filter.Offset = make([]float64, 2*bins), 0

	k := f.spectrumCall(spectrum, filter)
	l := layout{dst: sideOf(destination, &k.dst), src: sideOf(source, &k.src)}
	l.src.offset = k.src.Offset
	h := newHost[float64]()
	for _, j := range f.prepare.recipe(l) {
		if data[j.out.store] == nil {
			data[j.out.store] = make([]float64, 2*j.out.size)
		}
		h.bind(j).run(&data)
	}
	return write(s, spectrum, data[destination])
}
