package blas

import (
	"slices"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// step is a kernel of gemm_steps.cl or convert.cl.
type step struct {
	kernel      *engine.Kernel
	items, span int
}

// stepFor takes the type of C, which may have 16 bits.
func stepFor(d *engine.Device, name string, t kernels.Type) (step, error) {
	type key struct {
		name string
		typ  kernels.Type
	}
	return engine.Memo(d, key{name, t}, func() (step, error) {
		t, narrow := t, kernels.NoneNarrow
		if t.IsHalf() {
			t, narrow = kernels.Float32, kernels.AllNarrow
		}
		return d.FirstBuilt(kernels.GemmSteps, t, func(choice kernels.Choice) (st step, err error) {
			st = step{items: choice.Params["ITEMS"], span: choice.Params["SPAN"]}
			st.kernel, err = d.KernelFor(kernels.GemmStepsProgram(t, narrow, choice.Params), name, st.items)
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
	const each, leastSpan = 8, 4 // The slices that an item reads at once, and the fewest neighbours worth reading together.
	t := p.typ
	if p.narrow() == kernels.AllNarrow {
		t = p.c.buf.Type
	}
	st, err := stepFor(s.Device(), "combine", t)
	if err != nil {
		return err
	}
	args := append(make([]engine.Arg, 0, 11), engine.In(parts), engine.Int(slices), engine.Out(p.c.buf), p.c.layout(),
		engine.Long(p.M), engine.Long(p.N), engine.Long(p.Batch), p.form(), p.scalar(p.alpha), p.scalar(p.beta))
	if span := max(st.items>>log2(slices/each), leastSpan); span < st.items {
		if st, err = stepFor(s.Device(), "combine_many", t); err != nil {
			return err
		}
		st.span, args = span, append(args, engine.Int(span))
	}
	return st.launch(s, p.Batch*p.M*p.N, args...)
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
	bare.c, bare.alpha, bare.beta, bare.realDiagonal = contiguous(parts, p.M, p.N), 1, 0, false
	if err := run(bare); err != nil {
		return err
	}
	return combine(s, p, parts, bare.slices)
}

// itemColumns is FEW in the kernel few_rows: the columns of C for a work-item.
const itemColumns = 8

// worthOneLaunch reports whether few_rows takes less time than the launches that it saves, which are three if A is triangular.
func (p product) worthOneLaunch(d *engine.Device, triangular bool) bool {
	const (
		least     = 1 << 20 // Multiplications that any OpenCL device may take.
		perLaunch = 1 << 17 // Multiplications by a compute unit in the time of a launch, for scalars of up to 8 bytes.
	)
	limit := perLaunch * d.ComputeUnits / engine.CeilDiv(p.typ.Size(), 8)
	if triangular {
		limit *= 3
	}
	return count(p.Batch, p.M, roundUp(p.N, itemColumns), p.K) <= max(limit, least)
}

// inOneLaunch queues a small product whose A is given by one triangle, as the portable variant, if the device may use that.
// Unless A is mirrored it is triangular, and B is C.
func (p product) inOneLaunch(s *engine.Stream, upper bool, mirror symmetry, unit bool) (served bool, err error) {
	d := s.Device()
	if d.IsHost() || !p.worthOneLaunch(d, mirror == asymmetric) {
		return false, nil
	}
	choices, _ := d.Choices(kernels.Gemm, p.typ) // multiply reports the error.
	if !slices.ContainsFunc(choices, func(c kernels.Choice) bool { return c.Variant == kernels.GemmPortable }) {
		return false, nil
	}
	rows, err := d.Choices(kernels.GemmSteps, p.typ)
	if err != nil || rows[0].Params["ITEMS"] < max(p.M, 2) {
		return false, err
	}
	st, err := stepFor(d, "few_rows", p.typ)
	if unfit(err) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	s.Count(0, p.flops())
	s.Served(kernels.GemmPortable)
	p.unconjugate()
	if p.slices, p.triangles = 1, lowerA; upper {
		p.triangles = upperA
	}
	st.span = st.items / p.M
	return true, p.launch(s, st.kernel, st.grid(p.Batch*engine.CeilDiv(p.N, itemColumns)), engine.Long(p.Batch), engine.Int(int(mirror)), engine.Bool(unit))
}

// slicing is the rule for cutting the depth of a product whose tiles are too few to fill the device.
type slicing struct{ groups, depth int }

func slicingOf(d *engine.Device, p kernels.Params) slicing {
	return slicing{groups: p["fill"] * d.ComputeUnits, depth: max(p["depth"], 1)}
}

func (r slicing) slices(tiles, k int) int { return max(min(r.groups/tiles, k/r.depth), 1) }
