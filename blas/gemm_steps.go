package blas

import (
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// step is a kernel of gemm_steps.cl or convert.cl.
type step struct {
	kernel      *engine.Kernel
	items, span int
}

func stepFor(d *engine.Device, name string, t kernels.Type) (step, error) {
	type key struct {
		name string
		typ  kernels.Type
	}
	return engine.Memo(d, key{name, t}, func() (step, error) {
		return d.FirstBuilt(kernels.GemmSteps, t, func(choice kernels.Choice) (st step, err error) {
			st = step{items: choice.Params["ITEMS"], span: choice.Params["SPAN"]}
			program := kernels.GemmStepsProgram(t, choice.Params)
			if name == "widen" || name == "shorten" {
				program = kernels.ConvertProgram(choice.Params)
			}
			st.kernel, err = d.KernelFor(program, name, st.items)
			return st, err
		})
	})
}

func (st step) launch(s *engine.Stream, elements int, args ...engine.Arg) error {
	return s.Launch(st.kernel, st.grid(elements), args...)
}

func (st step) grid(elements int) engine.Grid {
	return engine.Grid{Groups: engine.CeilDiv(elements, st.span), Size: st.items}
}

// combine queues C = alpha·(the sum of each matrix's slices in parts) + beta·C.
func combine(s *engine.Stream, p product, parts *engine.Buffer, slices int) error {
	st, err := stepFor(s.Device(), "combine", p.typ)
	if err != nil {
		return err
	}
	return st.launch(s, p.Batch*p.M*p.N, engine.In(parts), engine.Int(slices), engine.Out(p.c.buf), p.c.layout(),
		engine.Long(p.M), engine.Long(p.N), engine.Long(p.Batch), p.form(), p.scalar(p.alpha), p.scalar(p.beta))
}

// throughScratch has run compute the bare product A·B, in slices, into
// contiguous scratch memory, and then combines that with C.
func throughScratch(s *engine.Stream, p product, slices int, run func(product) error) error {
	bare := p
	bare.slices = slices
	bare.slices = engine.CeilDiv(p.K, bare.sliceDepth()) // Rounding the depth up may have left the last ones empty.
	if bare.slices > 1 {
		bare.triangles &= lowerC | upperC
	}
	parts, err := s.Scratch(p.typ, count(p.Batch, bare.slices, p.M, p.N))
	if err != nil {
		return err
	}
	defer parts.Release()
	bare.c, bare.alpha, bare.beta = contiguous(parts, p.M, p.N), 1, 0
	if err := run(bare); err != nil {
		return err
	}
	return combine(s, p, parts, bare.slices)
}

// slicing is the rule for cutting the depth of a product whose tiles are too few to fill the device.
type slicing struct{ groups, depth int }

func slicingOf(d *engine.Device, p kernels.Params) slicing {
	return slicing{groups: p["fill"] * d.ComputeUnits, depth: max(p["depth"], 1)}
}

func (r slicing) slices(tiles, k int) int { return max(min(r.groups/tiles, k/r.depth), 1) }
