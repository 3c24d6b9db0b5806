package fft

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/clnum/clnum/internal/engine"
	kernel "github.com/clnum/clnum/kernels/fft"
)

const (
	// A block of a long signal is this many times the filter's length, so that at most a quarter of the work is overlap.
	blockFilters = 4
	// shortestBlock keeps the fixed cost of a block small beside its transform.
	shortestBlock = 512
)

// convolver is the geometry of a convolution.
type convolver struct {
	*grid
	filter *grid // The transform of the filter, padded to the same lengths.
	// If hop is not 0, the one axis goes by overlap-save: blocks of the transform's length start hop apart, the first
	// of them lead points before the signal.
	hop, lead int
	// If echo is not 0, a circular convolution along the one axis is padded to a smooth length of at least twice its own.
	// The filter then stands a second time at echo, which is one period before the start.
	echo int
}

// newConvolver takes a signal and a filter of one rank. The host has butterflies of any prime, so it takes no echo.
func newConvolver(signal operand, filter []int, mode Mode, o options, host bool) (*convolver, error) {
	if mode < Full || mode > Circular {
		return nil, fmt.Errorf("there is no mode %d", mode)
	}
	if o.scaling != Unscaled {
		return nil, errors.New("a convolution takes no Norm")
	}
	axes, isReal := lastFirst(o.axes), !signal.typ.IsComplex()
	lengths, padded := slices.Clone(signal.shape), slices.Clone(filter)
	var c convolver
	var start, kept perAxis
	for axis, n := range signal.shape {
		k, transformed := filter[axis], slices.Contains(axes, axis)
		if err := checkFilter(signal.shape, filter, axis, transformed, mode); err != nil {
			return nil, err
		}
		if !transformed {
			if n == 1 {
				lengths[axis] = k
			}
			kept[axis] = lengths[axis]
			continue
		}
		start[axis], kept[axis] = mode.span(n, k)
		if mode != Circular {
			// What wraps round must miss the points that are kept.
			lengths[axis] = fastLength(max(n+k-1-start[axis], start[axis]+kept[axis], k), isReal && axis == axes[0])
		} else if len(axes) == 1 && !host && kernel.PassedLength(n) != n {
			lengths[axis] = fastLength(2*n, isReal)
			c.echo = lengths[axis] - n
		}
		block := 1 << bits.Len(uint(max(blockFilters*k, shortestBlock)-1))
		if mode != Circular && len(axes) == 1 && lengths[axis] > 2*block {
			c.hop, c.lead = block-k+1, k-1-start[axis]
			lengths[axis], start[axis] = block, k-1
		}
		padded[axis] = lengths[axis]
	}
	c.grid, c.filter = newGrid(lengths, axes, isReal), newGrid(padded, axes, isReal)
	c.given, c.start, c.kept, c.filter.given = perAxisOf(signal.shape), start, kept, perAxisOf(filter)
	return &c, nil
}

func checkFilter(signal, filter []int, axis int, transformed bool, mode Mode) error {
	var why string
	switch n, k := signal[axis], filter[axis]; {
	case !transformed && k != n && k != 1 && n != 1:
		why = fmt.Sprintf("does not broadcast against the signal's %v", signal)
	case transformed && k == 0:
		why = "is empty"
	case transformed && k > n && (mode == Valid || mode == Circular):
		why = fmt.Sprintf("is longer than the signal's %v, which only Full and Same allow", signal)
	default:
		return nil
	}
	return fmt.Errorf("filter: %w: on axis %d, %v %s", engine.ErrShape, axis, filter, why)
}

// span returns the part of the full convolution of n points with k that m keeps.
func (m Mode) span(n, k int) (start, count int) {
	switch m {
	case Full:
		return 0, n + k - 1
	case Same:
		return (k - 1) / 2, n
	case Valid:
		return k - 1, n - k + 1
	default:
		return 0, n
	}
}

// fastLength is [NextFastLen], made even for an axis that is to be halved.
func fastLength(n int, halved bool) int {
	if halved {
		return 2 * NextFastLen(engine.CeilDiv(n, 2))
	}
	return NextFastLen(n)
}

func (c *convolver) filterJobs(l layout) []job {
	if c.echo == 0 {
		return c.filter.forward(l.dst, l.src, len(c.axes))
	}
	axis, twice := c.axes[0], *c.filter
	twice.given[axis] += c.echo
	both := dense(work, twice.given, rowMajor(c.rank))
	second := c.copy(both, l.src, c.filter.given)
	// The first copy goes on in zeros up to the second.
	first := second
	first.blockAxis, first.slide, first.shape[axis], first.in.Bounds.Limit = axis, 1, c.echo, c.filter.given[axis]
	second.out.offset += c.echo * both.strides[axis]
	return append([]job{first, second}, twice.forward(l.dst, both, 1)...)
}

// jobs transforms all axes but one, filters along that one, and undoes the others.
func (c *convolver) jobs(l layout) []job {
	last := len(c.axes) - 1
	j := c.job(last, c.given)
	j.filter = dense(spectrum, c.filter.spectrumShape(), rowMajor(c.rank)).with(kernel.Weigh)
	if c.hop != 0 {
		return scaled(c.inBlocks(j, l), 1/c.points())
	}
	in, out := l.src, l.dst
	if last > 0 {
		shape := c.spectrumShape()
		shape[j.axis] = max(c.given[j.axis], c.kept[j.axis])
		in = dense(work, shape, l.dst.order(c.rank))
		out = in
	}
	j.in, j.out = c.signalIn(&j, in), c.signalOut(&j, out)
	return scaled(slices.Concat(c.forward(in, l.src, last), []job{j}, c.inverse(l.dst, out, out, last)), 1/c.points())
}

// inBlocks gives the filtering job j one more batch axis: the blocks of overlap-save.
func (c *convolver) inBlocks(j job, l layout) (jobs []job) {
	axis, in := j.axis, l.src
	if l.inPlace { // A block would overwrite what the next must read.
		jobs = append(jobs, c.copy(dense(work, c.given, l.src.order(c.rank)), l.src, c.given))
		in = jobs[0].out
	}
	j.in, j.out = c.signalIn(&j, in), c.signalOut(&j, l.dst)
	j.in.offset -= c.lead * in.strides[axis]
	j.in.Bounds = kernel.Bounds{First: c.lead, Limit: c.lead + c.given[axis]}
	j.out.Bounds = kernel.Bounds{First: c.start[axis], Limit: c.start[axis] + c.kept[axis], Skip: c.start[axis]}
	j.blockAxis, j.slide, j.rank = c.rank, c.hop, c.rank+1
	j.shape[j.blockAxis] = engine.CeilDiv(c.kept[axis], c.hop)
	j.in.strides[j.blockAxis], j.out.strides[j.blockAxis] = c.hop*in.strides[axis], c.hop*l.dst.strides[axis]
	return append(jobs, j)
}

// copy returns a job that copies an array: a transform of one point, along an extra axis.
func (c *convolver) copy(to, from side, shape perAxis) job {
	j := job{Points: 1, rank: c.rank + 1, axis: c.rank, shape: shape, in: from, out: to, scale: 1}
	if c.real {
		j.Kind, j.in.Step, j.out.Step, j.out.size = kernel.Fourier, kernel.Samples, kernel.Samples, engine.CeilDiv(to.size, 2)
	}
	return j
}
