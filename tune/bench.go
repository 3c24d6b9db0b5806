package tune

import "github.com/clnum/clnum/kernels"

// Tables holds rows that come before the shipped ones, by family.
type Tables = map[string][]kernels.Choice

// Bench runs cases on one piece of hardware.
type Bench interface {
	// Hardware describes the device, and gives its driver's version.
	Hardware() (target kernels.Target, driver string)
	// Open readies the device with these rows, and none from a tuning file.
	Open(Tables) (Rig, error)
}

// Rig is a device that is open with some rows. Cases have the names that clnum bench takes.
type Rig interface {
	// Check runs a case once, and returns an error unless the result is within its bound.
	Check(name string) error
	// Time measures a warm call.
	Time(name string, where Where) (Sample, error)
	Close() error
}

// Where says where a case on Go slices runs. Other cases ignore it.
type Where int

// The places.
const (
	AsRouted Where = iota // Where the rig's rows send it.
	OnHost
	OnDevice
)

// Sample is one measurement.
type Sample struct {
	Seconds   float64
	Offloaded bool // The case is on Go slices, and went to the device.
}
