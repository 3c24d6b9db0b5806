package engine

import "github.com/clnum/clnum/kernels"

// CountsLen is the length of [Stream.Counts].
const CountsLen = 1024

// Counts returns uint32 zeros with which the work-groups of one launch on s can count each other. The launch must
// leave them zero. They belong to the queue, and not to the pool, so they are never released and are no live bytes.
func (s *Stream) Counts() (*Buffer, error) {
	const bytes = 4 * CountsLen
	d, q := s.dev, s.queue
	d.mu.Lock()
	defer d.mu.Unlock()
	if err := s.usable(); err != nil {
		return nil, err
	}
	if q.counts == nil {
		mem, err := d.newMem(bytes, false)
		if err != nil {
			return nil, err
		}
		if err := q.handle.Zero(mem, bytes, nil); err != nil {
			mem.Release()
			return nil, classify(err)
		}
		d.pool.serial++
		q.counts = &block{mem: mem, size: bytes, serial: d.pool.serial}
	}
	if s.counts == nil {
		s.counts = &Buffer{Type: kernels.Uint32, Len: CountsLen, dev: d, block: q.counts}
	}
	return s.counts, nil
}
