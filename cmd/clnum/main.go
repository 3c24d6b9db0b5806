package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
)

// console is where a command writes: results to out, everything else to log.
type console struct{ out, log io.Writer }

// command is a subcommand. define declares its flags, and returns what to do once they are parsed.
type command struct {
	name, summary string
	define        func(*flag.FlagSet) func(console) error
}

var commands = []command{
	{"devices", "list the hardware, and say why any is missing", defineDevices},
	{"check", "compare every routine with its reference", defineCheck},
	{"bench", "time routines beside gonum and other libraries", defineBench},
	{"tune", "search for the parameters that are fastest on a device, and keep them", defineTune},
}

const (
	exitOK = iota
	exitFailed
	exitUsage
)

// usageError is a mistake in the arguments.
type usageError struct{ error }

func main() { os.Exit(run(os.Args[1:], console{os.Stdout, os.Stderr})) }

func run(args []string, con console) int {
	if len(args) == 0 {
		usage(con.log)
		return exitUsage
	}
	if slices.Contains([]string{"help", "-h", "-help", "--help"}, args[0]) {
		usage(con.out)
		return exitOK
	}
	i := slices.IndexFunc(commands, func(c command) bool { return c.name == args[0] })
	if i < 0 {
		fmt.Fprintf(con.log, "clnum: there is no command %q\n", args[0])
		usage(con.log)
		return exitUsage
	}
	return commands[i].run(args[1:], con)
}

func (c command) run(args []string, con console) int {
	flags := flag.NewFlagSet("clnum "+c.name, flag.ContinueOnError)
	flags.SetOutput(con.log)
	do := c.define(flags)
	err := flags.Parse(args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		return exitOK
	case err != nil:
		return exitUsage // The flag set has said why.
	case flags.NArg() > 0:
		err = usageError{fmt.Errorf("unexpected argument %q", flags.Arg(0))}
	default:
		err = do(con)
	}
	if err == nil {
		return exitOK
	}
	fmt.Fprintf(con.log, "clnum %s: %v\n", c.name, err)
	if errors.As(err, new(usageError)) {
		return exitUsage
	}
	return exitFailed
}

func usage(w io.Writer) {
	fmt.Fprint(w, "Usage: clnum <command> [flags]\n\n")
	for _, c := range commands {
		fmt.Fprintf(w, "  %-8s %s\n", c.name, c.summary)
	}
	fmt.Fprintln(w, "\nAdd -h to a command to see its flags.")
}
