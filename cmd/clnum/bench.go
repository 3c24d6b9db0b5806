package main

import (
	"errors"
	"flag"
	"fmt"
	"strings"
	"time"

	"github.com/clnum/clnum/bench"
)

const (
	usualTime = 150 * time.Millisecond
	sweepTime = 30 * time.Millisecond
)

func defineBench(flags *flag.FlagSet) func(console) error {
	s := defineSelection(flags)
	rules := bench.Rules{Peers: bench.PeerNames()}
	all := flags.Bool("all", false, "run every BLAS routine in every type, at a large size")
	use := flags.Bool("use", false, "run each of gonum's BLAS routines under clnum.Use, from one element up")
	flags.DurationVar(&rules.Time, "time", usualTime, fmt.Sprintf("time for each measurement; %v with -all or -use", sweepTime))
	flags.DurationVar(&rules.PlanTime, "plan", 3*time.Second, "time that FFTW may spend on each plan")
	flags.DurationVar(&rules.Budget, "budget", 5*time.Second, "time after which a slow peer sits out the rest of the usual cases; 0 is no limit")
	help := "`names` of the peers to run, or none (default " + strings.Join(rules.Peers, ",") + ")"
	flags.Func("peers", help, func(text string) error {
		if rules.Peers = commaList(text); text == "none" {
			rules.Peers = nil
		}
		return nil
	})
	return func(con console) error {
		usual, sweep := (*bench.Runner).TimeCases, *all || *use
		switch {
		case *all && *use || sweep && len(s.named) > 0:
			return usageError{errors.New("give only one of -all, -use and -case")}
		case *all:
			usual = (*bench.Runner).AllTimeCases
		case *use:
			usual = (*bench.Runner).UseCases
		}
		if sweep && !given(flags, "time") {
			rules.Time = sweepTime
		}
		if err := rules.Validate(); err != nil {
			return usageError{err}
		}
		for _, c := range s.named {
			if err := c.Timeable(); err != nil {
				return usageError{err}
			}
		}
		return s.with(con, usual, func(runner *bench.Runner, cases []bench.Case) error {
			return timeCases(con, s, runner, rules, cases, sweep)
		})
	}
}

func given(flags *flag.FlagSet, name string) (found bool) {
	flags.Visit(func(f *flag.Flag) { found = found || f.Name == name })
	return found
}

func timeCases(con console, s *selection, runner *bench.Runner, rules bench.Rules, cases []bench.Case, summarise bool) error {
	race, err := runner.NewRace(rules)
	if err != nil {
		return err
	}
	defer func() {
		if err := race.Close(); err != nil { // A peer's trouble is no failure of ours.
			fmt.Fprintf(con.log, "closing the peers: %v\n", err)
		}
	}()
	for _, peer := range race.Peers {
		if peer.Absent != nil {
			s.remark(con, "%-9s absent: %v", peer.Name, peer.Absent)
		} else {
			s.remark(con, "%-9s %s", peer.Name, peer.About)
		}
	}
	p := newProgress(con.log, con.log, len(cases))
	var results []bench.Result
	err = s.report(con, cases, bench.NewTable(cases, true), p, func(c bench.Case) bench.Result {
		results = append(results, race.Time(c, p.step))
		return results[len(results)-1]
	})
	if summarise {
		s.remark(con, "%s", bench.Summary(results))
	}
	return err
}
