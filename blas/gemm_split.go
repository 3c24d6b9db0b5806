package blas

import (
	"fmt"
	"math"
	"slices"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// splitter is a variant that cuts numbers into narrower ones for the matrix
// units, with a plain kernel for the tiles where that could break a promise.
type splitter struct {
	splitting
	pack, gemm   *engine.Kernel
	plain        *tiled // Nil while the variant gives its known answer.
	items, units int
}

// splitting is what sets one such variant apart. Its functions take a product by value, since a pointer would move it to the heap.
type splitting struct {
	width, depth int // Of a tile, and of a packed block.
	bytes, kept  int // For each element of A and B, and of the tile that a work-group has in hand.

	// margin returns the number that the variant's rule depends on, and whether any tile of p can pass.
	margin func(p product) (float64, bool)
	// groups says how many work-groups share the tiles.
	groups func(p product, tiles, units int) int
}

var splittings = map[string]splitting{
	kernels.GemmSplit: {
		width: kernels.SplitSide, depth: kernels.SplitDepth, bytes: 4, margin: slackFor(kernels.SplitDepth),
		groups: func(p product, tiles, units int) int {
			if p.triangles != 0 {
				return tiles // They differ in their work, so the device shares them out.
			}
			return min(tiles, units)
		},
	},
	kernels.GemmSplitMMA: {
		width: kernels.SplitSide, depth: kernels.SplitDepth, bytes: 4, margin: slackFor(kernels.SplitStep),
		groups: func(_ product, tiles, _ int) int { return tiles },
	},
	kernels.GemmResidue: {
		width: 2 * kernels.SplitSide, depth: kernels.ResidueDepth, bytes: kernels.Moduli, kept: kernels.Moduli, margin: pairsToRound,
		groups: func(_ product, tiles, units int) int { return min(tiles, units) },
	},
}

// slackFor counts how many of the k+2 roundoffs in the bound are left after what splitting
// always costs, if the matrix units sum this many terms. docs/accuracy.md itemises that.
func slackFor(summed int) func(product) (float64, bool) {
	return func(p product) (float64, bool) {
		const countable = 1 << 21
		slack := p.K - 148 - engine.CeilDiv(p.K, summed)
		return float64(slack), slack >= 16 && p.K < countable-1
	}
}

// pairsToRound returns in how many places large elements must meet for the residue variant, as docs/accuracy.md derives it.
// Longer sums of products of bytes could overflow.
func pairsToRound(p product) (float64, bool) {
	return math.Ceil(9 * math.Sqrt(float64(p.K))), p.K >= 256 && p.K <= 1<<15 && !p.hasZeros()
}

// newSplitter builds a variant for a real type, and checks its known answer.
func newSplitter(d *engine.Device, choice *kernels.Choice, t kernels.Type) (v *splitter, err error) {
	v = &splitter{splitting: splittings[choice.Variant], items: kernels.GemmItems(choice.Variant, choice.Params), units: d.ComputeUnits}
	program := kernels.GemmProgram(choice.Variant, t, kernels.NoneNarrow, choice.Params)
	for name, kernel := range map[string]**engine.Kernel{"pack": &v.pack, "gemm": &v.gemm} {
		if *kernel, err = d.Kernel(program, name); err != nil {
			return nil, err
		}
	}
	if t == kernels.Float32 {
		err = knownAnswer(d.Utility(), v, mixedIntegers)
	} else {
		err = knownAnswer(d.Utility(), v, longIntegers)
	}
	if err == nil {
		v.plain, err = plainBehind(d, t)
	}
	return v, err
}

// plainBehind builds the variant that takes the tiles which a splitter leaves.
func plainBehind(d *engine.Device, t kernels.Type) (plain *tiled, err error) {
	// Refused tiles tend to be one row or column of them. In float64 they must not be slow when they are all.
	variant, shape := kernels.GemmPortable, kernels.Shape{M: kernels.SplitSide, N: 4096, K: 4096, Batch: 1}
	if t == kernels.Float64 {
		variant, shape.M = kernels.GemmMMA, shape.N
	}
	choices, err := kernels.Gemm.Choices(d.Target, t, nil, variant)
	if err != nil {
		return nil, err
	}
	choice := &choices[slices.IndexFunc(choices, func(c kernels.Choice) bool { return c.Covers(shape) })]
	if variant == kernels.GemmMMA {
		plain, err = newMMA(d, choice, t)
	} else {
		plain, err = newTiled(d, choice, t, kernels.NoneNarrow)
	}
	if err == nil && (kernels.SplitSide%plain.height != 0 || kernels.SplitSide%plain.width != 0) {
		err = fmt.Errorf("the tiles of gemm/%s do not divide its own", variant)
	}
	return plain, err
}

func (v *splitter) multiply(s *engine.Stream, p product) error {
	const side, packers, strip = kernels.SplitSide, 256, 16
	margin, possible := v.margin(p)
	if !possible {
		return v.plain.multiply(s, p)
	}
	panelsA := engine.CeilDiv(p.M, side) * p.a.distinct(p.Batch)
	panelsB := engine.CeilDiv(p.N, side) * p.b.distinct(p.Batch)
	tiles := p.tiles(side, v.width)
	groups := v.groups(p, tiles, v.units)
	bytesPerLine := count(panelsA+panelsB, engine.CeilDiv(p.K, v.depth), v.depth, v.bytes)
	packed, err := s.Scratch(kernels.Uint8, count(side, bytesPerLine+groups*v.width*v.kept))
	if err != nil {
		return err
	}
	defer packed.Release()
	facts, err := s.Scratch(kernels.Uint64, (panelsA+panelsB)*side*2)
	if err != nil {
		return err
	}
	defer facts.Release()
	plain, err := s.Scratch(kernels.Uint8, p.tiles(side, side))
	if err != nil {
		return err
	}
	defer plain.Release()

	rule := engine.Value(float32(margin))
	err = s.Launch(v.pack, engine.Grid{Groups: (panelsA + panelsB) * side / strip, Size: packers},
		engine.In(p.a.buf), p.a.layout(), engine.In(p.b.buf), p.b.transposed().layout(),
		p.size(), engine.Int(panelsA), engine.Out(facts), engine.Out(packed), rule)
	if err != nil {
		return err
	}
	err = s.Launch(v.gemm, engine.Grid{Groups: groups, Size: v.items},
		engine.Out(packed), engine.In(facts), engine.Out(plain), rule, p.size(), engine.Int(panelsA), engine.Int(panelsB),
		engine.Int(tiles), p.form(), engine.Out(p.c.buf), p.c.layout(), p.scalar(p.alpha), p.scalar(p.beta))
	if err != nil || v.plain == nil {
		return err
	}
	return v.plain.launch(s, p, plain)
}
