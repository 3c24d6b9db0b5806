package cl

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"time"
	"unsafe"
)

var (
	releaseQueue     = declare("clReleaseCommandQueue", Version12)
	flush            = declare("clFlush", Version12)
	finish           = declare("clFinish", Version12)
	enqueueMarker    = declare("clEnqueueMarkerWithWaitList", Version12)
	enqueueBarrier   = declare("clEnqueueBarrierWithWaitList", Version12)
	enqueueFill      = declare("clEnqueueFillBuffer", Version12)
	enqueueCopy      = declare("clEnqueueCopyBuffer", Version12)
	enqueueRead      = declare("clEnqueueReadBuffer", Version12)
	enqueueWrite     = declare("clEnqueueWriteBuffer", Version12)
	enqueueReadRect  = declare("clEnqueueReadBufferRect", Version12)
	enqueueWriteRect = declare("clEnqueueWriteBufferRect", Version12)
	enqueueMap       = declare("clEnqueueMapBuffer", Version12)
	enqueueUnmap     = declare("clEnqueueUnmapMemObject", Version12)
	waitForEvents    = declare("clWaitForEvents", Version12)
	getEventTimes    = declare("clGetEventProfilingInfo", Version12)
	getEventInfo     = declare("clGetEventInfo", Version12)
	retainEvent      = declare("clRetainEvent", Version12)
	releaseEvent     = declare("clReleaseEvent", Version12)
)

// Queue is an in-order command queue. A method that takes done, if that is not nil, leaves its command's event there.
type Queue uintptr

// Release gives the queue back.
func (q Queue) Release() { release(releaseQueue, q) }

// Flush hands the queued commands to the device.
func (q Queue) Flush() error { return flush.callOn(uintptr(q)) }

// Finish waits for the queued commands. OpenCL does not make it report one that failed.
func (q Queue) Finish() error {
	defer repairSignals()
	return finish.callOn(uintptr(q))
}

// Marker returns an event that completes with the commands queued so far.
func (q Queue) Marker() (Event, error) { return q.eventOf(enqueueMarker) }

// Barrier is [Queue.Marker] for an event whose times are not wanted. On NVIDIA, a marker also waits for other queues' kernels.
func (q Queue) Barrier() (Event, error) { return q.eventOf(enqueueBarrier) }

// eventOf queues a command that takes only an empty wait list and an event.
func (q Queue) eventOf(f *function) (Event, error) {
	var e uintptr
	err := f.call(uintptr(q), 0, 0, uintptr(unsafe.Pointer(&e)))
	return made[Event](e, err)
}

// Await holds later commands back until e completes. The queue of e must have been flushed.
func (q Queue) Await(e Event) error {
	return enqueueBarrier.call(uintptr(q), 1, uintptr(unsafe.Pointer(&e)), 0)
}

// command queues a command whose arguments are values, an empty wait list and an event.
func (f *function) command(done *Event, values ...uintptr) error {
	var args [9]uintptr
	n := copy(args[:], values) + 3
	if done == nil {
		return f.callOn(args[:n]...)
	}
	var pinner runtime.Pinner
	defer pinner.Unpin()
	e := new(uintptr)
	pinner.Pin(e)
	args[n-1] = uintptr(unsafe.Pointer(e))
	err := f.callOn(args[:n]...)
	*done, err = made[Event](*e, err)
	return err
}

var pattern [16]byte // Zeros, at an address that never moves.

// Zero clears the start of m: bytes rounded up to 16, which m must hold.
func (q Queue) Zero(m Mem, bytes int, done *Event) error {
	size := (bytes + len(pattern) - 1) &^ (len(pattern) - 1)
	return enqueueFill.command(done, uintptr(q), uintptr(m), uintptr(unsafe.Pointer(&pattern)), uintptr(len(pattern)), 0, uintptr(size))
}

// Copy copies bytes between ranges that do not overlap.
func (q Queue) Copy(dst Mem, dstOffset int, src Mem, srcOffset, bytes int, done *Event) error {
	return enqueueCopy.command(done, uintptr(q), uintptr(src), uintptr(dst), uintptr(srcOffset), uintptr(dstOffset), uintptr(bytes))
}

// Direction says which way a transfer goes.
type Direction bool

// The directions.
const (
	Up   Direction = true // From the host to the device.
	Down Direction = false
)

// Rows is host memory: Count rows of Length bytes that start Pitch bytes apart.
type Rows struct {
	Data                 []byte
	Count, Length, Pitch int
}

// Bytes returns the size of the rows without their gaps.
func (r Rows) Bytes() int { return r.Count * r.Length }

// Transfer queues a copy between the rows and consecutive bytes of m. The rows
// must stay pinned, and untouched, until the event completes.
func (q Queue) Transfer(dir Direction, m Mem, offset int, r Rows) (Event, error) {
	plain, rect := enqueueRead, enqueueReadRect
	if dir == Up {
		plain, rect = enqueueWrite, enqueueWriteRect
	}
	var e uintptr
	var err error
	if r.Count == 1 || r.Pitch == r.Length {
		err = plain.call(uintptr(q), uintptr(m), 0, uintptr(offset), uintptr(r.Bytes()),
			uintptr(unsafe.Pointer(&r.Data[0])), 0, 0, uintptr(unsafe.Pointer(&e)))
	} else {
		origin, hostOrigin, region := [3]int{offset}, [3]int{}, [3]int{r.Length, r.Count, 1}
		err = rect.call(uintptr(q), uintptr(m), 0,
			uintptr(unsafe.Pointer(&origin)), uintptr(unsafe.Pointer(&hostOrigin)), uintptr(unsafe.Pointer(&region)),
			uintptr(r.Length), 0, uintptr(r.Pitch), 0,
			uintptr(unsafe.Pointer(&r.Data[0])), 0, 0, uintptr(unsafe.Pointer(&e)))
	}
	return made[Event](e, err)
}

// Map queues the mapping of the start of m, which is host memory once the event completes.
func (q Queue) Map(m Mem, bytes int, write bool) ([]byte, Event, error) {
	const readOnly, readWrite = 1, 3
	flags := uintptr(readOnly)
	if write {
		flags = readWrite
	}
	var e uintptr
	address, err := enqueueMap.value(uintptr(q), uintptr(m), 0, flags, 0, uintptr(bytes), 0, 0, uintptr(unsafe.Pointer(&e)))
	done, err := made[Event](e, err)
	if err != nil {
		return nil, 0, err
	}
	// The address is C memory, which Go neither moves nor frees.
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), bytes), done, nil
}

// Unmap queues the end of a mapping.
func (q Queue) Unmap(m Mem, mapped []byte) error {
	return enqueueUnmap.call(uintptr(q), uintptr(m), uintptr(unsafe.Pointer(&mapped[0])), 0, 0, 0)
}

// Event marks the completion of a command.
type Event uintptr

// Wait flushes the command's queue, waits for the command, and reports its failure.
func (e Event) Wait() error {
	defer repairSignals()
	err := waitForEvents.call(1, uintptr(unsafe.Pointer(&e)))
	if err == nil || errors.Is(err, commandFailed) { // Only the event knows the cause, and NVIDIA's wait may report no failure.
		_, cause := e.Ended()
		return cmp.Or(cause, err)
	}
	return err
}

// Ended reports whether the command, whose queue has been flushed, is over. One that failed gives an error.
func (e Event) Ended() (bool, error) {
	const executionStatus = 0x11D3
	status, err := scalar[Status](getEventInfo.query(uintptr(e), executionStatus))
	if err == nil && status < Success {
		err = fmt.Errorf("a queued command failed: %w", status)
	}
	return err != nil || status == Success, err
}

// Start returns the device's clock when the command, which must be complete, started.
func (e Event) Start() (time.Duration, error) { return e.clock(0x1282) }

// End is [Event.Start] for the command's end.
func (e Event) End() (time.Duration, error) { return e.clock(0x1283) }

func (e Event) clock(param uintptr) (time.Duration, error) {
	ns, err := scalar[uint64](getEventTimes.query(uintptr(e), param))
	return time.Duration(ns), err
}

// Share leaves another reference to e in done, unless that is nil. If the driver refuses, it leaves 0.
func (e Event) Share(done *Event) {
	if done != nil {
		*done, _ = retain[Event](retainEvent, uintptr(e))
	}
}

// Release gives the event back.
func (e Event) Release() { release(releaseEvent, e) }
