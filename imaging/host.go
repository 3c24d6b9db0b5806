package imaging

import (
	"math"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// raster is a dense picture on the host. Its type says which of the slices holds it.
type raster struct {
	picture
	bytes  []uint8
	words  []uint16
	floats []float32
}

func hostData[T Sample](c *call, b *engine.Buffer) []T {
	if c.err != nil || b.Type != kernels.TypeOf[T]() {
		return nil
	}
	data, err := engine.HostData[T](b)
	c.keep(err)
	return data
}

func (c *call) raster(p picture) *raster {
	return &raster{p, hostData[uint8](c, p.Buf), hostData[uint16](c, p.Buf), hostData[float32](c, p.Buf)}
}

// eachRow sets each row of dst to the samples that compute gives it, unless the call has an error.
func (c *call) eachRow(dst picture, compute func(y int, row []float32)) {
	r, row := c.raster(dst), make([]float32, dst.length())
	if c.err != nil {
		return
	}
	for y := range dst.height() {
		compute(y, row)
		switch at := r.Offset + y*r.Strides[0]; r.Buf.Type {
		case kernels.Uint8:
			narrow(r.bytes[at:], row)
		case kernels.Uint16:
			narrow(r.words[at:], row)
		default:
			copy(r.floats[at:], row)
		}
	}
}

func narrow[T uint8 | uint16](dst []T, src []float32) {
	for i, v := range src {
		dst[i] = T(level(v, float32(^T(0))))
	}
}

// read fills out with samples of row y, from pixel x on.
func (r *raster) read(out []float32, y, x int) {
	switch at := r.Offset + y*r.Strides[0] + x*r.channels(); r.Buf.Type {
	case kernels.Uint8:
		widen(out, r.bytes[at:])
	case kernels.Uint16:
		widen(out, r.words[at:])
	default:
		copy(out, r.floats[at:])
	}
}

func widen[T uint8 | uint16](dst []float32, src []T) {
	for i, v := range src[:len(dst)] {
		dst[i] = float32(v)
	}
}

// fetch is read for pixels anywhere in the plane.
func (r *raster) fetch(out []float32, y, x int) {
	y = r.extension.index(y, r.height())
	for len(out) > 0 {
		run := out[:r.channels()]
		if from := r.extension.index(x, r.width()); y < 0 || from < 0 {
			copy(run, r.outside[:])
		} else {
			if from == x {
				run = out[:min(len(out), (r.width()-x)*r.channels())]
			}
			r.read(run, y, from)
		}
		out, x = out[len(run):], x+len(run)/r.channels()
	}
}

// minusZero is the sum of no terms that keeps the sign of a single zero.
var minusZero = float32(math.Copysign(0, -1))

func fill(samples []float32, v float32) {
	for i := range samples {
		samples[i] = v
	}
}
