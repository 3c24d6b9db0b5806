package bench

import (
	"math"
	"math/rand/v2"
	"sync"

	"github.com/clnum/clnum/bench/internal/parallel"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

// arena keeps memory from one trial for the next, since fresh pages cost more than most of the work on them.
type arena struct{ blocks data }

// block returns the bytes of block i, with any content.
func (a *arena) block(i, bytes int) []byte {
	for len(a.blocks) <= i {
		a.blocks = append(a.blocks, nil)
	}
	if len(a.blocks[i]) < bytes {
		a.blocks[i] = make([]byte, bytes)
		poison(a.blocks[i]) // No timed call is then the first to touch a page.
	}
	return a.blocks[i][:bytes]
}

// generate returns Gaussian inputs, the same on every run. An output is NaN, so that an unwritten element shows.
// Integers are random bits, except that int32 indices are left to tidy.
func (p *problem) generate(a *arena) data {
	d := make(data, len(p.operands))
	for i, op := range p.operands {
		if d[i] = a.block(i+1, op.bytes()); p.isOutput(i) || op.typ == kernels.Int32 {
			poison(d[i])
		} else {
			fillGaussian(op.typ, d[i], i)
		}
	}
	if p.tidy != nil {
		p.tidy(d)
	}
	return d
}

// fillGaussian copies runs from random places in a pool, which is many times faster than drawing each number.
func fillGaussian(typ kernels.Type, b []byte, operand int) {
	const runLength = 1021 // A prime, so that runs do not line up with rows.
	pool, size := gaussianPool(typ), typ.Size()
	parallel.Each(engine.CeilDiv(len(b), runLength*size), func(i int) {
		var random rand.PCG
		random.Seed(uint64(operand), uint64(i))
		start := int(random.Uint64() % uint64(len(pool)/size-runLength))
		copy(b[i*runLength*size:], pool[start*size:][:runLength*size])
	})
}

var pools sync.Map // From a type to its bytes.

// gaussianPool returns elements whose parts are standard normal, or integers of random bits.
func gaussianPool(typ kernels.Type) []byte {
	const parts = 1 << 20
	if typ.IsComplex() {
		typ = typ.Real()
	}
	if pool, ok := pools.Load(typ); ok {
		return pool.([]byte)
	}
	pool := make([]byte, parts*typ.Size())
	if kernels.Int8 <= typ && typ <= kernels.Uint64 {
		_, _ = rand.NewChaCha8([32]byte{}).Read(pool) // It never fails.
		pools.Store(typ, pool)
		return pool
	}
	for i, x := range scalars.Gaussian[float64](0, parts) {
		if typ == kernels.Float16 { // No product is then subnormal, which no bound covers.
			x = math.Copysign(max(math.Abs(x), 0x1p-7), x)
		}
		store(typ, pool, i, complex(x, 0))
	}
	pools.Store(typ, pool)
	return pool
}

// trial is one case with its data.
type trial struct {
	*problem
	operands data
	result   []byte // Each contender in turn leaves its output here.
}

func newTrial(p *problem) trial { return new(arena).trial(p) }

// trial returns a trial that is valid until the next.
func (a *arena) trial(p *problem) trial {
	return trial{p, p.generate(a), a.block(0, p.operands[p.last()].bytes())}
}
