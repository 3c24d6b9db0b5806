package cl

import (
	"errors"
	"fmt"
	"slices"
)

// These calls take over handles that another binding made. Each checks that clnum can work with the object, and retains it.

var (
	getContextInfo = declare("clGetContextInfo", Version12)
	getQueueInfo   = declare("clGetCommandQueueInfo", Version12)
	getMemInfo     = declare("clGetMemObjectInfo", Version12)
	retainContext  = declare("clRetainContext", Version12)
	retainQueue    = declare("clRetainCommandQueue", Version12)
	retainMem      = declare("clRetainMemObject", Version12)
)

var errNullHandle = errors.New("the handle is null")

func retain[H ~uintptr](f *function, handle uintptr) (H, error) {
	return made[H](handle, f.call(handle))
}

// DeviceOf describes a device of a foreign context.
func DeviceOf(context, id uintptr) (Device, error) {
	const contextDevices = 0x1081
	if context == 0 || id == 0 {
		return Device{}, errNullHandle
	}
	if err := load(); err != nil {
		return Device{}, err
	}
	ids, err := list[uintptr](getContextInfo.query(context, contextDevices))
	if err != nil {
		return Device{}, err
	}
	if !partOfAny(ids, id) {
		return Device{}, errors.New("the device is not one of the context's")
	}
	d := Device{id: id}
	if d.platform, err = scalar[uintptr](getDeviceInfo.query(id, devicePlatform)); err != nil {
		return Device{}, err
	}
	if d.Platform, d.PlatformVersion, err = describePlatform(d.platform); err != nil {
		return Device{}, err
	}
	err = d.describe()
	return d, err
}

// partOfAny reports whether id is one of ids, or a part of one. For a context on a sub-device, PoCL lists the whole device.
func partOfAny(ids []uintptr, id uintptr) bool {
	for id != 0 && !slices.Contains(ids, id) {
		id, _ = scalar[uintptr](getDeviceInfo.query(id, deviceParent)) // A refusal leaves 0, as for a whole device.
	}
	return id != 0
}

// AdoptContext retains a context on d, which [DeviceOf] returned.
func AdoptContext(context uintptr, d Device) (*Context, error) {
	handle, err := retain[uintptr](retainContext, context)
	if err != nil {
		return nil, err
	}
	return &Context{handle, d}, nil
}

// AdoptQueue retains an in-order queue on c's device.
func (c *Context) AdoptQueue(queue uintptr) (Queue, error) {
	const queueContext, queueDevice, queueProperties, outOfOrder = 0x1090, 0x1091, 0x1093, 1
	if queue == 0 {
		return 0, errNullHandle
	}
	var errs []error
	ask := func(param uintptr) uintptr {
		return keep[uintptr](&errs)(scalar[uintptr](getQueueInfo.query(queue, param)))
	}
	switch context, device, properties := ask(queueContext), ask(queueDevice), ask(queueProperties); {
	case len(errs) > 0:
		return 0, errs[0]
	case context != c.handle || device != c.Device.id:
		return 0, errors.New("the queue belongs to another context or device")
	case properties&outOfOrder != 0:
		return 0, errors.New("the queue runs its commands out of order")
	}
	return retain[Queue](retainQueue, queue)
}

// AdoptMem retains a buffer of c that has at least this many bytes, and that kernels and the host may read and write.
func (c *Context) AdoptMem(mem uintptr, bytes int) (Mem, error) {
	const (
		memType, memFlags, memSize, memHostPointer, memContext = 0x1100, 0x1101, 0x1102, 0x1103, 0x1106

		buffer     = 0x10F0
		restricted = 2 | 4 | 128 | 256 | 512 // Read-only or write-only for kernels or the host, or closed to the host.
		alignment  = 64                      // Kernels take the start of a buffer to suit any vector register.
	)
	if mem == 0 {
		return 0, errNullHandle
	}
	kind, err := scalar[uint32](getMemInfo.query(mem, memType))
	if err != nil {
		return 0, err
	}
	var errs []error
	ask := func(param uintptr) uintptr {
		return keep[uintptr](&errs)(scalar[uintptr](getMemInfo.query(mem, param)))
	}
	switch flags, size, host, context := ask(memFlags), ask(memSize), ask(memHostPointer), ask(memContext); {
	case len(errs) > 0:
		return 0, errs[0]
	case kind != buffer:
		return 0, errors.New("the memory object is not a buffer")
	case context != c.handle:
		return 0, errors.New("the buffer belongs to another context")
	case flags&restricted != 0:
		return 0, errors.New("the buffer must allow kernels and the host to read and write it")
	case host%alignment != 0:
		return 0, fmt.Errorf("the buffer's host memory must be aligned to %d bytes", alignment)
	case int(size) < bytes:
		return 0, fmt.Errorf("the buffer has %d bytes, and the shape needs %d", size, bytes)
	}
	return retain[Mem](retainMem, mem)
}
