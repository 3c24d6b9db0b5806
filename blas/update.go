package blas

import (
	"math/cmplx"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// update is a batch of A += alpha·x·yᵀ, on the elements that A holds.
type update struct {
	a         lines
	x, y      matrix
	batch     int
	alpha     complex128
	twoTerms  bool // The transpose of that term is added too.
	hermitian bool // That is the conjugate transpose, and the diagonal is real.
}

func (u update) run(s *engine.Stream) error {
	if u.alpha == 0 {
		return nil
	}
	if u.a.conj {
		u.x.conj, u.y.conj, u.alpha = !u.x.conj, !u.y.conj, cmplx.Conj(u.alpha)
	}
	if u.a.transposed {
		u.x, u.y = u.y, u.x
	}
	if s.Device().IsHost() {
		return hostFor(u.a.buf.Type).update(u)
	}
	su, err := suiteFor(s.Device(), suiteKey{family: kernels.MatVec, typ: u.a.buf.Type})
	if err != nil {
		return err
	}
	if su.pack > 1 && u.y.column != 1 && u.a.m > 1 {
		if u.y, err = clone(s, u.y, 1, u.a.n, u.batch); err != nil {
			return err
		}
		defer u.y.buf.Release()
	}
	if su.pack > 1 && u.twoTerms && u.x.column != 1 {
		if u.x, err = clone(s, u.x, 1, u.a.n, u.batch); err != nil {
			return err
		}
		defer u.x.buf.Release()
	}
	t := tilingOf(su, &u.a, u.batch, sweep{})
	args := append(u.a.args(make([]engine.Arg, 0, 12), engine.Out),
		engine.In(u.x.buf), u.x.layout(), engine.In(u.y.buf), u.y.layout(), su.scalar(u.alpha))
	w := sweep{conjX: u.x.conj, conjY: u.y.conj, realDiagonal: u.hermitian, twoTerms: u.twoTerms}
	return su.Launch(s, "update", t.groups(u.batch), t.args(args, w)...)
}

// repack copies the elements of a to the same places of full, or from them if packing.
func repack(s *engine.Stream, a lines, full matrix, batch int, packing bool) error {
	if a.transposed {
		full = full.transposed()
	}
	if s.Device().IsHost() {
		return hostFor(a.buf.Type).repack(a, full, batch, packing)
	}
	su, err := suiteFor(s.Device(), suiteKey{family: kernels.MatVec, typ: a.buf.Type})
	if err != nil {
		return err
	}
	useA, useFull := engine.In, engine.Out
	if packing {
		useA, useFull = useFull, useA
	}
	t := tilingOf(su, &a, batch, sweep{})
	args := append(a.args(make([]engine.Arg, 0, 10), useA), useFull(full.buf), full.layout(), engine.Bool(packing))
	return su.Launch(s, "repack", t.groups(batch), t.args(args, sweep{conjX: a.conj != full.conj})...)
}
