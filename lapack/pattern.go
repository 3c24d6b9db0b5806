package lapack

import (
	"math/bits"

	"github.com/clnum/clnum/internal/engine"
)

// pattern says where the elements of a matrix come from: those below its diagonal, on it and above it.
type pattern struct{ below, diagonal, above source }

// source has the values of the enum in pattern.cl.
type source int32

const (
	stored source = iota
	mirrored
	zeros
	ones
	untouched // Only for a matrix that is written.
)

var (
	whole     = pattern{}
	symmetric = pattern{above: mirrored}
	identity  = pattern{zeros, ones, zeros}
)

func triangle(uplo Uplo, diag Diag) pattern {
	p := pattern{above: zeros}
	if diag == Unit {
		p.diagonal = ones
	}
	if uplo == Upper {
		return p.transposed()
	}
	return p
}

func (p pattern) transposed() pattern { return pattern{p.above, p.diagonal, p.below} }

func (p pattern) arg() engine.Arg {
	return engine.Value([4]int32{int32(p.below), int32(p.diagonal), int32(p.above)})
}

// fill writes A through a pattern to B.
func (w *worker[T]) fill(b, a matrices, p pattern) { w.fillBoth(b, a, p, matrices{}, nil) }

// fillBoth is [worker.fill], and also writes B times factors, element by element, to a buffer that is laid out as B's is.
func (w *worker[T]) fillBoth(b, a matrices, p pattern, factors matrices, products *engine.Buffer) {
	if b.empty() {
		return
	}
	if b.byColumns() {
		b, a, p, factors = b.transposed(), a.transposed(), p.transposed(), factors.transposed()
	}
	span := w.params["span"]
	width := min(powerOfTwoFrom(b.n), span)
	w.launch("fill", b.count*engine.CeilDiv(b.m, span/width)*engine.CeilDiv(b.n, width),
		engine.In(a.buf), a.layout(), p.arg(), engine.Out(b.buf), b.layout(), engine.Value([4]int{b.m, b.n, span / width, width}),
		engine.In(factors.buf), factors.layout(), engine.Out(products))
}

func powerOfTwoFrom(n int) int { return 1 << bits.Len(uint(max(n, 1)-1)) }
