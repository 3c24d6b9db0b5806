package device

import (
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// Kind is the sort of hardware behind a device.
type Kind string

// The kinds. Each is also a selector for [Select].
const (
	GPU  = Kind(kernels.GPU)  // An OpenCL GPU or accelerator.
	CPU  = Kind(kernels.CPU)  // An OpenCL runtime on the processor.
	Host = Kind(kernels.Host) // gonum on the processor, with no OpenCL.
)

// Info describes a device. The driver's fields are empty for the host.
type Info struct {
	Name     string
	Kind     Kind
	Vendor   string
	Platform string // The OpenCL platform's name.
	Driver   string // The driver's version.
	OpenCL   string // The version that both platform and device support, such as "3.0".

	ComputeUnits int   // Multiprocessors, or cores.
	Memory       int64 // Bytes in all.
	MaxAlloc     int64 // Bytes in the largest array.
	Float64      bool
}

func infoOf(h engine.Hardware) Info {
	info := Info{
		Name: h.Name, Kind: Kind(h.Kind), Vendor: h.CL.Vendor, Platform: h.CL.Platform, Driver: h.CL.Driver,
		ComputeUnits: h.ComputeUnits, Memory: h.Memory, MaxAlloc: h.LargestArray(), Float64: h.Float64,
	}
	if info.Kind != Host {
		info.OpenCL = h.CL.Version.String()
	}
	return info
}

// List returns every usable OpenCL device and then the host. An index into the
// list is a selector for [Select].
func List() []Info {
	hardware, _ := engine.List()
	list := make([]Info, len(hardware))
	for i, h := range hardware {
		list[i] = infoOf(h)
	}
	return list
}

// Problems says why [List] lacks devices: there is no loader or no driver, a
// driver failed or found nothing, or a device is older than OpenCL 1.2.
func Problems() []error {
	_, problems := engine.List()
	return problems
}
