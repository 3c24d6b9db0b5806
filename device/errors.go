package device

import "github.com/clnum/clnum/internal/engine"

// Causes that errors of every clnum package wrap, for [errors.Is].
var (
	// ErrClosed is the use of a closed device, stream, array or plan.
	ErrClosed = engine.ErrClosed
	// ErrShape is a shape, axis or index that does not fit.
	ErrShape = engine.ErrShape
	// ErrOutOfMemory is an allocation that the device cannot hold.
	ErrOutOfMemory = engine.ErrOutOfMemory
	// ErrNoFloat64 is float64 or complex128 on a device that lacks it.
	ErrNoFloat64 = engine.ErrNoFloat64
)

// from names the call that failed.
func from(call string, err error) error { return engine.Refusal("device", call, err) }
