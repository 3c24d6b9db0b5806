package bench

import (
	"math/cmplx"

	gonumblas "gonum.org/v1/gonum/blas"

	"github.com/clnum/clnum/kernels"
)

// form is what the routines of one kind share.
type form struct {
	level   int // Routines that pass over a matrix once count as level 2.
	family  *kernels.Family
	options string // Those that do not follow from the arguments.
	// build adds the arrays, the output last, and states the equation.
	build func(*blasCall)
}

var (
	copyForm  = &form{1, kernels.Map, "", (*blasCall).copy}
	swapForm  = &form{1, kernels.Map, "", (*blasCall).swap}
	scalForm  = &form{1, kernels.Map, "ratio", (*blasCall).scal}
	axpyForm  = &form{1, kernels.Map, "", (*blasCall).axpby}
	axpbyForm = &form{1, kernels.Map, "ratio", (*blasCall).axpby}
	rotForm   = &form{1, kernels.Map, "", (*blasCall).rot}
	rotmForm  = &form{1, kernels.Map, "", (*blasCall).rotm}

	dotForm  = &form{1, kernels.Reduce, "batch", (*blasCall).dot}
	sumForm  = &form{1, kernels.Reduce, "batch", (*blasCall).sum}
	asumForm = &form{1, kernels.Reduce, "batch", (*blasCall).asum}
	nrm2Form = &form{1, kernels.Reduce, "batch", (*blasCall).nrm2}
	amaxForm = &form{1, kernels.Reduce, "batch", func(c *blasCall) { c.search(-beyondGaussian) }}
	aminForm = &form{1, kernels.Reduce, "batch", func(c *blasCall) { c.search(0) }}

	mvForm       = &form{2, kernels.MatVec, "batch update", (*blasCall).mv}
	symvForm     = &form{2, kernels.Symv, "batch update", (*blasCall).mv}
	trmvForm     = &form{2, kernels.MatVec, "batch", (*blasCall).trmv}
	trsvForm     = &form{2, kernels.Trsv, "batch", (*blasCall).trmv}
	gerForm      = &form{2, kernels.MatVec, "batch", (*blasCall).ger}
	repackForm   = &form{2, kernels.MatVec, "batch", (*blasCall).repack}
	geamForm     = &form{2, kernels.Map, "batch", (*blasCall).geam}
	omatcopyForm = &form{2, kernels.Map, "batch", (*blasCall).omatcopy}
	dgmmForm     = &form{2, kernels.Map, "batch", (*blasCall).dgmm}

	gemmForm = &form{3, kernels.Gemm, "batch update", (*blasCall).gemm}
	symmForm = &form{3, kernels.Gemm, "batch update", (*blasCall).symm}
	syrkForm = &form{3, kernels.Gemm, "batch update", (*blasCall).syrk}
	trmmForm = &form{3, kernels.Gemm, "batch update", (*blasCall).trmm}
	trsmForm = &form{3, kernels.Trsm, "batch update", (*blasCall).trmm}
)

// dense adds a general matrix.
func (c *blasCall) dense(name string, rows, cols int) *matrix {
	m := &matrix{name: name, operand: len(c.arrays), typ: c.typ, rows: rows, cols: cols, below: rows - 1, above: cols - 1, axes: 2}
	c.arrays = append(c.arrays, m)
	return m
}

func (c *blasCall) vector(name string, n int) *matrix {
	m := c.dense(name, n, 1)
	m.axes = 1
	return m
}

func (c *blasCall) scalar(name string, typ kernels.Type) *matrix {
	m := c.dense(name, 1, 1)
	m.axes, m.typ = 0, typ
	return m
}

// structured adds the matrix that the routine's traits, band, triangle and diagonal describe.
func (c *blasCall) structured(name string, rows, cols int) *matrix {
	m := c.dense(name, rows, cols)
	m.traits, m.unit = c.traits, c.diag == gonumblas.Unit
	if c.traits.has(banded) {
		m.below, m.above = c.kl, c.ku
	}
	if c.takes("uplo") {
		m.below, m.above = swapIf(c.uplo == gonumblas.Lower, 0, m.above)
	}
	return m
}

// factor adds a general matrix that is rows×cols after t.
func (c *blasCall) factor(name string, t gonumblas.Transpose, rows, cols int) factor {
	rows, cols = swapIf(t != gonumblas.NoTrans, rows, cols)
	return c.dense(name, rows, cols).op(t)
}

// setScalars rounds to the routine's types. With |beta| below 1, repeated calls do not overflow.
func (c *blasCall) setScalars(general bool) {
	if general {
		c.alpha, c.beta = c.round(-1.25+0.75i, realAlpha), c.round(0.5-0.25i, realBeta)
	}
}

// setPhase gives alpha the modulus 1, so that repeated calls in place keep the size of the data. For a real type that
// leaves only -1, so a case that is never timed keeps the general value.
func (c *blasCall) setPhase() {
	switch {
	case c.spec.has(viewsOption):
		c.setScalars(true)
	case c.typ.IsComplex() && !c.traits.has(realAlpha):
		c.alpha = c.round(-0.6+0.8i, 0)
	default:
		c.alpha = -1
	}
}

// round makes z real if the type is, or if the routine has the trait.
func (c *blasCall) round(z complex128, realIf traits) complex128 {
	if !c.typ.IsComplex() || c.traits.has(realIf) {
		z = complex(real(z), 0)
	}
	if !c.typ.IsDouble() {
		z = complex128(complex64(z))
	}
	return z
}

func (c *blasCall) copy() {
	x := c.vector("x", c.n)
	c.equation = multiple(c.vector("y", c.n), 1, x.plain())
	c.exact = true
}

func (c *blasCall) scal() {
	c.setPhase()
	c.addRatio()
	x := c.vector("x", c.n)
	c.equation, c.problem.updates = multiple(x, c.alpha, x.plain()), true
}

func (c *blasCall) axpby() {
	if c.setScalars(true); !c.takes("beta") {
		c.beta = 1
	}
	c.addRatio()
	x := c.vector("x", c.n)
	c.equation = multiple(c.vector("y", c.n), c.alpha, x.plain())
	c.addOutput(c.beta)
}

// addRatio adds the scalars on the device, if the case asks for them.
func (c *blasCall) addRatio() {
	if c.spec.has("ratio") {
		num, den := c.scalar("num", c.typ), c.scalar("den", c.typ)
		c.problem.tidy = func(d data) {
			store(c.typ, d[num.operand], 0, 4*ratio)
			store(c.typ, d[den.operand], 0, 4)
		}
	}
}

// ratio is a power of two, so that the product with it is exact.
const ratio = -2

func (c *blasCall) swap() {
	c.rotate([2][2]complex128{{0, 1}, {1, 0}})
	c.exact = true
}

func (c *blasCall) rot() {
	cos, sin := c.round(0.6, 0), c.round(0.8, 0)
	if c.typ.IsComplex() && !c.traits.has(realAlpha) {
		sin = c.round(0.48+0.64i, 0)
	}
	c.rotate([2][2]complex128{{cos, sin}, {-cmplx.Conj(sin), cos}})
}

// rotm takes a matrix whose eigenvalues have the modulus 1.
func (c *blasCall) rotm() { c.rotate([2][2]complex128{{0.5, -0.5}, {1.25, 0.75}}) }

func (c *blasCall) rotate(h [2][2]complex128) {
	x, y := c.vector("x", c.n), c.vector("y", c.n)
	c.rotation, c.problem.paired, c.problem.updates = h, true, true
	both := &matrix{typ: c.typ, rows: 2, cols: c.n, below: 1, above: c.n - 1}
	c.equation = equation{out: both, scale: 1, depth: 2, terms: func(d data, item, i, j int, left, right []complex128) {
		left[0], right[0] = h[i][0], x.at(d, item, j, 0)
		left[1], right[1] = h[i][1], y.at(d, item, j, 0)
	}}
}

func (c *blasCall) mv() {
	c.setScalars(c.spec.has("update"))
	a := c.structured("a", c.m, c.n).op(c.ta)
	rows, cols := a.dims()
	x := c.vector("x", cols)
	c.equation = productOf(c.vector("y", rows), c.alpha, a, x.plain())
	c.addOutput(c.beta)
	if a.conjugated || c.traits.has(hermitian) {
		c.conjugate = []*matrix{a.matrix}
	}
}

func (c *blasCall) trmv() {
	a := c.structured("a", c.n, c.n).op(c.ta)
	c.inPlace(a, c.vector("x", c.n))
	if a.conjugated {
		c.conjugate = []*matrix{a.matrix}
	}
}

func (c *blasCall) trmm() {
	if c.spec.has("update") {
		c.setPhase()
	}
	a := c.onSide().op(c.ta)
	c.inPlace(a, c.dense("b", c.m, c.n))
}

// inPlace multiplies or divides b by a triangular matrix.
func (c *blasCall) inPlace(a factor, b *matrix) {
	left, right := swapIf(c.side == gonumblas.Right, a, b.plain())
	if c.equation = productOf(b, c.alpha, left, right); c.traits.has(solves) {
		c.scale, c.slack = 1, 2
	}
	c.problem.updates, c.problem.lifespan = true, lifespans[c.form.level]
	c.problem.tidy = func(d data) { condition(a.matrix, d[a.operand]) }
}

// onSide adds the square matrix of symm or trmm.
func (c *blasCall) onSide() *matrix {
	var order *int
	order, c.divisible = swapIf(c.side == gonumblas.Right, &c.m, &c.n)
	return c.structured("a", *order, *order)
}

func (c *blasCall) ger() {
	c.setScalars(true)
	x := c.vector("x", c.m)
	y := x
	if c.takes("y") {
		y = c.vector("y", c.n)
	}
	if c.traits.has(conjugated | hermitian) {
		c.conjugate = c.arrays
	}
	c.rankUpdate(c.structured("a", c.m, c.n), x.plain(), y.plain())
	c.addOutput(1)
}

func (c *blasCall) syrk() {
	c.setScalars(c.spec.has("update"))
	a := c.factor("a", c.ta, c.n, c.k)
	b := a
	if c.takes("b") {
		b = c.factor("b", c.ta, c.n, c.k)
	}
	c.rankUpdate(c.structured("c", c.n, c.n), a, b)
	c.addOutput(c.beta)
	c.divisible = &c.k
}

// rankUpdate is alpha·A·Bᵀ or alpha·A·Bᴴ, with the mirrored product added where only that keeps the symmetry.
func (c *blasCall) rankUpdate(out *matrix, a, b factor) {
	conjugate := c.traits.has(conjugated | hermitian)
	c.equation = productOf(out, c.alpha, a, b.adjoint(conjugate))
	twofold := a != b && c.takes("uplo")
	if twofold {
		other, _ := swapIf(conjugate, c.alpha, cmplx.Conj(c.alpha))
		c.equation = c.plus(productOf(out, other, b, a.adjoint(conjugate)))
	}
	if twofold || c.form.level == 2 {
		c.slack = 2
	}
}

func (c *blasCall) gemm() {
	c.setScalars(c.spec.has("update"))
	a, b := c.factor("a", c.ta, c.m, c.k), c.factor("b", c.tb, c.k, c.n)
	out := c.structured("c", c.m, c.n)
	if c.traits.has(widens) {
		out.typ = kernels.Float32
	}
	c.equation = productOf(out, c.alpha, a, b)
	c.addOutput(c.beta)
	c.divisible = &c.m
}

func (c *blasCall) symm() {
	c.setScalars(c.spec.has("update"))
	left, right := swapIf(c.side == gonumblas.Right, c.onSide(), c.dense("b", c.m, c.n))
	c.equation = productOf(c.dense("c", c.m, c.n), c.alpha, left.plain(), right.plain())
	c.addOutput(c.beta)
}

// repack has the traits of its output, and its input is stored the other way.
func (c *blasCall) repack() {
	a := c.structured("a", c.n, c.n)
	a.traits ^= packed
	c.equation = multiple(c.structured("c", c.n, c.n), 1, a.plain())
	c.exact = true
	c.addOutput(0)
}

func (c *blasCall) geam() {
	c.setScalars(true)
	a, b := c.factor("a", c.ta, c.m, c.n), c.factor("b", c.tb, c.m, c.n)
	out := c.dense("c", c.m, c.n)
	c.equation = multiple(out, c.alpha, a)
	c.addend, c.addendScale = b, c.beta
}

func (c *blasCall) omatcopy() {
	c.setScalars(true)
	a := c.dense("a", c.m, c.n).op(c.ta)
	rows, cols := a.dims()
	c.equation = multiple(c.dense("c", rows, cols), c.alpha, a)
}

func (c *blasCall) dgmm() {
	onRight := c.side == gonumblas.Right
	length, _ := swapIf(onRight, c.m, c.n)
	a, x := c.dense("a", c.m, c.n), c.vector("x", length)
	c.equation = equation{out: c.dense("c", c.m, c.n), scale: 1, depth: 1, terms: func(d data, item, i, j int, left, right []complex128) {
		along, _ := swapIf(onRight, i, j)
		left[0], right[0] = a.at(d, item, i, j), x.at(d, item, along, 0)
	}}
}

// addOutput adds beta times the output to the equation.
func (c *blasCall) addOutput(beta complex128) {
	out := c.out
	c.addend, c.addendScale = out.plain(), beta
	if c.problem.updates = beta != 0; beta == 0 && out.hasGaps() {
		c.problem.tidy = func(d data) { fillGaps(out, d[out.operand]) }
	}
}
