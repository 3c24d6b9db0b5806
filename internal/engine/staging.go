package engine

import (
	"cmp"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/clnum/clnum/internal/cl"
)

// A discrete GPU reaches pinned memory several times faster than Go's, and
// faster than one core can fill it. So a transfer is cut into pieces, and
// several goroutines each copy theirs through a pinned slot while the bus moves others.
const (
	slotBytes    = 2 << 20
	slotCount    = 24
	slotFillers  = 12
	smallestTask = 256 << 10
)

// pinning is host memory that the device reaches directly.
type pinning struct {
	mem  cl.Mem
	data []byte
}

// pin waits for the driver, so it is called without d.mu.
func (d *Device) pin(bytes int) (pinning, error) {
	mem, err := d.context.NewPinnedMem(bytes)
	if err != nil {
		return pinning{}, classifyAllocation(err)
	}
	data, mapped, err := d.utility.queue.handle.Map(mem, bytes, true)
	if err == nil {
		err = mapped.Wait()
		mapped.Release()
	}
	if err != nil {
		mem.Release()
		return pinning{}, classifyAllocation(err)
	}
	return pinning{mem, data}, nil
}

// release gives the memory back once the commands on q have ended.
func (p pinning) release(q cl.Queue) error {
	defer p.mem.Release()
	return cmp.Or(q.Unmap(p.mem, p.data), q.Flush())
}

// slot is a piece of pinned memory, made at first need.
type slot struct {
	pinning
	last pending
}

// newStaging returns the free slots. The one that has rested longest comes first.
func newStaging() chan *slot {
	slots := make(chan *slot, slotCount)
	for range slotCount {
		slots <- new(slot)
	}
	return slots
}

func (t *transfer) staged() error {
	total := t.host.Bytes()
	workers := min(runtime.GOMAXPROCS(0), slotFillers, CeilDiv(total, smallestTask))
	piece := min(CeilDiv(CeilDiv(total, workers), smallestTask)*smallestTask, slotBytes)
	var next atomic.Int64
	work := func() error {
		for {
			start := int(next.Add(1)-1) * piece
			if start >= total {
				return nil
			}
			if err := t.stagePiece(start, min(piece, total-start)); err != nil {
				return err
			}
		}
	}
	errs := make([]error, workers)
	var group sync.WaitGroup
	for i := 1; i < workers; i++ {
		group.Go(func() { errs[i] = work() })
	}
	errs[0] = work()
	group.Wait()
	return cmp.Or(errs...)
}

func (t *transfer) stagePiece(start, bytes int) (err error) {
	d := t.stream.dev
	s := t.takeSlot()
	defer func() { d.staging <- s }()
	if err := d.prepare(s); err != nil {
		return err
	}
	rows := Flat(s.data[:bytes])
	if t.dir == cl.Up {
		t.exchange(rows.Data, start)
		s.last, err = t.queue(rows, start)
		return err
	}
	s.last, err = t.queue(rows, start)
	if err = errors.Join(err, d.wait(&s.last)); err == nil {
		t.exchange(rows.Data, start)
	}
	return err
}

// takeSlot passes over slots that another stream's upload still holds, since that may wait behind a long kernel.
func (t *transfer) takeSlot() *slot {
	slots := t.stream.dev.staging
	s := <-slots
	for range slotCount {
		if s.last.event == 0 || s.last.at.queue == t.stream.queue {
			break
		}
		if ended, _ := s.last.event.Ended(); ended {
			break
		}
		slots <- s
		s = <-slots
	}
	return s
}

// prepare gives s its memory, or waits until the device has finished with it.
func (d *Device) prepare(s *slot) (err error) {
	if s.mem != 0 {
		return d.wait(&s.last)
	}
	s.pinning, err = d.pin(slotBytes)
	return err
}

// releaseStaging needs the queues finished, and no transfer under way.
func (c *core) releaseStaging() (err error) {
	for range len(c.staging) {
		if s := <-c.staging; s.mem != 0 {
			q := c.queues[0].handle
			err = cmp.Or(err, s.release(q), q.Finish())
			s.last.event.Release()
		}
	}
	return err
}
