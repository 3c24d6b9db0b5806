package device

import "github.com/clnum/clnum/internal/engine"

// Device is an open GPU, CPU runtime or host.
type Device engine.Handle

func (d *Device) engine() *engine.Device { return (*engine.Handle)(d).Device() }

// Option changes what [Open] does.
type Option func(*engine.Config)

// Select names the device to open: "gpu", "cpu", "host", an index into [List],
// or part of a name in any case. It overrides CLNUM_DEVICE. No match is an
// error that lists the devices.
func Select(selector string) Option { return func(c *engine.Config) { c.Select = selector } }

// Cores opens an OpenCL CPU device limited to n cores. CLNUM_DEVICE may choose
// among such devices, and gives way where it means one of another kind.
func Cores(n int) Option { return func(c *engine.Config) { c.Cores = &n } }

// PlainArithmetic turns off variants that split numbers into narrower ones.
// They keep the same error bounds, but round differently from a plain sum of products.
func PlainArithmetic() Option { return func(c *engine.Config) { c.PlainArithmetic = true } }

// Open opens the best GPU, else an OpenCL CPU device, else the host. With no
// option and CLNUM_DEVICE unset, it never fails.
func Open(opts ...Option) (*Device, error) {
	var config engine.Config
	for _, opt := range opts {
		if opt != nil {
			opt(&config)
		}
	}
	d, err := engine.Open(config)
	return (*Device)(d.Handle()), from("Open", err)
}

// Info describes d. It is zero for a nil device.
func (d *Device) Info() Info {
	if e := d.engine(); e != nil {
		return infoOf(e.Hardware)
	}
	return Info{}
}

// String returns the device's name.
func (d *Device) String() string { return d.Info().Name }

// Stream returns the default stream.
func (d *Device) Stream() *Stream { return (*Stream)(d.engine().Stream()) }

// NewStream returns a stream whose work may overlap that of others.
func (d *Device) NewStream() (*Stream, error) {
	s, err := d.engine().NewStream()
	return (*Stream)(s), from("NewStream", err)
}

// Close waits for all work, and closes the device's streams, arrays and plans.
func (d *Device) Close() error { return from("Close", d.engine().Close()) }

// Stats counts what a device has done since it was opened, and what it holds now.
type Stats struct {
	Launches  int64 // Kernels queued.
	Compiles  int64 // Programs built from source.
	CacheHits int64 // Programs loaded from the disk cache.
	BytesUp   int64 // Bytes copied from Go slices.
	BytesDown int64 // Bytes copied to Go slices.
	Fallbacks int64 // Calls meant for the device that gonum finished after a device error.
	LiveBytes int64 // Memory held by open arrays and plans, as rounded up by the pool.
	IdleBytes int64 // Memory that the pool keeps for reuse.
}

// Stats returns the current counts.
func (d *Device) Stats() Stats {
	e := d.engine()
	if e == nil {
		return Stats{}
	}
	live, idle := e.MemoryUse()
	return Stats{
		Launches: e.Launches.Load(), Compiles: e.Compiles.Load(), CacheHits: e.CacheHits.Load(),
		BytesUp: e.BytesUp.Load(), BytesDown: e.BytesDown.Load(), Fallbacks: e.Fallbacks.Load(),
		LiveBytes: live, IdleBytes: idle,
	}
}
