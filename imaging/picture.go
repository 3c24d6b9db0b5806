package imaging

import (
	"fmt"
	"image"
	"math"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// Sub returns the view of the pixels of a that lie in r, where the first pixel of a is at (0, 0). It has an error
// unless r lies inside a. A filter takes the edges of the view for those of the image.
func Sub[T Sample](a device.Array[T], r image.Rectangle) device.Array[T] {
	return a.Slice(0, r.Min.Y, r.Max.Y).Slice(1, r.Min.X, r.Max.X)
}

// picture is an image of any type, with the border that a kernel sees around it. It always has three axes.
type picture struct {
	engine.View
	extension Extension
	outside   Constant
}

// pictureOf takes a view that is valid.
func pictureOf(name string, v engine.View) (picture, error) {
	p := picture{View: v}
	if p.Rank == 2 {
		p.Rank, p.Shape[2], p.Strides[2] = 3, 1, 1
	}
	switch {
	case p.Rank != 3 || p.channels() < 1 || p.channels() > maxChannels:
		return p, misshapen(name, v.Dims(), "an image is height×width, or height×width×channels with 1 to %d channels", maxChannels)
	case max(p.height(), p.width()) > MaxSide:
		return p, misshapen(name, v.Dims(), "the sides of an image are at most %d", MaxSide)
	}
	return p, nil
}

func misshapen(name string, shape []int, rule string, values ...any) error {
	return fmt.Errorf("%w: %s is %v: %s", device.ErrShape, name, shape, fmt.Sprintf(rule, values...))
}

func (p *picture) height() int   { return p.Shape[0] }
func (p *picture) width() int    { return p.Shape[1] }
func (p *picture) channels() int { return p.Shape[2] }

// length returns the samples in a row.
func (p *picture) length() int { return p.width() * p.channels() }

// dense reports whether the samples of each row are consecutive, as kernels need.
func (p *picture) dense() bool {
	return (p.channels() == 1 || p.Strides[2] == 1) && (p.width() == 1 || p.Strides[1] == p.channels())
}

func (p picture) transposed() picture {
	p.View = p.Permute(1, 0, 2)
	return p
}

// args returns what the macro PICTURE declares. pass is engine.In or engine.Out.
func (p *picture) args(pass func(*engine.Buffer) engine.Arg) [4]engine.Arg {
	var outside [4]int32
	for c, v := range p.outside {
		outside[c] = int32(math.Float32bits(v))
	}
	typ := int32(p.Buf.Type.Size() / 2) // U8, U16 or F32.
	return [...]engine.Arg{
		pass(p.Buf), engine.Value([2]int{p.Offset, p.Strides[0]}),
		engine.Value([8]int32{int32(p.width()), int32(p.height()), int32(p.channels()), int32(p.length()), typ, int32(p.extension)}),
		engine.Value(outside),
	}
}

// white returns the sample that stands for full brightness.
func white(t kernels.Type) float32 {
	switch t {
	case kernels.Uint8:
		return math.MaxUint8
	case kernels.Uint16:
		return math.MaxUint16
	}
	return 1
}

// level returns the whole number from 0 to top that is nearest v, or 0 for NaN.
func level(v, top float32) int32 {
	switch {
	case v >= top:
		return int32(top)
	case v > 0:
		return int32(v + 0.5)
	}
	return 0
}
