package engine

import (
	"errors"
	"fmt"

	"github.com/clnum/clnum/internal/cl"
)

// Causes that a caller may want to tell apart. Errors wrap them.
var (
	ErrClosed      = errors.New("use after close")
	ErrOutOfMemory = errors.New("out of device memory")
	ErrShape       = errors.New("wrong shape")
	ErrNoFloat64   = errors.New("the device has no float64")
)

var (
	errDeviceClosed = fmt.Errorf("the device: %w", ErrClosed)
	errStreamClosed = fmt.Errorf("the stream: %w", ErrClosed)
	errNilDevice    = errors.New("the device is nil")
	errNilStream    = errors.New("the stream is nil")
	errLent         = errors.New("a shared array is lent to Read or Write")
	errHost         = errors.New("the host device has no OpenCL")
	errNoArray      = errors.New("the array is the zero value")
)

// classify marks a driver's failure to allocate, which may come as late as a buffer's first use.
func classify(err error) error {
	return outOfMemory(err, cl.AllocationFailure, cl.OutOfHostMemory)
}

// classifyAllocation is classify for the making or mapping of a buffer, where two more codes mean memory.
func classifyAllocation(err error) error {
	return outOfMemory(classify(err), cl.OutOfResources, cl.MapFailure)
}

func outOfMemory(err error, a, b cl.Status) error {
	if err != nil && !errors.Is(err, ErrOutOfMemory) && (errors.Is(err, a) || errors.Is(err, b)) {
		return fmt.Errorf("%w: %w", ErrOutOfMemory, err)
	}
	return err
}
