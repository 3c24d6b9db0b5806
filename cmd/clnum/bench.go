package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/clnum/clnum/bench"
	"github.com/clnum/clnum/profile"
)

const (
	usualTime, shortTime = 150 * time.Millisecond, 30 * time.Millisecond
	usualPlan, shortPlan = 3 * time.Second, time.Second
)

// benchFlags holds the flags of bench.
type benchFlags struct {
	*selection
	set                                      *flag.FlagSet
	rules                                    bench.Rules
	all, lapack, toolkit, use, sweep, curves bool
	seed                                     uint64
	plot, from, trace                        string
}

func defineBench(flags *flag.FlagSet) func(console) error {
	b := &benchFlags{selection: defineSelection(flags), set: flags, rules: bench.Rules{Peers: bench.PeerNames()}}
	flags.BoolVar(&b.all, "all", false, "run every BLAS routine in every type, at a large size")
	flags.BoolVar(&b.lapack, "lapack", false, "run every LAPACK routine in both types, and gonum's mat under clnum.Use, at large sizes")
	flags.BoolVar(&b.toolkit, "toolkit", false, "run the routines of array, random, sparse and imaging, at large sizes")
	flags.BoolVar(&b.use, "use", false, "run gonum's BLAS and LAPACK routines under clnum.Use, from one element up")
	flags.BoolVar(&b.sweep, "sweep", false, "run random routines, types and shapes, and give the mean speed-up of each family")
	flags.Uint64Var(&b.seed, "seed", 1, "the `number` from which -sweep draws its cases")
	flags.BoolVar(&b.curves, "curves", false, "run products and transforms of growing size, for -plot to draw their rates")
	flags.StringVar(&b.plot, "plot", "", "write SVG charts of the results into this `folder`")
	flags.StringVar(&b.trace, "trace", "", "write one warm call of each case, with its transfers, to this JSON `file` for Perfetto")
	flags.StringVar(&b.from, "from", "", "summarise or plot the -json lines in this `file`, and run nothing")
	flags.DurationVar(&b.rules.Time, "time", usualTime, fmt.Sprintf("time for each measurement; %v with -all, -use, -sweep or -curves", shortTime))
	flags.DurationVar(&b.rules.PlanTime, "plan", usualPlan, fmt.Sprintf("time that FFTW may spend on each plan; %v with -sweep or -curves", shortPlan))
	flags.DurationVar(&b.rules.Budget, "budget", 5*time.Second, "time after which a slow peer sits out the rest of the usual cases; 0 is no limit")
	help := "`names` of the peers to run, or none (default " + strings.Join(b.rules.Peers, ",") + ")"
	flags.Func("peers", help, func(text string) error {
		if b.rules.Peers = commaList(text); text == "none" {
			b.rules.Peers = nil
		}
		return nil
	})
	return b.run
}

func (b *benchFlags) run(con console) error {
	if err := b.validate(); err != nil {
		return usageError{err}
	}
	if b.plot != "" { // Before the run, so that a bad folder does not waste it.
		if err := os.MkdirAll(b.plot, 0o777); err != nil {
			return fmt.Errorf("-plot: %w", err)
		}
	}
	if b.from != "" {
		return b.review(con)
	}
	if _, err := os.Stat(filepath.Dir(b.trace)); err != nil {
		return fmt.Errorf("-trace: %w", err)
	}
	l := b.chooseList()
	var byDevice [][]bench.Result
	var trace profile.Report
	err := b.with(con, l.cases, func(runner *bench.Runner, cases []bench.Case) error {
		if b.trace != "" {
			runner.Trace(&trace)
		}
		results, err := b.timeCases(con, runner, cases)
		if len(results) == 0 {
			return err
		}
		byDevice = append(byDevice, results)
		return errors.Join(err, b.conclude(con, results, l.summary))
	})
	if len(byDevice) > 1 {
		b.remark(con, "%s", bench.Comparison(byDevice))
	}
	if b.trace != "" && len(byDevice) > 0 {
		err = errors.Join(err, writeTrace(con, b.trace, trace))
	}
	return err
}

func writeTrace(con console, path string, trace profile.Report) error {
	f, err := os.Create(path)
	if err == nil {
		err = errors.Join(trace.WriteTrace(f), f.Close())
	}
	if err != nil {
		return fmt.Errorf("-trace: %w", err)
	}
	fmt.Fprintln(con.log, "wrote", path)
	return nil
}

// review treats saved results as a sweep treats its own.
func (b *benchFlags) review(con console) error {
	saved, err := os.ReadFile(b.from)
	if err != nil {
		return fmt.Errorf("-from: %w", err)
	}
	results, err := bench.ParseResults(saved)
	if err != nil {
		return fmt.Errorf("%s: %w", b.from, err)
	}
	if results = slices.DeleteFunc(results, func(r bench.Result) bool { return !b.keeps(r.Case) }); len(results) == 0 {
		return usageError{fmt.Errorf("no case in %s matches %q", b.from, b.pattern)}
	}
	b.remark(con, "%d cases on %s", len(results), results[0].Device)
	for _, r := range results {
		if r.Failure != "" {
			b.remark(con, "%s FAILED: %s", r.Case, r.Failure)
		}
	}
	return b.conclude(con, results, bench.FamilySummary)
}

// conclude prints the summary, if there is one, and draws the charts, if they are wanted.
func (b *benchFlags) conclude(con console, results []bench.Result, summary func([]bench.Result) string) error {
	if summary != nil {
		b.remark(con, "%s", summary(results))
	}
	if b.plot == "" {
		return nil
	}
	paths, err := bench.Plot(b.plot, results)
	for _, path := range paths {
		fmt.Fprintln(con.log, "wrote", path)
	}
	return err
}

func (b *benchFlags) validate() error {
	lists := slices.DeleteFunc([]bool{b.all, b.lapack, b.toolkit, b.use, b.sweep, b.curves, len(b.named) > 0}, func(chosen bool) bool { return !chosen })
	switch {
	case len(lists) > 1:
		return errors.New("give only one of -all, -lapack, -toolkit, -use, -sweep, -curves and -case")
	case b.given("seed") && !b.sweep:
		return errors.New("-seed needs -sweep")
	case b.given("plot") && b.plot == "", b.given("from") && b.from == "":
		return errors.New("-plot needs the name of a folder, and -from that of a file")
	case b.given("trace") && (b.trace == "" || b.list):
		return errors.New("-trace needs the name of a file, and a run that -list would not make")
	case b.plot != "" && b.everyDevice():
		return errors.New("-plot draws the results of one device, not of all")
	case b.plot != "" && b.list:
		return errors.New("-list runs nothing, so -plot has nothing to draw")
	}
	for _, name := range b.givenFlags() {
		if b.from != "" && !slices.Contains([]string{"from", "plot", "run"}, name) {
			return fmt.Errorf("-from runs nothing, so it takes only -plot and -run, not -%s", name)
		}
	}
	for _, c := range b.named {
		if err := c.Timeable(); err != nil {
			return err
		}
	}
	return b.rules.Validate()
}

// caseList is some cases, and the summary that they end with, if any.
type caseList struct {
	cases   func(*bench.Runner) []bench.Case
	summary func([]bench.Result) string
}

// chooseList also suits the rules to the list, where no flag has set them.
func (b *benchFlags) chooseList() caseList {
	if (b.all || b.use || b.sweep || b.curves) && !b.given("time") {
		b.rules.Time = shortTime
	}
	if b.sweep || b.curves || b.lapack || b.toolkit {
		if !b.given("plan") {
			b.rules.PlanTime = shortPlan
		}
		if b.rules.NamedOnly = !b.given("peers"); !b.rules.NamedOnly && !b.given("budget") {
			b.rules.Budget = 0 // A mean or a curve of the first few cases would mislead.
		}
	}
	switch {
	case b.all:
		return caseList{(*bench.Runner).AllTimeCases, bench.Summary}
	case b.lapack:
		return caseList{(*bench.Runner).LAPACKCases, bench.Summary}
	case b.toolkit:
		return caseList{(*bench.Runner).ToolkitCases, bench.Summary}
	case b.use:
		return caseList{(*bench.Runner).UseCases, bench.Summary}
	case b.sweep:
		return caseList{func(r *bench.Runner) []bench.Case { return r.SweepCases(b.seed) }, bench.FamilySummary}
	case b.curves:
		return caseList{cases: (*bench.Runner).CurveCases}
	}
	return caseList{cases: (*bench.Runner).TimeCases}
}

func (b *benchFlags) given(name string) bool { return slices.Contains(b.givenFlags(), name) }

func (b *benchFlags) givenFlags() (names []string) {
	b.set.Visit(func(f *flag.Flag) { names = append(names, f.Name) })
	return names
}

func (b *benchFlags) timeCases(con console, runner *bench.Runner, cases []bench.Case) (results []bench.Result, err error) {
	race, err := runner.NewRace(b.rules)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err := race.Close(); err != nil { // A peer's trouble is no failure of ours.
			fmt.Fprintf(con.log, "closing the peers: %v\n", err)
		}
	}()
	for _, peer := range race.Peers {
		if peer.Absent != nil {
			b.remark(con, "%-9s absent: %v", peer.Name, peer.Absent)
		} else {
			b.remark(con, "%-9s %s", peer.Name, peer.About)
		}
	}
	p := newProgress(con.log, con.log, len(cases))
	err = b.report(con, cases, bench.NewTable(cases, true), p, func(c bench.Case) bench.Result {
		results = append(results, race.Time(c, p.step))
		return results[len(results)-1]
	})
	return results, err
}
