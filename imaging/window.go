package imaging

import (
	"image"
	"math"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// fold is a way to make one sample of a window of weighted samples. kernels/imaging/window.cl describes both.
type fold struct {
	slide, separable *kernels.ImagingKernel
	nothing          float32
	into             func(soFar []float32, weight float32, samples []float32)
}

var weightedSum = &fold{kernels.ImageSlide, kernels.ImageSeparable, 0, addScaled}

var extreme = &fold{kernels.ImageSlideRank, kernels.ImageSeparableRank, float32(math.NaN()), keepExtreme}

func addScaled(sums []float32, weight float32, samples []float32) {
	for i, v := range samples[:len(sums)] {
		sums[i] += weight * v
	}
}

func keepExtreme(extremes []float32, weight float32, samples []float32) {
	if weight == 0 {
		return
	}
	for i, v := range samples[:len(extremes)] {
		if e := extremes[i]; weight*v < weight*e || e != e {
			extremes[i] = v
		}
	}
}

func windowArg(width, height int, anchor image.Point) engine.Arg {
	return engine.Value([4]int32{int32(width), int32(height), int32(anchor.X), int32(anchor.Y)})
}

// slide folds, for each pixel of dst, the window that has its anchor on that pixel of src. weights is a matrix.
func (c *call) slide(dst, src picture, f *fold, weights engine.View, anchor image.Point) {
	height, width := weights.Shape[0], weights.Shape[1]
	c.render(dst, src, func(dst, src picture) {
		if !c.onHost() {
			layout := engine.Value([4]int{weights.Offset, weights.Strides[0], weights.Strides[1]})
			k := c.kernel(f.slide)
			k.inPieces(dst, width*height, func(dst picture, corner image.Point) {
				k.launchRows(&dst, &src, dst.length(), engine.In(weights.Buf), layout, windowArg(width, height, anchor.Sub(corner)))
			})
			return
		}
		from, w := c.raster(src), hostData[float32](c, weights.Buf)
		line := make([]float32, (dst.width()+width-1)*src.channels())
		c.eachRow(dst, func(y int, row []float32) {
			fill(row, f.nothing)
			for i := range height {
				from.fetch(line, y+i-anchor.Y, -anchor.X)
				for k := range width {
					f.into(row, w[weights.Offset+i*weights.Strides[0]+k*weights.Strides[1]], line[k*src.channels():])
				}
			}
		})
	})
}

// separable is slide for weights that are the vector down times the vector across.
func (c *call) separable(dst, src picture, f *fold, across, down engine.View, anchor image.Point) {
	if c.err != nil || dst.Len() == 0 {
		return
	}
	width, height := across.Len(), down.Len()
	if !c.onHost() {
		const sector = 32 // Tiles that start at a multiple of this share no unit of a GPU's memory.
		k := c.kernel(f.separable)
		line, margin := k.Params["LINE"], (width-1)*src.channels()+2*k.Params["WIDTH"]
		if margin <= line/2 {
			c.render(dst, src, func(dst, src picture) {
				tile := (line - margin) / sector * sector
				layout := engine.Value([4]int{across.Offset, across.Strides[0], down.Offset, down.Strides[0]})
				k.inPieces(dst, width+height, func(dst picture, corner image.Point) {
					k.launch(&dst, &src, dst.length(), tile, k.Params["ROWS"],
						engine.In(across.Buf), engine.In(down.Buf), layout, windowArg(width, height, anchor.Sub(corner)), engine.Int(tile))
				})
			})
			return
		}
	}
	// What the first pass makes of a constant border is kept in a column on each side.
	between, extra := picture{extension: src.extension}, 0
	if src.extension == constant {
		between.extension, extra = Replicate, 1
	}
	between.View = c.alloc(kernels.Float32, src.height(), src.width()+2*extra, src.channels())
	c.slide(between, src, f, down.Reshape(height, 1), image.Pt(extra, anchor.Y))
	c.slide(dst, between, f, across.Reshape(1, width), image.Pt(anchor.X-extra, 0))
}
