package bench

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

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
