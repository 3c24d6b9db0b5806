package engine

import (
	"errors"
	"runtime"
	"sync"
	"time"

	"github.com/clnum/clnum/internal/cl"
)

// Event is a point in a stream. The driver's event is released when a wait has
// seen it end, or when the Event becomes unreachable.
type Event struct {
	dev     *Device
	at      point
	cleanup runtime.Cleanup

	waiting sync.Mutex
	handle  cl.Event // Zero once the event has ended. Changed under both waiting and dev.mu.
	time    time.Duration
	timeErr error
}

var (
	epoch       = time.Now()
	errNilEvent = errors.New("the event is nil")
)

// Record returns an event that ends with the work queued so far.
func (s *Stream) Record() (*Event, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	e := &Event{dev: s.dev}
	if s.dev.IsHost() {
		e.time = time.Since(epoch)
		return e, nil
	}
	c := s.dev.core
	err := s.enqueue(nil, func(q cl.Queue) (err error) {
		if e.handle, err = q.Marker(); err != nil {
			return err
		}
		e.at, c.events[e.handle] = s.queue.now(), struct{}{}
		e.cleanup = runtime.AddCleanup(e, func(handle cl.Event) {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.releaseEvent(handle)
		}, e.handle)
		return q.Flush()
	})
	if err != nil {
		return nil, err
	}
	return e, nil
}

func (c *core) releaseEvent(handle cl.Event) {
	if !c.closed {
		delete(c.events, handle)
		handle.Release()
	}
}

// Wait blocks until e has ended.
func (e *Event) Wait() error {
	if e == nil || e.dev == nil {
		return errNilEvent
	}
	d := e.dev
	if err := d.enter(); err != nil {
		return err
	}
	defer d.leave()
	e.waiting.Lock()
	defer e.waiting.Unlock()
	if e.handle == 0 {
		return nil
	}
	if err := e.handle.Wait(); err != nil {
		return classify(err)
	}
	e.time, e.timeErr = e.handle.End()
	d.reached(e.at)
	e.drop()
	return nil
}

// drop releases the driver's event.
func (e *Event) drop() {
	e.dev.mu.Lock()
	defer e.dev.mu.Unlock()
	e.cleanup.Stop()
	e.dev.releaseEvent(e.handle)
	e.handle = 0
}

// Since waits for both events and returns the device's time from start to e.
func (e *Event) Since(start *Event) (time.Duration, error) {
	if err := errors.Join(start.Wait(), e.Wait()); err != nil {
		return 0, err
	}
	if e.dev != start.dev {
		return 0, errors.New("the events belong to different devices, whose clocks differ")
	}
	if err := errors.Join(start.timeErr, e.timeErr); err != nil {
		return 0, err
	}
	return e.time - start.time, nil
}

// Await holds later work on s back until e ends. For an event of another device it waits on the host.
func (s *Stream) Await(e *Event) error {
	if err := s.Check(); err != nil {
		return err
	}
	if e == nil || e.dev != s.dev {
		return e.Wait()
	}
	defer runtime.KeepAlive(e)
	return s.enqueue(nil, func(cl.Queue) error {
		if e.handle == 0 {
			return nil
		}
		return s.queue.await(e.handle, e.at)
	})
}
