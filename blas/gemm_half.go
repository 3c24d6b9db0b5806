package blas

import (
	"slices"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// halver is the half variant: 16-bit operands on the matrix units, read where they lie.
type halver struct {
	kernel       *engine.Kernel
	items, units int
}

// boxAlign is the elements in 16 bytes, on which the tensor copy engine needs each run of an operand to start.
const boxAlign = 8

// multiplyNarrow queues p on the half variant. It returns engine.ErrUnfit if that does not serve p here.
func multiplyNarrow(s *engine.Stream, p product) error {
	const largest = 1 << 30 // The copy engine counts in 32 bits.
	d := s.Device()
	if d.IsHost() || p.onlyScales() || max(p.M, p.N, p.K, p.Batch) > largest {
		return engine.ErrUnfit
	}
	choices, _ := d.Choices(kernels.Gemm, p.a.buf.Type) // A forced variant for float32 has no row for this type.
	at := slices.IndexFunc(choices, func(c kernels.Choice) bool { return c.Variant == kernels.GemmHalf && c.Covers(p.Shape) })
	if at < 0 {
		return engine.ErrUnfit
	}
	form := kernels.HalfForm{Operands: p.a.buf.Type, Result: p.typ, AcrossA: p.a.byColumns(), AcrossB: p.b.transposed().byColumns()}
	v, err := halverFor(d, &choices[at], form)
	if err != nil {
		return err
	}
	s.Served(kernels.GemmHalf)
	s.Count(0, p.flops())
	return v.multiply(s, p, form)
}

func halverFor(d *engine.Device, choice *kernels.Choice, form kernels.HalfForm) (*halver, error) {
	type key struct {
		choice *kernels.Choice
		form   kernels.HalfForm
	}
	return engine.Verdict(d, key{choice, form}, unfit, func() (*halver, error) {
		kernel, err := d.Kernel(kernels.HalfProgram(form, choice.Params), "gemm")
		v := &halver{kernel, kernels.GemmItems(choice.Variant, choice.Params), d.ComputeUnits}
		if err == nil {
			err = v.knownAnswer(d.Utility(), form)
		}
		return v, distrusted(d, choice, err)
	})
}

func (v *halver) multiply(s *engine.Stream, p product, form kernels.HalfForm) error {
	const mapBytes = 128
	lines := [2]matrix{p.a, p.b.transposed()}
	for i, x := range lines {
		rows, columns, across := [2]int{p.M, p.N}[i], p.K, [2]bool{form.AcrossA, form.AcrossB}[i]
		if across {
			x, rows, columns = x.transposed(), columns, rows
		}
		if x.column == 1 && x.row >= columns && x.batch >= 0 && (x.offset|x.row|x.batch)%boxAlign == 0 {
			continue
		}
		x, err := aligned(s, x, rows, columns, p.Batch)
		if err != nil {
			return err
		}
		defer x.buf.Release()
		if lines[i] = x; across {
			lines[i] = x.transposed()
		}
	}
	tiles := p.tiles(kernels.HalfHeight, kernels.HalfWidth)
	groups := min(tiles, v.units)
	maps, err := s.Scratch(kernels.Uint8, 2*mapBytes*groups)
	if err != nil {
		return err
	}
	defer maps.Release()
	return s.Launch(v.kernel, engine.Grid{Groups: groups, Size: v.items},
		engine.In(lines[0].buf), lines[0].layout(), engine.In(lines[1].buf), lines[1].layout(), engine.Out(p.c.buf), p.c.layout(),
		p.size(), engine.Int(p.Batch), engine.Int(tiles), scalarArg(kernels.Float32, p.alpha), scalarArg(kernels.Float32, p.beta), engine.Out(maps))
}

// aligned copies a batch to scratch memory whose rows the copy engine can read. The caller releases it.
func aligned(s *engine.Stream, x matrix, rows, columns, batch int) (matrix, error) {
	batch, pitch := x.distinct(batch), roundUp(columns, boxAlign)
	buf, err := s.Scratch(x.buf.Type, count(batch, rows, pitch))
	if err != nil {
		return matrix{}, err
	}
	to := contiguous(buf, rows, pitch)
	if err := s.Copy(to.view(rows, columns, batch), x.view(rows, columns, batch)); err != nil {
		buf.Release()
		return matrix{}, err
	}
	return x.movedTo(to), nil
}

func (m matrix) view(rows, columns, batch int) engine.View {
	return engine.View{
		Buf: m.buf, Offset: m.offset, Rank: 3,
		Shape: [engine.MaxRank]int{batch, rows, columns}, Strides: [engine.MaxRank]int{m.batch, m.row, m.column},
	}
}
