package main

import (
	"flag"
	"io"

	"github.com/clnum/clnum/bench"
)

func defineCheck(flags *flag.FlagSet) func(console) error {
	s := defineSelection(flags)
	return func(con console) error {
		return s.with(con, (*bench.Runner).CheckCases, func(runner *bench.Runner, cases []bench.Case) error {
			// Checks are short, so in a log their own rows are progress enough.
			return s.report(con, cases, bench.NewTable(cases, false), newProgress(con.log, io.Discard, len(cases)), runner.Check)
		})
	}
}
