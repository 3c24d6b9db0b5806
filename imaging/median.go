package imaging

import (
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/kernels"
)

// Median sets each sample to the median of the side×side samples around it, for an odd side. −0 counts as less than
// +0, and NaN as more than +Inf.
func Median[T Sample](s *device.Stream, dst, src device.Array[T], side int, border Border) error {
	c, to, from := beginFilter(s, "Median", border, args.View(dst), args.View(src))
	if c.between("side", side, MaxMedian); side%2 == 0 {
		c.keep(fmt.Errorf("side: %d is not odd", side))
	}
	c.render(to, from, func(dst, src picture) {
		if c.onHost() {
			c.medianOnHost(dst, src, side)
			return
		}
		k, reads := c.kernel(kernels.ImageMedian), side*side
		if side != 3 { // The square is read once for each bit of a sample.
			reads *= 8 * src.Buf.Type.Size()
		}
		k.inPieces(dst, reads, func(dst picture, corner image.Point) {
			k.launchRows(&dst, &src, dst.length(), windowArg(side, side, centre(side, side).Sub(corner)))
		})
	})
	return c.end()
}

func (c *call) medianOnHost(dst, src picture, side int) {
	from, channels := c.raster(src), src.channels()
	length := (src.width() + side - 1) * channels
	lines, square := make([]float32, side*length), make([]int32, 0, side*side)
	c.eachRow(dst, func(y int, row []float32) {
		for i := range side {
			from.fetch(lines[i*length:][:length], y+i-side/2, -side/2)
		}
		for j := range row {
			square = square[:0]
			for i := range side {
				for k := range side {
					square = append(square, key(lines[i*length+j+k*channels]))
				}
			}
			slices.Sort(square)
			row[j] = math.Float32frombits(uint32(flip(square[len(square)/2])))
		}
	})
}

// key returns an integer that sorts as the median sorts v.
func key(v float32) int32 {
	if v != v {
		return math.MaxInt32
	}
	return flip(int32(math.Float32bits(v)))
}

// flip reverses the order of the negative numbers, and undoes itself.
func flip(bits int32) int32 { return bits ^ bits>>31&math.MaxInt32 }
