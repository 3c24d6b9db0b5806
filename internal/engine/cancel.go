package engine

import (
	"context"
	"runtime"
	"time"
)

// poll asks over from time to time until it says yes, unless ctx ends first. A wait inside the driver cannot be called off,
// and each one that was abandoned would hold a thread.
func poll(ctx context.Context, over func() (bool, error)) error {
	const eager, longestPause = 200 * time.Microsecond, time.Millisecond
	for start := time.Now(); ; {
		if done, err := over(); done || err != nil {
			return err
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if waited := time.Since(start); waited < eager {
			runtime.Gosched()
		} else {
			time.Sleep(min(waited/16, longestPause))
		}
	}
}

// WaitContext is [Event.Wait], unless ctx ends first.
func (e *Event) WaitContext(ctx context.Context) error {
	if e != nil && e.dev != nil && ctx.Done() != nil {
		if err := poll(ctx, e.over); err != nil {
			return err
		}
	}
	return e.Wait()
}

// over reports whether [Event.Wait] would return at once, with an error or not.
func (e *Event) over() (bool, error) {
	e.dev.mu.Lock()
	defer e.dev.mu.Unlock()
	if e.dev.closed || e.handle == 0 {
		return true, nil
	}
	ended, _ := e.handle.Ended()
	return ended, nil
}

// SyncContext is [Stream.Sync], unless ctx ends first.
func (s *Stream) SyncContext(ctx context.Context) error { return s.syncContext(ctx, nil) }

// Ready waits until the work on s, and any other stream's that writes v, has ended, unless ctx ends first.
func (s *Stream) Ready(ctx context.Context, v View) error {
	if err := s.Check(Operand{"array", &v}); err != nil {
		return err
	}
	return s.syncContext(ctx, v.Buf)
}

// syncContext also waits for the last write to b, if that is not nil. It watches that write's queue from the host, so that
// a wait which is given up leaves s free.
func (s *Stream) syncContext(ctx context.Context, b *Buffer) error {
	if err := s.Check(); err != nil || s.dev.IsHost() {
		return err
	}
	d := s.dev
	d.mu.Lock()
	s.queue.issued++ // Another binding may have queued work that was not counted.
	points := []point{s.queue.now()}
	if b != nil && b.block != nil {
		points = append(points, b.block.uses.write)
	}
	d.mu.Unlock()
	for _, p := range points {
		if err := poll(ctx, func() (bool, error) { return s.passed(p) }); err != nil {
			return err
		}
	}
	return nil
}

// passed reports whether p has ended. A queue has one barrier for this at a time, however many waits have been given up.
func (s *Stream) passed(p point) (bool, error) {
	d, q := s.dev, p.queue
	d.mu.Lock()
	defer d.mu.Unlock()
	if err := s.usable(); err != nil {
		return false, err
	}
	for q != nil && q.complete < p.number {
		if q.watched == 0 {
			barrier, err := q.handle.Barrier()
			if err != nil {
				return false, classify(err)
			}
			q.watched, q.watchedAt, d.events[barrier] = barrier, q.issued, struct{}{}
		}
		if err := q.handle.Flush(); err != nil {
			return false, classify(err)
		}
		ended, err := q.watched.Ended()
		if !ended {
			return false, nil
		}
		d.releaseEvent(q.watched)
		if q.watched = 0; err != nil {
			return false, classify(err)
		}
		q.complete = max(q.complete, q.watchedAt)
	}
	return true, nil
}
