package engine

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"time"

	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/kernels"
)

// Alloc returns a row-major array for use on s. On an OpenCL device its
// elements are whatever the block last held.
func (s *Stream) Alloc(t kernels.Type, shape ...int) (View, error) {
	return s.newArray(t, shape, func(bytes int) (*block, error) { return s.takeBlock(bytes, false) })
}

// newArray lays a row-major array over the block that take finds.
func (s *Stream) newArray(t kernels.Type, shape []int, take func(bytes int) (*block, error)) (View, error) {
	if err := s.Check(); err != nil {
		return View{}, err
	}
	d := s.dev
	if err := d.Supports(t); err != nil {
		return View{}, err
	}
	v, n, err := rowMajor(shape)
	if err != nil {
		return View{}, err
	}
	if int64(n) > d.pool.maxBlock/int64(t.Size()) {
		return View{}, fmt.Errorf("%w: %v of shape %v needs %.0f bytes, and the largest buffer on %s is %d",
			ErrOutOfMemory, t, v.Dims(), float64(n)*float64(t.Size()), d.Name, d.pool.maxBlock)
	}
	bytes := n * t.Size()
	blk, err := take(bytes)
	if err != nil {
		return View{}, err
	}
	v.Buf = &Buffer{Type: t, Len: n, dev: d, block: blk}
	if d.IsHost() {
		// Go aligns a multiple of 16 bytes to 16, without which gonum's complex128 assembly kills the process.
		v.Buf.host = Bytes(make([]complex128, bytes/16+1))[:bytes]
	}
	v.Buf.cleanup = runtime.AddCleanup(v.Buf, d.reclaim, blk) // Bound to the core, not to d.
	return v, nil
}

// Zeros is [Stream.Alloc] with every element zero.
func (s *Stream) Zeros(t kernels.Type, shape ...int) (View, error) {
	v, err := s.Alloc(t, shape...)
	if err == nil {
		err = s.zero(v.Buf)
	}
	if err != nil {
		v.Buf.Close()
		return View{}, err
	}
	return v, nil
}

// zero clears a new buffer.
func (s *Stream) zero(b *Buffer) error {
	if s.dev.IsHost() || b.Len == 0 {
		return nil
	}
	return s.enqueue([]Arg{Out(b)}, func(q cl.Queue) error {
		bytes := b.Len * b.Type.Size()
		return q.Zero(b.block.mem, bytes, s.timed("fill", bytes))
	})
}

// reclaim takes back the block of a buffer that was dropped unclosed.
func (c *core) reclaim(b *block) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.closed {
		c.pool.takeBack(b)
		c.pool.collectAt = min(c.pool.collectAt, nextCollection(c.pool.busyBytes))
	}
}

func nextCollection(busy int64) int64 { return max(2*min(busy, math.MaxInt64/2), firstCollection) }

// takeBlock finds room for bytes, in memory that the host can map if so asked. Go's collector cannot see device memory,
// so it is run as that memory doubles, and given a moment to free some before a refusal.
func (s *Stream) takeBlock(bytes int, mappable bool) (*block, error) {
	const patience = 100 * time.Millisecond
	size := s.dev.pool.blockSize(int64(bytes))
	b, collect, err := s.tryBlock(size, mappable)
	if collect {
		runtime.GC()
	}
	for pause := patience / 128; collect && err != nil && pause < patience; pause *= 2 {
		time.Sleep(pause)
		b, collect, err = s.tryBlock(size, mappable)
	}
	if err == nil && s.dev.toucher != nil && b.uses.write.queue == nil {
		if err = s.touch(b); err != nil {
			s.dev.reclaim(b)
		}
	}
	return b, err
}

func (s *Stream) tryBlock(size int64, mappable bool) (b *block, collect bool, err error) {
	d, p := s.dev, &s.dev.pool
	d.mu.Lock()
	defer d.mu.Unlock()
	if err := s.usable(); err != nil {
		return nil, false, err
	}
	if !mappable {
		if b := p.reuse(size, s.queue); b != nil {
			return b, false, nil
		}
	}
	if !p.makeRoom(size) {
		return nil, true, fmt.Errorf("%w: %d bytes asked for, and open arrays hold %d of the %d on %s",
			ErrOutOfMemory, size, p.busyBytes, p.budget, d.Name)
	}
	if d.IsHost() {
		return p.add(0, size), false, nil
	}
	mem, err := d.newMem(size, mappable)
	if err != nil {
		return nil, errors.Is(err, ErrOutOfMemory), err
	}
	b = p.add(mem, size)
	if collect = p.busyBytes >= p.collectAt; collect {
		p.collectAt = nextCollection(p.busyBytes)
	}
	return b, collect, nil
}

// newMem needs d.mu.
func (d *Device) newMem(size int64, mappable bool) (cl.Mem, error) {
	create := d.context.NewMem
	if mappable {
		create = d.context.NewPinnedMem
	}
	mem, err := create(int(size))
	if err != nil { // Another process may hold what the budget counts on.
		d.pool.trim(0)
		mem, err = create(int(size))
	}
	return mem, classifyAllocation(err)
}

// MemoryUse returns the bytes that open buffers hold, and that the pool keeps for reuse.
func (d *Device) MemoryUse() (live, idle int64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.pool.busyBytes, d.pool.idleBytes
}
