package array

import (
	"bytes"
	"math/bits"
	"slices"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// The kernels of kernels/array that evaluate a formula.
const (
	mapKernel   = "map"
	foldKernel  = "fold"
	scanKernel  = "scan"
	packKernel  = "pack"
	tallyKernel = "tally"
)

// fewRows is the least length of a faster axis at which neighbouring lines are worth taking together.
const fewRows = 16

// mostKernels bounds the kernels of formulas that a device keeps built.
const mostKernels = 256

// pass is one trip over the elements of a formula, in the lines that kernels/array/lines.cl describes.
type pass struct {
	*space
	s       *engine.Stream
	formula *formula
	span    int // The length of a slice.

	// The rest is zero on the host.
	kernel  *engine.Kernel
	choice  kernels.Choice
	abreast bool // Neighbouring lines are taken together: by neighbouring work-items, or in a CPU's vectors.
	depth   int  // Elements of a line that a work-item takes at a time.
}

// newPass finds the first variant that can run a kernel.
func newPass(s *engine.Stream, kernel string, f *formula, sp *space, combine string) (*pass, error) {
	d := s.Device()
	p := &pass{space: sp, s: s, formula: f, span: min(sp.shape[0], hostBlock)}
	if d.IsHost() {
		return p, nil
	}
	p.abreast = sp.across && (sp.shape[1] >= fewRows || sp.shape[0] < sp.shape[1])
	row := 0
	return d.FirstBuilt(kernels.Array, f.result(), func(choice kernels.Choice) (_ *pass, err error) {
		p.choice, row = choice, row+1
		r := p.recipe(kernel, combine)
		p.kernel, err = engine.Recent(d, mostKernels, r.key(row), func() (*engine.Kernel, error) { return d.NewKernel(r.program(&p.choice), kernel) })
		if err != nil {
			return nil, err
		}
		if err := p.kernel.Takes(choice.Params["ITEMS"]); err != nil {
			return nil, err
		}
		p.cut(kernel)
		return p, nil
	})
}

func (p *pass) onCPU() bool { return p.choice.Variant == kernels.OneItem }

// recipe tells the compiler the strides where all are 0 or 1. Any other layout shares one general kernel.
func (p *pass) recipe(kernel, combine string) *recipe {
	r := &recipe{kernel: kernel, formula: p.formula, combine: combine, axes: p.axes(), across: p.abreast && p.onCPU()}
	r.strides = bytes.Repeat([]byte{'?'}, len(p.views))
	stepped, axis := p.views, bitOf(r.across)
	if kernel == foldKernel || p.dst().Buf == nil {
		stepped = stepped[:len(stepped)-1]
	}
	if !slices.ContainsFunc(stepped, func(v engine.View) bool { return uint(v.Strides[axis]) > 1 }) {
		for i := range stepped {
			r.strides[i] = '0' + byte(stepped[i].Strides[axis])
		}
	}
	return r
}

func (p *pass) axes() int {
	if p.rank <= 4 {
		return 4
	}
	return engine.MaxRank
}

// lanes returns the work-items along a line of this length.
func (p *pass) lanes(length int) int {
	if p.abreast {
		return 1
	}
	return min(1<<bits.Len(uint(engine.CeilDiv(length, p.depth)-1)), p.choice.Params["ITEMS"])
}

// bundles returns the lines of one slice, where a CPU counts those that it takes together as one.
func (p *pass) bundles() (count, width int) {
	if !p.abreast || !p.onCPU() {
		return p.rows(), 1
	}
	run := p.choice.Params["RUN"]
	return p.rows() / p.shape[1] * engine.CeilDiv(p.shape[1], run), min(run, p.shape[1])
}

// cut chooses the length of a slice: short enough to fill the device and to keep sums accurate, and no shorter.
func (p *pass) cut(kernel string) {
	params, n := p.choice.Params, p.shape[0]
	if p.depth = params["EACH"]; kernel == scanKernel && !p.onCPU() {
		p.depth = params["RUN"]
	}
	lanes := p.lanes(n)
	stride := lanes * p.depth
	turn := params["turn"] * max(shortLine*shortLine/p.shape[1], 1) // Few lines side by side can each be longer.
	switch {
	case kernel == mapKernel && p.turns() && (p.onCPU() || turn < stride):
		p.span = turn
	case kernel == mapKernel && !p.onCPU():
		p.span = stride
	default:
		rows, width := p.bundles()
		wanted := params["fill"] * p.s.Device().ComputeUnits * params["ITEMS"] / lanes
		count := min(engine.CeilDiv(wanted, rows), n/engine.CeilDiv(params["least"]*lanes, width))
		if count < 4 { // Too few to repay a further launch.
			count = 1
		}
		if kernel == scanKernel && p.onCPU() && rows >= p.s.Device().ComputeUnits { // Slices would be read twice.
			count = 1
		}
		longest := params["terms"] * stride
		if width > 1 && kernel == foldKernel {
			longest = params["terms"]
		}
		p.span = min(engine.CeilDiv(n, count*stride)*stride, longest)
	}
	p.span = min(p.span, n)
}

func (p *pass) slices() int { return engine.CeilDiv(p.shape[0], p.span) }

// layout returns the arguments of a LAYOUT.
func (p *pass) layout(args []engine.Arg, v *engine.View) []engine.Arg {
	return append(args, engine.Long(v.Offset), p.axesArg(v.Strides))
}

func (p *pass) axesArg(values [engine.MaxRank]int) engine.Arg {
	if p.axes() == 4 {
		return engine.Value([4]int(values[:4]))
	}
	return engine.Value(values)
}

// output returns the arguments of dst and its LAYOUT.
func (p *pass) output(dst *engine.View) []engine.Arg {
	return p.layout([]engine.Arg{engine.Out(dst.Buf)}, dst)
}

// launch queues the kernel, with its own arguments between those of the lines and those of the formula.
func (p *pass) launch(own ...engine.Arg) error {
	f, items, lanes := p.formula, p.choice.Params["ITEMS"], p.lanes(p.span)
	rows, width := p.bundles()
	lines, batch := rows*p.slices(), items/lanes
	if p.onCPU() {
		batch = min(engine.CeilDiv(p.choice.Params["least"], p.span*width), lines)
	}
	if f.last().serial {
		batch = lines
	}
	args := make([]engine.Arg, 0, 5+len(own)+3*len(f.views)+len(f.constants))
	args = append(args, p.axesArg(p.shape), engine.Long(lines), engine.Int(p.span), engine.Long(batch), engine.Int(bits.TrailingZeros(uint(lanes))))
	args = append(args, own...)
	for i := range f.views {
		switch v := &p.views[i]; {
		case v.Buf == nil:
		case i == f.written():
			args = append(args, engine.Out(v.Buf))
		default:
			args = append(args, engine.In(v.Buf))
		}
		args = p.layout(args, &p.views[i])
	}
	p.s.Served(p.choice.Variant)
	return p.s.Launch(p.kernel, engine.Grid{Groups: engine.CeilDiv(lines, batch), Size: items}, append(args, f.constants...)...)
}
