package bench

import (
	"image"

	"golang.org/x/image/draw"

	"github.com/clnum/clnum/imaging"
	"github.com/clnum/clnum/kernels"
)

// plainBlur sums down the columns into one line, and then along it.
func (c *imageCase[T]) plainBlur(weights []float32) func(data) func() {
	return func(d data) func() {
		src, dst, length, margin := values[T](d[0]), values[T](d[1]), c.width*c.channels, len(weights)/2*c.channels
		line, sums := make([]float32, length+2*margin), make([]float32, length)
		var half float32
		if kernels.TypeOf[T]() != kernels.Float32 {
			half = 0.5
		}
		return func() {
			for y := range c.height {
				clear(line)
				for i, w := range weights {
					addWeighted(line[margin:][:length], w, src[min(max(y+i-len(weights)/2, 0), c.height-1)*length:])
				}
				for j := range margin {
					line[j], line[margin+length+j] = line[margin+j%c.channels], line[margin+length-c.channels+j%c.channels]
				}
				clear(sums)
				for k, w := range weights {
					addWeighted(sums, w, line[k*c.channels:])
				}
				for j, sum := range sums {
					dst[y*length+j] = T(sum + half)
				}
			}
		}
	}
}

func addWeighted[T imaging.Sample](sums []float32, weight float32, samples []T) {
	for j, v := range samples[:len(sums)] {
		sums[j] += weight * float32(v)
	}
}

// plainResize is golang.org/x/image/draw, on the one kind of image for which it has fast code both to read and to write.
func (c *imageCase[T]) plainResize(in imageScaling) func(data) func() {
	if kernels.TypeOf[T]() != kernels.Uint8 || c.channels != 4 || in.ours == imaging.Area {
		return nil
	}
	return func(d data) func() {
		height, width := c.result.shape[0], c.result.shape[1]
		src := &image.RGBA{Pix: d[0], Stride: 4 * c.width, Rect: image.Rect(0, 0, c.width, c.height)}
		dst := &image.RGBA{Pix: d[1], Stride: 4 * width, Rect: image.Rect(0, 0, width, height)}
		var scaler draw.Scaler = draw.NearestNeighbor
		if in.kernel != nil {
			scaler = in.kernel.NewScaler(width, height, c.width, c.height)
		}
		return func() { scaler.Scale(dst, dst.Rect, src, src.Rect, draw.Src, nil) }
	}
}
