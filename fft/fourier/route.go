package fourier

import (
	"log/slog"
	"math"
	"sync"
	"sync/atomic"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/dft"
	"github.com/clnum/clnum/internal/dropin"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
	kernel "github.com/clnum/clnum/kernels/fft"
)

const (
	picosPerMicro = 1e6
	// leastGain is how much quicker the host's own transform must be than gonum's. Its tables take longer to make than
	// a call does, which a plan that is used once should still earn back.
	leastGain = 3
)

// router chooses where transforms of one kind and length run. The choice depends on the call and the machine alone,
// never on a clock, so that a call gives the same bits in every run.
type router struct {
	length   int     // Of the complex transform that clnum takes, or 0 if all is left to gonum.
	steps    float64 // The host's time.
	useGonum bool    // On the host, gonum's own routine serves.
	mode     dropin.Mode
	last     atomic.Pointer[choice]
}

// choice is a decision, and the clnum.Use that it holds for.
type choice struct {
	use   *dropin.Use
	route *dropin.Route // Nil for the host.
}

// init takes the length of gonum's transform, which is real or complex, and of the complex one that clnum needs.
func (r *router) init(gonumLength int, isReal bool, length int) {
	r.useGonum = true
	if length < 1 {
		return
	}
	gonumSteps := dft.GonumSteps(gonumLength)
	if isReal {
		gonumSteps /= 2
	}
	own := dft.Steps(length)
	// Only an algorithm that gonum lacks is worth leaving it for.
	r.useGonum = dft.GonumAccepts(gonumLength) && (leastGain*own >= gonumSteps || own == dft.GonumSteps(length))
	if r.length, r.mode, r.steps = length, dropin.ResolveMode(""), own; r.useGonum {
		r.steps = gonumSteps
	}
}

// route returns the way to the device, or nil if the host is to do the work.
func (r *router) route() *dropin.Route {
	use := dropin.InUse.Load()
	c := r.last.Load()
	if c == nil || c.use != use {
		c = &choice{use, r.choose(use)}
		r.last.Store(c)
	}
	return c.route
}

func (r *router) choose(use *dropin.Use) *dropin.Route {
	mode := r.mode
	if use != nil && use.Mode != "" {
		mode = dropin.ResolveMode(use.Mode)
	}
	if r.length == 0 || mode == dropin.Never || use == nil && mode == dropin.Auto && r.steps < leastSteps() {
		return nil
	}
	var d *device.Device
	if use != nil {
		d = use.Device
	} else {
		d = ownDevice()
	}
	dev := (*engine.Handle)(d).Device()
	if dev == nil || dev.IsHost() || !dev.Float64 || mode == dropin.Auto && !r.gains(dev) {
		return nil
	}
	// The route only carries calls and counts failures. The thresholds are ours.
	route, _ := engine.Memo(dev, kernel.Offload, func() (*dropin.Route, error) {
		return dropin.NewRoute(d, dropin.Never, "fourier", kernels.Complex128), nil
	})
	// The input, the output, and as much again for scratch memory and tables.
	if bytes := kernel.PassedLength(r.length) * kernels.Complex128.Size(); !route.Fits(bytes, bytes, bytes, bytes) {
		return nil
	}
	return route
}

func (r *router) gains(dev *engine.Device) bool {
	rows, _ := dev.Choices(kernel.Offload, kernels.Complex128) // A device with no row gains nothing.
	for _, row := range rows {
		if p := row.Params; row.Covers(kernels.Shape{M: 1, N: r.length, K: 1, Batch: 1}) {
			onDevice := float64(p["CALL_US"])*picosPerMicro + float64(kernel.PassedLength(r.length))*float64(p["POINT_PS"])
			return onDevice < r.steps*float64(p["STEP_PS"])
		}
	}
	return false
}

// leastSteps is the least work that any device gains on, so that a program with only short transforms opens none.
var leastSteps = sync.OnceValue(func() float64 {
	least := math.Inf(1)
	shipped, _ := kernel.Offload.Table()
	// A user's row may take either parameter from a shipped one, so the bound pairs the extremes of all rows.
	step := 1
	for _, row := range append(shipped, engine.TunedForAnyDevice(kernel.Offload)...) {
		if call := row.Params["CALL_US"]; call > 0 {
			least = min(least, float64(call)*picosPerMicro)
		}
		step = max(step, row.Params["STEP_PS"])
	}
	return least / float64(step)
})

// ownDevice serves when clnum.Use is not in force. It is nil if CLNUM_DEVICE names none.
var ownDevice = sync.OnceValue(func() *device.Device {
	d, err := device.Open()
	if err != nil {
		slog.Error("clnum: package fourier has no device, so the host will do its work", "error", err)
	}
	return d
})
