package engine

import (
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/internal/diskcache"
	"github.com/clnum/clnum/kernels"
)

// Config says which device to open, and how.
type Config struct {
	Select          string // Empty means CLNUM_DEVICE, then the best device.
	Cores           *int
	Foreign         *Foreign // If set, it takes the place of Select and Cores.
	PlainArithmetic bool

	Variants map[string]string           // The variant forced on each named family.
	Tuning   map[string][]kernels.Choice // Rows that come before a family's shipped table.
	Untuned  bool                        // The user's tuning file is not read.

	// Pose changes what the device claims to be. Launches and allocations are
	// held to the claim, so a test can stand one device in for another.
	Pose func(*kernels.Target)
	// Nodes stands in for a driver's division of a device by NUMA node.
	Nodes func(cl.Device) ([]cl.Device, error)
}

// Counters are a device's running totals.
type Counters struct {
	Launches, Compiles, CacheHits, BytesUp, BytesDown, Fallbacks atomic.Int64
}

// Device is an open device. One that becomes unreachable is closed.
type Device struct {
	*core
	config  Config
	tuned   map[string][]kernels.Choice // From the user's tuning file.
	stream  *Stream
	utility *Stream
	memos   sync.Map
	handle  Handle
	toucher *Kernel // Set on a NUMA node. See [Stream.touch].

	spareBuffers []*Buffer // For [Stream.Scratch]. Guarded by mu.
}

// Handle is a Device with its fields hidden, on which the public type is defined.
type Handle struct{ device *Device }

// Handle returns the one handle of d.
func (d *Device) Handle() *Handle {
	if d == nil {
		return nil
	}
	return &d.handle
}

// Device returns the device of h, or nil if h is nil.
func (h *Handle) Device() *Device {
	if h == nil {
		return nil
	}
	return h.device
}

// core is what closing a device releases. Nothing in it leads back to the
// Device, so it can be the argument of a cleanup.
type core struct {
	Hardware
	Counters
	context *cl.Context // Nil on the host.
	cache   diskcache.Cache

	recording atomic.Pointer[Recording] // Changed under mu.

	// life is held for reading around driver calls that are made without mu,
	// and for writing while the device closes.
	life sync.RWMutex

	mu          sync.Mutex
	closed      bool
	pool        pool
	queues      []*queue
	spareQueues []*queue
	programs    map[*program]struct{}
	events      map[cl.Event]struct{}
	holds       int // See [core.hold].
	staging     chan *slot
}

// Open opens the best device that config allows. A device that fails to open
// gives way to the next only when nothing was selected.
func Open(config Config) (*Device, error) {
	found, selected, err := config.candidates()
	if err != nil {
		return nil, err
	}
	for !selected && len(found) > 1 {
		d, err := open(found[0], config)
		if err == nil {
			return d, nil
		}
		slog.Warn("clnum: passing over a device that does not open", "error", err)
		found = found[1:]
	}
	return open(found[0], config)
}

func open(h Hardware, config Config) (*Device, error) {
	d := &Device{config: config, core: &core{
		Hardware: h, cache: programCache(), events: map[cl.Event]struct{}{}, programs: map[*program]struct{}{},
	}}
	d.handle.device = d
	if err := d.start(); err != nil {
		return nil, errors.Join(fmt.Errorf("opening %s: %w", h.Name, err), d.Close())
	}
	runtime.AddCleanup(d, func(c *core) {
		go func() { _ = c.close() }() // Closing waits for the device, which a cleanup must not.
	}, d.core)
	return d, nil
}

func (d *Device) start() (err error) {
	if d.config.Cores != nil {
		if err := d.limitCores(*d.config.Cores); err != nil {
			return err
		}
	}
	d.PlainArithmetic = d.config.PlainArithmetic
	switch {
	case d.config.Foreign != nil:
		d.context, err = cl.AdoptContext(d.config.Foreign.Context, d.CL)
	case !d.IsHost():
		d.context, err = cl.NewContext(d.CL)
	}
	if err != nil {
		return err
	}
	if d.config.Pose != nil {
		d.config.Pose(&d.Target)
	}
	d.loadTuning()
	d.pool = newPool(d.Hardware)
	d.staging = newStaging()
	if d.stream, err = d.NewStream(); err != nil {
		return err
	}
	d.utility, err = d.NewStream()
	return err
}

// IsHost reports whether d runs Go code and not kernels.
func (c *core) IsHost() bool { return c.Kind == kernels.Host }

// Stream returns the default stream, or nil if d is nil.
func (d *Device) Stream() *Stream {
	if d == nil {
		return nil
	}
	return d.stream
}

// Utility returns a stream for the library's own set-up work, such as tables
// and known-answer checks, which must not wait behind a user's.
func (d *Device) Utility() *Stream { return d.utility }

// Context returns the OpenCL context, or nil on the host.
func (d *Device) Context() *cl.Context { return d.context }

// Err returns an error if d is nil or closed.
func (d *Device) Err() error {
	if d == nil {
		return errNilDevice
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.closed {
		return errDeviceClosed
	}
	return nil
}

// Supports returns an error if d cannot compute with t.
func (d *Device) Supports(t kernels.Type) error {
	if t.IsDouble() && !d.Float64 {
		return fmt.Errorf("%v on %s: %w", t, d.Name, ErrNoFloat64)
	}
	return nil
}

// enter keeps the device open until leave. The pair does not nest.
func (d *Device) enter() error {
	d.life.RLock()
	if d.closed {
		d.life.RUnlock()
		return errDeviceClosed
	}
	return nil
}

func (d *Device) leave() { d.life.RUnlock() }

// Close waits for all work and releases everything that the device holds.
func (d *Device) Close() error {
	if d == nil {
		return nil
	}
	return d.close()
}

func (c *core) close() error {
	c.life.Lock()
	defer c.life.Unlock()
	if c.closed {
		return nil
	}
	c.mu.Lock()
	c.closed = c.holds == 0
	c.mu.Unlock()
	if !c.closed {
		return errors.New("the device stays open until WithHandles, and Read or Write of a shared array, have returned")
	}
	// Nothing more can be queued. The wait is outside mu, or it would stall the process's cleanups.
	err := c.drain()
	c.mu.Lock()
	defer c.mu.Unlock()
	for e := range c.events {
		e.Release()
	}
	if r := c.recording.Load(); r != nil {
		r.settle(true)
	}
	for p := range c.programs {
		p.release()
	}
	c.pool.releaseAll()
	for _, q := range c.queues {
		if q.handle != 0 {
			_ = q.handle.Finish() // Releasing a shared array's block queues the end of its mapping.
		}
		if q.counts != nil {
			q.counts.mem.Release()
		}
		q.handle.Release()
	}
	if c.context != nil {
		c.context.Release()
	}
	c.events, c.programs = nil, nil
	return err
}

func (c *core) drain() error {
	if c.context == nil {
		return nil
	}
	var errs []error
	for _, q := range c.queues {
		errs = append(errs, q.handle.Finish())
	}
	return errors.Join(append(errs, c.releaseStaging())...)
}
