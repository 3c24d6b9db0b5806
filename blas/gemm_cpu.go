package blas

import (
	"fmt"
	"math"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

// packed is the CPU variant. Its sizes count elements, real or complex.
type packed struct {
	kernel         *engine.Kernel
	cores          int
	mr, nr, kc, nc int
	roomForA       int // In reals, as is the next.
	realsInB       int // What one element of B takes once packed.
	share          int
	slicing        slicing
}

func newPacked(d *engine.Device, choice *kernels.Choice, t kernels.Type) (*packed, error) {
	p, parts := choice.Params, t.Size()/t.Real().Size()
	kernel, err := d.Kernel(kernels.GemmProgram(choice.Variant, t, kernels.NoneNarrow, p), "gemm")
	return &packed{
		kernel: kernel, cores: d.ComputeUnits,
		mr: p["MR"], nr: p["NV"] * p["WIDTH"] / parts, kc: p["KC"] / parts, nc: p["nc"] / parts,
		roomForA: p["MC"] * (p["KC"] + 64/t.Real().Size()), realsInB: parts * parts,
		share: p["share"] / (parts * parts), slicing: slicingOf(d, p),
	}, err
}

func (v *packed) multiply(s *engine.Stream, p product) error {
	// The kernel applies alpha to each block's sum, and an infinite one would turn a block of zeros into NaN.
	slices := v.slicing.slices(p.tiles(v.nc, v.nc), p.K)
	if slices > 1 || !scalars.Finite(p.alpha) {
		return throughScratch(s, p, slices, func(p product) error { return v.launch(s, p) })
	}
	return v.launch(s, p)
}

func (v *packed) launch(s *engine.Stream, p product) error {
	work := float64(max(p.M, v.mr)) * float64(max(p.N, v.nr)) * float64(p.K) * float64(p.Batch)
	cores := int(min(float64(v.cores), work/float64(v.share)+1))
	shares := cores
	if p.triangles != 0 && cores > 1 {
		shares *= 3 // Tiles differ in their work, and only more of them even that out.
	}
	height, width := v.tile(&p, shares)
	tiles := p.tiles(height, width)
	if tiles > math.MaxInt32 {
		return fmt.Errorf("the product has %d tiles, and the limit is %d", tiles, math.MaxInt32)
	}
	groups, room := min(cores, tiles), v.roomForA+width*min(v.kc, p.K)*v.realsInB
	room = engine.CeilDiv(room, 32) * 32 // Whole cache lines, so that cores share none.
	scratch, err := s.Scratch(p.typ.Real(), groups*room)
	if err != nil {
		return err
	}
	defer scratch.Release()
	var ticket *engine.Buffer
	each := engine.CeilDiv(tiles, 16*groups)
	if groups == 1 {
		each = tiles
	} else if tiles > groups {
		if ticket, err = s.ZeroScratch(kernels.Uint32, 1); err != nil {
			return err
		}
		defer ticket.Release()
	}
	return p.launch(s, v.kernel, engine.Grid{Groups: groups, Size: 1},
		engine.Int(height), engine.Int(width), engine.Int(tiles), engine.Int(each),
		engine.Out(scratch), engine.Long(room), engine.Out(ticket))
}

// tile returns the tile with which the busiest core finishes soonest. Large
// tiles pack less, and small ones share out more evenly.
func (v *packed) tile(p *product, cores int) (height, width int) {
	const tallest = 1 << 20
	cut := func(length, parts, unit int) int { return engine.CeilDiv(length, parts*unit) * unit }
	packing := 2 * v.nr // What packing an element costs, in multiplications.
	best, narrowest := math.MaxInt, engine.CeilDiv(p.N, v.nc)
	for across := narrowest; across < narrowest+cores; across++ {
		w := cut(p.N, across, v.nr)
		columns := engine.CeilDiv(p.N, w) * p.Batch * p.slices
		for _, down := range [...]int{1, 2, max(cores/columns, 1), max(2*cores/columns, 1), max(4*cores/columns, 1), cores} {
			h := cut(min(p.M, tallest), down, v.mr)
			if cost := engine.CeilDiv(p.tiles(h, w), cores) * (h*w + packing*(h+w)); cost < best {
				best, height, width = cost, h, w
			}
		}
	}
	return height, width
}
