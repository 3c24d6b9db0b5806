package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/clnum/clnum/kernels"
	"github.com/clnum/clnum/kernels/tunefile"
)

// Options say what to tune, and for how long.
type Options struct {
	Path     string         // The tuning file, which need not exist.
	Budget   time.Duration  // A build that is under way when it runs out is waited for.
	Families []string       // From [Families]. Empty means all.
	Types    []kernels.Type // Empty means all that the device has.

	// Progress, if set, is told of each candidate before it is tried, and again with the verdict.
	Progress func(Event)

	now func() time.Time // Tests have a clock of their own.
}

// Event is a step of the search.
type Event struct {
	Elapsed   time.Duration
	Class     string
	Candidate string // How it differs from the incumbent.
	Verdict   string // Empty while it is being tried.
}

// Outcome is what became of one class: some shapes of a family, in one type.
type Outcome struct {
	Class    string
	Tried    int     // Candidates.
	Refused  []error // Why each candidate was wrong, or did not run.
	Finished bool    // No candidate is left.
	Failure  error   // Why the class could not be tuned, if so.

	// Change is how the row that was kept differs from the one at the start, or empty if none was kept.
	// Gain is the ratio of their speeds, as a geometric mean over the class's cases.
	Change string
	Gain   float64
}

// Families returns the names of the families that can be tuned.
func Families() (names []string) {
	for _, f := range tunefile.Families() {
		names = append(names, f.Name)
	}
	return names
}

// Validate says what is wrong with the options, if anything.
func (o Options) Validate() error {
	if o.Budget <= 0 {
		return errors.New("the time must be positive")
	}
	for _, name := range o.Families {
		if _, err := tunefile.Family(name); err != nil {
			return err
		}
	}
	for _, typ := range o.Types {
		if !slices.Contains(scalarTypes, typ) {
			return fmt.Errorf("%v cannot be tuned, only %v", typ, scalarTypes)
		}
	}
	return nil
}

// tuner is the state of a run.
type tuner struct {
	Options
	bench  Bench
	target kernels.Target
	store  store
	start  time.Time

	searches  []*search
	tables    Tables // The file's usable rows.
	incumbent Rig    // Open with tables.
}

// Run searches until the budget is spent, no candidate is left, or ctx is done, none of which is an error. It starts
// from the rows in the file, and writes each better one there at once. It returns every class that was chosen,
// those that matter most first, with an error too if the search had begun.
func Run(ctx context.Context, b Bench, opts Options) (outcomes []Outcome, err error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	t := &tuner{Options: opts, bench: b}
	if t.now == nil {
		t.now = time.Now
	}
	if t.Progress == nil {
		t.Progress = func(Event) {}
	}
	t.start = t.now()
	if err := t.prepare(); err != nil {
		return nil, err
	}
	if err = t.spend(ctx); errors.Is(err, errStopped) {
		err = nil
	}
	for _, s := range t.searches {
		outcomes = append(outcomes, s.Outcome)
	}
	return outcomes, errors.Join(err, t.incumbent.Close())
}

func (t *tuner) prepare() (err error) {
	target, driver := t.bench.Hardware()
	if target.Kind == kernels.Host {
		return errors.New("the host runs gonum, and has nothing to tune")
	}
	t.target, t.store = target, store{t.Path, target, driver}
	for _, c := range classesFor(target) {
		if (len(t.Families) == 0 || slices.Contains(t.Families, c.family.Name)) && (len(t.Types) == 0 || slices.Contains(t.Types, c.typ)) {
			t.searches = append(t.searches, &search{class: c, Class: c.String(), Gain: 1, seen: map[string]bool{}})
		}
	}
	if len(t.searches) == 0 {
		return fmt.Errorf("%s has none of those families in those types", target.Name)
	}
	if t.tables, err = t.store.open(); err != nil {
		return err
	}
	t.incumbent, err = t.bench.Open(t.tables)
	return err
}

// spend shares time among the classes in proportion to their weights.
func (t *tuner) spend(ctx context.Context) error {
	// Each class starts as if it had had this many candidates, so that a short run goes deep on those that matter
	// most, and does not use up its time on building the incumbents of all.
	const handicap = 4
	for steps := 0; ; steps++ {
		open := slices.DeleteFunc(slices.Clone(t.searches), func(s *search) bool { return s.Finished || s.Failure != nil })
		if len(open) == 0 {
			return nil
		}
		before := t.elapsed()
		usualStep := before.Seconds() / float64(max(steps, 1))
		turn := func(s *search) float64 { return (s.spent.Seconds() + handicap*usualStep) / s.weight }
		s := slices.MinFunc(open, func(a, b *search) int { return cmp.Compare(turn(a), turn(b)) })
		if err := t.step(ctx, s); err != nil {
			return err
		}
		s.spent += t.elapsed() - before
	}
}

func (t *tuner) elapsed() time.Duration { return t.now().Sub(t.start) }

var errStopped = errors.New("stopped")

// stopped comes before everything that takes time.
func (t *tuner) stopped(ctx context.Context) error {
	if ctx.Err() != nil || t.elapsed() >= t.Budget {
		return errStopped
	}
	return nil
}
