package engine

import (
	"math/bits"
	"slices"

	"github.com/clnum/clnum/internal/cl"
)

const (
	smallestBlock   = 256
	maxIdleBlocks   = 256
	maxIdleBytes    = 8 << 30
	firstCollection = 256 << 20
)

// block is one allocation. It serves one [Buffer] at a time.
type block struct {
	mem    cl.Mem // Zero on the host, where the Buffer holds the memory.
	size   int64
	serial uint64
	uses   uses

	holds    int  // See [core.hold].
	orphaned bool // Its buffer closed during a hold, whose end frees it.

	foreign bool     // Another binding made mem, and may still use it.
	pinned  *pinning // The host's side of a shared array on a discrete GPU.
	sending pending  // The last upload from pinned. Only a loan uses it.
}

// pool keeps freed blocks for reuse, and the device's memory within a budget:
// drivers overcommit, and fail much later. The device's lock guards it.
type pool struct {
	budget, maxBlock int64
	busy             map[*block]struct{}
	idle             []*block // Oldest first.
	busyBytes        int64
	idleBytes        int64
	collectAt        int64 // The busy bytes at which to look for arrays that were dropped unclosed.
	serial           uint64
}

// budget is the memory that arrays may take. The rest is for the driver, programs and staging.
func (h Hardware) budget() int64 { return h.Memory - h.Memory/16 }

// LargestArray returns the most bytes that one array can have.
func (h Hardware) LargestArray() int64 { return min(h.MaxAlloc, h.budget()) &^ (smallestBlock - 1) }

func newPool(h Hardware) pool {
	return pool{
		budget: h.budget(), maxBlock: h.LargestArray(),
		busy: map[*block]struct{}{}, collectAt: firstCollection,
	}
}

// blockSize rounds up to one of eight sizes per power of two, so that nearly equal requests share
// blocks. It never adds more than 1/256 of the budget, or arrays that fit the device would be refused.
func (p *pool) blockSize(bytes int64) int64 {
	step := max(int64(1)<<bits.Len64(uint64(min(bytes, p.budget/32)))>>4, smallestBlock)
	return min(max((bytes+step-1)/step*step, smallestBlock), p.maxBlock)
}

// reuse returns an idle block that q can write without waiting, or nil.
func (p *pool) reuse(size int64, q *queue) *block {
	for i, b := range slices.Backward(p.idle) {
		if b.size == size && q.settled(&b.uses) {
			p.idle = slices.Delete(p.idle, i, i+1)
			p.idleBytes -= size
			return p.occupy(b)
		}
	}
	return nil
}

// makeRoom frees idle blocks until size more bytes fit the budget, if they can.
func (p *pool) makeRoom(size int64) bool {
	if size > p.budget-p.busyBytes {
		return false
	}
	p.trim(p.budget - p.busyBytes - size)
	return true
}

func (p *pool) add(mem cl.Mem, size int64) *block {
	p.serial++
	return p.occupy(&block{mem: mem, size: size, serial: p.serial})
}

func (p *pool) occupy(b *block) *block {
	p.busy[b] = struct{}{}
	p.busyBytes += b.size
	return b
}

// has reports whether mem is that of a block.
func (p *pool) has(mem cl.Mem) bool {
	for b := range p.busy {
		if b.mem == mem {
			return true
		}
	}
	return slices.ContainsFunc(p.idle, func(b *block) bool { return b.mem == mem })
}

func (p *pool) takeBack(b *block) {
	if b.orphaned = b.holds > 0; b.orphaned {
		return
	}
	delete(p.busy, b)
	p.busyBytes -= b.size
	b.unpin()
	if b.foreign {
		b.mem.Release()
	} else if b.mem != 0 {
		p.idle = append(p.idle, b)
		p.idleBytes += b.size
		p.trim(min(p.budget/4, maxIdleBytes))
	}
}

// trim frees the oldest idle blocks until at most limit bytes are idle.
func (p *pool) trim(limit int64) {
	for p.idleBytes > limit || len(p.idle) > maxIdleBlocks {
		p.idle[0].mem.Release()
		p.idleBytes -= p.idle[0].size
		p.idle = slices.Delete(p.idle, 0, 1)
	}
}

func (p *pool) releaseAll() {
	p.trim(0)
	for b := range p.busy {
		b.unpin()
		b.mem.Release()
	}
	p.busy, p.busyBytes = nil, 0
}
