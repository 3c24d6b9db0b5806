package cl

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"unsafe"
)

var (
	createFromSource = declare("clCreateProgramWithSource", Version12)
	createFromBinary = declare("clCreateProgramWithBinary", Version12)
	buildProgram     = declare("clBuildProgram", Version12)
	getBuildInfo     = declare("clGetProgramBuildInfo", Version12)
	getProgramInfo   = declare("clGetProgramInfo", Version12)
	releaseProgram   = declare("clReleaseProgram", Version12)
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

// Binary returns the program for d in the driver's own form.
func (p Program) Binary(d Device) ([]byte, error) {
	const programDevices, binarySizes, binaries = 0x1163, 0x1165, 0x1166
	defer holdSignals()()
	sizes, err := list[uintptr](getProgramInfo.query(uintptr(p), binarySizes))
	which := 0
	if err == nil && len(sizes) > 1 { // A foreign context may have other devices.
		var ids []uintptr
		ids, err = list[uintptr](getProgramInfo.query(uintptr(p), programDevices))
		which = slices.Index(ids, d.id)
	}
	if err != nil {
		return nil, err
	}
	if which < 0 || which >= len(sizes) || sizes[which] == 0 {
		return nil, errors.New("the driver gives no program binary")
	}
	var pinner runtime.Pinner
	defer pinner.Unpin()
	binary, places := make([]byte, sizes[which]), make([]*byte, len(sizes))
	places[which] = &binary[0]
	pinner.Pin(places[which])
	return binary, getProgramInfo.query(uintptr(p), binaries)(uintptr(len(places))*unsafe.Sizeof(places[0]), unsafe.Pointer(&places[0]), nil)
}

// KernelNames returns the names of p's kernels.
func (p Program) KernelNames() ([]string, error) {
	const kernelCount, kernelNames = 0x1167, 0x1168
	// Of a source with no kernel, Intel's runtime makes no executable, and NVIDIA's driver crashes when asked for the names.
	count, err := scalar[uintptr](getProgramInfo.query(uintptr(p), kernelCount))
	if errors.Is(err, invalidExecutable) {
		return nil, nil
	}
	if err != nil || count == 0 {
		return nil, err
	}
	names, err := text(getProgramInfo.query(uintptr(p), kernelNames))
	return strings.FieldsFunc(names, func(r rune) bool { return r == ';' }), err
}

// Release gives the program back.
func (p Program) Release() { release(releaseProgram, p) }
