package engine

import (
	"context"
	"runtime"
	"time"
)

// WaitContext is [Event.Wait], unless ctx ends first. It asks the driver from time to time, because a wait inside the driver
// cannot be called off, and each one that was abandoned would hold a thread.
func (e *Event) WaitContext(ctx context.Context) error {
	const eager, longestPause = 200 * time.Microsecond, time.Millisecond
	if e == nil || e.dev == nil || ctx.Done() == nil {
		return e.Wait()
	}
	for start := time.Now(); !e.over(); {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if waited := time.Since(start); waited < eager {
			runtime.Gosched()
		} else {
			time.Sleep(min(waited/16, longestPause))
		}
	}
	return e.Wait()
}

// over reports whether [Event.Wait] would return at once, with an error or not.
func (e *Event) over() bool {
	e.dev.mu.Lock()
	defer e.dev.mu.Unlock()
	if e.dev.closed || e.handle == 0 {
		return true
	}
	ended, _ := e.handle.Ended()
	return ended
}

// SyncContext is [Stream.Sync], unless ctx ends first.
func (s *Stream) SyncContext(ctx context.Context) error { return s.syncContext(ctx, nil) }

// Ready waits until the work on s, and any other stream's that writes v, has ended, unless ctx ends first.
func (s *Stream) Ready(ctx context.Context, v View) error {
	if err := s.Check(Operand{"array", &v}); err != nil {
		return err
	}
	return s.syncContext(ctx, []Arg{In(v.Buf)})
}

func (s *Stream) syncContext(ctx context.Context, args []Arg) error {
	e, err := s.record(args)
	if err != nil {
		return err
	}
	defer e.drop()
	return e.WaitContext(ctx)
}
