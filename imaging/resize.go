package imaging

import (
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// Resize scales src to the width and height of dst. When it shrinks an axis, every interpolation but [Nearest] widens
// its weights to match, so fine patterns do not alias. At the edges, the weights that fall inside add up to 1.
func Resize[T Sample](s *device.Stream, dst, src device.Array[T], interpolation Interpolation) error {
	c := begin(s, "Resize", args.View(dst), args.View(src))
	from := c.input("src", args.View(src))
	to := c.resampled(args.View(dst), &from)
	if interpolation < Nearest || interpolation > Area {
		c.keep(fmt.Errorf("interpolation: %d is not Nearest, Linear, Cubic, Lanczos or Area", interpolation))
	}
	if c.err == nil && to.Len() > 0 {
		c.resize(to, from, newScaling(interpolation, from.width(), to.width()), newScaling(interpolation, from.height(), to.height()))
	}
	return c.end()
}

// resampled checks dst, which may have any width and height.
func (c *call) resampled(dst engine.View, src *picture) picture {
	p := c.output("dst", dst)
	switch {
	case c.err != nil:
	case p.channels() != src.channels():
		c.keep(misshapen("dst", dst.Dims(), "it must have the channels of src, which is %v", src.Dims()))
	case src.Len() == 0 && p.Len() > 0:
		c.keep(misshapen("src", src.Dims(), "it has no pixels to fill dst with"))
	}
	return p
}

// hostLine stands for the parameter LINE on the host, where it only bounds the work of lopsided scalings.
const hostLine = 4096

// longestSum is the most terms in one sum. Longer ones lose whole levels in float32.
const longestSum = 4096

func (c *call) resize(dst, src picture, across, down scaling) {
	if c.err != nil {
		return
	}
	if down.taps > longestSum && down.pieces == 1 {
		down.pieces = engine.CeilDiv(down.taps, longestSum)
		pieces := picture{View: c.alloc(kernels.Float32, down.to*down.pieces, src.width(), src.channels())}
		c.resize(pieces, src, unscaled(src.width()), down)
		c.resize(dst, pieces, across, newScaling(Area, pieces.height(), down.to))
		return
	}
	var k kernel
	line := hostLine
	if !c.onHost() {
		if k = c.kernel(kernels.ImageResize); c.err != nil {
			return
		}
		line = k.Params["LINE"] - k.Params["WIDTH"] // A tile starts anywhere within a pack.
	}
	room := line / src.channels()
	if across.taps > room/2 {
		// Nothing limits the taps down the columns, so the rows shrink first, as columns.
		narrow := picture{View: c.alloc(kernels.Float32, dst.width(), src.height(), src.channels())}
		c.resize(narrow, src.transposed(), unscaled(src.height()), across)
		c.resize(dst, narrow.transposed(), unscaled(dst.width()), down)
		return
	}
	columns, rows := c.upload(across), c.upload(down)
	c.render(dst, src, func(dst, src picture) {
		if c.onHost() {
			c.resizeOnHost(dst, src, hostData[float32](c, columns.Buf), hostData[float32](c, rows.Buf))
			return
		}
		tile := min((room-across.taps)*across.to/across.from+1, line)
		k.launch(&dst, &src, dst.width(), tile, k.Params["ROWS"],
			engine.In(columns.Buf), engine.Int(across.taps), engine.In(rows.Buf), engine.Int(rows.Shape[0]-1), engine.Int(tile))
	})
}

func (c *call) resizeOnHost(dst, src picture, across, down []float32) {
	from, channels := c.raster(src), src.channels()
	line, sums := make([]float32, src.length()), make([]float32, src.length())
	c.eachRow(dst, func(y int, row []float32) {
		fill(sums, minusZero)
		for i, at := int(down[y]), y+dst.height(); at < len(down); i, at = i+1, at+dst.height() {
			if down[at] != 0 {
				from.read(line, i, 0)
				addScaled(sums, down[at], line)
			}
		}
		fill(row, minusZero)
		for x := range dst.width() {
			for i, at := int(across[x]), x+dst.width(); at < len(across); i, at = i+1, at+dst.width() {
				if across[at] != 0 {
					addScaled(row[x*channels:][:channels], across[at], sums[i*channels:])
				}
			}
		}
	})
}

// scaling is the table of one axis, as kernels/imaging/resize.cl describes it. Distances are counted in steps of
// 1/(2·to) of an input pixel, which makes them whole numbers.
type scaling struct {
	in             Interpolation
	from, to, taps int
	reach          int // The distance at which weights end.
	pieces         int // The outputs that share the taps of each. Their mean is the whole.
}

func unscaled(n int) scaling { return newScaling(Nearest, n, n) }

func newScaling(in Interpolation, from, to int) scaling {
	s := scaling{in: in, from: from, to: to, pieces: 1}
	switch {
	case in == Nearest || from == to:
		s.in, s.reach = Nearest, to
	case in == Area:
		s.reach = from + to
	default:
		s.reach = in.radius() * 2 * max(from, to)
	}
	s.taps = min(engine.CeilDiv(s.reach, to), from)
	return s
}

func (s scaling) weights() ([]float32, []int) {
	taps, outputs := engine.CeilDiv(s.taps, s.pieces), s.to*s.pieces
	values, curve := make([]float32, (1+taps)*outputs), make([]float64, s.taps)
	for x := range s.to {
		centre := (2*x+1)*s.from - s.to
		first := min(max(centre-s.reach+2*s.to, 0)/(2*s.to), s.from-s.taps)
		for k := range curve {
			distance := 2*s.to*(first+k) - centre
			curve[k] = s.weight(min(max(distance, -distance), s.reach))
		}
		mean := floats.Sum(curve) / float64(s.pieces)
		for piece := range s.pieces {
			// The last piece may be short, and then starts early, with weights of 0.
			column, start := values[x*s.pieces+piece:], min(piece*taps, s.taps-taps)
			column[0] = float32(first + start)
			for k := piece * taps; k < start+taps; k++ {
				column[(1+k-start)*outputs] = float32(curve[k] / mean)
			}
		}
	}
	return values, []int{1 + taps, outputs}
}

func (s scaling) weight(distance int) float64 {
	if s.in == Area {
		return float64(min(s.reach-distance, 2*min(s.from, s.to)))
	}
	return s.in.weight(float64(distance) / float64(2*max(s.from, s.to)))
}
