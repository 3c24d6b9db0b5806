package blas

import (
	"math"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// mapOp is an operation of map.cl, which defines each.
type mapOp int

const (
	opMove mapOp = iota
	opScale
	opAdd
	opMultiply
	opSwap
	opRotate
	opRealPart
	opTriangle
	opUnitTriangle
	opSymmetric
	opHermitian
	opNothing // The operands are only checked.
)

// mapping is a batch of Z = op(X, Y) on m×n matrices, none of them empty.
type mapping struct {
	op                        mapOp
	m, n, batch               int
	x, y, z                   matrix
	alpha, beta, gamma, delta complex128
	upper                     bool // Which triangle of X an operation takes.
	// Single elements, each of which may be absent. alpha is multiplied by the first over the second, and beta by the third over the fourth.
	ratios [4]matrix
}

// callMap is [call] for a routine that treats all elements alike. X is the first operand, Z the last, and Y the second.
func callMap(routine string, s *device.Stream, m mapping, operands ...operand) error {
	j := job{s: (*engine.Stream)(s)}
	defer args.Begin(j.s, "blas", routine, operands)()
	err := j.check(operands, m.op != opRotate)
	last := len(operands) - 1
	if err == nil && m.op != opNothing && operands[last].View.Len() > 0 {
		w := walkOf(operands)
		w.inputsFastestSecond()
		m.n, m.m, m.batch = w.axes[0].extent, w.axes[1].extent, w.axes[2].extent
		err = w.each(3, func(of [maxOperands]matrix) error {
			for i := range of {
				of[i].column, of[i].row, of[i].batch = w.axes[0].strides[i], w.axes[1].strides[i], w.axes[2].strides[i]
			}
			m.x, m.y, m.z = of[0], of[min(1, last)], of[last]
			return m.run(j.s)
		})
	}
	return finish(routine, j.s, err)
}

func (m mapping) run(s *engine.Stream) error {
	if s.Device().IsHost() {
		return hostFor(m.z.buf.Type).apply(m)
	}
	su, err := suiteFor(s.Device(), suiteKey{family: kernels.Map, typ: m.z.buf.Type})
	if err != nil {
		return err
	}
	// The kernel adds an unread operand as its factor times 0, and only -0 leaves every other term as it is.
	switch nothing := complex(math.Copysign(0, -1), 0); {
	case m.op == opAdd && m.alpha == 0 && m.beta != 0:
		m.alpha = nothing
	case m.op == opAdd && m.alpha != 0 && m.beta == 0:
		m.beta = nothing
	}
	kernel, shift, height, width := m.tile(su)
	x, r := engine.In(m.x.buf), &m.ratios
	if m.op == opSwap || m.op == opRotate {
		x = engine.Out(m.x.buf)
	}
	across, down := engine.CeilDiv(m.n, width), engine.CeilDiv(m.m, height)
	return su.Launch(s, kernel, count(across, down, m.batch),
		x, m.x.layout(), engine.In(m.y.buf), m.y.layout(), engine.Out(m.z.buf), m.z.layout(),
		engine.Value([4]int{m.m, m.n, height, width}), engine.Int(across), engine.Int(down), engine.Int(shift), engine.Int(int(m.op)),
		engine.Int(flags(m.x.conj, m.y.conj, m.z.conj, m.x.byColumns(), m.y.byColumns(), r[0].conj, r[1].conj, r[2].conj, r[3].conj, m.upper)),
		su.scalar(m.alpha), su.scalar(m.beta), su.scalar(m.gamma), su.scalar(m.delta),
		engine.In(r[0].buf), engine.In(r[1].buf), engine.In(r[2].buf), engine.In(r[3].buf),
		engine.Value([4]int{r[0].offset, r[1].offset, r[2].offset, r[3].offset}))
}

// tile returns a work-group's tile, and the logarithm of the packs across one pass.
func (m *mapping) tile(su *suite) (kernel string, shift, height, width int) {
	const leastTurned = 16
	pass := log2(su.items * su.Params["EACH"])
	// A pass lies along one row if that wastes little of it. Otherwise each work-item goes down a column.
	if shift = min(log2(m.n), log2(su.items)); m.n >= 4*su.pack<<pass || m.m < su.Params["EACH"] && m.n > su.pack<<shift {
		shift = pass
	}
	turned := (m.x.byColumns() || m.y.byColumns()) && min(m.m, m.n) >= leastTurned
	switch {
	case su.items > 1 && turned:
		shift = (pass + 1) / 2
		return "map_turning", shift, 1 << (pass - shift), 1 << shift
	case su.items > 1:
		return "map", shift, 1 << (pass - shift), 1 << shift
	case turned && m.x.byColumns() && (!m.y.byColumns() || m.op == opAdd && m.beta == 0):
		// The kernel turns squares of X. A tile keeps the rows that they have begun in the cache.
		const rows = 64
		return "map", 0, rows, roundUp(min(m.n, engine.CeilDiv(su.Params["span"], rows*su.typ.Size())), su.pack)
	case turned:
		// Going down a strip one pack wide reads each stored line from end to end.
		return "map", 0, min(m.m, su.Params["span"]/su.typ.Size()/su.pack/8), su.pack
	}
	span := su.Params["span"] / su.typ.Size()
	width = min(m.n, span)
	return "map", shift, span / width, width
}

// clone copies the distinct matrices of a batch to contiguous scratch memory, which the caller releases.
func clone(s *engine.Stream, x matrix, rows, columns, batch int) (matrix, error) {
	return mapping{op: opMove, m: rows, n: columns, batch: batch, x: x}.toScratch(s)
}

// toScratch is [clone] for any operation.
func (m mapping) toScratch(s *engine.Stream) (matrix, error) {
	m.batch = m.x.distinct(m.batch)
	buf, err := s.Scratch(m.x.buf.Type, count(m.batch, m.m, m.n))
	if err != nil {
		return matrix{}, err
	}
	m.z = contiguous(buf, m.m, m.n)
	if err := m.run(s); err != nil {
		buf.Release()
		return matrix{}, err
	}
	return m.x.movedTo(m.z), nil
}

// scale queues X = factor·X, which does not read X if factor is 0.
func scale(s *engine.Stream, factor complex128, x matrix, rows, columns, batch int) error {
	if factor == 1 {
		return nil
	}
	if rows > 1 && x.byColumns() {
		x, rows, columns = x.transposed(), columns, rows
	}
	return mapping{op: opAdd, m: rows, n: columns, batch: batch, alpha: factor, x: x, z: x}.run(s)
}
