package blas

import (
	"math/cmplx"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// symmetry says what a stored triangle implies of the other.
type symmetry int

// These are the values of `mirror` in gemm_steps.cl.
const (
	asymmetric symmetry = iota
	symmetric
	hermitian
)

// matVec is a batch of y = alpha·A·x + beta·y, where y is not empty.
type matVec struct {
	a           lines
	x, y        matrix
	batch       int
	alpha, beta complex128
	mirror      symmetry
	unit        bool // A is triangular, with ones on its diagonal.
	inPlace     bool // y is x.
}

// sweep says how a product goes through the stored lines. Its fields are the flags of matvec.cl.
type sweep struct {
	along, across, conjAlong, conjAcross, conjX, conjY bool
	unitDiagonal, storedDiagonal, realDiagonal         bool
	twoTerms                                           bool
}

func (w sweep) flags() engine.Arg {
	return engine.Int(flags(w.along, w.across, w.conjAlong, w.conjAcross, w.conjX, w.conjY, w.unitDiagonal, w.storedDiagonal, w.realDiagonal, w.twoTerms))
}

// sizes returns the lengths of y and of x.
func (p *matVec) sizes() (outputs, inputs int) {
	if p.a.transposed {
		return p.a.n, p.a.m
	}
	return p.a.m, p.a.n
}

func (p matVec) run(s *engine.Stream) error {
	if outputs, inputs := p.sizes(); p.alpha == 0 || inputs == 0 {
		p.y.row = p.y.batch
		return scale(s, p.beta, p.y, p.batch, outputs, 1)
	}
	if p.y.conj {
		p.a.conj, p.x.conj, p.y.conj = !p.a.conj, !p.x.conj, false
		p.alpha, p.beta = cmplx.Conj(p.alpha), cmplx.Conj(p.beta)
	}
	mirrored, turned := p.mirror != asymmetric, p.a.transposed
	w := sweep{
		along: mirrored || !turned, across: mirrored || turned, conjX: p.x.conj,
		conjAlong: p.a.conj != (p.mirror == hermitian && turned), conjAcross: p.a.conj != (p.mirror == hermitian && !turned),
		unitDiagonal: p.unit, storedDiagonal: p.mirror == symmetric, realDiagonal: p.mirror == hermitian,
	}
	if mirrored || p.unit {
		p.a = p.a.strict()
	}
	if s.Device().IsHost() {
		return hostFor(p.y.buf.Type).matVec(p, w)
	}
	key := suiteKey{family: kernels.MatVec, typ: p.y.buf.Type}
	if mirrored {
		key.family = kernels.Symv
	}
	su, err := suiteFor(s.Device(), key)
	if err != nil {
		return err
	}
	// Few lines make short sums across them too.
	terms := p.a.below + p.a.above + 1
	if w.along {
		terms = p.a.width()
	} else if su.items > 1 || p.a.column == 1 {
		terms = min(terms, p.a.m)
	}
	thin := terms <= su.Params["thin"] || !w.across && p.a.column == 1 && terms*su.typ.Size() <= su.Params["short"]
	// On a GPU, neighbouring sums across lines read neighbouring elements, and tiles would take a second launch.
	thin = thin || !w.along && !p.inPlace && su.items > 1 && terms <= 4*su.Params["thin"]
	if _, inputs := p.sizes(); thin && p.inPlace || terms > su.Params["thin"] && w.along && su.pack > 1 && p.x.column != 1 && p.a.m > 1 {
		if p.x, err = clone(s, p.x, 1, inputs, p.batch); err != nil {
			return err
		}
		defer p.x.buf.Release()
		w.conjX, p.inPlace = false, false
	}
	if thin {
		return p.byElements(s, su, w, terms)
	}
	return p.byTiles(s, su, w)
}

// args returns PRODUCT_ARGS.
func (p *matVec) args(args []engine.Arg, su *suite, t tiling, w sweep) []engine.Arg {
	return t.args(append(p.a.args(args, engine.In), engine.In(p.x.buf), p.x.layout(), engine.Out(p.y.buf), p.y.layout(),
		su.scalar(p.alpha), su.scalar(p.beta)), w)
}

// shares returns the work-groups, and their argument, with which each takes so many pieces of y, each of this many elements.
func (p *matVec) shares(each, piece int) (int, engine.Arg) {
	outputs, _ := p.sizes()
	pieces := engine.CeilDiv(outputs, piece)
	return engine.CeilDiv(pieces*p.batch, each), engine.Value([4]int{each, pieces, pieces * p.batch})
}

func (p *matVec) byElements(s *engine.Stream, su *suite, w sweep, terms int) error {
	each := su.items
	if each == 1 {
		each = engine.CeilDiv(su.Params["least"], max(64, terms*su.typ.Size()/4))
	}
	groups, shares := p.shares(each, 1)
	return su.Launch(s, "thin", groups, append(p.args(make([]engine.Arg, 0, 16), su, tiling{}, w), shares)...)
}

func (p *matVec) byTiles(s *engine.Stream, su *suite, w sweep) (err error) {
	t := tilingOf(su, &p.a, p.batch, w)
	kernel, sumsAlong, sumsAcross := "both", t.slices*p.a.m, t.strips*t.span
	switch {
	case !w.across:
		kernel, sumsAcross = "along", 0
	case !w.along:
		kernel, sumsAlong = "across", 0
	}
	var parts *engine.Buffer
	if p.inPlace || !t.finishes(su, &p.a, w) {
		if parts, err = s.Scratch(su.typ, count(p.batch, sumsAlong+sumsAcross)); err != nil {
			return err
		}
		defer parts.Release()
	}
	room := engine.Value([4]int{sumsAlong, t.span, sumsAlong + sumsAcross})
	args := make([]engine.Arg, 0, 16)
	if err := su.Launch(s, kernel, t.groups(p.batch), append(p.args(args, su, t, w), engine.Out(parts), room)...); err != nil || parts == nil {
		return err
	}
	// Each work-item adds a few of an element's parts.
	const few = 8
	each := t.slices
	if w.across {
		each = min(t.strips, (p.a.below+p.a.above)/t.height+2)
	}
	t.shift = max(log2(su.items)-log2(each/few), min(log2(su.items), 2))
	if each = 1 << t.shift; su.items == 1 {
		each = su.Params["least"] / 256
	}
	groups, shares := p.shares(each, su.pack)
	return su.Launch(s, "conclude", groups, append(p.args(args, su, t, w), engine.In(parts), room, shares)...)
}

// multiplyInPlace queues b = A·b for one column.
func multiplyInPlace(t triangular) error {
	x := t.b.transposed()
	return matVec{a: t.a, x: x, y: x, batch: t.batch, alpha: t.alpha, unit: t.unit, inPlace: true}.run(t.s)
}
