package blas

import (
	"errors"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// solveVector queues b = A⁻¹·b for one column.
func solveVector(t triangular) error {
	if t = t.stored(); t.s.Device().IsHost() {
		return hostFor(t.b.buf.Type).solve(t)
	}
	su, err := suiteFor(t.s.Device(), suiteKey{family: kernels.Trsv, typ: t.b.buf.Type})
	if err != nil {
		return err
	}
	alone := func(t triangular) error { return su.solveVector(t, nil) }
	switch leaf := su.Params["leaf"]; {
	case t.batch >= su.units || t.a.n <= leaf:
		return alone(t)
	case su.Variant == kernels.Chained:
		if err := su.solveChained(t); !errors.Is(err, engine.ErrOutOfMemory) {
			return err
		}
		return alone(t)
	case t.a.depth() < leaf:
		return alone(t)
	default:
		return t.inHalves(leaf, alone, func(l link) error {
			return matVec{a: l.a, x: l.x.transposed(), y: l.b.transposed(), batch: t.batch, alpha: -1, beta: 1}.run(t.s)
		})
	}
}

func (su *suite) solveChained(t triangular) error {
	const header = 16
	mail, err := t.s.ZeroScratch(kernels.Uint64, header+count(t.batch, t.a.n, su.typ.Size()/4))
	if err != nil {
		return err
	}
	defer mail.Release()
	return su.solveVector(t, mail)
}

func (su *suite) solveVector(t triangular, mail *engine.Buffer) error {
	groups, last := t.batch, engine.Out(mail)
	switch {
	case su.items == 1:
		each := engine.CeilDiv(t.batch, 16*su.units)
		groups, last = engine.CeilDiv(t.batch, each), engine.Int(each)
	case mail != nil:
		// More groups than a band has strips in flight would only wait.
		groups = min(t.batch*(t.a.depth()/su.Params["SIDE"]+4), su.units)
	}
	return su.Launch(t.s, "trsv", groups, append(t.a.args(make([]engine.Arg, 0, 9), engine.In),
		engine.Out(t.b.buf), t.b.transposed().layout(), t.flags(), engine.Int(t.batch), last)...)
}
