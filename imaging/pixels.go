package imaging

import (
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// pixels is the memory of one of the standard library's images. Samples of 16 bits are big-endian there.
type pixels struct {
	data   []byte
	stride int
	size   image.Point
	typ    kernels.Type
	format Format
}

// pixelsOf reports whether img is of a type whose memory is in one of our formats.
func pixelsOf(img image.Image) (pixels, bool) {
	size := img.Bounds().Size()
	switch m := img.(type) {
	case *image.Gray:
		return pixels{m.Pix, m.Stride, size, kernels.Uint8, Gray}, true
	case *image.RGBA:
		return pixels{m.Pix, m.Stride, size, kernels.Uint8, RGBA}, true
	case *image.NRGBA:
		return pixels{m.Pix, m.Stride, size, kernels.Uint8, NRGBA}, true
	case *image.Gray16:
		return pixels{m.Pix, m.Stride, size, kernels.Uint16, Gray}, true
	case *image.RGBA64:
		return pixels{m.Pix, m.Stride, size, kernels.Uint16, RGBA}, true
	case *image.NRGBA64:
		return pixels{m.Pix, m.Stride, size, kernels.Uint16, NRGBA}, true
	}
	return pixels{}, false
}

// newImage returns the image of 8 or 16 bits that is nearest to a format.
func newImage(r image.Rectangle, f Format, deep bool) draw.Image {
	switch {
	case f == Gray && deep:
		return image.NewGray16(r)
	case f == Gray:
		return image.NewGray(r)
	case f == NRGBA && deep:
		return image.NewNRGBA64(r)
	case f == NRGBA:
		return image.NewNRGBA(r)
	case deep:
		return image.NewRGBA64(r)
	}
	return image.NewRGBA(r)
}

// readable returns the pixels of img, or of a copy if it is of another type.
func readable(img image.Image) pixels {
	if pix, ok := pixelsOf(img); ok {
		return pix
	}
	if straight := unmultiplied(img); straight != nil {
		return readable(straight)
	}
	_, ycbcr := img.(*image.YCbCr) // The draw package is fast on these, which are opaque and have 8 bits.
	plain := newImage(img.Bounds(), RGBA, !ycbcr)
	draw.Draw(plain, img.Bounds(), img, img.Bounds().Min, draw.Src)
	return readable(plain)
}

// unmultiplied copies an image that holds colours of 8 bits apart from its alpha, which drawing it would multiply
// together, and so lose. For other images it returns nil.
func unmultiplied(img image.Image) *image.NRGBA {
	var colours [256]color.NRGBA
	var at func(x, y int) color.NRGBA
	switch m := img.(type) {
	case *image.Paletted:
		for i, c := range m.Palette[:min(len(m.Palette), len(colours))] {
			if colours[i], _ = color.NRGBAModel.Convert(c).(color.NRGBA); color.RGBA64Model.Convert(colours[i]) != color.RGBA64Model.Convert(c) {
				return nil
			}
		}
		at = func(x, y int) color.NRGBA { return colours[m.ColorIndexAt(x, y)] }
	case *image.NYCbCrA:
		at = func(x, y int) color.NRGBA {
			c := m.NYCbCrAAt(x, y)
			r, g, b := color.YCbCrToRGB(c.Y, c.Cb, c.Cr)
			return color.NRGBA{R: r, G: g, B: b, A: c.A}
		}
	default:
		return nil
	}
	out := image.NewNRGBA(img.Bounds())
	for y := out.Rect.Min.Y; y < out.Rect.Max.Y; y++ {
		for x := out.Rect.Min.X; x < out.Rect.Max.X; x++ {
			out.SetNRGBA(x, y, at(x, y))
		}
	}
	return out
}

func (p pixels) suits(q *picture, f Format) bool { return p.typ == q.Buf.Type && p.format == f }

func (p pixels) rowBytes() int { return p.size.X * p.format.Channels() * p.typ.Size() }

func (p pixels) row(y int) []byte { return p.data[y*p.stride:][:p.rowBytes()] }

// complete reports whether every row lies in the data, apart from the others.
func (p pixels) complete() bool {
	spare := len(p.data) - p.rowBytes()
	return p.size.X == 0 || p.size.Y == 0 || spare >= 0 && p.stride >= p.rowBytes() && spare/p.stride >= p.size.Y-1
}

func (p pixels) upload(s *engine.Stream, dst engine.View) error {
	if p.typ == kernels.Uint8 {
		return s.Write(dst, engine.Matrix(p.data, p.size.Y, p.rowBytes(), p.stride))
	}
	words := make([]uint16, 0, dst.Len())
	for y := range p.size.Y {
		for row := p.row(y); len(row) > 0; row = row[2:] {
			words = append(words, binary.BigEndian.Uint16(row))
		}
	}
	return s.Write(dst, engine.Flat(words))
}

func (p pixels) download(s *engine.Stream, src engine.View) error {
	if p.typ == kernels.Uint8 {
		if err := s.Read(engine.Matrix(p.data, p.size.Y, p.rowBytes(), p.stride), src); err != nil {
			return err
		}
		for y := range p.size.Y {
			keepBelowAlpha(p.format, p.row(y))
		}
		return nil
	}
	words := make([]uint16, src.Len())
	if err := s.Read(engine.Flat(words), src); err != nil {
		return err
	}
	keepBelowAlpha(p.format, words)
	for y := range p.size.Y {
		for row := p.row(y); len(row) > 0; row, words = row[2:], words[1:] {
			binary.BigEndian.PutUint16(row, words[0])
		}
	}
	return nil
}

// keepBelowAlpha mends what a filter with negative weights can do to [RGBA]. The standard library takes no colour
// above its alpha, and its arithmetic wraps round on one.
func keepBelowAlpha[T uint8 | uint16](f Format, p []T) {
	for ; f == RGBA && len(p) >= 4; p = p[4:] {
		p[0], p[1], p[2] = min(p[0], p[3]), min(p[1], p[3]), min(p[2], p[3])
	}
}
