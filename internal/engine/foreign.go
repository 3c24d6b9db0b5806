package engine

import (
	"cmp"
	"errors"
	"slices"

	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/kernels"
)

// Foreign is a cl_context of another binding, and one of its cl_device_id.
type Foreign struct{ Context, Device uintptr }

// Foreign lets another OpenCL binding queue work on s. It gets the cl_command_queue and the cl_mem of each buffer.
// That work counts as a write to all the buffers. Until call returns, the handles stay valid whatever is closed.
func (s *Stream) Foreign(buffers []*Buffer, call func(queue uintptr, mems []uintptr) error) (err error) {
	if err := cmp.Or(s.Check(), s.Device().needOpenCL()); err != nil {
		return err
	}
	d, n := s.dev, len(buffers)
	args, aliases, mems := make([]Arg, n), make([]*Buffer, n), make([]uintptr, n)
	for i, b := range buffers {
		args[i] = Out(b)
	}
	// The first entry makes the queue wait for other streams, and the second makes them wait for the foreign work.
	err = s.enqueue(args, func(cl.Queue) error {
		for i, b := range buffers {
			aliases[i], mems[i] = b.alias(), uintptr(b.block.mem)
			args[i].buffer = aliases[i]
		}
		d.hold(aliases...)
		return nil
	})
	if err != nil {
		return err
	}
	defer func() {
		err = errors.Join(err, s.note(args))
		d.mu.Lock()
		defer d.mu.Unlock()
		d.letGo(aliases...)
	}()
	return call(uintptr(s.queue.handle), mems)
}

// note counts whatever another binding has queued on s as a command with these arguments.
func (s *Stream) note(args []Arg) error { return s.enqueue(args, func(cl.Queue) error { return nil }) }

func (d *Device) needOpenCL() error {
	err := d.Err()
	if err == nil && d.IsHost() {
		return errHost
	}
	return err
}

// AdoptQueue returns a stream that queues its work on a foreign cl_command_queue.
func (d *Device) AdoptQueue(handle uintptr) (*Stream, error) {
	if err := d.needOpenCL(); err != nil {
		return nil, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.closed {
		return nil, errDeviceClosed
	}
	// Blocks remember queues, so one stays until the device closes, and adopting it again must not add another.
	i := slices.IndexFunc(d.queues, func(q *queue) bool { return uintptr(q.handle) == handle })
	if i < 0 {
		adopted, err := d.context.AdoptQueue(handle)
		if err != nil {
			return nil, err
		}
		i = len(d.queues)
		d.addQueue(adopted)
	}
	return &Stream{dev: d, queue: d.queues[i], adopted: true}, nil
}

// AdoptBuffer lays a row-major array over the start of a foreign cl_mem. Other streams wait for the work now on s before they use it.
func (s *Stream) AdoptBuffer(t kernels.Type, handle uintptr, shape ...int) (View, error) {
	if err := cmp.Or(s.Check(), s.Device().needOpenCL()); err != nil {
		return View{}, err
	}
	d := s.dev
	v, err := s.newArray(t, shape, func(bytes int) (*block, error) {
		d.mu.Lock()
		defer d.mu.Unlock()
		if d.closed {
			return nil, errDeviceClosed
		}
		if d.pool.has(cl.Mem(handle)) {
			return nil, errors.New("the buffer belongs to an array already; make a view of that")
		}
		mem, err := d.context.AdoptMem(handle, bytes)
		if err != nil {
			return nil, err
		}
		b := d.pool.add(mem, int64(bytes))
		b.foreign = true
		return b, nil
	})
	if err != nil {
		return View{}, err
	}
	if err := s.note([]Arg{Out(v.Buf)}); err != nil {
		v.Buf.Close()
		return View{}, err
	}
	return v, nil
}
