package dropin

import (
	"cmp"
	"errors"
	"log/slog"
	"math"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// Route chooses between gonum and a device for one routine and element type.
// The choice depends on the call and the machine alone, never on a clock or on
// earlier calls, so that a call gives the same bits in every run.
type Route struct {
	dev    *engine.Device
	always bool // Every call goes to the device.
	cores  int
	floor  float64
	room   int64   // The bytes that one job may stage.
	tuning []rates // Empty if no call is worth the device.

	// unbuildable is the error of a kernel that does not compile. Trying again
	// would cost each call far more than gonum takes.
	unbuildable atomic.Pointer[error]
}

// rates is a row of the table of [kernels.Offload]. Times are in microseconds.
type rates struct {
	row                  *kernels.Choice
	hostFlops, unitFlops float64
	triangleFlops        float64
	copyBytes            float64
	fixed, step          float64
	tile, depth          int
	panelBytes           int
}

// NewRoute returns the route of a routine, which is a variant of [kernels.Offload].
func NewRoute(d *device.Device, mode Mode, routine string, t kernels.Type) *Route {
	dev := (*engine.Handle)(d).Device()
	r := &Route{dev: dev, cores: runtime.GOMAXPROCS(0), floor: math.Inf(1), room: dev.Memory / 4}
	if mode == Never || dev.IsHost() || dev.Supports(t) != nil {
		return r
	}
	rows, err := dev.Choices(kernels.Offload, t)
	if err != nil {
		slog.Warn("clnum: gonum will do all of a routine's work", "routine", routine, "error", err)
	}
	for i, row := range rows {
		if row.Variant != routine {
			continue
		}
		p := row.Params
		rate := rates{
			row: &rows[i], hostFlops: float64(p["HOST_MFLOPS"]), unitFlops: float64(p["UNIT_MFLOPS"]),
			copyBytes: float64(p["COPY_MBS"]), fixed: float64(p["CALL_US"] + p["SAVING_US"]), step: float64(p["STEP_US"]),
			triangleFlops: float64(cmp.Or(p["TRI_MFLOPS"], p["HOST_MFLOPS"])),
			tile:          p["TILE"], depth: p["DEPTH"], panelBytes: p["PANEL_KB"] << 10,
		}
		r.tuning = append(r.tuning, rate)
		r.floor = min(r.floor, rate.fixed*min(rate.hostFlops, rate.triangleFlops))
	}
	if mode == Always {
		r.always, r.floor = true, math.Inf(-1)
	}
	return r
}

// tooSmall is the test that a routine makes first, as it costs one comparison:
// whether gonum is sure to keep a call of so few floating-point operations.
func (r *Route) tooSmall(flops float64) bool { return flops <= r.floor }

// Cost is what a call asks of the host, or of the device.
type Cost struct {
	Shape     kernels.Shape // The results are M×N, each a sum of K terms.
	Flops     float64
	Bytes     float64 // Transfers, both ways.
	HostTasks int     // The most cores that gonum would use.

	Triangle bool    // An operand is stored as one, and gonum has other code for that.
	Plain    bool    // gonum has only plain loops for this triangle, and none of its vector code.
	Padding  float64 // Further arithmetic, which the device may do on the other triangle.
	Chain    int     // The unknowns of a solve, which the device must find one tile after another.

	Operands [3]int // Their bytes, for a call that cannot be cut to fit the device.
}

// ratesFor returns the first row of the tuning that covers s, or nil.
func (r *Route) ratesFor(s kernels.Shape) *rates {
	for i := range r.tuning {
		if r.tuning[i].row.Covers(s) {
			return &r.tuning[i]
		}
	}
	return nil
}

// Offloads reports whether a call belongs on the device.
func (r *Route) Offloads(c Cost) bool {
	rate := r.ratesFor(c.Shape)
	if rate == nil || r.always {
		return r.always
	}
	hostFlops := rate.hostFlops
	if c.Triangle {
		hostFlops = rate.triangleFlops
	}
	if c.Plain {
		const leastSlowdown = 2.5 // Measured on amd64: from this in float64 to 7 in complex64.
		hostFlops /= leastSlowdown
	}
	onHost := c.Flops / (hostFlops * float64(min(r.cores, c.HostTasks)))

	// A skinny result is padded to whole tiles, and a small one leaves units idle unless its sums are long.
	units := float64(r.dev.ComputeUnits)
	tiles := float64(engine.CeilDiv(c.Shape.M, rate.tile)) * float64(engine.CeilDiv(c.Shape.N, rate.tile))
	perTile := (c.Flops + c.Padding) * float64(rate.tile*rate.tile) / (float64(c.Shape.M) * float64(c.Shape.N))
	if rate.depth > 0 {
		perTile /= max(math.Floor(min(units/tiles, float64(c.Shape.K/rate.depth))), 1)
	}
	compute := math.Ceil(tiles/units) * perTile / rate.unitFlops
	compute += rate.step * float64(engine.CeilDiv(c.Chain, rate.tile))
	return rate.fixed+c.Bytes/rate.copyBytes+compute < onHost
}

// Fits reports whether operands of these sizes in bytes can be on the device
// together, with room left for a kernel's packed copies and for other callers.
// It goes by the device's limits and not by what is free, which changes from run to run.
func (r *Route) Fits(operands ...int) bool {
	var total int64
	for _, bytes := range operands {
		if total += int64(bytes); int64(bytes) > r.dev.MaxAlloc/2 {
			return false
		}
	}
	return total <= r.room
}

// FellBack records that gonum finished a call after the device's error err.
func (r *Route) FellBack(err error) {
	r.dev.Fallbacks.Add(1)
	if errors.Is(err, cl.BuildProgramFailure) {
		r.unbuildable.Store(&err)
	}
	type firstFallback struct{}
	once, _ := engine.Memo(r.dev, firstFallback{}, func() (*sync.Once, error) { return new(sync.Once), nil })
	once.Do(func() {
		slog.Warn("clnum: gonum finished a call after a device error; later ones are only counted, in Stats.Fallbacks",
			"device", r.dev.Name, "error", err)
	})
}
