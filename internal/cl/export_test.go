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
