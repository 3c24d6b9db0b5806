package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"text/tabwriter"
	"time"

	"github.com/clnum/clnum/bench"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
	"github.com/clnum/clnum/tune"
)

func defineTune(flags *flag.FlagSet) func(console) error {
	var opts tune.Options
	selector := flags.String("device", "", "gpu, cpu, an index or part of a name (default CLNUM_DEVICE, then the best)")
	flags.DurationVar(&opts.Budget, "time", 5*time.Minute, "time for the whole search")
	flags.Func("family", "tune only these `families`, of "+strings.Join(tune.Families(), ","), func(text string) error {
		opts.Families = append(opts.Families, commaList(text)...)
		return nil
	})
	flags.Func("type", "tune only these `types`, of float32,float64,complex64,complex128; FFTs go by the complex type", func(text string) error {
		for _, name := range commaList(text) {
			var typ kernels.Type
			if err := typ.UnmarshalText([]byte(name)); err != nil {
				return err
			}
			opts.Types = append(opts.Types, typ)
		}
		return nil
	})
	return func(con console) (err error) {
		if err := opts.Validate(); err != nil {
			return usageError{err}
		}
		runner, err := bench.Open(*selector, nil)
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, runner.Close()) }()
		fmt.Fprintln(con.out, deviceLine(runner.Info()))

		// The first signal ends the search in good order, which may wait for a build. A later one ends the process,
		// but not an echo of the first: timeout signals both a process and its group.
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, stop) })
		return runTuner(ctx, con, runner.ForTuning(), opts)
	}
}

func runTuner(ctx context.Context, con console, b tune.Bench, opts tune.Options) error {
	opts.Path = engine.TuningPath()
	var done func()
	opts.Progress, done = tuningProgress(con.log, opts.Budget)
	outcomes, err := tune.Run(ctx, b, opts)
	done()
	if ctx.Err() != nil {
		fmt.Fprintln(con.log, "interrupted; what was found is kept")
	}
	if len(outcomes) == 0 {
		return err
	}
	return errors.Join(err, printGains(con, outcomes, opts.Path))
}

// tuningProgress draws a bar of seconds on a terminal, and otherwise writes a line for each verdict.
func tuningProgress(w io.Writer, budget time.Duration) (show func(tune.Event), done func()) {
	seconds := max(int(budget.Seconds()), 1)
	b, onTerminal := newProgress(w, w, seconds).(*bar)
	if !onTerminal {
		return func(e tune.Event) {
			if e.Verdict != "" {
				fmt.Fprintf(w, "[%v/%v] %s: %s: %s\n", e.Elapsed.Round(time.Second), budget, e.Class, e.Candidate, e.Verdict)
			}
		}, func() {}
	}
	return func(e tune.Event) {
		b.begin(fmt.Sprintf("%.48s", e.Class+": "+e.Candidate)) // A line that wraps cannot be drawn again.
		_ = b.Set(min(int(e.Elapsed.Seconds()), seconds-1))
	}, func() { _ = b.Clear() }
}

// printGains returns an error if classes were begun and none could run.
func printGains(con console, outcomes []tune.Outcome, path string) error {
	table := tabwriter.NewWriter(con.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nclass\ttried\trefused\tgain\tchange")
	var kept, failed, finished, unreached int
	for _, c := range outcomes {
		for _, why := range c.Refused {
			fmt.Fprintf(con.log, "%s: refused %v\n", c.Class, why)
		}
		if c.Finished {
			finished++
		}
		if c.Failure != nil {
			failed++
			fmt.Fprintf(con.log, "%s: %v\n", c.Class, c.Failure)
		}
		switch {
		case c.Change != "":
			kept++
			fmt.Fprintf(table, "%s\t%d\t%d\t%.2fx\t%s\n", c.Class, c.Tried, len(c.Refused), c.Gain, c.Change)
		case c.Failure != nil:
			fmt.Fprintf(table, "%s\t%d\t%d\t-\tfailed\n", c.Class, c.Tried, len(c.Refused))
		case c.Tried > 0:
			fmt.Fprintf(table, "%s\t%d\t%d\t-\tnone\n", c.Class, c.Tried, len(c.Refused))
		default:
			unreached++
		}
	}
	if err := table.Flush(); err != nil {
		return err
	}
	fmt.Fprintf(con.out, "\nclasses: %d improved, %d searched to the end, %d not reached, of %d\n", kept, finished, unreached, len(outcomes))
	if kept > 0 {
		fmt.Fprintln(con.out, "the results are in", path)
	}
	if failed > 0 && failed+unreached == len(outcomes) {
		return errors.New("the device could run none of the classes")
	}
	return nil
}
