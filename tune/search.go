package tune

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/clnum/clnum/kernels"
)

// search is the state of one class.
type search struct {
	class
	Outcome
	spent time.Duration

	first, best kernels.Choice // The row at the start of the run, and the incumbent.
	moved       string         // The parameter that last gained, from which the search goes on.
	seen        map[string]bool
}

// step tries the next candidate of s. An error ends the run.
func (t *tuner) step(ctx context.Context, s *search) error {
	if err := t.stopped(ctx); err != nil {
		return err
	}
	candidate, err := t.next(ctx, s)
	if errors.Is(err, errStopped) {
		return err
	}
	if s.Failure = err; err != nil || s.Finished {
		return nil //nolint:nilerr // The other classes go on.
	}
	row := s.row(t.target, candidate)
	event := Event{Elapsed: t.elapsed(), Class: s.Class, Candidate: difference(s.best, row)}
	t.Progress(event)
	gain, won, err := t.contest(ctx, s, row)
	switch {
	case errors.Is(err, errStopped):
		return err
	case errors.Is(err, errIncumbent):
		s.Failure = err
		event.Verdict = "the class is left out: " + firstLine(err)
	case err != nil:
		s.Refused = append(s.Refused, fmt.Errorf("%s: %w", event.Candidate, err))
		event.Verdict = "refused: " + firstLine(err)
	case won:
		if err := t.keep(s, row, gain); err != nil {
			return err
		}
		event.Verdict = fmt.Sprintf("%.2fx, kept", gain)
	default:
		event.Verdict = fmt.Sprintf("%.2fx", gain)
	}
	s.Tried++
	event.Elapsed = t.elapsed()
	t.Progress(event)
	if won {
		t.measureGain(ctx, s)
	}
	return nil
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}

// next returns a candidate that has not been tried, or marks s as finished.
func (t *tuner) next(ctx context.Context, s *search) (candidate kernels.Choice, err error) {
	if len(s.seen) == 0 {
		if err := t.begin(s); err != nil {
			return candidate, err
		}
	}
	if s.measure != nil {
		if s.Finished = s.Tried > 0; s.Finished {
			return candidate, nil
		}
		t.Progress(Event{Elapsed: t.elapsed(), Class: s.Class, Candidate: "measuring rates"})
		return t.measuredRow(ctx, s)
	}
	for candidate = range t.candidates(s) {
		if key := candidate.String(); !s.seen[key] {
			s.seen[key] = true
			return candidate, nil
		}
	}
	s.Finished = true
	return candidate, nil
}

// begin finds the row that serves the class's first case. A shipped row's bounds mark where another is better, or
// needs fewer programs, so the class keeps within them. Its row will come before all shipped ones, so it also keeps clear
// of another variant that no case would time.
func (t *tuner) begin(s *search) error {
	shipped, earlier, err := t.serving(s, nil)
	if err != nil {
		return err
	}
	s.narrow(shipped)
	for _, row := range earlier {
		if s.takes(row) && row.Variant != shipped.Variant {
			s.avoid(row)
		}
	}
	incumbent, _, err := t.serving(s, t.tables[s.family.Name])
	s.first = s.row(t.target, incumbent)
	s.best, s.seen[s.first.String()] = s.first, true
	return err
}

// serving returns the row that serves the class's first case, and the rows before it.
func (t *tuner) serving(s *search, own []kernels.Choice) (kernels.Choice, []kernels.Choice, error) {
	rows, err := s.family.Choices(t.target, s.typ, own, "")
	if err != nil {
		return kernels.Choice{}, nil, err
	}
	for i, row := range rows {
		if s.takes(row) && row.Covers(s.cases[0].shape) {
			return row, rows[:i], nil
		}
	}
	return kernels.Choice{}, nil, kernels.ErrNoVariant
}

// with returns the tables with row before all others.
func (t *tuner) with(s *search, row kernels.Choice) Tables {
	tables := maps.Clone(t.tables)
	tables[s.family.Name] = slices.Concat([]kernels.Choice{row}, tables[s.family.Name])
	return tables
}

// keep writes row to the file, and makes it the incumbent.
func (t *tuner) keep(s *search, row kernels.Choice, gain float64) error {
	if err := t.store.put(s.family, row); err != nil {
		return err
	}
	if changed := changes(s.best, row); len(changed) > 0 {
		s.moved = changed[0]
	}
	s.best, s.Change, s.Gain = row, difference(s.first, row), s.Gain*gain
	t.tables = t.with(s, row)
	rig, err := t.bench.Open(t.tables)
	if err != nil {
		return err
	}
	t.incumbent, rig = rig, t.incumbent
	return rig.Close()
}

// changes returns the parameters of b that a lacks, or has with another value.
func changes(a, b kernels.Choice) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(b.Params)), func(name string) bool {
		return a.Variant == b.Variant && a.Params[name] == b.Params[name]
	})
}

func difference(a, b kernels.Choice) string {
	if a.Variant != b.Variant {
		return b.String()
	}
	parts := changes(a, b)
	for i, name := range parts {
		parts[i] = fmt.Sprintf("%s=%d", name, b.Params[name])
	}
	if len(parts) == 0 {
		return "the same parameters"
	}
	return strings.Join(parts, " ")
}
