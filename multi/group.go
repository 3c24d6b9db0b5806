package multi

import (
	"errors"
	"fmt"
	"log/slog"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/dropin"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// Group is devices that share work. It does not own them, and needs no closing. It is safe for concurrent use.
type Group struct {
	members  []*member
	weighted bool
}

type member struct {
	device   *device.Device
	weight   float64
	units    atomic.Int64
	failures atomic.Int64
}

// Option changes what [NewGroup] does.
type Option func(*options)

type options struct{ weights []float64 }

// Weights gives each device, in order, a share in proportion to its weight. One with a weight of 0 only stands in for those that fail.
func Weights(weights ...float64) Option {
	return func(o *options) { o.weights = append([]float64{}, weights...) }
}

// NewGroup returns a group of open devices. Without [Weights], the tuning tables decide each call's shares so that all devices
// should end together. A device that would get under a quarter of the largest share is then left out, since an error in the
// tables could cost more than it gains.
func NewGroup(devices []*device.Device, opts ...Option) (*Group, error) {
	var o options
	for _, opt := range opts {
		if opt != nil {
			opt(&o)
		}
	}
	if err := o.check(devices); err != nil {
		return nil, from("NewGroup", err)
	}
	g := &Group{weighted: o.weights != nil}
	for i, d := range devices {
		g.members = append(g.members, &member{device: d})
		if g.weighted {
			g.members[i].weight = o.weights[i] / slices.Max(o.weights)
		}
	}
	return g, nil
}

func (o *options) check(devices []*device.Device) error {
	if len(devices) == 0 {
		return errors.New("there is no device")
	}
	for i, d := range devices {
		if err := engineOf(d).Err(); err != nil {
			return fmt.Errorf("device %d: %w", i, err)
		}
		if first := slices.Index(devices, d); first < i {
			return fmt.Errorf("devices %d and %d are the same", first, i)
		}
	}
	switch {
	case o.weights == nil:
	case len(o.weights) != len(devices):
		return fmt.Errorf("there are %d weights for %d devices", len(o.weights), len(devices))
	case !(slices.Min(o.weights) >= 0) || slices.Max(o.weights) == 0 || math.IsInf(slices.Max(o.weights), 1):
		return fmt.Errorf("the weights %v must be finite and not negative, and one must be positive", o.weights)
	}
	return nil
}

// Stats is what one device of a group has done.
type Stats struct {
	// Units counts the shares that it completed: in transforms, and in rows of C, or columns where C has more of those.
	Units int64
	// Failures counts the shares that others had to finish. The first is logged through log/slog.
	Failures int64
}

// Stats returns the counts of each device, in the order given to [NewGroup].
func (g *Group) Stats() (stats []Stats) {
	if g == nil {
		return nil
	}
	for _, m := range g.members {
		stats = append(stats, Stats{m.units.Load(), m.failures.Load()})
	}
	return stats
}

func engineOf(d *device.Device) *engine.Device { return (*engine.Handle)(d).Device() }

func from(call string, err error) error { return engine.Refusal("multi", call, err) }

// run does work on elements of type t. Its arguments have been checked.
func (g *Group) run(work dropin.Work, t kernels.Type) error {
	var able []*member
	for i, m := range g.members {
		if err := engineOf(m.device).Err(); err != nil {
			return fmt.Errorf("device %d: %w", i, err)
		}
		if engineOf(m.device).Supports(t) == nil {
			able = append(able, m)
		}
	}
	if len(able) == 0 {
		return engineOf(g.members[0].device).Supports(t)
	}
	return g.share(work, &able)
}

// share divides work among the able, and takes those that fail out of them.
func (g *Group) share(work dropin.Work, able *[]*member) error {
	members := slices.Clone(*able)
	if len(members) == 0 {
		return onHost(work)
	}
	left, errs := make([][]dropin.Work, len(members)), make([]error, len(members))
	var wait sync.WaitGroup
	next := 0
	for i, count := range apportion(work.Units(), g.shares(work, members)) {
		if part := work.Part(next, count); count > 0 {
			wait.Go(func() { left[i], errs[i] = members[i].do(part, count) })
		}
		next += count
	}
	wait.Wait()
	*able = slices.DeleteFunc(*able, func(m *member) bool { return errs[slices.Index(members, m)] != nil })
	for i, parts := range left {
		if len(parts) > 0 && len(*able) == 0 {
			engineOf(members[i].device).Fallbacks.Add(1)
		}
		for _, part := range parts {
			if err := g.share(part, able); err != nil {
				return errors.Join(append(errs, err)...)
			}
		}
	}
	return nil
}

func (m *member) do(work dropin.Work, units int) (left []dropin.Work, err error) {
	if left, err = work.Do(m.device); err == nil {
		m.units.Add(int64(units))
	} else if m.failures.Add(1) == 1 {
		slog.Warn("clnum: a device of a group failed, and the others finish its share; later failures are only counted, in Group.Stats",
			"device", m.device.String(), "error", err)
	}
	return left, err
}

func onHost(work dropin.Work) error {
	host, err := device.Open(device.Select(string(device.Host)))
	if err != nil {
		return err
	}
	defer host.Close()
	_, err = work.Do(host)
	return err
}
