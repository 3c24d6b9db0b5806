package cl

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unsafe"
)

var (
	getPlatformIDs  = declare("clGetPlatformIDs", Version12)
	getPlatformInfo = declare("clGetPlatformInfo", Version12)
	getDeviceIDs    = declare("clGetDeviceIDs", Version12)
	getDeviceInfo   = declare("clGetDeviceInfo", Version12)
)

// Version is an OpenCL version: 100 times the major plus 10 times the minor.
type Version int

// The versions that decide which calls are made.
const (
	Version12 Version = 120
	Version20 Version = 200
)

func (v Version) String() string { return fmt.Sprintf("%d.%d", v/100, v/10%10) }

// parseVersion reads "OpenCL <major>.<minor> ...", and gives 0 for anything else.
func parseVersion(s string) Version {
	var major, minor int
	if _, err := fmt.Sscanf(s, "OpenCL %d.%d", &major, &minor); err != nil {
		return 0
	}
	return Version(100*major + 10*minor)
}

// ErrNoPlatform means that the loader knows of no driver.
var ErrNoPlatform = errors.New("the OpenCL loader found no driver")

// Device is an OpenCL device and what it reports about itself.
type Device struct {
	id, platform uintptr

	Name, Vendor, Driver      string
	Platform, PlatformVersion string
	Version                   Version // The lower of the platform's and the device's.
	CPU, Unified, Float64     bool
	ComputeUnits              int
	MaxGroup, MaxItems        int // Work-items in a group: in all, and along the first dimension.
	LocalMemory               int
	Memory, MaxAlloc          int64
	MaxConstant               int64 // The bytes of a buffer that a kernel takes as constant memory.
	FloatLanes                int   // The native vector width for float.
	Capability                int   // The compute capability times ten under NVIDIA's own driver, else 0.
}

// Devices returns every usable device, and an error for each driver or device
// that is not. The drivers are asked once: some are not safe to start twice.
var Devices = sync.OnceValues(func() (devices []Device, problems []error) {
	defer holdSignals()()
	if err := load(); err != nil {
		return nil, []error{err}
	}
	platforms, err := handles(func(n uintptr, ids *uintptr, count *uint32) error {
		return getPlatformIDs.call(n, uintptr(unsafe.Pointer(ids)), uintptr(unsafe.Pointer(count)))
	})
	if err != nil && !errors.Is(err, PlatformNotFound) {
		return nil, []error{err}
	}
	if len(platforms) == 0 {
		return nil, []error{ErrNoPlatform}
	}
	for _, platform := range platforms {
		found, errs := platformDevices(platform)
		devices, problems = append(devices, found...), append(problems, errs...)
	}
	return devices, problems
})

func handles(get func(n uintptr, ids *uintptr, count *uint32) error) ([]uintptr, error) {
	var n uint32
	if err := get(0, nil, &n); err != nil || n == 0 {
		return nil, err
	}
	ids := make([]uintptr, n)
	return ids, get(uintptr(n), &ids[0], nil)
}

func platformDevices(platform uintptr) (devices []Device, problems []error) {
	const cpuGPUOrAccelerator = 2 | 4 | 8
	name, version, platformErr := describePlatform(platform)
	ids, err := handles(func(n uintptr, ids *uintptr, count *uint32) error {
		return getDeviceIDs.call(platform, cpuGPUOrAccelerator, n, uintptr(unsafe.Pointer(ids)), uintptr(unsafe.Pointer(count)))
	})
	if errors.Is(err, DeviceNotFound) || err == nil && len(ids) == 0 {
		return nil, []error{fmt.Errorf("the driver %q found no device", name)}
	}
	if err := errors.Join(platformErr, err); err != nil {
		return nil, []error{fmt.Errorf("the driver %q: %w", name, err)}
	}
	for _, id := range ids {
		d := Device{id: id, platform: platform, Platform: name, PlatformVersion: version}
		if err := d.describe(); err != nil {
			problems = append(problems, fmt.Errorf("%q of the driver %q: %w", d.Name, name, err))
			continue
		}
		devices = append(devices, d)
	}
	return devices, problems
}

func describePlatform(platform uintptr) (name, version string, err error) {
	const platformVersion, platformName = 0x0901, 0x0902
	name, nameErr := text(getPlatformInfo.query(platform, platformName))
	if name == "Oclgrind" {
		turns.needed.Store(true)
	}
	version, err = text(getPlatformInfo.query(platform, platformVersion))
	return name, version, errors.Join(nameErr, err)
}

// Parameters of clGetDeviceInfo.
const (
	deviceType         = 0x1000
	deviceComputeUnits = 0x1002
	deviceMaxGroup     = 0x1004
	deviceMaxItems     = 0x1005
	deviceMaxAlloc     = 0x1010
	deviceFloatConfig  = 0x101B
	deviceMemory       = 0x101F
	deviceMaxConstant  = 0x1020
	deviceLocalMemory  = 0x1023
	deviceLittleEndian = 0x1026
	deviceAvailable    = 0x1027
	deviceHasCompiler  = 0x1028
	deviceName         = 0x102B
	deviceVendor       = 0x102C
	driverVersion      = 0x102D
	deviceProfile      = 0x102E
	deviceVersion      = 0x102F
	deviceExtensions   = 0x1030
	devicePlatform     = 0x1031
	deviceUnified      = 0x1035
	deviceFloatLanes   = 0x103A
	deviceParent       = 0x1042
	devicePartitions   = 0x1044
	deviceDomains      = 0x1045
	deviceNVIDIAMajor  = 0x4000
	deviceNVIDIAMinor  = 0x4001
)

// describe fills in d, and says why clnum cannot use it, if so.
func (d *Device) describe() error {
	var errs []error
	ask := func(param uintptr) query { return getDeviceInfo.query(d.id, param) }
	str := func(param uintptr) string { return keep[string](&errs)(text(ask(param))) }
	u32 := func(param uintptr) int { return int(keep[uint32](&errs)(scalar[uint32](ask(param)))) }
	u64 := func(param uintptr) int64 { return int64(keep[uint64](&errs)(scalar[uint64](ask(param)))) }

	d.Name, d.Vendor, d.Driver = str(deviceName), str(deviceVendor), str(driverVersion)
	d.Version = min(parseVersion(d.PlatformVersion), parseVersion(str(deviceVersion)))
	if err := errors.Join(errs...); err != nil {
		return err
	}
	if err := d.supports(Version12); err != nil {
		return err
	}
	extensions := strings.Fields(str(deviceExtensions))
	const cpu, gpu = 2, 4
	d.CPU = u64(deviceType)&(cpu|gpu) == cpu // A simulator claims to be both.
	d.Float64 = slices.Contains(extensions, "cl_khr_fp64")
	d.ComputeUnits, d.FloatLanes = u32(deviceComputeUnits), u32(deviceFloatLanes)
	d.MaxGroup, d.LocalMemory = int(u64(deviceMaxGroup)), int(u64(deviceLocalMemory))
	d.Memory, d.MaxAlloc, d.MaxConstant = u64(deviceMemory), u64(deviceMaxAlloc), u64(deviceMaxConstant)
	if items := keep[[]uintptr](&errs)(list[uintptr](ask(deviceMaxItems))); len(items) > 0 {
		d.MaxItems = int(items[0])
	}
	// OpenCL 2.0 deprecates this query, so a driver that refuses it is not at fault.
	unified, _ := scalar[uint32](ask(deviceUnified))
	d.Unified = d.CPU || unified != 0
	if slices.Contains(extensions, "cl_nv_device_attribute_query") && strings.Contains(d.Platform, "NVIDIA") {
		d.Capability = 10*u32(deviceNVIDIAMajor) + u32(deviceNVIDIAMinor)
	}
	available, compiler, littleEndian := u32(deviceAvailable), u32(deviceHasCompiler), u32(deviceLittleEndian)
	// The embedded profile may leave these out.
	const nonFiniteAndNearest = 2 | 4
	ieee := u64(deviceFloatConfig)&nonFiniteAndNearest == nonFiniteAndNearest
	hasLong := str(deviceProfile) != "EMBEDDED_PROFILE" || slices.Contains(extensions, "cles_khr_int64")
	switch {
	case len(errs) > 0:
		return errs[0]
	case available == 0:
		return errors.New("it is not available")
	case compiler == 0:
		return errors.New("it has no compiler")
	case littleEndian == 0:
		return errors.New("it is big-endian")
	case !hasLong:
		return errors.New("it has no 64-bit integers")
	case !ieee:
		return errors.New("its floats lack Inf and NaN, or do not round to nearest")
	case strings.HasPrefix(d.Name, "llvmpipe"):
		return errors.New("llvmpipe silently ends a kernel's loops after 65535 turns; PoCL runs OpenCL on a CPU")
	}
	return nil
}

// keep returns a function that passes a value on and collects its error.
func keep[T any](errs *[]error) func(T, error) T {
	return func(v T, err error) T {
		if err != nil {
			*errs = append(*errs, err)
		}
		return v
	}
}

func (d Device) supports(v Version) error {
	if d.Version < v {
		return fmt.Errorf("it has OpenCL %v, and %v is needed", d.Version, v)
	}
	return nil
}
