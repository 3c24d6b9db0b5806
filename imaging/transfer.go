package imaging

import (
	"errors"
	"image"
	"image/draw"
	"slices"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// Upload returns the pixels within the bounds of img as a new array in this format: height×width for [Gray], and else
// height×width×channels. Colours are converted on the device.
func Upload[T Sample](s *device.Stream, img image.Image, format Format) (device.Array[T], error) {
	c := begin(s, "Upload")
	c.known("format", format)
	size := c.size("img", img)
	v := c.alloc(kernels.TypeOf[T](), []int{size.Y, size.X, format.Channels()}[:min(format.Channels()+1, 3)]...)
	if dst := c.output("img", v); c.err == nil && dst.Len() > 0 {
		c.s.Count(v.Len()*v.Buf.Type.Size(), 0)
		if pix := readable(img); pix.suits(&dst, format) {
			c.keep(pix.upload(c.s, dst.View))
		} else if staged := c.stage(pix); c.err == nil && c.keep(pix.upload(c.s, staged.View)) {
			c.convert(dst, format, staged, pix.format)
		}
	}
	c.scratch = slices.DeleteFunc(c.scratch, func(b *engine.Buffer) bool { return b == v.Buf })
	if err := c.end(); err != nil {
		v.Buf.Close()
		return device.Array[T]{}, err
	}
	return args.Typed[T](v), nil
}

// Download waits for src, which is in this format, and returns it as a new image whose first pixel is at (0, 0). That is
// an [*image.Gray] for [Gray], an [*image.NRGBA] for [NRGBA], and else an [*image.RGBA]. For samples other than uint8
// it is their twin of 16 bits.
func Download[T Sample](s *device.Stream, src device.Array[T], format Format) (image.Image, error) {
	c := begin(s, "Download", args.View(src))
	from := c.input("src", args.View(src))
	var img draw.Image
	if c.holds("src", &from, "format", format); c.fits("src", from.width(), from.height()) {
		img = newImage(image.Rect(0, 0, from.width(), from.height()), format, from.Buf.Type != kernels.Uint8)
		c.download(img, from, format)
	}
	if err := c.end(); err != nil {
		return nil, err
	}
	return img, nil
}

// DownloadTo is [Download] into the bounds of dst, which may be a sub-image, and must have the size of src.
func DownloadTo[T Sample](s *device.Stream, dst draw.Image, src device.Array[T], format Format) error {
	c := begin(s, "DownloadTo", args.View(src))
	from := c.input("src", args.View(src))
	c.holds("src", &from, "format", format)
	if size := c.size("dst", dst); size != image.Pt(from.width(), from.height()) {
		c.keep(misshapen("src", src.Shape(), "it must have the height and width of dst, which are %d and %d", size.Y, size.X))
	}
	c.download(dst, from, format)
	return c.end()
}

func (c *call) download(img draw.Image, src picture, format Format) {
	if c.err != nil || src.Len() == 0 {
		return
	}
	pix, direct := pixelsOf(img)
	if !direct {
		plain := image.NewRGBA64(img.Bounds())
		if c.download(plain, src, format); c.err == nil {
			draw.Draw(img, plain.Rect, plain, plain.Rect.Min, draw.Src)
		}
		return
	}
	if !pix.suits(&src, format) {
		staged := c.stage(pix)
		c.convert(staged, pix.format, src, format)
		src = staged
	}
	if c.err == nil {
		c.keep(pix.download(c.s, src.View))
	}
}

// size checks an image of Go's.
func (c *call) size(name string, img image.Image) image.Point {
	if engine.IsNil(img) {
		c.keep(engine.Named(name, errors.New("it is nil")))
		return image.Point{}
	}
	size := img.Bounds().Size()
	if c.fits(name, size.X, size.Y) {
		if pix, ok := pixelsOf(img); ok && !pix.complete() {
			c.keep(engine.Named(name, errors.New("its Pix and Stride do not cover its bounds")))
		}
	}
	return size
}

// fits checks the size of an image, before the host sets any memory aside for it.
func (c *call) fits(name string, width, height int) bool {
	switch {
	case c.err != nil:
	case min(width, height) < 0 || max(width, height) > MaxSide:
		c.keep(misshapen(name, []int{height, width}, "the sides of an image are from 0 to %d", MaxSide))
	case int64(width)*int64(height) > c.s.Device().MaxAlloc:
		c.keep(engine.Named(name, device.ErrOutOfMemory))
	}
	return c.err == nil
}

// stage returns scratch memory that suits pix.
func (c *call) stage(pix pixels) picture {
	return picture{View: c.alloc(pix.typ, pix.size.Y, pix.size.X, pix.format.Channels())}
}
