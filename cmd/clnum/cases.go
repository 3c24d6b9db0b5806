package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/clnum/clnum/bench"
	"github.com/clnum/clnum/device"
)

// selection holds the flags that check and bench share.
type selection struct {
	device      string
	cores       int
	variants    map[string]string
	pattern     *regexp.Regexp
	named       []bench.Case
	part, parts int
	list        bool
	json        bool
}

func defineSelection(flags *flag.FlagSet) *selection {
	s := &selection{variants: map[string]string{}}
	flags.StringVar(&s.device, "device", "", "gpu, cpu, host, an index, part of a name, or all (default CLNUM_DEVICE, then the best)")
	flags.Func("cores", "keep a CPU runtime, gonum and the other peers on the processor to this `number` of cores", func(text string) (err error) {
		if s.cores, err = strconv.Atoi(text); err != nil || s.cores < 1 || s.cores > runtime.NumCPU() {
			return fmt.Errorf("it must be from 1 to %d", runtime.NumCPU())
		}
		return nil
	})
	flags.BoolVar(&s.list, "list", false, "print the names of the cases, and run none")
	flags.BoolVar(&s.json, "json", false, "print one JSON object for each case")
	flags.Func("run", "keep the cases whose names match this `regexp`", func(text string) (err error) {
		s.pattern, err = regexp.Compile(text)
		return err
	})
	flags.Func("part", "keep part `i/n` of the cases, so that n processes can share them", func(text string) error {
		if _, err := fmt.Sscanf(text+"\n", "%d/%d\n", &s.part, &s.parts); err != nil || s.part < 1 || s.part > s.parts {
			return errors.New("it must be i/n, with i from 1 to n")
		}
		return nil
	})
	flags.Func("case", "run these `cases`, separated by commas, in place of the usual ones; e.g. sgemm/2048x512x64", func(text string) error {
		for _, name := range commaList(text) {
			c, err := bench.NewCase(name)
			if err != nil {
				return err
			}
			s.named = append(s.named, c)
		}
		return nil
	})
	flags.Func("variant", "force a `family=variant`, such as gemm=portable; may be repeated", func(text string) error {
		family, variant, ok := strings.Cut(text, "=")
		if !ok {
			return errors.New("it must be family=variant")
		}
		s.variants[family] = variant
		return bench.CheckVariant(family, variant)
	})
	return s
}

func commaList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' })
}

func (s *selection) keeps(name string) bool { return s.pattern == nil || s.pattern.MatchString(name) }

func (s *selection) everyDevice() bool { return strings.EqualFold(s.device, "all") }

// with opens each chosen device in turn, and gives do the chosen cases, unless they are only to be listed.
func (s *selection) with(con console, usual func(*bench.Runner) []bench.Case, do func(*bench.Runner, []bench.Case) error) (err error) {
	if s.cores > 0 {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(s.cores)) // Every peer takes its threads from this.
	}
	if !s.everyDevice() {
		return s.on(con, s.device, s.cores > 0 && meansProcessor(s.device), usual, do)
	}
	for i, info := range device.List() {
		if info.Kind == device.Host && len(s.variants) > 0 {
			continue
		}
		if i > 0 {
			s.remark(con, "")
		}
		if failure := s.on(con, strconv.Itoa(i), info.Kind == device.CPU, usual, do); failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", info.Name, failure))
		}
	}
	return err
}

// meansProcessor reports whether -cores is to divide the selected device. Beside a GPU or the host it limits only Go and the peers.
func meansProcessor(selector string) bool {
	if selector == "" {
		return true
	}
	d, err := device.Open(device.Select(selector))
	if err != nil {
		return false // The run opens it again, and reports that.
	}
	defer d.Close()
	return d.Info().Kind == device.CPU
}

// on is [selection.with] for one device, to which -cores applies if it is divisible.
func (s *selection) on(con console, selector string, divisible bool, usual func(*bench.Runner) []bench.Case, do func(*bench.Runner, []bench.Case) error) (err error) {
	var limit device.Option
	if divisible && s.cores > 0 {
		limit = device.Cores(s.cores)
	}
	runner, err := bench.Open(selector, s.variants, limit)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, runner.Close()) }()
	cases := slices.Clone(s.named)
	if len(cases) == 0 {
		cases = usual(runner)
	}
	cases = slices.DeleteFunc(cases, func(c bench.Case) bool { return !s.keeps(c.Name) })
	if len(cases) == 0 {
		return usageError{fmt.Errorf("no case matches %q; -list shows them, and -case runs any other", s.pattern)}
	}
	if s.parts > len(cases) {
		return usageError{fmt.Errorf("%d cases do not make %d parts", len(cases), s.parts)}
	} else if s.parts > 0 {
		cases = cases[(s.part-1)*len(cases)/s.parts : s.part*len(cases)/s.parts]
	}
	if s.list {
		for _, c := range cases {
			fmt.Fprintln(con.out, c.Name)
		}
		return nil
	}
	s.remark(con, "%s", deviceLine(runner.Info()))
	return do(runner, cases)
}

// remark prints a line that belongs with the table, but must stay out of JSON.
func (s *selection) remark(con console, format string, args ...any) {
	w := con.out
	if s.json {
		w = con.log
	}
	fmt.Fprintln(w, strings.TrimRight(fmt.Sprintf(format, args...), " "))
}

// report runs each case and prints its result. It returns an error if any fails, or if none could run.
func (s *selection) report(con console, cases []bench.Case, table bench.Table, p progress, run func(bench.Case) bench.Result) error {
	if !s.json {
		fmt.Fprint(con.out, "\n", table.Heading())
	}
	var failed, skipped int
	for _, c := range cases {
		p.begin(c.Name)
		result := run(c)
		p.end()
		if result.Failure != "" {
			failed++
		} else if result.Skipped != "" {
			skipped++
		}
		var err error
		if s.json {
			err = json.NewEncoder(con.out).Encode(result)
		} else {
			_, err = fmt.Fprint(con.out, table.Rows(result))
		}
		if err != nil {
			return err
		}
	}
	s.remark(con, "\n%d within their bounds, %d failed, %d skipped", len(cases)-failed-skipped, failed, skipped)
	switch {
	case failed > 0:
		return fmt.Errorf("%d of %d cases failed", failed, len(cases))
	case skipped == len(cases):
		return errors.New("the device could run none of the cases")
	}
	return nil
}
