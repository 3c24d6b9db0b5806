package imaging

import (
	"image"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
)

// Erode sets dst[p] to the least src[p + q], for the offsets q of the element. It passes over NaN, as C's fmin does.
func Erode[T Sample](s *device.Stream, dst, src device.Array[T], element Element, border Border) error {
	return morph(s, "Erode", dst, src, element, border, erosion)
}

// Dilate sets dst[p] to the greatest src[p − q], for the offsets q of the element. It passes over NaN.
func Dilate[T Sample](s *device.Stream, dst, src device.Array[T], element Element, border Border) error {
	return morph(s, "Dilate", dst, src, element, border, dilation)
}

// Opening is [Erode] and then [Dilate]. It removes bright details in which the element does not fit.
func Opening[T Sample](s *device.Stream, dst, src device.Array[T], element Element, border Border) error {
	return morph(s, "Opening", dst, src, element, border, erosion, dilation)
}

// Closing is [Dilate] and then [Erode]. It fills dark details in which the element does not fit.
func Closing[T Sample](s *device.Stream, dst, src device.Array[T], element Element, border Border) error {
	return morph(s, "Closing", dst, src, element, border, dilation, erosion)
}

// step is a step of morphology, as the weight that the fold of extremes takes for it.
type step float32

const erosion, dilation step = 1, -1

func morph[T Sample](s *device.Stream, name string, dst, src device.Array[T], e Element, border Border, steps ...step) error {
	c, to, from := beginFilter(s, name, border, args.View(dst), args.View(src))
	if !c.keep(e.check()) {
		return c.end()
	}
	if len(steps) == 2 {
		between := from
		between.View = c.alloc(from.Buf.Type, from.Dims()...)
		c.step(between, from, e, steps[0])
		from = between
	}
	c.step(to, from, e, steps[len(steps)-1])
	return c.end()
}

func (c *call) step(dst, src picture, e Element, which step) {
	anchor := centre(e.width, e.height)
	if which == dilation {
		anchor = image.Pt(e.width-1, e.height-1).Sub(anchor)
	}
	if e.mask == "" {
		c.separable(dst, src, extreme, c.upload(flat{e.width, float32(which)}), c.upload(flat{e.height, float32(which)}), anchor)
		return
	}
	weights := c.upload(members{e, which})
	if which == dilation {
		weights = weights.Reverse(0).Reverse(1)
	}
	c.slide(dst, src, extreme, weights, anchor)
}

// members is the table of an element that has a mask.
type members struct {
	Element
	step step
}

func (m members) weights() ([]float32, []int) {
	values := make([]float32, len(m.mask))
	for i := range values {
		values[i] = float32(m.mask[i]) * float32(m.step)
	}
	return values, []int{m.height, m.width}
}
