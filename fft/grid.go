package fft

import (
	"slices"

	kernel "github.com/clnum/clnum/kernels/fft"
)

// grid is a Fourier transform along several axes, from which real and complex plans and convolutions take their jobs.
type grid struct {
	rank int
	axes []int // In the order of a forward transform. If the data is real, the first is halved.
	real bool
	// shape has the transform's lengths. Along each axis the input fills the first `given` points, and the output is
	// the `kept` points from `start` on. Signals that are all padding, or not kept, are never transformed.
	shape, given, start, kept perAxis
}

func newGrid(shape, axes []int, isReal bool) *grid {
	all := perAxisOf(shape)
	g := &grid{rank: len(shape), real: isReal, shape: all, given: all, kept: all}
	// An axis of length 1 is its own transform, but one job must be left to convert or copy the data.
	for i, axis := range axes {
		if shape[axis] > 1 || i == 0 && isReal {
			g.axes = append(g.axes, axis)
		}
	}
	if g.axes == nil {
		g.axes = axes[:1]
	}
	return g
}

// points returns the product of the transform's lengths.
func (g *grid) points() float64 {
	n := 1.0
	for _, axis := range g.axes {
		n *= float64(g.shape[axis])
	}
	return n
}

// spectrumShape returns the shape after a forward transform.
func (g *grid) spectrumShape() perAxis {
	shape := g.shape
	if g.real {
		shape[g.axes[0]] = shape[g.axes[0]]/2 + 1
	}
	return shape
}

// job returns the job for axis number i, with no sides. The axes after it have the given extents.
func (g *grid) job(i int, later perAxis) job {
	axis := g.axes[i]
	j := job{Points: g.shape[axis], rank: g.rank, axis: axis, shape: g.spectrumShape(), scale: 1}
	for _, other := range g.axes[i+1:] {
		j.shape[other] = later[other]
	}
	if g.real && i == 0 {
		j.Kind = kernel.Fourier
	}
	return j
}

// signalIn returns the side from which a job reads signals, padded to its length.
func (g *grid) signalIn(j *job, from side) side {
	from = from.placed(j.axis, 0, g.given[j.axis], j.Points)
	if j.Kind == kernel.Fourier {
		return from.with(kernel.Samples)
	}
	return from
}

// signalOut returns the side to which a job writes signals that it has as conjugates.
func (g *grid) signalOut(j *job, to side) side {
	to = to.placed(j.axis, g.start[j.axis], g.kept[j.axis], j.Points)
	if j.Kind == kernel.Fourier {
		return to.with(kernel.Samples)
	}
	return to.conjugated()
}

// forward returns the jobs that transform the first count axes.
func (g *grid) forward(to, from side, count int) (jobs []job) {
	for i := range count {
		j := g.job(i, g.given)
		if j.in, j.out = g.signalIn(&j, from), to; j.Kind == kernel.Fourier {
			j.out.Step = kernel.Bins
		}
		jobs, from = append(jobs, j), to
	}
	return jobs
}

// inverse returns the jobs that undo forward. All but the last write to via.
func (g *grid) inverse(to, via, from side, count int) (jobs []job) {
	for i := range slices.Backward(g.axes[:count]) {
		if i == 0 {
			via = to
		}
		j := g.job(i, g.kept)
		if j.in, j.out = from.conjugated(), g.signalOut(&j, via); j.Kind == kernel.Fourier {
			j.in = from.with(kernel.Bins)
		}
		jobs, from = append(jobs, j), via
	}
	return jobs
}

// transform is the recipe of a real or complex plan.
func (g *grid) transform(scaling Scaling) recipe {
	return func(l layout) []job {
		via := l.dst
		switch {
		case !l.inverse:
			return scaled(g.forward(l.dst, l.src, len(g.axes)), scaling.factor(g.points(), false))
		case g.real && l.inPlace:
			via = l.src
		case g.real:
			via = dense(work, g.spectrumShape(), l.src.order(g.rank))
		}
		return scaled(g.inverse(l.dst, via, l.src, len(g.axes)), scaling.factor(g.points(), true))
	}
}

// scaled makes the last of the jobs multiply by a factor.
func scaled(jobs []job, factor float64) []job {
	jobs[len(jobs)-1].scale = factor
	return jobs
}
