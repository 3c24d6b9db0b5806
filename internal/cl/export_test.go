package cl

import "unsafe"

// ParseVersion reads a driver's version string.
var ParseVersion = parseVersion

// Describe asks the driver about d again.
func (d *Device) Describe() error { return d.describe() }

// Sigaction reads or sets a signal's action, as a driver would.
func Sigaction(sig uintptr, set, get *Action) {
	sigaction(sig, uintptr(unsafe.Pointer(set)), uintptr(unsafe.Pointer(get)))
}

// Action is a struct sigaction.
type Action = action

// HoldSignals is the guard around calls that start a driver or its compiler.
var HoldSignals = holdSignals

// Flags returns sa_flags.
func (a *Action) Flags() uint32 { return a.flags() }

var (
	createUserEvent = declare("clCreateUserEvent", Version12)
	setEventStatus  = declare("clSetUserEventStatus", Version12)
)

// FailedEvent returns the event of a command that ended with this status.
func (c *Context) FailedEvent(status Status) (Event, error) {
	e, err := made[Event](createUserEvent.value(c.handle))
	if err != nil {
		return 0, err
	}
	return e, setEventStatus.call(uintptr(e), uintptr(status))
}

// DeviceInfoAddress is where a test can put a clGetDeviceInfo of its own, once the loader is open.
var DeviceInfoAddress = &getDeviceInfo.address
