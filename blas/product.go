package blas

import (
	"math/cmplx"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// matrix is a batch of matrices as the kernels see it: an offset and three strides, in elements.
type matrix struct {
	buf                        *engine.Buffer
	offset, row, column, batch int
	conj                       bool
}

func matrixOf(v *engine.View) matrix {
	return matrix{buf: v.Buf, offset: v.Offset, row: v.Strides[v.Rank-2], column: v.Strides[v.Rank-1], conj: v.Conj}
}

// contiguous describes a buffer that holds row-major matrices one after another.
func contiguous(buf *engine.Buffer, rows, columns int) matrix {
	return matrix{buf: buf, row: columns, column: 1, batch: rows * columns}
}

func (m matrix) transposed() matrix {
	m.row, m.column = m.column, m.row
	return m
}

func (m matrix) layout() engine.Arg { return engine.Value([4]int{m.offset, m.row, m.column, m.batch}) }

// distinct returns how many different matrices m has in a batch.
func (m matrix) distinct(batch int) int {
	if m.batch == 0 {
		return 1
	}
	return batch
}

// product is a batch of C = alpha·A·B + beta·C, none of them empty. C is not
// conjugated, and its rows are its faster direction.
type product struct {
	kernels.Shape
	typ         kernels.Type
	a, b, c     matrix
	alpha, beta complex128

	// The depth is cut into this many slices, whose products are consecutive matrices of C.
	slices int
}

// eachProduct calls do for products that together cover c, whose batch axes a
// and b have. That is one call unless the batch axes fail to step as one.
func eachProduct(alpha complex128, a, b *engine.View, beta complex128, c *engine.View, do func(product) error) error {
	if c.Len() == 0 {
		return nil
	}
	p := product{
		Shape: kernels.Shape{M: rows(c), N: columns(c), K: columns(a)}, typ: c.Buf.Type,
		a: matrixOf(a), b: matrixOf(b), c: matrixOf(c), alpha: alpha, beta: beta, slices: 1,
	}
	var axes [engine.MaxRank]batchAxis
	outer := batchAxes(axes[:0], a, b, c)
	inner := outer[0]
	p.Batch, p.a.batch, p.b.batch, p.c.batch = inner.extent, inner.a, inner.b, inner.c
	calls := c.Len() / (p.M * p.N * p.Batch)
	for call := range calls {
		q := p
		for _, axis := range outer[1:] {
			i := call % axis.extent
			call /= axis.extent
			q.a.offset, q.b.offset, q.c.offset = q.a.offset+i*axis.a, q.b.offset+i*axis.b, q.c.offset+i*axis.c
		}
		if err := do(q.normalised()); err != nil {
			return err
		}
	}
	return nil
}

type batchAxis struct{ extent, a, b, c int }

// batchAxes appends the batch axes, merged where possible and with the longest first. There is at least one.
func batchAxes(axes []batchAxis, a, b, c *engine.View) []batchAxis {
	for i, extent := range c.Shape[:c.Rank-2] {
		if extent == 1 {
			continue
		}
		axis := batchAxis{extent, a.Strides[i], b.Strides[i], c.Strides[i]}
		if n := len(axes) - 1; n >= 0 && axes[n] == (batchAxis{axes[n].extent, extent * axis.a, extent * axis.b, extent * axis.c}) {
			axis.extent *= axes[n].extent
			axes = axes[:n]
		}
		axes = append(axes, axis)
	}
	for i := range axes {
		if axes[i].extent > axes[0].extent {
			axes[0], axes[i] = axes[i], axes[0]
		}
	}
	if len(axes) == 0 {
		return append(axes, batchAxis{extent: 1})
	}
	return axes
}

func (p product) normalised() product {
	if p.c.conj {
		p.a.conj, p.b.conj, p.c.conj = !p.a.conj, !p.b.conj, false
		p.alpha, p.beta = cmplx.Conj(p.alpha), cmplx.Conj(p.beta)
	}
	if p.M > 1 && p.N > 1 && abs(p.c.row) < abs(p.c.column) {
		p.M, p.N = p.N, p.M
		p.a, p.b, p.c = p.b.transposed(), p.a.transposed(), p.c.transposed()
	}
	// Matrices of A and C that follow on, times one B, are one tall product.
	if p.b.batch == 0 && p.a.batch == p.M*p.a.row && p.c.batch == p.M*p.c.row {
		p.M, p.Batch, p.a.batch, p.c.batch = p.M*p.Batch, 1, 0, 0
	}
	return p
}

func abs(x int) int { return max(x, -x) }

// onlyScales reports whether the product is C = beta·C.
func (p *product) onlyScales() bool { return p.alpha == 0 || p.K == 0 }

// tiles returns the number of tiles of the given size that cover every matrix and slice.
func (p *product) tiles(height, width int) int {
	return engine.CeilDiv(p.M, height) * engine.CeilDiv(p.N, width) * p.Batch * p.slices
}

// sliceDepth returns the depth of all slices but the last, in whole blocks of any variant.
func (p *product) sliceDepth() int {
	const block = 16
	return engine.CeilDiv(p.K, p.slices*block) * block
}

func (p *product) size() engine.Arg { return engine.Value([4]int{p.M, p.N, p.K, p.sliceDepth()}) }

func (p *product) conjugation() engine.Arg {
	bits := 0
	if p.a.conj {
		bits |= 1
	}
	if p.b.conj {
		bits |= 2
	}
	return engine.Int(bits)
}

func (p *product) scalar(z complex128) engine.Arg {
	switch p.typ {
	case kernels.Float32:
		return engine.Value(float32(real(z)))
	case kernels.Float64:
		return engine.Value(real(z))
	case kernels.Complex64:
		return engine.Value(complex64(z))
	}
	return engine.Value(z)
}

// launch runs a kernel that takes GEMM_ARGS and then the extra arguments.
func (p *product) launch(s *engine.Stream, k *engine.Kernel, grid engine.Grid, extra ...engine.Arg) error {
	args := append(make([]engine.Arg, 0, 18),
		engine.In(p.a.buf), p.a.layout(), engine.In(p.b.buf), p.b.layout(), engine.Out(p.c.buf), p.c.layout(),
		p.size(), engine.Int(p.slices), p.conjugation(), p.scalar(p.alpha), p.scalar(p.beta))
	return s.Launch(k, grid, append(args, extra...)...)
}
