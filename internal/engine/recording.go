package engine

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/clnum/clnum/internal/cl"
)

// Call is one operation that a [Recording] saw. Times count from an instant that all devices of the process share.
type Call struct {
	Name       string
	Queue      int // 0 is the default stream's, and 1 that of [Device.Utility].
	Bytes      int64
	Flops      float64
	Start, End time.Duration // The host's part.
	Commands   []*Command

	depth int
}

// Command is a kernel, fill, copy or transfer. One that the driver refused, or that failed, has no times.
type Command struct {
	Name       string
	Start, End time.Duration

	event cl.Event
}

// Recording collects a device's calls. The device's lock guards it until it is stopped.
type Recording struct {
	core    *core
	offset  time.Duration // From the device's clock to the shared one.
	calls   []*Call
	open    map[*queue]*Call
	pending []*Command // Those that may have an event.
	checkAt int        // The length of pending at which to release the events that have ended.
	err     error
}

// StartRecording starts the one recording that d can have at a time.
func (d *Device) StartRecording() (*Recording, error) {
	if err := d.Err(); err != nil {
		return nil, err
	}
	r := &Recording{core: d.core, open: map[*queue]*Call{}}
	// A marker on an idle queue ends just before its wait does. The least of a few gaps is the truest.
	for i := range 3 {
		e, err := d.utility.Record()
		if err == nil {
			err = e.Wait()
		}
		if err != nil {
			return nil, err
		}
		if e.timeErr != nil {
			return nil, e.timeErr
		}
		if gap := time.Since(epoch) - e.time; i == 0 || gap < r.offset {
			r.offset = gap
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.recording.CompareAndSwap(nil, r) {
		return nil, errors.New("the device is being profiled already")
	}
	return r, nil
}

// Stop waits for the recorded work, and returns the calls in the order in which they began. It is called once.
func (r *Recording) Stop() ([]*Call, error) {
	c := r.core
	c.life.RLock() // If the device has closed, that settled everything.
	defer c.life.RUnlock()
	c.mu.Lock()
	c.recording.Store(nil)
	for _, call := range r.open {
		call.End = time.Since(epoch)
	}
	c.mu.Unlock()
	r.settle(true)
	return r.calls, r.err
}

// settle takes the times of the commands that have ended, or if wait of all, and releases their events.
func (r *Recording) settle(wait bool) {
	r.pending = slices.DeleteFunc(r.pending, func(c *Command) bool {
		if c.event == 0 {
			return true
		}
		var err error
		if wait {
			err = c.event.Wait()
		} else if ended, _ := c.event.Ended(); !ended {
			return false
		}
		start, startErr := c.event.Start()
		end, endErr := c.event.End()
		if err = cmp.Or(err, startErr, endErr); err == nil {
			c.Start, c.End = start+r.offset, end+r.offset
		}
		r.err = cmp.Or(r.err, err)
		c.event.Release()
		c.event = 0
		return true
	})
	const fewEvents = 1024
	r.checkAt = 2*len(r.pending) + fewEvents
}

func (r *Recording) add(name string, q *queue, bytes int64) *Call {
	now := time.Since(epoch)
	call := &Call{Name: name, Queue: q.number, Bytes: bytes, Start: now, End: now}
	r.calls = append(r.calls, call)
	return call
}

// Recorded reports whether the device of s, which may be nil, has a recording.
func (s *Stream) Recorded() bool { return s.Device() != nil && s.dev.recording.Load() != nil }

// Begin opens a call, which takes in whatever is queued on s until end, other calls too. With no recording it does nothing.
// The bytes of the views are counted, but not those that a broadcast repeats.
func (s *Stream) Begin(pkg, name string, views ...View) (end func()) {
	if !s.Recorded() {
		return func() {}
	}
	d, q := s.dev, s.queue
	d.mu.Lock()
	defer d.mu.Unlock()
	r := d.recording.Load()
	if r == nil {
		return func() {}
	}
	call := r.open[q]
	if call == nil {
		call = r.add(pkg+"."+name, q, 0)
		r.open[q] = call
		for i := range views {
			call.Bytes += views[i].distinctBytes()
		}
	}
	call.depth++
	return func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		if call.depth--; call.depth == 0 && d.recording.Load() == r {
			call.End = time.Since(epoch)
			delete(r.open, q)
		}
	}
}

func (v *View) distinctBytes() int64 {
	if v.Err() != nil {
		return 0
	}
	n := 1
	for axis, extent := range v.Shape[:v.Rank] {
		if v.Strides[axis] != 0 || extent == 0 {
			n *= extent
		}
	}
	return int64(min(n, v.Buf.Len)) * int64(v.Buf.Type.Size())
}

// Count adds to the call that is open on s, if there is one. The bytes of a call inside another are not operands of that.
func (s *Stream) Count(bytes int, flops float64) {
	if !s.Recorded() {
		return
	}
	s.dev.mu.Lock()
	defer s.dev.mu.Unlock()
	if r := s.dev.recording.Load(); r != nil && r.open[s.queue] != nil {
		call := r.open[s.queue]
		if call.Flops += flops; call.depth == 1 {
			call.Bytes += int64(bytes)
		}
	}
}

// timed returns where the event of the command that is being queued belongs, or nil if none is wanted. A command outside any
// call is one of its own, which moves these bytes. It needs dev.mu.
func (s *Stream) timed(name string, bytes int) *cl.Event {
	r := s.dev.recording.Load()
	if r == nil {
		return nil
	}
	if len(r.pending) >= r.checkAt {
		r.settle(false)
	}
	call := r.open[s.queue]
	if call == nil {
		call = r.add(name, s.queue, int64(bytes))
	}
	c := &Command{Name: name}
	call.Commands, r.pending = append(call.Commands, c), append(r.pending, c)
	return &c.event
}
