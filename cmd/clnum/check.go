package main

import (
	"flag"
	"io"

	"github.com/clnum/clnum/bench"
)

func defineCheck(flags *flag.FlagSet) func(console) error {
	s := defineSelection(flags)
	all := flags.Bool("all", false, "also force the variants that are meant for other devices")
	return func(con console) error {
		usual := (*bench.Runner).CheckCases
		if *all {
			usual = (*bench.Runner).AllCheckCases
		}
		return s.with(con, usual, func(runner *bench.Runner, cases []bench.Case) error {
			// Checks are short, so in a log their own rows are progress enough.
			return s.report(con, cases, bench.NewTable(cases, false), newProgress(con.log, io.Discard, len(cases)), runner.Check)
		})
	}
}
