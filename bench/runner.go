package bench

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
	"github.com/clnum/clnum/profile"
)

// Runner runs cases on one piece of hardware. It serves one goroutine, and [clnum.Use] must not be in force.
type Runner struct {
	options  []device.Option
	variants map[string]string
	base     *device.Device
	forced   map[string]*device.Device // The hardware is opened once more for each variant that a case forces.
	arena    arena
	trace    *profile.Report
}

// Open opens the device that selector names, as [device.Select] does. variants maps a family of kernels to the
// variant that it must use, unless a case names its own. opts are further options for the device.
func Open(selector string, variants map[string]string, opts ...device.Option) (*Runner, error) {
	for family, variant := range variants {
		if err := CheckVariant(family, variant); err != nil {
			return nil, err
		}
	}
	r := &Runner{options: slices.Concat(opts, []device.Option{device.Select(selector)}), variants: variants, forced: map[string]*device.Device{}}
	var err error
	if r.base, err = r.open(variants); err != nil {
		return nil, err
	}
	if r.Info().Kind == device.Host && len(variants) > 0 {
		return nil, errors.Join(errors.New("the host has no variants to force"), r.Close())
	}
	return r, nil
}

func (r *Runner) open(variants map[string]string) (*device.Device, error) {
	// A decomposition runs the kernels of both families, and its stream names those of the factorisations.
	if variant := variants[kernels.Spectral.Name]; variant != "" {
		variants = maps.Clone(variants)
		variants[kernels.Factor.Name] = variant
	}
	return r.reopen(func(c *engine.Config) { c.Variants = variants })
}

// reopen opens the hardware with one more option.
func (r *Runner) reopen(with device.Option) (*device.Device, error) {
	return device.Open(append(slices.Clip(r.options), with)...)
}

// Info describes the device.
func (r *Runner) Info() device.Info { return r.base.Info() }

func (r *Runner) target() kernels.Target { return (*engine.Handle)(r.base).Device().Target }

// Close closes the device.
func (r *Runner) Close() error {
	err := r.base.Close()
	for _, dev := range r.forced {
		err = errors.Join(err, dev.Close())
	}
	return err
}

// variantFor returns the variant that must serve p, if any.
func (r *Runner) variantFor(p *problem) string { return cmp.Or(p.variant, r.variants[p.family.Name]) }

func (r *Runner) deviceFor(p *problem) (*device.Device, error) {
	if p.variant == "" {
		return r.base, nil
	}
	key := p.family.Name + "/" + p.variant
	if r.forced[key] == nil {
		variants := map[string]string{}
		maps.Copy(variants, r.variants)
		variants[p.family.Name] = p.variant
		dev, err := r.open(variants)
		if err != nil {
			return nil, err
		}
		r.forced[key] = dev
	}
	return r.forced[key], nil
}

// unable says why the device cannot take p, if so.
func (r *Runner) unable(p *problem) error {
	t := r.target()
	var total int64
	for _, op := range p.operands {
		total += int64(op.bytes())
		if p.onDevice != nil && (int64(op.bytes()) > t.MaxAlloc || total > t.Memory) {
			return device.ErrOutOfMemory
		}
		if p.onDevice != nil && op.typ.IsDouble() && !t.Float64 {
			return device.ErrNoFloat64
		}
	}
	variant := r.variantFor(p)
	if variant == "" {
		return nil
	}
	if t.Kind == kernels.Host {
		return errors.New("the host has no variants")
	}
	_, err := p.family.Choices(t, p.kernelType(variant), nil, variant)
	return err
}

// Check runs a case once, and compares the result with the reference.
func (r *Runner) Check(c Case) Result {
	result, _ := r.run(c, 0)
	return result
}

// run checks a case, and times it unless limit is 0. The trial is for peers to repeat.
func (r *Runner) run(c Case, limit time.Duration) (Result, trial) {
	result := Result{Case: c.Name, Device: r.base.String(), Accuracy: unknownAccuracy}
	if err := r.unable(c.problem); err != nil {
		result.Skipped = err.Error()
		return result, trial{}
	}
	t := r.arena.trial(c.problem)
	if err := r.attempt(t, limit, &result); err != nil {
		result.Failure = err.Error()
	}
	return result, t
}

func (r *Runner) attempt(t trial, limit time.Duration, result *Result) (err error) {
	dev, err := r.deviceFor(t.problem)
	if err != nil {
		return err
	}
	sub, err := newSubject(dev, t.problem, t.operands, t.result)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, sub.close()) }()
	if err := sub.wait(); err != nil {
		return err
	}
	first, err := sub.round(1)
	if err != nil {
		return err
	}
	result.Variant = sub.variant()
	if forced := r.variantFor(t.problem); forced != "" && t.onDevice != nil && result.Variant != forced {
		return fmt.Errorf("the variant %s served in place of %s", result.Variant, forced)
	}
	if limit == 0 {
		err = sub.fetch()
	} else {
		result.Timing, err = timeSubject(sub, t.problem, first, limit)
	}
	if err == nil && r.trace != nil {
		err = r.record(dev, result.Case, sub)
	}
	if err != nil {
		return err
	}
	result.Accuracy = t.assess(t.operands, t.result)
	return result.err()
}

// timeSubject ends with a round trip, so the result that is judged comes from a warm call.
func timeSubject(sub *subject, p *problem, first, limit time.Duration) (*Timing, error) {
	seconds, err := sub.seconds(limit)
	if err != nil {
		return nil, err
	}
	timing := &Timing{
		Seconds: seconds, SecondsWithTransfers: seconds, SecondsFirstCall: first.Seconds(), Rate: p.work / seconds / 1e9, Unit: p.unit,
	}
	if p.onDevice == nil {
		return timing, sub.roundTrip()
	}
	if timing.Enqueue, err = sub.enqueue(seconds, limit); err != nil {
		return nil, err
	}
	timing.SecondsWithTransfers, err = timer{call: sub.roundTrip, wait: nothing}.seconds(limit / 2)
	return timing, err
}
