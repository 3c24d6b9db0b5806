package peer

import (
	"errors"
	"unsafe"

	"github.com/clnum/clnum/bench/internal/parallel"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// memory holds the operands of one run, numbered in the order of allocation, and orders the work on them.
type memory interface {
	// alloc returns an address, or a cl_mem.
	alloc(bytes int) (uintptr, error)
	write(operand int, data []byte) error
	read(operand int, data []byte) error
	queue(call func() error) error
	wait() error
	close() error
}

// hostMemory is on Go's heap, which does not move.
type hostMemory struct{ blocks [][]byte }

func newHostMemory() (memory, error) { return &hostMemory{}, nil }

func (m *hostMemory) alloc(bytes int) (uintptr, error) {
	const alignment = 64 // FFTW gives up its vector code on less than a register's width.
	block := make([]byte, bytes+alignment)
	address := uintptr(unsafe.Pointer(&block[0]))
	skip := -address % alignment
	m.blocks = append(m.blocks, block[skip:][:bytes])
	return address + skip, nil
}

func (m *hostMemory) write(operand int, data []byte) error {
	parallel.Copy(m.blocks[operand], data)
	return nil
}

func (m *hostMemory) read(operand int, data []byte) error {
	parallel.Copy(data, m.blocks[operand])
	return nil
}

// cell returns where an item's one result goes.
func (m *hostMemory) cell(results Array, item int) unsafe.Pointer {
	return unsafe.Pointer(&m.blocks[results.Operand][item*results.Type.Size()])
}

func (m *hostMemory) queue(call func() error) error { return call() }
func (m *hostMemory) wait() error                   { return nil }

func (m *hostMemory) close() error {
	m.blocks = nil
	return nil
}

// openCL is the context and queue that an OpenCL peer borrows.
type openCL struct {
	stream         *engine.Stream
	context, queue uintptr
}

func borrowOpenCL(dev *device.Device) (openCL, error) {
	cl := openCL{stream: (*engine.Stream)(dev.Stream())}
	if cl.stream.Device().IsHost() {
		return cl, errors.New("it needs an OpenCL device")
	}
	cl.context, _ = cl.stream.Device().Context().Handles()
	err := cl.stream.Foreign(nil, func(queue uintptr, _ []uintptr) error {
		cl.queue = queue
		return nil
	})
	return cl, err
}

func (cl openCL) memory() (memory, error) { return &openCLMemory{stream: cl.stream}, nil }

type openCLMemory struct {
	stream  *engine.Stream
	views   []engine.View
	buffers []*engine.Buffer
}

func (m *openCLMemory) alloc(bytes int) (mem uintptr, err error) {
	v, err := m.stream.Alloc(kernels.Uint8, bytes)
	if err != nil {
		return 0, err
	}
	m.views, m.buffers = append(m.views, v), append(m.buffers, v.Buf)
	err = m.stream.Foreign([]*engine.Buffer{v.Buf}, func(_ uintptr, mems []uintptr) error {
		mem = mems[0]
		return nil
	})
	return mem, err
}

func (m *openCLMemory) write(operand int, data []byte) error {
	return m.stream.Write(m.views[operand], engine.Flat(data))
}

func (m *openCLMemory) read(operand int, data []byte) error {
	return m.stream.Read(engine.Flat(data), m.views[operand])
}

func (m *openCLMemory) queue(call func() error) error {
	if err := m.stream.Foreign(m.buffers, func(uintptr, []uintptr) error { return call() }); err != nil {
		return err
	}
	return m.stream.Submit("peer")
}

func (m *openCLMemory) wait() error { return m.stream.Sync() }

func (m *openCLMemory) close() error {
	for _, b := range m.buffers {
		b.Close()
	}
	return nil
}
