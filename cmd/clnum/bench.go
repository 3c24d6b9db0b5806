package main

import (
	"flag"
	"fmt"
	"strings"
	"time"

	"github.com/clnum/clnum/bench"
)

func defineBench(flags *flag.FlagSet) func(console) error {
	s := defineSelection(flags)
	rules := bench.Rules{Peers: bench.PeerNames()}
	flags.DurationVar(&rules.Time, "time", 150*time.Millisecond, "time for each measurement")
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
		if err := rules.Validate(); err != nil {
			return usageError{err}
		}
		for _, c := range s.named {
			if err := c.Timeable(); err != nil {
				return usageError{err}
			}
		}
		return s.with(con, (*bench.Runner).TimeCases, func(runner *bench.Runner, cases []bench.Case) error {
			return timeCases(con, s, runner, rules, cases)
		})
	}
}

func timeCases(con console, s *selection, runner *bench.Runner, rules bench.Rules, cases []bench.Case) error {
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
	return s.report(con, cases, bench.NewTable(cases, true), p, func(c bench.Case) bench.Result { return race.Time(c, p.step) })
}
