package engine

import (
	"fmt"
	"runtime"
	"strings"

	"github.com/clnum/clnum/internal/cl"
)

// Stream is an in-order queue of work on one device.
type Stream struct {
	dev     *Device
	queue   *queue
	cleanup runtime.Cleanup
	adopted bool // The queue is not this stream's to hand on.

	// Guarded by dev.mu.
	closed  bool
	variant string
	counts  *Buffer
}

// NewStream returns a stream whose work may overlap that of others.
func (d *Device) NewStream() (*Stream, error) {
	if d == nil {
		return nil, errNilDevice
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.closed {
		return nil, errDeviceClosed
	}
	q, err := d.takeQueue()
	if err != nil {
		return nil, err
	}
	s, c := &Stream{dev: d, queue: q}, d.core
	s.cleanup = runtime.AddCleanup(s, func(q *queue) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.spareQueues = append(c.spareQueues, q)
	}, q)
	return s, nil
}

// takeQueue reuses the queue of a closed stream if it can. Queues last as long
// as the device, since blocks remember them.
func (c *core) takeQueue() (*queue, error) {
	if n := len(c.spareQueues); n > 0 {
		q := c.spareQueues[n-1]
		c.spareQueues = c.spareQueues[:n-1]
		return q, nil
	}
	if c.context == nil {
		return c.addQueue(0), nil
	}
	handle, err := c.context.NewQueue()
	if err != nil {
		return nil, classify(err)
	}
	return c.addQueue(handle), nil
}

func (c *core) addQueue(handle cl.Queue) *queue {
	q := &queue{handle: handle, number: len(c.queues), follows: map[*queue]uint64{}}
	c.queues = append(c.queues, q)
	return q
}

// Device returns the device of s. It is nil for a nil stream, and for the zero value.
func (s *Stream) Device() *Device {
	if s == nil {
		return nil
	}
	return s.dev
}

// usable needs dev.mu.
func (s *Stream) usable() error {
	switch {
	case s.dev.closed:
		return errDeviceClosed
	case s.closed:
		return errStreamClosed
	}
	return nil
}

// Operand is a view with the name that errors give it.
type Operand struct {
	Name string
	View *View
}

// Check returns an error unless s is open, and each operand is a valid view of
// an open buffer on its device.
func (s *Stream) Check(operands ...Operand) error {
	if s.Device() == nil {
		return errNilStream
	}
	s.dev.mu.Lock()
	defer s.dev.mu.Unlock()
	if err := s.usable(); err != nil {
		return err
	}
	for _, op := range operands {
		err := op.View.Err()
		if err == nil {
			err = op.View.Buf.usableOn(s.dev)
		}
		if err != nil {
			return Named(op.Name, err)
		}
	}
	return nil
}

// Named puts the name of an argument before its error.
func Named(name string, err error) error {
	// Cloning keeps name, and with it the caller's operands, off the heap.
	return fmt.Errorf("%s: %w", strings.Clone(name), err)
}

// enqueue runs command, which queues one command that uses the buffers among args.
func (s *Stream) enqueue(args []Arg, command func(cl.Queue) error) error {
	s.dev.mu.Lock()
	defer s.dev.mu.Unlock()
	if err := s.usable(); err != nil {
		return err
	}
	q := s.queue
	for i := range args {
		if b := args[i].buffer; b != nil {
			if err := b.usableOn(s.dev); err != nil {
				return err
			}
			if err := q.order(&b.block.uses, args[i].write); err != nil {
				return classify(err)
			}
		}
	}
	if err := command(q.handle); err != nil {
		return classify(err)
	}
	q.issued++
	for i := range args {
		if b := args[i].buffer; b != nil {
			b.block.uses.record(q.now(), args[i].write)
		}
	}
	return nil
}

// Submit ends an operation: it starts the queued work, and notes which variant served.
func (s *Stream) Submit(variant string) error {
	s.Served(variant)
	return s.Flush()
}

// Flush starts the queued work.
func (s *Stream) Flush() error {
	s.dev.mu.Lock()
	defer s.dev.mu.Unlock()
	if err := s.usable(); err != nil {
		return err
	}
	// On Linux, NVIDIA's driver starts a kernel unasked, and a flush only adds a fifth to the cost of a launch.
	if s.dev.IsHost() || s.dev.CL.Capability != 0 && runtime.GOOS == "linux" {
		return nil
	}
	return classify(s.queue.handle.Flush())
}

// Served notes the variant that serves the current operation, for one that ends with [Stream.Flush].
func (s *Stream) Served(variant string) {
	s.dev.mu.Lock()
	defer s.dev.mu.Unlock()
	s.variant = variant
}

// LastVariant returns the variant that served the last operation on s.
func (s *Stream) LastVariant() string {
	s.dev.mu.Lock()
	defer s.dev.mu.Unlock()
	return s.variant
}

// Sync waits for the work queued so far.
func (s *Stream) Sync() error {
	if s.Device() == nil {
		return errNilStream
	}
	d := s.dev
	if err := d.enter(); err != nil {
		return err
	}
	defer d.leave()
	d.mu.Lock()
	err, now := s.usable(), s.queue.now()
	d.mu.Unlock()
	if err != nil || d.IsHost() {
		return err
	}
	if err := s.queue.handle.Finish(); err != nil {
		return classify(err)
	}
	d.reached(now)
	return nil
}

// Close waits for the stream's work and ends it.
func (s *Stream) Close() error {
	if s.Device() == nil {
		return nil
	}
	err := s.Sync()
	s.dev.mu.Lock()
	defer s.dev.mu.Unlock()
	if s.usable() != nil {
		return nil // Closing twice is harmless.
	}
	s.closed = true
	if !s.adopted {
		s.cleanup.Stop()
		s.dev.spareQueues = append(s.dev.spareQueues, s.queue)
	}
	return err
}
