package sparse

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"

	"github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/internal/scalars"
)

// MulVec computes y = alpha·A·x + beta·y, where A is m×k, x is a vector of k and y one of m.
// The work is shared by entries and not by rows, so a few long rows do not hold up the rest.
//
// Barring overflow and underflow, the element for a row of l entries is within (l+2)·u·(|alpha||A||x| + |beta||y|)
// of the exact result, where u is the unit roundoff, or three times that for a complex type.
func MulVec[T Scalar](s *device.Stream, alpha T, a *CSR[T], x device.Array[T], beta T, y device.Array[T]) error {
	return refusal("MulVec", a.multiply(s, "MulVec", alpha, args.In("x", x, "k"), beta, args.Out("y", y, "m")))
}

// MulMat is [MulVec] for C = alpha·A·B + beta·C, where B is a dense k×n matrix and C is m×n.
// It is fastest when both are row-major.
func MulMat[T Scalar](s *device.Stream, alpha T, a *CSR[T], b device.Array[T], beta T, c device.Array[T]) error {
	return refusal("MulMat", a.multiply(s, "MulMat", alpha, args.In("b", b, "kn"), beta, args.Out("c", c, "mn")))
}

func (a *CSR[T]) multiply(stream *device.Stream, routine string, alpha T, in args.Array, beta T, out args.Array) error {
	defer a.begin(stream, routine, in, out)()
	s, b, c := (*engine.Stream)(stream), &in.View, &out.View
	if err := a.check(s, in, out); err != nil {
		return err
	}
	if b.Rank != in.Axes || c.Rank != in.Axes || b.Shape[0] != a.cols || c.Shape[0] != a.rows || in.Shape[1] != out.Shape[1] {
		return a.mismatch([]string{"they must be m×k, k and m", "they must be m×k, k×n and m×n"}[in.Axes-1], in, out)
	}
	switch {
	case c.Len() == 0:
		return nil
	case alpha == 0:
		return blas.Axpby(stream, 0, args.Typed[T](*c), beta, args.Typed[T](*c))
	}
	s.Count(0, scalars.FlopsPerTerm(c.Buf.Type)*float64(a.values.Len())*float64(c.Len()/a.rows))
	if s.Device().IsHost() {
		return cmp.Or(a.multiplyOnHost(alpha, b, beta, c), s.Submit("host"))
	}
	return cmp.Or(a.launch(s, alpha, b, beta, c), s.Flush())
}

func (a *CSR[T]) launch(s *engine.Stream, alpha T, b *engine.View, beta T, c *engine.View) (err error) {
	n, typ := c.Len()/a.rows, c.Buf.Type
	kernel, shift := "by_vectors", 0
	if n > a.suite.Params["few"] && (a.cols < 2 || max(b.Strides[1], -b.Strides[1]) <= max(b.Strides[0], -b.Strides[0])) {
		kernel, shift = "by_matrix", bits.Len(uint(min(n, a.suite.Params["span"]/typ.Size())-1))
	}
	tiles, blocks := a.tiles.Shape[0], engine.CeilDiv(n, 1<<shift)
	if max(tiles*blocks, a.longRows.Shape[0]*n) > math.MaxInt32 {
		return fmt.Errorf("%w: %d columns are too many for one product with this matrix", device.ErrShape, n)
	}
	var parts *engine.Buffer
	if a.pieces > 0 {
		if parts, err = s.Scratch(typ, a.pieces*n); err != nil {
			return err
		}
		defer parts.Release()
	}
	err = a.suite.Launch(s, kernel, tiles*blocks,
		engine.In(a.tiles.Buf), engine.In(a.starts.Buf), engine.In(a.columns.Buf), engine.In(a.values.Buf),
		engine.In(b.Buf), layout(b), engine.Int(blocks), engine.Int(shift),
		engine.Out(c.Buf), layout(c), engine.Long(n), engine.Value(alpha), engine.Value(beta), engine.Out(parts))
	if err != nil || parts == nil {
		return err
	}
	return a.suite.Launch(s, "conclude", a.longRows.Shape[0]*n, engine.In(a.longRows.Buf),
		engine.Out(c.Buf), layout(c), engine.Long(n), engine.Value(alpha), engine.Value(beta), engine.In(parts))
}

// layout describes a vector or a matrix to a kernel.
func layout(v *engine.View) engine.Arg {
	conj := 0
	if v.Conj {
		conj = 1
	}
	return engine.Value([4]int{v.Offset, v.Strides[0], v.Strides[1], conj})
}
