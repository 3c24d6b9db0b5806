package cl

import (
	"cmp"
	"strings"
	"sync"
	"unsafe"
)

var (
	createKernel  = declare("clCreateKernel", Version12)
	getKernelInfo = declare("clGetKernelInfo", Version12)
	getGroupInfo  = declare("clGetKernelWorkGroupInfo", Version12)
	getArgInfo    = declare("clGetKernelArgInfo", Version12)
	setKernelArg  = declare("clSetKernelArg", Version12)
	enqueueKernel = declare("clEnqueueNDRangeKernel", Version12)
	releaseKernel = declare("clReleaseKernel", Version12)
)

// MaxArgBytes is the size of the largest kernel argument, a long8.
const MaxArgBytes = 64

// Kernel is a kernel and its arguments. It is not safe for concurrent use.
type Kernel struct {
	handle   uintptr
	launched bool
	first    sync.WaitGroup // The watch on the first launch.

	// What the calls point at lives here, on the heap, so that they allocate nothing.
	words        [9]uintptr
	value        [MaxArgBytes]byte
	items, group [3]int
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

// Launched reports whether k has been queued.
func (k *Kernel) Launched() bool { return k.launched }

// MaxGroup returns the largest work-group that the driver promises for k on d.
func (k *Kernel) MaxGroup(d Device) (int, error) {
	const groupSize = 0x11B0
	n, err := scalar[uintptr](getGroupInfo.queryOn(k.handle, d, groupSize))
	return int(n), err
}

// FixedGroup returns the work-group that k's source demands, or zeros.
func (k *Kernel) FixedGroup(d Device) (group [3]int, err error) {
	const compiledSize = 0x11B1
	err = getGroupInfo.queryOn(k.handle, d, compiledSize)(unsafe.Sizeof(group), unsafe.Pointer(&group), nil)
	return group, err
}

// LocalMemory returns the bytes of local memory that k declares. It comes before any argument is set.
func (k *Kernel) LocalMemory(d Device) (int, error) {
	const localSize = 0x11B2
	n, err := scalar[uint64](getGroupInfo.queryOn(k.handle, d, localSize))
	return int(n), err
}

// Space is where a kernel's parameter points.
type Space uint32

// The spaces. A parameter that is no pointer is private.
const (
	Global Space = 0x119B + iota
	Local
	Constant
	Private
)

// Parameter is a parameter of a kernel, as its source declares it.
type Parameter struct {
	Name, Type string // The type has no qualifiers, and ends in * for a pointer.
	Space      Space
	Const      bool
}

// Parameters describes k, whose program was built from source with -cl-kernel-arg-info.
func (k *Kernel) Parameters() ([]Parameter, error) {
	const (
		kernelArgs                         = 0x1191
		space, typeName, qualifiers, label = 0x1196, 0x1198, 0x1199, 0x119A
		constant                           = 1
	)
	n, err := scalar[uint32](getKernelInfo.query(k.handle, kernelArgs))
	errs := []error{err}
	parameters := make([]Parameter, n)
	for i := range parameters {
		ask := func(param uintptr) query {
			return func(size uintptr, value unsafe.Pointer, actual *uintptr) error {
				return getArgInfo.call(k.handle, uintptr(i), param, size, uintptr(value), uintptr(unsafe.Pointer(actual)))
			}
		}
		parameters[i] = Parameter{
			Name:  keep[string](&errs)(text(ask(label))),
			Type:  strings.ReplaceAll(keep[string](&errs)(text(ask(typeName))), " *", "*"),
			Space: keep[Space](&errs)(scalar[Space](ask(space))),
			Const: keep[uint64](&errs)(scalar[uint64](ask(qualifiers)))&constant != 0,
		}
	}
	return parameters, cmp.Or(errs...)
}

// SetLocal sets an argument to this many bytes of local memory.
func (k *Kernel) SetLocal(index, bytes int) error {
	return setKernelArg.callOn(k.handle, uintptr(index), uintptr(bytes), 0)
}

// SetArg sets an argument to a copy of value.
func (k *Kernel) SetArg(index int, value []byte) error {
	size := copy(k.value[:], value)
	k.words = [...]uintptr{k.handle, uintptr(index), uintptr(size), uintptr(unsafe.Pointer(&k.value)), 8: 0}
	return setKernelArg.call(k.words[:4]...)
}

// Range is the work-items of a launch along its first Axes axes, and those of a work-group. If Group is zeros, the driver chooses it.
type Range struct {
	Axes         int
	Items, Group [3]int
}

// Launch queues k.
func (q Queue) Launch(k *Kernel, r Range, done *Event) error {
	k.items, k.group = r.Items, r.Group
	k.words = [...]uintptr{uintptr(q), k.handle, uintptr(r.Axes), 0, uintptr(unsafe.Pointer(&k.items)), 8: 0}
	if r.Group[0] > 0 {
		k.words[5] = uintptr(unsafe.Pointer(&k.group))
	}
	switch {
	case !k.launched:
		return q.launchFirst(k, done)
	case done != nil:
		return enqueueKernel.command(done, k.words[:6]...)
	}
	return enqueueKernel.call(k.words[:]...)
}

// launchFirst holds the signal handlers until the launch ends, because a CPU
// runtime compiles on its own threads when a kernel first runs.
func (q Queue) launchFirst(k *Kernel, done *Event) error {
	releaseSignals := holdSignals()
	var e uintptr
	err := enqueueKernel.call(uintptr(q), k.handle, k.words[2], 0, k.words[4], k.words[5], 0, 0, uintptr(unsafe.Pointer(&e)))
	if err != nil {
		releaseSignals()
		return err
	}
	k.launched = true
	Event(e).Share(done)
	k.first.Go(func() {
		defer releaseSignals()
		// A failure of the kernel is left to the queue's own waits.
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
