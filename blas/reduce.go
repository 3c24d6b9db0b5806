package blas

import (
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// reduceOp is an operation of reduce.cl.
type reduceOp int

const (
	opDot reduceOp = iota
	opSum
	opAbsoluteSum
	opNorm
	opLargest
	opSmallest
)

// reduction makes one value of each of a batch of vectors, which may be empty.
type reduction struct {
	op           reduceOp
	rows, n      int
	x, y, result matrix
}

func (r reduction) run(s *engine.Stream) error {
	key := suiteKey{family: kernels.Reduce, typ: r.x.buf.Type}
	if s.Device().IsHost() {
		return hostFor(key.typ).reduce(r)
	}
	if key.typ == kernels.Float32 && r.result.buf.Type == kernels.Float64 {
		key.typ, key.narrow = kernels.Float64, true
	}
	su, err := suiteFor(s.Device(), key)
	if err != nil {
		return err
	}
	return r.on(s, su)
}

func (r reduction) on(s *engine.Stream, su *suite) (err error) {
	const tallyWords = 4
	shift, height, length := r.tile(su)
	slices := max(engine.CeilDiv(r.n, length), 1)
	var parts, counts *engine.Buffer
	if slices > 1 {
		if parts, err = s.Scratch(kernels.Uint64, count(r.rows, slices, tallyWords)); err != nil {
			return err
		}
		defer parts.Release()
		if su.Variant == kernels.Chained && height == 1 && r.rows <= engine.CountsLen {
			if counts, err = s.Counts(); err != nil {
				return err
			}
		}
	}
	args := [...]engine.Arg{
		engine.In(r.x.buf), r.x.layout(), engine.Out(r.result.buf), r.result.layout(), engine.Out(parts),
		engine.Value([4]int{r.rows, r.n, height, length}), engine.Int(slices), engine.Int(shift), engine.Int(int(r.op)),
		engine.Int(flags(r.x.conj, r.y.conj, r.result.conj, r.result.buf.Type.IsComplex())), engine.In(r.y.buf), r.y.layout(),
		engine.Out(counts),
	}
	if err := su.Launch(s, "scan", engine.CeilDiv(r.rows, height)*slices, args[:]...); err != nil || slices == 1 || counts != nil {
		return err
	}
	return su.Launch(s, "conclude", r.rows, args[:len(args)-3]...)
}

// tile returns the logarithm of the work-items along a vector, and the vectors and the length that a work-group takes.
func (r *reduction) tile(su *suite) (shift, height, length int) {
	each, groups := su.Params["EACH"], su.share(count(r.rows, r.n))
	shift = min(log2(r.n/each), log2(su.items))
	if r.x.batch != 0 && abs(r.x.batch) < abs(r.x.column) {
		shift = min(shift, max(log2(su.items)-log2(r.rows), 0)) // Neighbouring vectors are neighbours in memory.
	}
	if height = su.items >> shift; su.items == 1 {
		height = engine.CeilDiv(r.rows, groups)
	}
	terms := su.Params["terms"]
	if su.pack > 1 && r.x.batch == 1 && r.x.column != 1 {
		// scan_across takes a run of neighbours, and adds all of a slice in one sum.
		const across = 64
		height, terms = min(roundUp(height, across*su.pack), r.rows), engine.CeilDiv(terms, su.pack)
	}
	slices, jump := max(groups/engine.CeilDiv(r.rows, height), 1), su.pack<<shift
	return shift, height, min(roundUp(max(engine.CeilDiv(r.n, slices), 1), jump*each), jump*terms)
}
