package bench

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/clnum/clnum/bench/internal/parallel"
	"github.com/clnum/clnum/bench/internal/peer"
	"github.com/clnum/clnum/device"
)

const (
	gonumName    = "gonum"
	plainName    = "Go"
	lacksRoutine = "it has no such routine"
)

// PeerNames returns gonum, plain Go, and every library that a [Race] looks for.
func PeerNames() []string {
	names := []string{gonumName, plainName}
	for _, loader := range peer.Loaders() {
		names = append(names, loader.Name)
	}
	return names
}

// Rules say who takes part in a [Race], and for how long.
type Rules struct {
	Peers    []string      // From [PeerNames], in any case.
	Time     time.Duration // For each measurement.
	PlanTime time.Duration // For each of FFTW's plans.
	// Budget is the time after which a peer sits out all but the cases that name it. Zero is no limit.
	Budget time.Duration
	// NamedOnly leaves a case to the peers that it names, if any of them is present.
	NamedOnly bool
}

// Validate says what is wrong with the rules, if anything.
func (r Rules) Validate() error {
	if r.Time <= 0 || r.PlanTime <= 0 || r.Budget < 0 {
		return errors.New("the times for a measurement and for a plan must be positive, and the budget not negative")
	}
	for _, name := range r.Peers {
		if !containsFold(PeerNames(), name) {
			return fmt.Errorf("there is no peer %q, only %s", name, strings.Join(PeerNames(), ", "))
		}
	}
	return nil
}

// PeerStatus says how a peer is set up, or why it is absent.
type PeerStatus struct {
	Name, About string
	Absent      error
}

// Race times cases on a runner's device and on peers.
type Race struct {
	Peers []PeerStatus

	runner *Runner
	rules  Rules
	// borrowed is the hardware opened again, so that a fault in a peer's kernel does not take our context with it.
	borrowed *device.Device
	rivals   []*rival
}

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

// NewRace loads the peers that rules name. One that is missing is no error: see [Race.Peers].
func (r *Runner) NewRace(rules Rules) (*Race, error) {
	if err := rules.Validate(); err != nil {
		return nil, err
	}
	borrowed, err := r.open(nil)
	if err != nil {
		return nil, err
	}
	race := &Race{runner: r, rules: rules, borrowed: borrowed}
	if containsFold(rules.Peers, gonumName) {
		race.admit(gonumName, fmt.Sprintf("%d threads for real products, else one", runtime.GOMAXPROCS(0)), nil)
	}
	if containsFold(rules.Peers, plainName) {
		race.admit(plainName, "plain loops and Go's own libraries, on one thread", nil)
	}
	for _, loader := range peer.Loaders() {
		if !containsFold(rules.Peers, loader.Name) {
			continue
		}
		if library, err := loader.Load(peer.Settings{Device: borrowed, PlanTime: rules.PlanTime}); err != nil {
			race.Peers = append(race.Peers, PeerStatus{Name: loader.Name, Absent: err})
		} else {
			race.admit(loader.Name, library.About, library)
		}
	}
	return race, nil
}

func containsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(name, other) })
}

func (r *Race) admit(name, about string, library *peer.Peer) {
	r.Peers = append(r.Peers, PeerStatus{Name: name, About: about})
	r.rivals = append(r.rivals, &rival{name: name, library: library, scores: map[string]score{}})
}

// Close releases the peers. It leaves the runner open.
func (r *Race) Close() (err error) {
	for _, rv := range r.rivals {
		if rv.library != nil {
			err = errors.Join(err, rv.library.Close())
		}
	}
	r.rivals = nil
	return errors.Join(err, r.borrowed.Close())
}

// Time checks and times a case, on clnum and then on each peer that has the routine. It tells starting whose turn it is.
func (r *Race) Time(c Case, starting func(who string)) Result {
	starting("clnum")
	result, t := r.runner.run(c, r.rules.Time)
	if result.Timing == nil {
		return result
	}
	result.Peers, result.PeerErrors, result.PeerNotes = map[string]float64{}, map[string]Number{}, map[string]string{}
	for _, rv := range r.entrants(c) {
		// Beside a call on Go slices, a time that leaves out transfers would mean nothing.
		if lib := rv.library; lib != nil && (!lib.Offers(t.peer) || t.onDevice == nil && !lib.OnHost) {
			continue
		}
		if rv.library == nil && rv.inGo(t.problem) == nil {
			continue
		}
		starting(rv.name)
		s := r.score(rv, c, t)
		if s.seconds > 0 {
			result.Peers[rv.name], result.PeerErrors[rv.name] = s.seconds, s.error
		}
		if len(s.notes) > 0 {
			result.PeerNotes[rv.name] = strings.Join(s.notes, "; ")
		}
	}
	return result
}

func (r *Race) entrants(c Case) []*rival {
	named := slices.DeleteFunc(slices.Clone(r.rivals), func(rv *rival) bool { return !slices.Contains(c.rivals, rv.name) })
	if r.rules.NamedOnly && len(named) > 0 {
		return named
	}
	return r.rivals
}

func (r *Race) score(rv *rival, c Case, t trial) score {
	key := strings.Replace(c.Name, variantOption+c.problem.variant, "", 1)
	if s, ok := rv.scores[key]; ok {
		return s
	}
	contend := rv.runPeer
	if rv.library == nil {
		contend = rv.runInGo
	} else if r.rules.Budget > 0 && rv.spent > r.rules.Budget && !slices.Contains(c.rivals, rv.name) {
		return score{notes: []string{"left out: it has spent its budget"}}
	}
	start := time.Now()
	s, err := contend(t, r.rules.Time)
	if errors.Is(err, errors.ErrUnsupported) {
		s = score{notes: []string{lacksRoutine}}
	} else if err != nil {
		s = score{notes: []string{"failed: " + err.Error()}}
	}
	rv.spent += time.Since(start)
	rv.scores[key] = s
	return s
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
