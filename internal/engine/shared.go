package engine

import (
	"cmp"
	"errors"
	"runtime"
	"sync"

	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/kernels"
)

// sharing is the state of a buffer whose elements the host may borrow. Where host and device have one memory, a loan maps
// the buffer. A discrete GPU has a pinned copy, which is fetched for a loan if it is stale, and sent after one that writes.
type sharing struct {
	fetching sync.Mutex // Keeps readers from fetching over each other.

	// Guarded by dev.mu.
	loans    int
	writing  bool
	mirrored point // The last write to the block, as of when the pinned copy was made equal to it.
}

// AllocShared is [Stream.Zeros] for an array that [Lend] takes.
func (s *Stream) AllocShared(t kernels.Type, shape ...int) (View, error) {
	v, err := s.newArray(t, shape, func(bytes int) (*block, error) { return s.takeBlock(bytes, s.dev.Unified) })
	if err != nil {
		return View{}, err
	}
	v.Buf.shared = new(sharing)
	if err = s.zero(v.Buf); err == nil && !s.dev.Unified && v.Len() > 0 {
		err = s.mirror(v.Buf)
	}
	if err != nil {
		v.Buf.Close()
		return View{}, classify(err)
	}
	return v, nil
}

// mirror gives a buffer of zeros its pinned copy.
func (s *Stream) mirror(b *Buffer) error {
	d := s.dev
	if err := d.enter(); err != nil {
		return err
	}
	defer d.leave()
	pinned, err := d.pin(b.Len * b.Type.Size())
	if err != nil {
		return err
	}
	clear(pinned.data)
	d.mu.Lock()
	defer d.mu.Unlock()
	b.block.pinned, b.shared.mirrored = &pinned, b.block.uses.write
	return nil
}

// unpin needs dev.mu. An upload from the pinned copy may be under way, but none after the block's last write.
func (b *block) unpin() {
	if b.pinned != nil {
		_ = b.pinned.release(b.uses.write.queue.handle) // Closing has no one to tell.
		b.sending.event.Release()
		b.pinned, b.sending = nil, pending{}
	}
}

// loan is one borrower's hold on a shared buffer.
type loan struct {
	stream *Stream
	state  *sharing
	alias  *Buffer // The same memory, open to the loan's own commands.
	write  bool
	data   []byte
	mapped bool
}

// Lend waits for the work on a shared buffer, and gives use its elements. Until use returns, the device cannot close, and
// the buffer refuses everything but other loans that only read. After a loan that writes, s carries the change to the device.
func Lend[T kernels.Element](s *Stream, b *Buffer, write bool, use func([]T) error) (err error) {
	l, err := s.borrow(b, write)
	if err != nil {
		return err
	}
	defer runtime.KeepAlive(b)
	defer l.end()
	if err := l.fetch(); err != nil {
		return classify(err)
	}
	defer func() { err = errors.Join(err, classify(l.handBack())) }() // Even after a panic, both sides must agree.
	return use(Elements[T](l.data))
}

func (s *Stream) borrow(b *Buffer, write bool) (*loan, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	if b == nil {
		return nil, errNoArray
	}
	d, state := s.dev, b.shared
	d.mu.Lock()
	defer d.mu.Unlock()
	err := cmp.Or(s.usable(), b.usableOn(d))
	if errors.Is(err, errLent) && !write && !state.writing {
		err = nil
	}
	if err != nil {
		return nil, err
	}
	state.loans++
	state.writing = write
	alias := b.alias()
	d.hold(alias)
	return &loan{stream: s, state: state, alias: alias, write: write, data: b.host}, nil
}

func (l *loan) end() {
	d := l.stream.dev
	d.mu.Lock()
	defer d.mu.Unlock()
	l.state.loans--
	d.letGo(l.alias)
}

func (l *loan) use() []Arg {
	if l.write {
		return []Arg{Out(l.alias)}
	}
	return []Arg{In(l.alias)}
}

// fetch sets l.data to the buffer's present elements.
func (l *loan) fetch() error {
	s, blk := l.stream, l.alias.block
	switch {
	case s.dev.IsHost() || l.alias.Len == 0:
		return nil
	case blk.pinned == nil:
		done, err := s.enqueueAndFlush(l.use(), func(q cl.Queue) (e cl.Event, err error) {
			l.data, e, err = q.Map(blk.mem, l.alias.Len*l.alias.Type.Size(), l.write)
			l.mapped = err == nil
			return e, err
		})
		if err = cmp.Or(err, s.dev.wait(&done)); err != nil && l.mapped {
			_ = l.handBack() // The first error is the one to report.
		}
		return err
	}
	l.data = blk.pinned.data
	l.state.fetching.Lock()
	defer l.state.fetching.Unlock()
	s.dev.mu.Lock()
	written, stale := blk.uses.write, blk.uses.write != l.state.mirrored
	s.dev.mu.Unlock()
	if !stale && !l.write {
		return nil
	}
	if err := s.dev.wait(&blk.sending); err != nil || !stale { // The last loan's upload may still be reading the pinned copy.
		return err
	}
	done, err := l.transfer(cl.Down)
	if err = errors.Join(err, s.dev.wait(&done)); err == nil {
		l.mirrors(written)
	}
	return err
}

// handBack makes the host's changes the device's, without waiting.
func (l *loan) handBack() error {
	d := l.stream.dev
	if l.stream.Check() != nil { // The borrower closed it.
		l.stream = d.utility
	}
	switch {
	case l.mapped:
		// The end of a mapping counts as a write, so that no stream's kernel meets a buffer that is still mapped.
		err := l.stream.enqueue([]Arg{Out(l.alias)}, func(q cl.Queue) error { return q.Unmap(l.alias.block.mem, l.data) })
		return cmp.Or(err, l.stream.Flush())
	case !l.write || l.alias.block.pinned == nil:
		return nil
	}
	done, err := l.transfer(cl.Up)
	if l.alias.block.sending = done; err != nil {
		done.at = point{} // Only the device's elements count now.
	}
	l.mirrors(done.at)
	return err
}

func (l *loan) transfer(dir cl.Direction) (pending, error) {
	t := transfer{stream: l.stream, dir: dir, buffer: l.alias}
	done, err := t.queue(Flat(l.data), 0)
	if err == nil {
		l.stream.dev.countTransfer(dir, len(l.data))
	}
	return done, err
}

func (l *loan) mirrors(write point) {
	d := l.stream.dev
	d.mu.Lock()
	defer d.mu.Unlock()
	l.state.mirrored = write
}
