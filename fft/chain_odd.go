package fft

import (
	"github.com/clnum/clnum/internal/dft"
	kernel "github.com/clnum/clnum/kernels/fft"
)

// oddChain returns the passes of a real job of odd and smooth length, which kernels/fft/odd.cl describes.
//
// The first pass reads a real sequence and keeps half of its bins, and the others work in place. So scratch memory
// holds the signals once, and one more real for each transform of the first pass.
func (j job) oddChain(v kernel.Variant) (links []link) {
	sequence := j.in
	if j.Kind != kernel.Fourier || j.in.Step == kernel.Bins {
		sequence, links = j.out.with(kernel.Samples), j.loadOdd()
	}
	radices := dft.Split(j.Points, j.Points-1)
	passes, rows := j.halfPasses(sequence, radices)
	for radices[0] > kernel.LargestPrime && !takesAll(v, passes) {
		radices = dft.Split(j.Points, radices[0]-1)
		passes, rows = j.halfPasses(sequence, radices)
	}
	j.in = rows
	store := j.sweep(kernel.StoreOdd)
	store.chore.Radices = radices
	return append(append(links, passes...), store)
}

// loadOdd returns the sweeps that leave the real sequence in the job's output.
func (j job) loadOdd() []link {
	to := j.out.with(kernel.Samples)
	j.out, j.scale = to, 1
	if !j.inPlace {
		return []link{j.sweep(kernel.LoadOdd)}
	}
	// The load reorders, so it cannot work in place.
	j.out = j.realScratch(staged, j.Points)
	load := j.sweep(kernel.LoadOdd)
	j.Ortho = false
	return []link{load, j.copying(to, j.out)}
}

// halfPasses returns the passes of these lengths that transform a real sequence, and the rows that they leave.
func (j *job) halfPasses(sequence side, radices []int) (links []link, rows side) {
	s := stage{1, radices[0], j.Points / radices[0]}
	width := s.radix/2 + 1
	rows = j.scratch(staged, width*s.left)
	in, column := sequence.strides[j.axis], rows.strides[j.axis]
	row := width * column

	pass := j.inner()
	pass.in, pass.out = sequence, rows.with(kernel.Twiddle)
	pass.out.Bounds.Limit = width * s.left
	links = []link{pass.linkOver(s, s.left*in, column, dimension{count: s.left, in: in, out: row, slide: 1})}
	links[0].Kind = kernel.Fourier

	for _, radix := range radices[1:] {
		s = stage{j.Points / radices[0] / s.left, radix, s.left / radix}
		if pass.in, pass.out = rows, rows; s.left > 1 {
			pass.out.Step = kernel.Twiddle
		}
		gap := s.left * row
		links = append(links, pass.linkOver(s, gap, gap, dimension{count: width, in: column, out: column},
			dimension{count: s.left, in: row, out: row, slide: 1}, dimension{count: s.done, in: radix * gap, out: radix * gap}))
	}
	return links, rows
}

func takesAll(v kernel.Variant, links []link) bool {
	for i := range links {
		if !v.Takes(&links[i].Pass) {
			return false
		}
	}
	return true
}
