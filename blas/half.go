package blas

import (
	"fmt"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// Half is the set of 16-bit element types.
type Half interface {
	device.Float16 | device.BFloat16
}

// GemmHalf is [Gemm] for 16-bit A and B, with products and sums in float32. C is
// float32, or of their type: then each element is rounded once, to nearest.
// The device needs no half arithmetic.
func GemmHalf[H Half, C Half | float32](s *device.Stream, alpha float32, a, b device.Array[H], beta float32, c device.Array[C]) error {
	if h, t := kernels.TypeOf[H](), kernels.TypeOf[C](); t != h && t != kernels.Float32 {
		return refusal("GemmHalf", fmt.Errorf("c: it is %v, and must be %v or float32", t, h))
	}
	return call("GemmHalf", s, func(j job) error {
		return multiplyHalves(j.s, j.product(complex128(complex(alpha, 0)), j.of[0], j.of[1], complex128(complex(beta, 0)), j.of[2]).normalised())
	}, in("a", a, "mk"), in("b", b, "kn"), out("c", c, "mn"))
}

// multiplyHalves uses matrix units if it can. If not, it leaves the product to the float32 variants,
// and widens the operands, which is exact, for any but the portable one.
func multiplyHalves(s *engine.Stream, narrow product) (err error) {
	if err := multiplyNarrow(s, narrow); !unfit(err) {
		return err
	}
	p := narrow
	if p.typ = kernels.Float32; p.goesToPortable(s.Device()) {
		return multiply(s, p)
	}
	if p.a, err = widen(s, p.a, p.M, p.K, p.Batch, !p.onlyScales()); err != nil {
		return err
	}
	defer p.a.buf.Release()
	if p.b, err = widen(s, p.b, p.K, p.N, p.Batch, !p.onlyScales()); err != nil {
		return err
	}
	defer p.b.buf.Release()
	if narrow.typ == kernels.Float32 {
		return multiply(s, p)
	}
	if p.c, err = widen(s, p.c, p.M, p.N, p.Batch, p.beta != 0); err != nil {
		return err
	}
	defer p.c.buf.Release()
	if err := multiply(s, p); err != nil {
		return err
	}
	return convert(s, "shorten", p.c.buf, narrow.c, p.M, p.N, p.Batch)
}

// widen returns float32 scratch memory that lies as x does, with its elements if they are needed.
func widen(s *engine.Stream, x matrix, rows, columns, batch int, needed bool) (matrix, error) {
	batch = x.distinct(batch)
	buf, err := s.Scratch(kernels.Float32, count(batch, rows, columns))
	if err == nil && needed {
		err = convert(s, "widen", buf, x, rows, columns, batch)
	}
	if err != nil {
		buf.Release()
		return matrix{}, err
	}
	if x.byColumns() {
		return x.movedTo(contiguous(buf, columns, rows).transposed()), nil
	}
	return x.movedTo(contiguous(buf, rows, columns)), nil
}

// convert runs a kernel of convert.cl.
func convert(s *engine.Stream, kernel string, wide *engine.Buffer, narrow matrix, rows, columns, batch int) error {
	if narrow.byColumns() {
		narrow, rows, columns = narrow.transposed(), columns, rows
	}
	widening, brain := kernel == "widen", narrow.buf.Type == kernels.BFloat16
	switch {
	case s.Device().IsHost() && brain:
		return convertOnHost(wide, narrow, rows, columns, batch, widening, device.BFloat16.Float32, device.ToBFloat16)
	case s.Device().IsHost():
		return convertOnHost(wide, narrow, rows, columns, batch, widening, device.Float16.Float32, device.ToFloat16)
	}
	st, err := stepFor(s.Device(), kernel, narrow.buf.Type)
	if err != nil {
		return err
	}
	useWide, useNarrow := engine.In, engine.Out
	if widening {
		useWide, useNarrow = useNarrow, useWide
	}
	return st.launch(s, batch*rows*columns, useWide(wide), useNarrow(narrow.buf), narrow.layout(),
		engine.Long(rows), engine.Long(columns), engine.Long(batch), engine.Int(narrow.format()))
}

func convertOnHost[H Half](wide *engine.Buffer, narrow matrix, rows, columns, batch int, widening bool, up func(H) float32, down func(float32) H) error {
	floats, err := engine.HostData[float32](wide)
	if err != nil {
		return err
	}
	halves, err := engine.HostData[H](narrow.buf)
	for item := 0; err == nil && item < batch; item++ {
		visit(narrow.item(item), halves, rows, columns, func(h *H, i, j int) {
			if x := &floats[(item*rows+i)*columns+j]; widening {
				*x = up(*h)
			} else {
				*h = down(*x)
			}
		})
	}
	return err
}
