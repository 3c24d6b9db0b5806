package bench

import (
	"errors"
	"fmt"
	"time"

	"github.com/clnum/clnum/bench/internal/parallel"
	"github.com/clnum/clnum/bench/internal/peer"
)

// rival is gonum, plain Go or a loaded peer.
type rival struct {
	name    string
	library *peer.Peer // Nil for gonum and plain Go.
	spent   time.Duration
	scores  map[string]score // By case, without its variant: forcing one of ours does not change their work.
}

// score is what a rival made of a case. It has no time if it failed.
type score struct {
	seconds float64
	error   Number
	notes   []string
}

func (rv *rival) runPeer(t trial, limit time.Duration) (s score, err error) {
	operands, results := t.split(t.operands), t.split(data{t.result})
	t.clearOutput()
	t.conjugateForPeers()
	run, err := rv.library.Start(t.peer, operands)
	t.conjugateForPeers()
	if err != nil {
		return s, err
	}
	defer func() { err = errors.Join(err, run.Close()) }()
	if note := run.Note(); note != "" {
		s.notes = append(s.notes, note)
	}
	timer := timer{run.Call, run.Wait, t.renewal(func(i int) error { return run.Write(i, operands[i]) })}
	if _, err := timer.round(1); err != nil {
		return s, err
	}
	for i, result := range results {
		if err := run.Read(t.last()+i, result); err != nil {
			return s, err
		}
	}
	for _, i := range t.byproducts {
		if err := run.Read(i, operands[i]); err != nil {
			return s, err
		}
	}
	if s.seconds, err = timer.seconds(limit); err != nil {
		return s, err
	}
	return s, s.judge(t)
}

// clearOutput takes the NaN from an output that is only to be written, since some rivals multiply it by 0 all the
// same, and the last contender's results from the byproducts.
func (t trial) clearOutput() {
	for i, output := range t.operands {
		if t.isOutput(i) {
			parallel.Ranges(len(output), func(from, to int) { clear(output[from:to]) })
		}
	}
}

// conjugateForPeers works in place, so a second call undoes it.
func (t trial) conjugateForPeers() {
	for _, i := range t.peerConjugates {
		conjugate(t.problem.operands[i].typ, t.operands[i])
	}
}

// inGo returns the call of a rival that is not a library, if it has one.
func (rv *rival) inGo(p *problem) func(data) func() {
	if rv.name == plainName {
		return p.plain
	}
	return p.gonum
}

func (rv *rival) runInGo(t trial, limit time.Duration) (s score, err error) {
	defer func() {
		if cause := recover(); cause != nil { // gonum's FFT panics on lengths with many factors.
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	scale := 1.0
	if t.lighter != nil {
		part, err := t.lighter.problem()
		if err != nil {
			return s, err
		}
		scale, t = t.work/part.work, newTrial(part)
		s.notes = append(s.notes, fmt.Sprintf("scaled up from %.2g%% of the work", 100/scale))
	}
	t.clearOutput()
	timer := goTimer(t.problem, rv.inGo(t.problem), t.operands, t.result)
	first, _ := timer.round(1) // A direct call has no error.
	t.finish(t.operands, t.result)
	if err := s.judge(t); err != nil {
		return s, err
	}
	// Go builds nothing on a first call, so a long one is not worth repeating.
	if s.seconds = first.Seconds(); first < limit {
		s.seconds, err = timer.seconds(limit)
	}
	s.seconds *= scale
	return s, err
}

// judge lets a rival exceed the bound, which is clnum's promise and not theirs, but not lose half its digits.
func (s *score) judge(t trial) error {
	p := *t.problem
	if p.judgeRival != nil {
		p.judge = p.judgeRival
	}
	a, limit := p.assess(t.operands, t.result), Number(halfTheDigits(p.operands[p.last()].typ))
	if p.judgeRival != nil {
		limit = a.Bound
	}
	if a.fault != nil {
		return fmt.Errorf("its result is wrong: %w", a.fault)
	}
	if !(a.Worst <= limit) {
		return fmt.Errorf("its result is wrong, with an error of %.2g", a.Worst)
	}
	if s.error = a.Error; a.Worst > a.Bound {
		s.notes = append(s.notes, fmt.Sprintf("%.2g times our bound", a.Worst/a.Bound))
	}
	return nil
}
