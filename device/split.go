package device

import "github.com/clnum/clnum/internal/engine"

// Split opens n equal parts of d that share no core. Cores that are left over stay unused.
//
// Each part is a device of its own, with d's options and its own arrays, and the caller closes it. It does not depend on d
// staying open. A driver that cannot divide d gives an error that says so.
func (d *Device) Split(n int) ([]*Device, error) {
	parts, err := d.engine().SplitEvenly(n)
	return handles(parts), from("Split", err)
}

// SplitCores is [Device.Split] for parts with the given numbers of cores.
func (d *Device) SplitCores(cores ...int) ([]*Device, error) {
	parts, err := d.engine().Split(cores)
	return handles(parts), from("SplitCores", err)
}

// SplitNUMA is [Device.Split] with a part for each NUMA node. A part's own cores are the first to write to the memory
// of its arrays, so that the system places it on their node.
func (d *Device) SplitNUMA() ([]*Device, error) {
	parts, err := d.engine().SplitByNode()
	return handles(parts), from("SplitNUMA", err)
}

func handles(parts []*engine.Device) (devices []*Device) {
	for _, part := range parts {
		devices = append(devices, (*Device)(part.Handle()))
	}
	return devices
}
