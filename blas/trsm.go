package blas

import (
	"cmp"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

// Trsm computes B = alpha·A⁻¹·B if side is Left, and B = alpha·B·A⁻¹ if it is
// Right, where A is triangular. It substitutes, and inverts nothing. A zero on
// the diagonal is no error: it gives Inf or NaN.
func Trsm[T Scalar](s *device.Stream, side Side, uplo Uplo, diag Diag, alpha T, a, b device.Array[T]) error {
	return callSided("Trsm", s, solveMatrix, side, uplo, diag, alpha, a, b)
}

// callSided gives do a problem with A on the left, and alpha not 0.
func callSided[T Scalar](routine string, s *device.Stream, do func(triangular) error, side Side, uplo Uplo, diag Diag, alpha T, a, b device.Array[T]) error {
	if err := cmp.Or(args.Side(side), args.Uplo(uplo), args.Diag(diag)); err != nil {
		return refusal(routine, err)
	}
	return call(routine, s, func(j job) error {
		a, b, uplo := j.of[0], j.of[1], uplo
		if alpha == 0 {
			return scale(j.s, 0, b, j.M, j.N, j.Batch)
		}
		if side == Right {
			a, b, uplo, j.M, j.N = a.transposed(), b.transposed(), flipped(uplo), j.N, j.M
		}
		return do(triangular{
			s: j.s, a: triangleOf(a, uplo, j.M), unit: diag == Unit, b: b, columns: j.N, batch: j.Batch, alpha: scalars.Wide(alpha),
		}.stored())
	}, in("a", a, order(side)), out("b", b, "mn"))
}

// solveMatrix leaves nearly all of a large system's arithmetic to products.
func solveMatrix(t triangular) error {
	subtract := func(l link) error {
		return multiply(t.s, product{
			M: l.rows, N: t.columns, K: l.terms, Batch: t.batch, typ: t.b.buf.Type,
			a: l.a.full(), b: l.x, c: l.b, alpha: -1, beta: l.beta,
		})
	}
	if t.s.Device().IsHost() {
		const leaf = 64
		return t.inHalves(leaf, hostFor(t.b.buf.Type).solve, subtract)
	}
	su, err := suiteFor(t.s.Device(), suiteKey{family: kernels.Trsm, typ: t.b.buf.Type})
	if err != nil {
		return err
	}
	if leaf := su.Params["STRIPS"] * su.Params["SIDE"]; t.columns > su.Params["few"] || t.a.n <= leaf {
		return t.inHalves(leaf, su.solveMatrix, subtract)
	}
	if err := scale(t.s, t.alpha, t.b, t.a.n, t.columns, t.batch); err != nil {
		return err
	}
	t.alpha = 1
	return t.byColumns(solveVector)
}

func (su *suite) solveMatrix(t triangular) error {
	const run = 4 // RUN in the kernels.
	args := append(t.a.args(make([]engine.Arg, 0, 13), engine.In),
		engine.Out(t.b.buf), t.b.layout(), engine.Long(t.columns), su.scalar(t.alpha), t.flags())
	if su.items > 1 {
		return su.Launch(t.s, "trsm", t.batch*engine.CeilDiv(t.columns, su.items*run/su.Params["SIDE"]), args...)
	}
	width, rows := su.Params["NV"]*su.pack, roundUp(t.a.n, run)
	panels := t.batch * engine.CeilDiv(t.columns, width)
	each := engine.CeilDiv(panels, su.units)
	groups := engine.CeilDiv(panels, each)
	room := roundUp(rows*(width+(rows+run)/2+3), 32) // A pivot takes up to three scalars. Cores share no cache line.
	scratch, err := t.s.Scratch(su.typ, groups*room)
	if err != nil {
		return err
	}
	defer scratch.Release()
	return su.Launch(t.s, "trsm", groups, append(args, engine.Long(panels), engine.Long(each), engine.Out(scratch), engine.Long(room))...)
}
