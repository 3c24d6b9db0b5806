package imaging

import (
	"fmt"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// Format says what the channels of an image mean. Each runs from 0 to white.
type Format int

// The formats. For blue before red, take the view Reverse(2) of an image in RGB.
const (
	Gray      Format = iota // The luma 0.299·R + 0.587·G + 0.114·B, as in package image/color.
	RGB                     // sRGB.
	RGBA                    // sRGB times alpha, and alpha.
	NRGBA                   // sRGB, and alpha.
	LinearRGB               // sRGB without its curve, so in proportion to light.
	YCbCr                   // As in JPEG, with no chroma at 128/255 of white.
	HSV                     // Hue, saturation and value. White is a full turn of hue, from red by way of green.
)

// Channels returns the number of channels in f.
func (f Format) Channels() int {
	switch f {
	case Gray:
		return 1
	case RGBA, NRGBA:
		return 4
	}
	return 3
}

// Convert sets dst to the colours of src in another format, another type of sample, or both. White stays white.
// A format without alpha gets the image as it looks over black.
func Convert[D, S Sample](s *device.Stream, dst device.Array[D], to Format, src device.Array[S], from Format) error {
	c := begin(s, "Convert", args.View(dst), args.View(src))
	in, out := c.input("src", args.View(src)), c.output("dst", args.View(dst))
	c.holds("src", &in, "from", from)
	c.holds("dst", &out, "to", to)
	if c.err == nil && (out.height() != in.height() || out.width() != in.width()) {
		c.keep(misshapen("dst", dst.Shape(), "it must have the height and width of src, which is %v", src.Shape()))
	}
	c.convert(out, to, in, from)
	return c.end()
}

func (c *call) known(name string, f Format) bool {
	if f < Gray || f > HSV {
		c.keep(fmt.Errorf("%s: %d is not a Format", name, f))
	}
	return c.err == nil
}

// holds checks a format, and that an image has its channels.
func (c *call) holds(name string, p *picture, formatName string, f Format) {
	if c.known(formatName, f) && p.channels() != f.Channels() {
		c.keep(misshapen(name, p.Dims(), "its format has %d channels", f.Channels()))
	}
}

func (c *call) convert(dst picture, to Format, src picture, from Format) {
	c.renderInPlace(dst, src, func(dst, src picture) {
		full, unit := white(dst.Buf.Type), 1/white(src.Buf.Type)
		if !c.onHost() {
			c.kernel(kernels.ImageConvert).launchRows(&dst, &src, dst.width(),
				engine.Int(1<<to), engine.Int(1<<from), engine.Value(full), engine.Value(unit))
			return
		}
		source, line := c.raster(src), make([]float32, src.length())
		c.eachRow(dst, func(y int, row []float32) {
			source.read(line, y, 0)
			for x := range dst.width() {
				var p colour
				for i := range src.channels() {
					p[i] = line[x*src.channels()+i] * unit
				}
				if to != from {
					p = p.toRGBA(from).fromRGBA(to)
				}
				for i := range dst.channels() {
					row[x*dst.channels()+i] = p[i] * full
				}
			}
		})
	})
}
