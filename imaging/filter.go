package imaging

import (
	"errors"
	"fmt"
	"image"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
)

// Convolve sets dst[y, x] = Σ weights[i, k]·src[y + (h−1)/2 − i, x + (w−1)/2 − k], for h×w weights. For a correlation,
// pass weights.Reverse(0).Reverse(1). Sums keep the scale of src, whatever the type of dst.
//
// Its time grows with h·w. Package fft convolves faster with large weights.
func Convolve[D, S Sample](s *device.Stream, dst device.Array[D], src device.Array[S], weights device.Array[float32], border Border) error {
	c, to, from := beginFilter(s, "Convolve", border, args.View(dst), args.View(src), args.View(weights))
	w := c.flipped("weights", args.View(weights), 2, MaxWindow)
	c.slide(to, from, weightedSum, c.apart(w, &to), centre(w.Shape[1], w.Shape[0]))
	return c.end()
}

// ConvolveSeparable is [Convolve] with weights[i, k] = down[i]·across[k]. Its time grows with their sum of lengths.
func ConvolveSeparable[D, S Sample](s *device.Stream, dst device.Array[D], src device.Array[S], across, down device.Array[float32], border Border) error {
	c, to, from := beginFilter(s, "ConvolveSeparable", border, args.View(dst), args.View(src), args.View(across), args.View(down))
	row, column := c.flipped("across", args.View(across), 1, MaxTaps), c.flipped("down", args.View(down), 1, MaxTaps)
	c.linear(to, from, c.apart(row, &to), c.apart(column, &to))
	return c.end()
}

// flipped checks a convolution's weights, and returns them in the order in which a window meets them.
func (c *call) flipped(name string, v engine.View, rank, most int) engine.View {
	if c.valid(name, &v) && (v.Rank != rank || v.Len() == 0 || max(v.Shape[0], v.Shape[rank-1]) > most) {
		c.keep(misshapen(name, v.Dims(), "it must be a %s with sides from 1 to %d", [...]string{1: "vector", 2: "matrix"}[rank], most))
	}
	for axis := range rank {
		v = v.Reverse(axis)
	}
	return v
}

func centre(width, height int) image.Point { return image.Pt(width/2, height/2) }

func (c *call) linear(dst, src picture, across, down engine.View) {
	c.separable(dst, src, weightedSum, across, down, centre(across.Len(), down.Len()))
}

// Gaussian blurs src with a standard deviation of sigma pixels. The weights reach ⌈3·sigma⌉ pixels each way, and add up
// to 1. A sigma of 0 copies src.
func Gaussian[T Sample](s *device.Stream, dst, src device.Array[T], sigma float64, border Border) error {
	c, to, from := beginFilter(s, "Gaussian", border, args.View(dst), args.View(src))
	if most := MaxTaps / 2 / bellReach; !(0 <= sigma && sigma <= float64(most)) {
		c.keep(fmt.Errorf("sigma: %v is not from 0 to %d", sigma, most))
	}
	weights := c.upload(bell(sigma))
	c.linear(to, from, weights, weights)
	return c.end()
}

// Box sets each pixel to the mean of the width×height pixels around it. An even side reaches further left, or up.
func Box[T Sample](s *device.Stream, dst, src device.Array[T], width, height int, border Border) error {
	c, to, from := beginFilter(s, "Box", border, args.View(dst), args.View(src))
	c.between("width", width, MaxTaps)
	c.between("height", height, MaxTaps)
	c.linear(to, from, c.upload(flat{width, 1 / float32(width)}), c.upload(flat{height, 1 / float32(height)}))
	return c.end()
}

// Sobel sets dx and dy to the 3×3 Sobel gradients of src, which are positive where it brightens to the right and
// downwards. A slope of one level a pixel gives 8. Either output may be the zero Array, and is then left out.
func Sobel[T Sample](s *device.Stream, dx, dy device.Array[float32], src device.Array[T], border Border) error {
	c := begin(s, "Sobel", args.View(dx), args.View(dy), args.View(src))
	from := c.bordered(args.View(src), border)
	var across, down picture // One that is left out is empty.
	across.Rank, down.Rank = 3, 3
	if dx.Device() != nil || dy.Device() == nil {
		across = c.outputLike("dx", args.View(dx), &from)
	}
	if dy.Device() != nil {
		down = c.outputLike("dy", args.View(dy), &from)
	}
	if c.err == nil && engine.Overlap(&across.View, &down.View) {
		c.keep(errors.New("dy: it shares elements with dx"))
	}
	from.View = c.apart(from.View, &across)
	slope, smooth := c.upload(triple{-1, 0, 1}), c.upload(triple{1, 2, 1})
	c.linear(across, from, slope, smooth)
	c.linear(down, from, smooth, slope)
	return c.end()
}
