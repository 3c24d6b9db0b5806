package blas

import (
	"errors"
	"slices"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// splitter is the split variant: float32 on float16 matrix units, with the
// portable kernel for the tiles where that could break a promise.
type splitter struct {
	pack, gemm   *engine.Kernel
	plain        *tiled
	items, units int
}

func newSplitter(d *engine.Device, choice *kernels.Choice) (*splitter, error) {
	v := &splitter{items: kernels.GemmItems(choice.Variant, choice.Params), units: d.ComputeUnits}
	program := kernels.GemmProgram(choice.Variant, kernels.Float32, choice.Params)
	for name, kernel := range map[string]**engine.Kernel{"pack": &v.pack, "gemm": &v.gemm} {
		var err error
		if *kernel, err = d.Kernel(program, name); err != nil {
			return nil, err
		}
	}
	// Refused tiles tend to be one row or column of them, so the plain kernel is the one for that shape.
	choices, err := kernels.Gemm.Choices(d.Target, kernels.Float32, nil, kernels.GemmPortable)
	if err != nil {
		return nil, err
	}
	strip := kernels.Shape{M: kernels.SplitSide, N: 4096, K: 4096, Batch: 1}
	v.plain, err = newTiled(d, &choices[slices.IndexFunc(choices, func(c kernels.Choice) bool { return c.Covers(strip) })], kernels.Float32)
	if err == nil && (kernels.SplitSide%v.plain.height != 0 || kernels.SplitSide%v.plain.width != 0) {
		err = errors.New("the portable variant's tiles do not divide the split variant's")
	}
	return v, err
}

// splitSlack returns how many of the k+2 roundoffs in the bound are left after
// what splitting always costs. docs/accuracy.md itemises that.
func splitSlack(k int) int { return k - 148 - engine.CeilDiv(k, kernels.SplitDepth) }

func (v *splitter) multiply(s *engine.Stream, p product) error {
	const side, countable, packers, strip = kernels.SplitSide, 1 << 21, 256, 16
	if splitSlack(p.K) < 16 || p.K >= countable-1 {
		return v.plain.multiply(s, p)
	}
	panelsA := engine.CeilDiv(p.M, side) * p.a.distinct(p.Batch)
	panelsB := engine.CeilDiv(p.N, side) * p.b.distinct(p.Batch)
	blocks, tiles := (panelsA+panelsB)*engine.CeilDiv(p.K, kernels.SplitDepth), p.tiles(side, side)
	halves, err := s.Scratch(kernels.Uint32, count(blocks, side, kernels.SplitDepth))
	if err != nil {
		return err
	}
	defer halves.Release()
	facts, err := s.Scratch(kernels.Uint64, (panelsA+panelsB)*side*2)
	if err != nil {
		return err
	}
	defer facts.Release()
	plain, err := s.Scratch(kernels.Uint8, tiles)
	if err != nil {
		return err
	}
	defer plain.Release()

	slack := engine.Value(float32(splitSlack(p.K)))
	err = s.Launch(v.pack, engine.Grid{Groups: (panelsA + panelsB) * side / strip, Size: packers},
		engine.In(p.a.buf), p.a.layout(), engine.In(p.b.buf), p.b.transposed().layout(),
		p.size(), engine.Int(panelsA), engine.Out(facts), engine.Out(halves), slack)
	if err != nil {
		return err
	}
	groups := min(tiles, v.units)
	if p.triangles != 0 {
		groups = tiles // They differ in their work, so the device shares them out.
	}
	err = s.Launch(v.gemm, engine.Grid{Groups: groups, Size: v.items},
		engine.In(halves), engine.In(facts), engine.Out(plain), slack, p.size(), engine.Int(panelsA), engine.Int(panelsB),
		engine.Int(tiles), p.form(), engine.Out(p.c.buf), p.c.layout(), p.scalar(p.alpha), p.scalar(p.beta))
	if err != nil {
		return err
	}
	return v.plain.launch(s, p, plain)
}
