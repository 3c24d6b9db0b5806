package peer

import (
	"bytes"
	"errors"
	"fmt"
	"runtime"

	"github.com/clnum/clnum/bench/internal/native"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// cuda is the CUDA runtime, and the GPU to use.
type cuda struct {
	*native.Library
	ordinal int32
}

// openCUDA opens the runtime and one of the libraries on top of it.
func openCUDA(dev *device.Device, name string, versions ...string) (cuda, *native.Library, error) {
	target := (*engine.Handle)(dev).Device().Target
	if target.Kind != kernels.GPU || target.Vendor != kernels.NVIDIA {
		return cuda{}, nil, errors.New("it needs an NVIDIA GPU")
	}
	rt, err := native.Open("cudart", "13", "12")
	if err != nil {
		return cuda{}, nil, err
	}
	c := cuda{Library: rt}
	if c.ordinal, err = c.find(target.Name); err != nil {
		return cuda{}, nil, err
	}
	lib, err := native.Open(name, versions...)
	return c, lib, err
}

// find returns the first GPU of the same model as the OpenCL device. A lone GPU is taken whatever its name.
func (c cuda) find(name string) (int32, error) {
	var count int32
	if err := c.do("cudaGetDeviceCount", &count); err != nil || count == 1 {
		return 0, err
	}
	for ordinal := range count {
		var properties [8192]byte // A cudaDeviceProp starts with the name, and is far smaller than this.
		if err := c.do("cudaGetDeviceProperties", &properties, ordinal); err != nil {
			return 0, err
		}
		if bytes.HasPrefix(properties[:], []byte(name+"\x00")) {
			return ordinal, nil
		}
	}
	return 0, fmt.Errorf("CUDA lists no %s", name)
}

func (c cuda) do(name string, args ...any) error {
	err := c.Do(name, args...)
	if status, ok := errors.AsType[native.Status](err); ok {
		return fmt.Errorf("%w (%s)", err, c.Text("cudaGetErrorString", int32(status)))
	}
	return err
}

// enter holds the goroutine on its thread until leave, because CUDA's current device belongs to the thread.
func (c cuda) enter() (leave func(), err error) {
	runtime.LockOSThread()
	if err := c.do("cudaSetDevice", c.ordinal); err != nil {
		runtime.UnlockOSThread()
		return nil, err
	}
	return runtime.UnlockOSThread, nil
}

// within runs do with the GPU current.
func (c cuda) within(do func() error) error {
	leave, err := c.enter()
	if err != nil {
		return err
	}
	defer leave()
	return do()
}

// cudaVersion asks a library's GetProperty function for its version.
func cudaVersion(lib *native.Library, getProperty string) (string, error) {
	var v [3]int32
	err := errors.Join(lib.Do(getProperty, int32(0), &v[0]), lib.Do(getProperty, int32(1), &v[1]), lib.Do(getProperty, int32(2), &v[2]))
	return fmt.Sprintf("%d.%d.%d", v[0], v[1], v[2]), err
}

func (c cuda) memory() (memory, error) {
	leave, err := c.enter()
	return &cudaMemory{cuda: c, leave: leave}, err
}

type cudaMemory struct {
	cuda
	blocks []uintptr
	leave  func()
}

func (m *cudaMemory) alloc(bytes int) (uintptr, error) {
	var block uintptr
	if err := m.do("cudaMalloc", &block, bytes); err != nil {
		return 0, err
	}
	m.blocks = append(m.blocks, block)
	return block, nil
}

func (m *cudaMemory) write(operand int, data []byte) error {
	const hostToDevice = int32(1)
	return m.do("cudaMemcpy", m.blocks[operand], &data[0], len(data), hostToDevice)
}

func (m *cudaMemory) read(operand int, data []byte) error {
	const deviceToHost = int32(2)
	return m.do("cudaMemcpy", &data[0], m.blocks[operand], len(data), deviceToHost)
}

func (m *cudaMemory) queue(call func() error) error { return call() }
func (m *cudaMemory) wait() error                   { return m.do("cudaDeviceSynchronize") }

func (m *cudaMemory) close() (err error) {
	defer m.leave()
	for _, block := range m.blocks {
		err = errors.Join(err, m.do("cudaFree", block))
	}
	return err
}
