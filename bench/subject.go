package bench

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/clnum/clnum"
	"github.com/clnum/clnum/bench/internal/parallel"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
)

// subject is clnum, set up for one problem.
type subject struct {
	timer
	load    func() error // Puts the inputs in place.
	fetch   func() error // Waits, and puts the output in the result.
	variant func() string
	close   func() error
}

// newSubject places the operands. Whatever a user would also do before the first call is left to that call.
func newSubject(dev *device.Device, p *problem, operands data, result []byte) (*subject, error) {
	if p.onDevice == nil {
		return onSlices(dev, p, operands, result), nil
	}
	stream := dev.Stream()
	s := (*engine.Stream)(stream)
	var views []engine.View
	var call, release func() error
	sub := &subject{variant: s.LastVariant}
	sub.close = func() error {
		for _, v := range views {
			v.Buf.Close()
		}
		if release == nil {
			return nil
		}
		return release()
	}
	for i, op := range p.operands {
		v, err := place(s, op, operands[i], p.has(viewsOption), i)
		if err != nil {
			return nil, errors.Join(err, sub.close())
		}
		views = append(views, v)
	}
	sub.wait = stream.Sync
	sub.call = func() (err error) {
		if call == nil {
			if call, release, err = p.onDevice(stream, views); err != nil {
				return err
			}
		}
		return call()
	}
	sub.load = func() error {
		for i, v := range views {
			if !p.isOutput(i) {
				if err := s.Write(v, engine.Flat(operands[i])); err != nil {
					return err
				}
			}
		}
		return nil
	}
	sub.renewal = p.renewal(func(i int) error { return s.Write(views[i], engine.Flat(operands[i])) })
	sub.fetch = func() error {
		err := s.Read(engine.Flat(result), views[p.last()])
		for _, i := range p.byproducts {
			err = cmp.Or(err, s.Read(engine.Flat(operands[i]), views[i]))
		}
		p.finish(operands, result)
		return err
	}
	return sub, nil
}

// place uploads an operand. An awkward one is a misaligned window on a larger array of NaN, and by turns transposed
// and conjugated, or reversed.
func place(s *engine.Stream, op operand, elements []byte, awkward bool, turn int) (engine.View, error) {
	if !awkward {
		return s.Upload(op.typ, engine.Flat(elements), op.shape...)
	}
	last := len(op.shape) - 1
	whole := operand{op.typ, slices.Clone(op.shape)}
	transposed := turn%3 == 0 && last > 0
	if transposed {
		slices.Reverse(whole.shape[last-1:])
	}
	const before, after = 1, 2
	length := whole.shape[last]
	whole.shape[last] += before + after
	guards := make([]byte, whole.bytes())
	poison(guards)
	buffer, err := s.Upload(op.typ, engine.Flat(guards), whole.shape...)
	if err != nil {
		return buffer, err
	}
	v := buffer.Slice(last, before, before+length)
	if transposed {
		v = v.T().Conjugate()
	} else if turn%3 == 1 {
		v = v.Reverse(last)
	}
	if err = s.Write(v, engine.Flat(elements)); err != nil {
		buffer.Buf.Close()
	}
	return v, err
}

// onSlices makes gonum's call under clnum.Use, which stays in force until the subject closes.
func onSlices(dev *device.Device, p *problem, operands data, result []byte) *subject {
	undo, before := clnum.Use(dev), dev.Stats()
	sub := &subject{timer: goTimer(p, p.onSlices(), operands, result), load: nothing}
	sub.fetch = func() error {
		p.finish(operands, result)
		return nil
	}
	if len(p.spoils) > 0 {
		sub.load = sub.renewal.restore
	} else if p.updates {
		sub.load = func() error {
			parallel.Copy(result, operands[p.last()])
			return nil
		}
	}
	sub.variant = func() string {
		if dev.Stats().Launches == before.Launches {
			return "gonum"
		}
		return "offloaded"
	}
	sub.close = func() error {
		undo()
		if n := dev.Stats().Fallbacks - before.Fallbacks; n > 0 {
			return fmt.Errorf("gonum finished %d calls after a device error", n)
		}
		return nil
	}
	return sub
}

// goTimer readies a call on Go slices, with result standing in for the last operand.
func goTimer(p *problem, ready func(data) func(), operands data, result []byte) timer {
	parallel.Copy(result, operands[p.last()])
	own := slices.Concat(operands[:p.last()], data{result})
	for _, i := range p.spoils {
		own[i] = slices.Clone(own[i])
	}
	t := direct(ready(own))
	t.renewal = p.renewal(func(i int) error {
		copy(own[i], operands[i]) // Other threads would disturb the timing of small calls.
		return nil
	})
	return t
}

// roundTrip is what a user pays whose data starts and ends in Go slices.
func (s *subject) roundTrip() error {
	if err := s.load(); err != nil {
		return err
	}
	if err := s.call(); err != nil {
		return err
	}
	return s.fetch()
}
