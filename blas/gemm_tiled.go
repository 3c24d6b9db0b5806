package blas

import (
	"errors"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// tiled is a variant that gives each tile of C a work-group: portable or mma.
type tiled struct {
	choice               *kernels.Choice
	kernel               *engine.Kernel
	items, height, width int
	slicing              slicing
}

func newTiled(d *engine.Device, choice *kernels.Choice, t kernels.Type, narrow kernels.Narrow) (*tiled, error) {
	p := choice.Params
	items := kernels.GemmItems(choice.Variant, p)
	kernel, err := d.KernelFor(kernels.GemmProgram(choice.Variant, t, narrow, p), "gemm", items)
	if err != nil {
		return nil, err
	}
	return &tiled{choice, kernel, items, p["BM"], kernels.GemmWidth(choice.Variant, t, p), slicingOf(d, p)}, nil
}

func (t *tiled) multiply(s *engine.Stream, p product) error {
	if slices := t.slicing.slices(p.tiles(t.height, t.width), p.K); slices > 1 {
		err := throughScratch(s, p, slices, func(bare product) error {
			if bare.narrow() == p.narrow() {
				return t.launch(s, bare, nil)
			}
			wide, err := multiplierFor(s.Device(), t.choice, bare.typ, bare.narrow()) // The slices of a 16-bit C are float32.
			if err != nil {
				return err
			}
			return wide.(*tiled).launch(s, bare, nil)
		})
		if !errors.Is(err, engine.ErrOutOfMemory) {
			return err
		}
	}
	return t.launch(s, p, nil)
}

// launch computes all of C, or the squares that are flagged in only.
func (t *tiled) launch(s *engine.Stream, p product, only *engine.Buffer) error {
	grid := engine.Grid{Groups: p.tiles(t.height, t.width), Size: t.items}
	return p.launch(s, t.kernel, grid, engine.In(only), engine.Int(kernels.SplitSide))
}
