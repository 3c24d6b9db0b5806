package device

import (
	"errors"
	"fmt"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// AdoptContext opens a device on a cl_context and a cl_device_id that another OpenCL binding made. The context is retained
// until the device closes.
func AdoptContext(context, device uintptr) Option {
	return func(c *engine.Config) { c.Foreign = &engine.Foreign{Context: context, Device: device} }
}

// AdoptQueue returns a stream on an in-order cl_command_queue of d's context. The queue is retained until d closes.
func (d *Device) AdoptQueue(queue uintptr) (*Stream, error) {
	s, err := d.engine().AdoptQueue(queue)
	return (*Stream)(s), from("AdoptQueue", err)
}

// AdoptBuffer returns a row-major array over the start of a cl_mem of the device's context, with no copy. The buffer is
// retained until the array closes. Work on it that is already in the queue of s comes before any use of the array.
func AdoptBuffer[T Element](s *Stream, mem uintptr, shape ...int) (Array[T], error) {
	v, err := s.engine().AdoptBuffer(kernels.TypeOf[T](), mem, shape...)
	return adopt[T]("AdoptBuffer", v, err)
}

// Handles returns d's cl_context and cl_device_id, which are valid until it closes. They are 0 for the host, and after that.
func (d *Device) Handles() (context, device uintptr) {
	if e := d.engine(); e.Err() == nil && !e.IsHost() {
		return e.Context().Handles()
	}
	return 0, 0
}

// AnyArray is an [Array] of any element type.
type AnyArray interface{ view() engine.View }

// WithHandles calls use with the cl_command_queue of s and the cl_mem of each array, so that another binding can queue work
// there. That work is ordered among clnum's calls as one that writes all the arrays. An array's elements lie in its buffer
// as [Array.Offset] and [Array.Strides] say. use must not release the handles, nor keep those of the buffers. They are
// valid until it returns, even if an array is closed meanwhile, and the device refuses to close.
func (s *Stream) WithHandles(use func(queue uintptr, mems []uintptr) error, arrays ...AnyArray) error {
	buffers := make([]*engine.Buffer, len(arrays))
	for i, a := range arrays {
		var v engine.View
		if a != nil {
			v = a.view()
		}
		name := fmt.Sprint("array ", i)
		if err := s.engine().Check(engine.Operand{Name: name, View: &v}); err != nil {
			return from("WithHandles", err)
		}
		if v.Conj {
			return from("WithHandles", engine.Named(name, errors.New("a buffer cannot show that its view is conjugated; use Clone")))
		}
		buffers[i] = v.Buf
	}
	err := s.engine().Foreign(buffers, use)
	if err == nil {
		err = s.engine().Flush()
	}
	return from("WithHandles", err)
}
