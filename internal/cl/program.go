package cl

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"unsafe"
)

var (
	createFromSource = declare("clCreateProgramWithSource", Version12)
	createFromBinary = declare("clCreateProgramWithBinary", Version12)
	buildProgram     = declare("clBuildProgram", Version12)
	getBuildInfo     = declare("clGetProgramBuildInfo", Version12)
	getProgramInfo   = declare("clGetProgramInfo", Version12)
	releaseProgram   = declare("clReleaseProgram", Version12)
	createKernel     = declare("clCreateKernel", Version12)
	getKernelInfo    = declare("clGetKernelWorkGroupInfo", Version12)
	setKernelArg     = declare("clSetKernelArg", Version12)
	enqueueKernel    = declare("clEnqueueNDRangeKernel", Version12)
	releaseKernel    = declare("clReleaseKernel", Version12)
)

// Program is a built program.
type Program uintptr

// Compile builds OpenCL C. The error of a failed build holds the compiler's log.
func (c *Context) Compile(source, options string) (Program, error) {
	defer holdSignals()()
	var pinner runtime.Pinner
	defer pinner.Unpin()
	chars := cString(source)
	pinner.Pin(chars)
	p, err := made[Program](createFromSource.value(c.handle, 1, uintptr(unsafe.Pointer(&chars)), 0))
	if err != nil {
		return 0, err
	}
	return c.build(p, options)
}

// Load builds what [Program.Binary] returned.
func (c *Context) Load(binary []byte, options string) (Program, error) {
	if len(binary) == 0 {
		return 0, errors.New("the program binary is empty")
	}
	defer holdSignals()()
	var pinner runtime.Pinner
	defer pinner.Unpin()
	data, size := &binary[0], len(binary)
	pinner.Pin(data)
	p, err := made[Program](createFromBinary.value(c.handle, 1, uintptr(unsafe.Pointer(&c.Device.id)),
		uintptr(unsafe.Pointer(&size)), uintptr(unsafe.Pointer(&data)), 0))
	if err != nil {
		return 0, err
	}
	return c.build(p, options)
}

func (c *Context) build(p Program, options string) (Program, error) {
	const buildLog = 0x1183
	err := buildProgram.call(uintptr(p), 1, uintptr(unsafe.Pointer(&c.Device.id)), uintptr(unsafe.Pointer(cString(options))), 0, 0)
	if err == nil {
		return p, nil
	}
	defer p.Release()
	if log, logErr := text(getBuildInfo.queryOn(uintptr(p), c.Device, buildLog)); logErr == nil && log != "" {
		return 0, fmt.Errorf("%w\n%s", err, log)
	}
	return 0, err
}

// Binary returns the program in the driver's own form.
func (p Program) Binary() ([]byte, error) {
	const binarySizes, binaries = 0x1165, 0x1166
	defer holdSignals()()
	size, err := scalar[uintptr](getProgramInfo.query(uintptr(p), binarySizes))
	if err != nil {
		return nil, err
	}
	if size == 0 {
		return nil, errors.New("the driver gives no program binary")
	}
	var pinner runtime.Pinner
	defer pinner.Unpin()
	binary := make([]byte, size)
	data := &binary[0]
	pinner.Pin(data)
	return binary, getProgramInfo.query(uintptr(p), binaries)(unsafe.Sizeof(data), unsafe.Pointer(&data), nil)
}

// Release gives the program back.
func (p Program) Release() { release(releaseProgram, p) }

// MaxArgBytes is the size of the largest kernel argument, a long8.
const MaxArgBytes = 64

// Kernel is a kernel and its arguments. It is not safe for concurrent use.
type Kernel struct {
	handle   uintptr
	launched bool
	first    sync.WaitGroup // The watch on the first launch.

	// What the calls point at lives here, on the heap, so that they allocate nothing.
	words         [9]uintptr
	value         [MaxArgBytes]byte
	global, local [3]int
}

// NewKernel returns the named kernel of p.
func (p Program) NewKernel(name string) (*Kernel, error) {
	defer holdSignals()()
	handle, err := made[uintptr](createKernel.value(uintptr(p), uintptr(unsafe.Pointer(cString(name)))))
	if err != nil {
		return nil, err
	}
	return &Kernel{handle: handle}, nil
}

// MaxGroup returns the largest work-group that the driver promises for k on d.
func (k *Kernel) MaxGroup(d Device) (int, error) {
	const groupSize = 0x11B0
	n, err := scalar[uintptr](getKernelInfo.queryOn(k.handle, d, groupSize))
	return int(n), err
}

// SetArg sets an argument to a copy of value.
func (k *Kernel) SetArg(index int, value []byte) error {
	size := copy(k.value[:], value)
	k.words = [...]uintptr{k.handle, uintptr(index), uintptr(size), uintptr(unsafe.Pointer(&k.value)), 8: 0}
	return setKernelArg.call(k.words[:4]...)
}

// Launch queues k on groups work-groups of size work-items each.
func (q Queue) Launch(k *Kernel, groups [3]int, size int) error {
	k.global, k.local = [3]int{groups[0] * size, groups[1], groups[2]}, [3]int{size, 1, 1}
	k.words = [...]uintptr{uintptr(q), k.handle, 3, 0, uintptr(unsafe.Pointer(&k.global)), uintptr(unsafe.Pointer(&k.local)), 0, 0, 0}
	if k.launched {
		return enqueueKernel.call(k.words[:]...)
	}
	return q.launchFirst(k)
}

// launchFirst holds the signal handlers until the launch ends, because a CPU
// runtime compiles on its own threads when a kernel first runs.
func (q Queue) launchFirst(k *Kernel) error {
	releaseSignals := holdSignals()
	var e uintptr
	err := enqueueKernel.call(uintptr(q), k.handle, 3, 0, k.words[4], k.words[5], 0, 0, uintptr(unsafe.Pointer(&e)))
	if err != nil {
		releaseSignals()
		return err
	}
	k.launched = true
	k.first.Go(func() {
		defer releaseSignals()
		// The queue's own waits report a failure of the kernel.
		invoke(flush.address, []uintptr{uintptr(q)})
		awaitAndDrop(uintptr(unsafe.Pointer(&e)), e)
	})
	return nil
}

//go:uintptrescapes
func awaitAndDrop(eventAddress, event uintptr) {
	invoke(waitForEvents.address, []uintptr{1, eventAddress})
	invoke(releaseEvent.address, []uintptr{event})
}

// Release gives the kernel back, before the queues that it ran on.
func (k *Kernel) Release() {
	k.first.Wait()
	release(releaseKernel, k.handle)
}
