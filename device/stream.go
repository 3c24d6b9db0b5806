package device

import (
	"context"
	"time"

	"github.com/clnum/clnum/internal/engine"
)

// Stream is an in-order queue of work on one device. Calls return once their
// work is queued. On the host device they do it at once.
type Stream engine.Stream

func (s *Stream) engine() *engine.Stream { return (*engine.Stream)(s) }

// begin names a call for the profiler.
func (s *Stream) begin(call string, views ...engine.View) (end func()) {
	return s.engine().Begin("device", call, views...)
}

// Device returns the device of s.
func (s *Stream) Device() *Device { return (*Device)(s.engine().Device().Handle()) }

// Sync waits for the work queued so far.
func (s *Stream) Sync() error { return from("Sync", s.engine().Sync()) }

// SyncContext is [Stream.Sync], but returns the context's cause if that ends first. The work goes on, and s stays usable.
func (s *Stream) SyncContext(ctx context.Context) error {
	return from("SyncContext", s.engine().SyncContext(ctx))
}

// Close waits for the stream's work and ends it. Its arrays stay open.
func (s *Stream) Close() error { return from("Close", s.engine().Close()) }

// Record returns an event that ends when the work queued so far does.
func (s *Stream) Record() (*Event, error) {
	e, err := s.engine().Record()
	return (*Event)(e), from("Record", err)
}

// Wait holds later work on s back until e ends. Work that shares an array is
// ordered without it. For an event of another device, Wait itself blocks.
func (s *Stream) Wait(e *Event) error { return from("Wait", s.engine().Await(e.engine())) }

// Event is a point in a stream. It needs no closing.
type Event engine.Event

func (e *Event) engine() *engine.Event { return (*engine.Event)(e) }

// Wait blocks until the work before e has ended.
func (e *Event) Wait() error { return from("Wait", e.engine().Wait()) }

// WaitContext is to [Event.Wait] as [Stream.SyncContext] is to Sync.
func (e *Event) WaitContext(ctx context.Context) error {
	return from("WaitContext", e.engine().WaitContext(ctx))
}

// Since waits for both events, and returns the time from start to e on the device's clock.
func (e *Event) Since(start *Event) (time.Duration, error) {
	d, err := e.engine().Since(start.engine())
	return d, from("Since", err)
}
