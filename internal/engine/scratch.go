package engine

import "github.com/clnum/clnum/kernels"

// Scratch is [Stream.Alloc] for memory that one call uses and then releases.
// Once warm it allocates nothing, as no cleanup watches it and the Buffer itself is reused.
func (s *Stream) Scratch(t kernels.Type, n int) (*Buffer, error) {
	d := s.dev
	if d.IsHost() || int64(n) > d.pool.maxBlock/int64(t.Size()) {
		v, err := s.Alloc(t, n)
		return v.Buf, err
	}
	blk, err := s.takeBlock(n*t.Size(), false)
	if err != nil {
		return nil, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	var b *Buffer
	if last := len(d.spareBuffers) - 1; last >= 0 {
		b, d.spareBuffers = d.spareBuffers[last], d.spareBuffers[:last]
	} else {
		b = new(Buffer)
	}
	*b = Buffer{Type: t, Len: n, dev: d, block: blk}
	return b, nil
}

// ZeroScratch is [Stream.Scratch] with every element zero.
func (s *Stream) ZeroScratch(t kernels.Type, n int) (*Buffer, error) {
	b, err := s.Scratch(t, n)
	if err == nil {
		err = s.zero(b)
	}
	if err != nil {
		b.Release()
		return nil, err
	}
	return b, nil
}

// Release closes scratch memory, once. Nothing may use b afterwards, not even to close it.
func (b *Buffer) Release() {
	if b.Close(); b == nil || b.dev.IsHost() {
		return
	}
	b.dev.mu.Lock()
	defer b.dev.mu.Unlock()
	b.dev.spareBuffers = append(b.dev.spareBuffers, b)
}
