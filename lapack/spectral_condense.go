package lapack

import (
	"math"

	"github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// workspace returns an m×n scratch matrix by rows. They start on cache lines, an odd number apart, so that the
// elements of a column do not evict each other.
func (w decomposer[T]) workspace(m, n int) matrices {
	typ := kernels.TypeOf[T]()
	line := 128 / typ.Size()
	return w.scratch(typ, 1, m, (engine.CeilDiv(n, line)|1)*line).columns(0, n)
}

// scaled returns a copy of a times 2ˢʰⁱᶠᵗ in scratch memory, by columns.
func (w decomposer[T]) scaled(a matrices, shift int) matrices {
	own := w.workspace(a.n, a.m).transposed()
	if w.err == nil {
		w.err = blas.Axpby(w.s, T(math.Ldexp(1, shift)), arrayOf[T](a), 0, arrayOf[T](own))
	}
	return own
}

// condense reduces a matrix that is not wide to upper bidiagonal form, Qᵀ·A·P, or the lower triangle of a symmetric one
// to tridiagonal form, Qᵀ·A·Q. It leaves that form in a, with the reflectors of Q below it and those of P above it.
// Their factors go to the two rows of taus. Nothing here waits for the device. See condense.cl.
func (w decomposer[T]) condense(a, taus matrices, symmetric bool) {
	depth := w.spectral.params["PANEL"]
	room := w.workspace(2*depth, a.m+w.spectral.params["EACH"]*w.spectral.pack)
	defer room.release()
	line, product, dots := w.workspace(1, a.m), w.workspace(1, a.m), w.workspace(1, depth)
	defer line.release()
	defer product.release()
	defer dots.release()
	own, other, pitch := room.rows(0, depth), room.rows(depth, 2*depth), engine.Long(room.row)

	// The first column of rest is the next to be reflected, and line has what it is once the panels are applied.
	rest, skip, sides := a, 0, 2
	if symmetric {
		rest, skip, sides = a.from(1, 0), 1, 1
	}
	w.fill(line, a.transposed(), whole)
	for step, used := 0, 0; !rest.empty() && w.err == nil; step++ {
		tau := engine.Long(taus.from(step%sides, step/sides).offset)
		w.launchFrom(w.spectral, "reflect", used+1, engine.Long(rest.m), engine.Int(used), engine.In(line.buf), engine.Long(skip),
			engine.Out(own.buf), engine.Long(own.offset), pitch, engine.Out(a.buf), engine.Value([2]int{rest.offset, rest.row}),
			engine.Out(taus.buf), tau, engine.Out(dots.buf))
		if rest = rest.from(0, 1); rest.empty() || w.err != nil {
			return
		}

		u, y, along := vectorOf[T](own.part(used, 0, 1, rest.m)), vectorOf[T](product.columns(0, rest.n)), rest.column
		if symmetric {
			w.err, along = blas.Symv(w.s, Lower, 1, arrayOf[T](rest), u, 0, y), rest.row
		} else {
			w.err = blas.Gemv(w.s, 1, arrayOf[T](rest.transposed()), u, 0, y)
		}
		span := w.spectral.params["span"]
		w.launchFrom(w.spectral, "advance", engine.CeilDiv(rest.n, span), engine.Long(rest.n), engine.Int(used), engine.Bool(symmetric), engine.Long(span),
			engine.Out(own.buf), engine.Long(own.offset), engine.Out(other.buf), engine.Long(other.offset), pitch,
			engine.Out(a.buf), engine.Value([2]int{rest.offset, along}), engine.In(taus.buf), tau,
			engine.In(dots.buf), engine.In(product.buf), engine.Out(line.buf))

		if own = own.from(0, 1); symmetric {
			rest, other, used = rest.from(1, 0), other.from(0, 1), used+2
		} else {
			rest, own, other, used = rest.transposed(), other, own, used+1
		}
		if used == depth {
			w.applyPanels(rest.from(0, 1), own, other, symmetric)
			used = 0
		}
	}
}

// applyPanels computes A = A − ownᵀ·other.
func (w decomposer[T]) applyPanels(a, own, other matrices, symmetric bool) {
	if left, right := own.columns(0, a.m).transposed(), other.columns(0, a.n); symmetric {
		w.gemmt(Lower, -1, left, right, 1, a)
	} else {
		w.gemm(-1, left, right, 1, a)
	}
}

// band waits for the diagonal of a and the one above it. That ends with a zero, so both have a.n elements.
func (w decomposer[T]) band(a matrices) (d, e []float64) {
	return converted[float64](fetch[T](w.worker, a.diagonal())), append(converted[float64](fetch[T](w.worker, a.from(0, 1).diagonal())), 0)
}

// applyLowered computes C = Q·C, where the reflectors of Q stand one row lower in the square matrix a than [Geqrf] has them.
func (w decomposer[T]) applyLowered(a, tau, c matrices) {
	if n := a.n - 1; n > 0 {
		w.applyQ(false, a.part(1, 0, n, n), tau.columns(0, n), c.from(1, 0))
	}
}

func vectorOf[T Float](row matrices) device.Array[T] { return arrayOf[T](row).Index(1, 0) }
