package bench

import (
	"errors"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/profile"
)

// Trace makes each later case add one warm call, with its transfers, to report. That call is apart from those that are timed.
func (r *Runner) Trace(report *profile.Report) { r.trace = report }

func (r *Runner) record(dev *device.Device, name string, sub *subject) error {
	p, err := profile.Start(dev)
	if err != nil {
		return err
	}
	err = sub.roundTrip()
	calls, stopErr := p.Stop()
	for _, call := range calls {
		call.Name = name + " " + call.Name
		*r.trace = append(*r.trace, call)
	}
	return errors.Join(err, stopErr)
}
