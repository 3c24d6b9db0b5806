package profile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
)

// Profiler records the calls on some devices. It is safe for concurrent use.
type Profiler struct {
	stop func() (Report, error)
}

// Start begins recording. A device can be in one profiler at a time. Each command takes about 200 bytes until [Profiler.Stop].
func Start(devices ...*device.Device) (*Profiler, error) {
	if len(devices) == 0 {
		return nil, errors.New("profile.Start: there is no device")
	}
	var recordings []*engine.Recording
	stop := func() (report Report, err error) {
		for i, r := range recordings {
			calls, stopErr := r.Stop()
			err = errors.Join(err, stopErr)
			for _, c := range calls {
				report = append(report, callOf(devices[i], c))
			}
		}
		slices.SortStableFunc(report, func(a, b Call) int { return cmp.Compare(a.Issued, b.Issued) })
		if err != nil {
			err = fmt.Errorf("profile.Stop: some commands have no times: %w", err)
		}
		return report, err
	}
	devices = slices.Clone(devices)
	for i, d := range devices {
		r, err := (*engine.Handle)(d).Device().StartRecording()
		if err != nil {
			_, _ = stop()
			return nil, fmt.Errorf("profile.Start: device %d: %w", i, err)
		}
		recordings = append(recordings, r)
	}
	return &Profiler{sync.OnceValues(stop)}, nil
}

// Stop waits for the recorded work and returns the report, as later calls do again. An error means that some commands
// failed or have no times. The report then holds the rest.
func (p *Profiler) Stop() (Report, error) {
	if p == nil || p.stop == nil {
		return nil, errors.New("profile.Stop: the profiler was not started")
	}
	return p.stop()
}

// Report is calls in the order in which they were made. All reports of a process have one clock, so they can be appended.
type Report []Call

// Call is one use of a routine, a transfer or a user's kernel, with any routines that it uses itself.
// Calls that several goroutines have under way on one stream count as the first of them.
type Call struct {
	Name   string // Such as "blas.Gemm", "device.Upload", or "kernel.saxpy" for a user's.
	Device *device.Device
	// Stream is 0 for the default stream, and 1 for the library's own set-up. A new stream may take the number of a closed one.
	Stream int

	Issued   time.Duration // When the call began on the host.
	Host     time.Duration // How long it took to return.
	Commands []Command     // The host device has one, which is the call itself.

	Bytes int64   // The size of its operands.
	Flops float64 // The real additions and multiplications in its matrix products.
}

// Command is a kernel, copy, fill or transfer, as the device timed it.
type Command struct {
	Name       string
	Start, End time.Duration
}

// Busy returns the time that the device spent on c, without the gaps between its commands.
func (c Call) Busy() (busy time.Duration) {
	for _, command := range c.Commands {
		busy += command.End - command.Start
	}
	return busy
}

func callOf(d *device.Device, c *engine.Call) Call {
	call := Call{Name: c.Name, Device: d, Stream: c.Queue, Issued: c.Start, Host: c.End - c.Start, Bytes: c.Bytes, Flops: c.Flops}
	if d.Info().Kind == device.Host {
		call.Commands = []Command{{c.Name, c.Start, c.End}}
	}
	for _, command := range c.Commands {
		if command.End != 0 {
			call.Commands = append(call.Commands, Command{command.Name, command.Start, command.End})
		}
	}
	return call
}

// devices returns the devices of r in the order of their first calls.
func (r Report) devices() (devices []*device.Device) {
	for _, c := range r {
		if !slices.Contains(devices, c.Device) {
			devices = append(devices, c.Device)
		}
	}
	return devices
}
