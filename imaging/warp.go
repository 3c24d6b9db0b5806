package imaging

import (
	"fmt"
	"math"

	"golang.org/x/image/math/f64"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// Warp fills dst so that the point (x, y) of src lands on (m[0]·x + m[1]·y + m[2], m[3]·x + m[4]·y + m[5]). The first
// pixel covers (0, 0) to (1, 1), as in golang.org/x/image/draw.
//
// The weights do not widen where m shrinks the image, so use [Resize] or [Gaussian] first if it shrinks much.
func Warp[T Sample](s *device.Stream, dst, src device.Array[T], m f64.Aff3, interpolation Interpolation, border Border) error {
	c := begin(s, "Warp", args.View(dst), args.View(src))
	from := c.bordered(args.View(src), border)
	to := c.resampled(args.View(dst), &from)
	if interpolation < Nearest || interpolation > Cubic {
		c.keep(fmt.Errorf("interpolation: %d is not Nearest, Linear or Cubic", interpolation))
	}
	back, err := backwards(m, to.width(), to.height(), interpolation)
	c.keep(err)
	taps := max(2*interpolation.radius(), 1)
	c.render(to, from, func(dst, src picture) {
		if c.onHost() {
			c.warpOnHost(dst, src, back, interpolation, taps)
		} else {
			c.kernel(kernels.ImageWarp).launchRows(&dst, &src, dst.width(), engine.Value(back), engine.Int(taps))
		}
	})
	return c.end()
}

const (
	fractionBits = 32
	farthest     = 1 << 28 // From the origin of src, in pixels. It keeps sums in fixed point from overflow.
)

// backwards returns the map from dst to src, as kernels/imaging/warp.cl describes it.
func backwards(m f64.Aff3, width, height int, in Interpolation) (fixed [8]int, err error) {
	det := m[0]*m[4] - m[1]*m[3]
	for axis, row := range [...][2]float64{{m[4] / det, -m[1] / det}, {-m[3] / det, m[0] / det}} {
		origin := -row[0]*m[2] - row[1]*m[5]
		reach := math.Abs(row[0])*float64(max(width, 1)) + math.Abs(row[1])*float64(max(height, 1)) + math.Abs(origin)
		if !(reach <= farthest) || math.IsInf(det, 0) {
			return fixed, fmt.Errorf("m: %v has no inverse that keeps dst within %d pixels of src", m, farthest)
		}
		if origin += (row[0] + row[1]) / 2; in != Nearest {
			origin -= 0.5
		}
		for i, v := range [...]float64{row[0], row[1], origin} {
			fixed[3*axis+i] = int(math.Round(math.Ldexp(v, fractionBits)))
		}
	}
	return fixed, nil
}

func (c *call) warpOnHost(dst, src picture, back [8]int, in Interpolation, taps int) {
	from, channels := c.raster(src), src.channels()
	// around returns the first pixel that counts at a position, and the weights from it on.
	around := func(position int) (first int, weights [4]float32) {
		first = position>>fractionBits - taps/4
		for k := range taps {
			weights[k] = float32(in.weight(math.Abs(float64(position-(first+k)<<fractionBits)) / (1 << fractionBits)))
		}
		return first, weights
	}
	line := make([]float32, taps*channels)
	c.eachRow(dst, func(y int, row []float32) {
		fill(row, minusZero)
		for x := range dst.width() {
			left, across := around(back[0]*x + back[1]*y + back[2])
			top, down := around(back[3]*x + back[4]*y + back[5])
			for i := range taps {
				from.fetch(line, top+i, left)
				for k := range taps {
					if weight := across[k] * down[i]; weight != 0 {
						addScaled(row[x*channels:][:channels], weight, line[k*channels:])
					}
				}
			}
		}
	})
}
