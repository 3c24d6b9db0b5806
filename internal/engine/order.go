package engine

import (
	"slices"

	"github.com/clnum/clnum/internal/cl"
)

// queue is a command queue that numbers its commands. Calls on different
// streams are ordered by those numbers, so a command needs no event unless
// another queue turns out to depend on it. The device's lock guards the counts.
type queue struct {
	handle   cl.Queue
	number   int               // Its place among the device's queues.
	issued   uint64            // Commands queued.
	complete uint64            // Commands known to have ended.
	follows  map[*queue]uint64 // Commands of other queues that this one already waits for.
	counts   *block            // See [Stream.Counts].

	watched   cl.Event // A barrier after the first watchedAt commands, or zero. See [Stream.passed].
	watchedAt uint64
}

// point is a command on a queue. The zero point precedes everything.
type point struct {
	queue  *queue
	number uint64
}

func (q *queue) now() point { return point{q, q.issued} }

// after reports whether the next command on q is sure to start after p ends.
func (q *queue) after(p point) bool {
	return p.queue == nil || p.queue == q || p.number <= p.queue.complete || p.number <= q.follows[p.queue]
}

// follow makes q wait for p, by waiting for all that p's queue holds.
func (q *queue) follow(p point) error {
	if q.after(p) {
		return nil
	}
	barrier, err := p.queue.handle.Barrier()
	if err != nil {
		return err
	}
	defer barrier.Release()
	if err := p.queue.handle.Flush(); err != nil {
		return err
	}
	return q.await(barrier, p.queue.now())
}

// await makes q wait for the event that marks p.
func (q *queue) await(event cl.Event, p point) error {
	if err := q.handle.Await(event); err != nil {
		return err
	}
	q.follows[p.queue] = max(q.follows[p.queue], p.number)
	return nil
}

// reached notes that p has ended.
func (c *core) reached(p point) {
	c.mu.Lock()
	defer c.mu.Unlock()
	p.queue.complete = max(p.queue.complete, p.number)
}

// uses is the last write to a block, and each queue's last read since.
type uses struct {
	write point
	reads []point
}

// order makes the next command on q safe to read, or write, a block.
func (q *queue) order(u *uses, write bool) error {
	if err := q.follow(u.write); err != nil || !write {
		return err
	}
	for _, read := range u.reads {
		if err := q.follow(read); err != nil {
			return err
		}
	}
	return nil
}

// settled reports whether q can write a block without waiting.
func (q *queue) settled(u *uses) bool {
	return q.after(u.write) && !slices.ContainsFunc(u.reads, func(read point) bool { return !q.after(read) })
}

func (u *uses) record(p point, write bool) {
	if write {
		u.write, u.reads = p, u.reads[:0]
		return
	}
	for i := range u.reads {
		if u.reads[i].queue == p.queue {
			u.reads[i] = p
			return
		}
	}
	u.reads = append(u.reads, p)
}
