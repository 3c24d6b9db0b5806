package random

import "sync/atomic"

// Generator is a position in a stream of 2^64 random words, after which the stream repeats. It belongs to no device.
// It is safe for concurrent use, and concurrent calls get different words. The zero value is New(0).
type Generator struct {
	seed, sequence uint64
	position       atomic.Uint64
}

// New returns a generator at the start of sequence 0 of a seed.
func New(seed uint64) *Generator { return &Generator{seed: seed} }

// Sequence returns a generator at the start of another of the seed's 2^64 streams.
// No two share a counter, so each worker or device can have its own.
func (g *Generator) Sequence(number uint64) *Generator {
	return &Generator{seed: g.seed, sequence: number}
}

// Position returns the number of words taken or skipped. A new generator that skips as many goes on from there.
func (g *Generator) Position() uint64 { return g.position.Load() }

// Skip passes over words, in constant time. An element takes one word, or two if it has 64 bits or is a Poisson count.
func (g *Generator) Skip(words uint64) { g.position.Add(words) }

// Uint64 returns what [Generator.Bits] would put in one uint64. It makes g a [math/rand/v2.Source].
func (g *Generator) Uint64() uint64 {
	position := g.take(2, 2)
	x := g.block(position)
	return x.source(position%4, 2)
}

// take returns the position of the next words. It rounds that and their number up to a multiple of unit, which divides 4.
func (g *Generator) take(words, unit uint64) uint64 {
	for {
		old := g.position.Load()
		start := (old + unit - 1) & -unit
		if g.position.CompareAndSwap(old, (start+words+unit-1)&-unit) {
			return start
		}
	}
}

// block returns the block that holds the word at a position.
func (g *Generator) block(position uint64) block {
	number := position / 4
	return philox(block{uint32(number), uint32(number >> 32), uint32(g.sequence), uint32(g.sequence >> 32)}, g.seed)
}
