package blas

import (
	"math/cmplx"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

// product is a batch of C = alpha·A·B + beta·C, where C is not empty.
type product struct {
	kernels.Shape
	typ         kernels.Type // That of the arithmetic. With float32, matrices may have 16-bit elements.
	a, b, c     matrix
	alpha, beta complex128
	triangles   triangles
	paired      bool // It is the real form of a complex product.

	// The diagonal of C, which is kept to a triangle, loses its imaginary parts. Only the portable variant does that.
	realDiagonal bool

	// The depth is cut into this many slices, whose products are consecutive matrices of C.
	slices int
}

// triangles says which operands of a product are triangular. Of C only that triangle is touched. A or B holds its zeros.
type triangles int

// These are bits of `form` in gemm.cl.
const (
	lowerA triangles = 4 << iota
	upperA
	lowerB
	upperB
	lowerC
	upperC
	pairedForm
	bfloatForm
	realDiagonalForm
)

func (t triangles) transposed() (turned triangles) {
	for _, pair := range [...][2]triangles{{lowerA, upperB}, {upperA, lowerB}, {lowerC, upperC}} {
		if t&pair[0] != 0 {
			turned |= pair[1]
		}
		if t&pair[1] != 0 {
			turned |= pair[0]
		}
	}
	return turned
}

func (j job) product(alpha complex128, a, b matrix, beta complex128, c matrix) product {
	return product{Shape: j.Shape, typ: c.buf.Type, a: a, b: b, c: c, alpha: alpha, beta: beta}
}

// flops returns the real additions and multiplications that p needs, near enough for a large triangle.
func (p product) flops() float64 {
	flops := scalars.FlopsPerTerm(p.typ) * float64(p.M) * float64(p.N) * float64(p.K) * float64(p.Batch)
	if p.triangles != 0 {
		flops /= 2
	}
	return flops
}

func (p product) transposed() product {
	p.M, p.N, p.triangles = p.N, p.M, p.triangles.transposed()
	p.a, p.b, p.c = p.b.transposed(), p.a.transposed(), p.c.transposed()
	return p
}

// normalised returns the same product in one slice, with a C that is not conjugated and whose rows are its faster direction.
func (p product) normalised() product {
	p.slices = 1
	p.unconjugate()
	if p.M > 1 && p.N > 1 && p.c.byColumns() {
		p = p.transposed()
	}
	// Matrices of A and C that follow on, times one B, are one tall product.
	if p.triangles == 0 && p.b.batch == 0 && p.a.batch == p.M*p.a.row && p.c.batch == p.M*p.c.row {
		p.M, p.Batch, p.a.batch, p.c.batch = p.M*p.Batch, 1, 0, 0
	}
	return p
}

// unconjugate restates p for the elements of C as they are stored.
func (p *product) unconjugate() {
	if p.c.conj {
		p.a.conj, p.b.conj, p.c.conj = !p.a.conj, !p.b.conj, false
		p.alpha, p.beta = cmplx.Conj(p.alpha), cmplx.Conj(p.beta)
	}
}

// onlyScales reports whether the product is C = beta·C.
func (p *product) onlyScales() bool { return p.alpha == 0 || p.K == 0 }

// hasZeros reports whether A or B is triangular.
func (p *product) hasZeros() bool { return p.triangles&^(lowerC|upperC) != 0 }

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

func (p *product) form() engine.Arg {
	form := flags(p.a.conj, p.b.conj) | int(p.triangles)
	if p.paired {
		form |= int(pairedForm)
	}
	if p.realDiagonal {
		form |= int(realDiagonalForm)
	}
	return engine.Int(form | p.a.format())
}

// format returns the bit of `form` that tells the 16-bit types apart.
func (m matrix) format() int {
	if m.buf != nil && m.buf.Type == kernels.BFloat16 {
		return int(bfloatForm)
	}
	return 0
}

func (p *product) narrow() kernels.Narrow {
	switch {
	case p.c.buf.Type.IsHalf():
		return kernels.AllNarrow
	case p.a.buf != nil && p.a.buf.Type.IsHalf():
		return kernels.OperandsNarrow
	}
	return kernels.NoneNarrow
}

func (p *product) scalar(z complex128) engine.Arg { return scalarArg(p.typ, z) }

// launch runs a kernel that takes GEMM_ARGS and then the extra arguments.
func (p *product) launch(s *engine.Stream, k *engine.Kernel, grid engine.Grid, extra ...engine.Arg) error {
	args := append(make([]engine.Arg, 0, 18),
		engine.In(p.a.buf), p.a.layout(), engine.In(p.b.buf), p.b.layout(), engine.Out(p.c.buf), p.c.layout(),
		p.size(), engine.Int(p.slices), p.form(), p.scalar(p.alpha), p.scalar(p.beta))
	return s.Launch(k, grid, append(args, extra...)...)
}
