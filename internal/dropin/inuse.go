package dropin

import (
	"sync/atomic"

	"gonum.org/v1/gonum/lapack"

	"github.com/clnum/clnum/device"
)

// Use is what a call of clnum.Use asked for. Its mode is empty if no option set one.
type Use struct {
	Device *device.Device
	Mode   Mode
	LAPACK lapack.Float64 // What it installed, which gonum has no way to tell.
}

// InUse is the [Use] in force, or nil. Package fourier follows it, since its plans are given no device.
var InUse atomic.Pointer[Use]
