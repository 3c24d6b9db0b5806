package cl

import "unsafe"

var (
	createContext         = declare("clCreateContext", Version12)
	releaseContext        = declare("clReleaseContext", Version12)
	createQueue           = declare("clCreateCommandQueue", Version12)
	createQueueProperties = declare("clCreateCommandQueueWithProperties", Version20)
	createBuffer          = declare("clCreateBuffer", Version12)
	releaseMem            = declare("clReleaseMemObject", Version12)
)

// Context is an OpenCL context on one device.
type Context struct {
	handle uintptr
	Device Device
}

// NewContext makes a context on d.
func NewContext(d Device) (*Context, error) {
	const contextPlatform = 0x1084
	if err := d.supports(createContext.since); err != nil {
		return nil, err
	}
	defer holdSignals()()
	properties := [...]uintptr{contextPlatform, d.platform, 0}
	handle, err := made[uintptr](createContext.value(uintptr(unsafe.Pointer(&properties)), 1, uintptr(unsafe.Pointer(&d.id)), 0, 0))
	if err != nil {
		return nil, err
	}
	return &Context{handle, d}, nil
}

// Release gives the context back.
func (c *Context) Release() {
	defer holdSignals()() // A driver may take its compiler down with its last context.
	release(releaseContext, c.handle)
}

// Handles returns the cl_context and the cl_device_id.
func (c *Context) Handles() (context, device uintptr) { return c.handle, c.Device.id }

// NewQueue makes an in-order queue whose events carry device times.
func (c *Context) NewQueue() (Queue, error) {
	const queueProperties, profiling = 0x1093, 2
	defer holdSignals()()
	if c.Device.supports(createQueueProperties.since) != nil || createQueueProperties.address == 0 {
		return made[Queue](createQueue.value(c.handle, c.Device.id, profiling))
	}
	properties := [...]uint64{queueProperties, profiling, 0}
	return made[Queue](createQueueProperties.value(c.handle, c.Device.id, uintptr(unsafe.Pointer(&properties))))
}

// Mem is a buffer.
type Mem uintptr

const memReadWrite, memAllocHost = 1, 16

// NewMem makes a buffer in the device's memory.
func (c *Context) NewMem(bytes int) (Mem, error) {
	return made[Mem](createBuffer.value(c.handle, memReadWrite, uintptr(bytes), 0))
}

// NewPinnedMem makes a buffer in host memory that the device reaches directly.
func (c *Context) NewPinnedMem(bytes int) (Mem, error) {
	return made[Mem](createBuffer.value(c.handle, memReadWrite|memAllocHost, uintptr(bytes), 0))
}

// Release gives the buffer back. The driver keeps it for commands already queued.
func (m Mem) Release() { release(releaseMem, m) }
