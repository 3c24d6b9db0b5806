package imaging

import (
	"image"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// kernel is a kernel that is built, unless the call has an error.
type kernel struct {
	*engine.Suite
	call *call
	name string
}

func (c *call) kernel(k *kernels.ImagingKernel) kernel { return c.kernelFor(k, kernels.Float32) }

func (c *call) kernelFor(k *kernels.ImagingKernel, typ kernels.Type) kernel {
	suite, err := c.s.Device().Suite(&k.Family, typ, k.Program)
	if !c.keep(err) {
		suite = new(engine.Suite)
	}
	return kernel{suite, c, k.Kernel}
}

// launch queues a work-group for each tile of dst, whose rows have this many places.
func (k kernel) launch(dst, src *picture, places, tileWidth, tileHeight int, more ...engine.Arg) {
	if c := k.call; c.err == nil {
		groups := engine.CeilDiv(places, tileWidth) * engine.CeilDiv(dst.height(), tileHeight)
		to, from := dst.args(engine.Out), src.args(engine.In)
		all := make([]engine.Arg, 0, 16) // A constant size stays off the heap.
		all = append(append(append(all, to[:]...), from[:]...), more...)
		c.variant = k.Variant
		c.keep(k.Launch(c.s, k.name, groups, all...))
	}
}

// launchRows queues a kernel that loops with the macro EACH_PLACE.
func (k kernel) launchRows(dst, src *picture, places int, more ...engine.Arg) {
	k.launch(dst, src, places, k.Params["SPAN"], 1, more...)
}

// readsPerUnit bounds the samples that one launch reads, for each compute unit of a GPU. A driver that also runs a
// display resets the device after a launch of some seconds.
const readsPerUnit = 1 << 27

// inPieces cuts dst into rectangles for a launch each, if every sample of it reads this many. It gives launch each
// piece, and the place of its first pixel in dst.
func (k kernel) inPieces(dst picture, reads int, launch func(piece picture, corner image.Point)) {
	c, d := k.call, k.call.s.Device()
	if c.err != nil {
		return
	}
	span := k.Params["SPAN"] // A work-group with less of a row takes as long.
	spans, inRow := d.ComputeUnits*max(readsPerUnit/(span*reads), 1), engine.CeilDiv(dst.length(), span)
	if d.Kind == kernels.CPU || inRow*dst.height() <= spans {
		launch(dst, image.Point{})
		return
	}
	width, height := spans*span/dst.channels(), max(spans/inRow, 1)
	for y := 0; y < dst.height(); y += height {
		for x := 0; x < dst.width() && c.err == nil; x += width {
			launch(picture{View: dst.Slice(0, y, min(y+height, dst.height())).Slice(1, x, min(x+width, dst.width()))}, image.Pt(x, y))
			c.keep(c.s.Flush()) // A driver may time all that it is given at once.
		}
	}
}
