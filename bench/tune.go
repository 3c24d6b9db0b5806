package bench

import (
	"errors"
	"time"

	"github.com/clnum/clnum"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
	"github.com/clnum/clnum/tune"
)

// tuningTime is short, since the tuner repeats any measurement that matters.
const tuningTime = 30 * time.Millisecond

// ForTuning returns the runner as a bench for [tune.Run].
func (r *Runner) ForTuning() tune.Bench { return tuningBench{r} }

type tuningBench struct{ runner *Runner }

func (b tuningBench) Hardware() (target kernels.Target, driver string) {
	return b.runner.target(), b.runner.Info().Driver
}

func (b tuningBench) Open(tables tune.Tables) (tune.Rig, error) {
	dev, err := b.runner.reopen(func(c *engine.Config) { c.Tuning, c.Untuned = tables, true })
	if err != nil {
		return nil, err
	}
	return tuningRig{b.runner, dev}, nil
}

type tuningRig struct {
	runner *Runner
	dev    *device.Device
}

func (s tuningRig) Close() error { return s.dev.Close() }

func (s tuningRig) Check(name string) error {
	return s.afterFirstCall(name, tune.AsRouted, func(t trial, sub *subject) error {
		if err := sub.fetch(); err != nil {
			return err
		}
		return t.assess(t.operands, t.result).err()
	})
}

func (s tuningRig) Time(name string, where tune.Where) (sample tune.Sample, err error) {
	launches := s.dev.Stats().Launches
	err = s.afterFirstCall(name, where, func(t trial, sub *subject) (err error) {
		sample.Offloaded = t.onDevice == nil && s.dev.Stats().Launches > launches
		if t.onDevice == nil && where == tune.OnDevice && !sample.Offloaded {
			return errors.New("the device did not take the call")
		}
		sample.Seconds, err = sub.seconds(tuningTime)
		return err
	})
	return sample, err
}

// afterFirstCall sets a case up, makes the call that builds its programs, and then calls do.
func (s tuningRig) afterFirstCall(name string, where tune.Where, do func(trial, *subject) error) (err error) {
	p, err := parse(name)
	if err == nil {
		err = s.runner.unable(p)
	}
	if err != nil {
		return err
	}
	if p.onDevice == nil {
		s.route(p, [...]clnum.Mode{tune.AsRouted: clnum.Auto, tune.OnHost: clnum.Never, tune.OnDevice: clnum.Always}[where])
	}
	t := s.runner.arena.trial(p)
	sub, err := newSubject(s.dev, p, t.operands, t.result)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, sub.close()) }()
	if _, err := sub.round(1); err != nil {
		return err
	}
	return do(t, sub)
}

// route makes a call on Go slices go by mode and not by CLNUM_OFFLOAD. A call is bound to the BLAS that is installed
// when it is readied, and closing its subject undoes every clnum.Use since it was made.
func (s tuningRig) route(p *problem, mode clnum.Mode) {
	ready := p.onSlices()
	p.dropIn = func(operands data) func() {
		clnum.Use(s.dev, clnum.Offload(mode))
		return ready(operands)
	}
}
