package tune

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/clnum/clnum/kernels"
)

// The terms on which a candidate replaces the incumbent. Ratios are of its speed to the incumbent's.
const (
	hopeless   = 0.8  // In two timings of any case, this ends the first look.
	leastGain  = 1.03 // Over a class's cases.
	worstCase  = 0.93 // No case may lose more, since it stands for many shapes.
	rounds     = 5    // Of a rematch.
	lostRounds = 1    // The most that noise excuses.
)

var errIncumbent = errors.New("the row in use fails")

// contest has a first look at a candidate, times again one that seems faster, and checks one that is. An error means that it
// is wrong or does not run, unless that is errStopped or errIncumbent.
func (t *tuner) contest(ctx context.Context, s *search, row kernels.Choice) (gain float64, won bool, err error) {
	candidate, err := t.bench.Open(t.with(s, row))
	if err != nil {
		return 0, false, err
	}
	defer func() {
		err = errors.Join(err, candidate.Close())
		won = won && err == nil
	}()
	var ratios []float64
	for _, c := range s.cases {
		ratio, err := t.ratio(ctx, s, c.name, candidate, false)
		if err == nil && ratio < hopeless { // A second timing costs far less than the build that noise would waste.
			ratio, err = t.ratio(ctx, s, c.name, candidate, true)
		}
		if err != nil || ratio < hopeless {
			return ratio, false, err
		}
		ratios = append(ratios, ratio)
	}
	if gain = stat.GeometricMean(ratios, nil); gain < leastGain {
		return gain, false, nil
	}
	if gain, won, err = t.rematch(ctx, s, candidate); !won {
		return gain, false, err
	}
	if err := t.verify(ctx, s, row, candidate); err != nil {
		return 0, false, err
	}
	// Among hundreds of candidates, some that gain nothing win once on a busy machine.
	return t.rematch(ctx, s, candidate)
}

// rematch times the two by turns, so that a change in the machine's load meets both. The gain is over each case's
// median ratio.
func (t *tuner) rematch(ctx context.Context, s *search, candidate Rig) (gain float64, won bool, err error) {
	byCase, lost := make([][]float64, len(s.cases)), 0
	for round := 0; round < rounds && lost <= lostRounds; round++ {
		ratios, err := t.round(ctx, s, candidate, round%2 == 0)
		if err != nil {
			return 0, false, err
		}
		for i, ratio := range ratios {
			byCase[i] = append(byCase[i], ratio)
		}
		if stat.GeometricMean(ratios, nil) <= 1 {
			lost++
		}
	}
	var medians []float64
	for _, ratios := range byCase {
		medians = append(medians, median(ratios))
	}
	gain = stat.GeometricMean(medians, nil)
	return gain, lost <= lostRounds && gain >= leastGain && slices.Min(medians) >= worstCase, nil
}

func median(values []float64) float64 {
	slices.Sort(values)
	return stat.Quantile(0.5, stat.Empirical, values, nil)
}

func (t *tuner) round(ctx context.Context, s *search, rival Rig, rivalFirst bool) (ratios []float64, err error) {
	ratios = make([]float64, len(s.cases))
	for i, c := range s.cases {
		if ratios[i], err = t.ratio(ctx, s, c.name, rival, rivalFirst); err != nil {
			return nil, err
		}
	}
	return ratios, nil
}

// ratio returns the speed of rival over that of the incumbent, on one case.
func (t *tuner) ratio(ctx context.Context, s *search, name string, rival Rig, rivalFirst bool) (float64, error) {
	var ours, theirs Sample
	for _, rivalsTurn := range []bool{rivalFirst, !rivalFirst} {
		err := t.stopped(ctx)
		if err != nil {
			return 0, err
		}
		if rivalsTurn {
			theirs, err = rival.Time(name, AsRouted)
		} else if ours, err = t.incumbent.Time(name, AsRouted); err != nil {
			return 0, fmt.Errorf("%w on %s: %w", errIncumbent, name, err)
		}
		if err != nil {
			return 0, fmt.Errorf("%s: %w", name, err)
		}
	}
	if s.measure != nil && ours.Offloaded == theirs.Offloaded {
		return 1, nil // Thresholds only choose the route, so the rest is noise.
	}
	return ours.Seconds / theirs.Seconds, nil
}

// verify checks the timed cases, and then the ragged ones, for which the row is given every shape.
func (t *tuner) verify(ctx context.Context, s *search, row kernels.Choice, candidate Rig) error {
	for _, c := range s.cases {
		if err := t.check(ctx, candidate, c.name); err != nil {
			return err
		}
	}
	row.Min, row.Max = kernels.Bounds{}, kernels.Bounds{}
	unbounded, err := t.bench.Open(t.with(s, row))
	if err != nil {
		return err
	}
	for _, name := range s.ragged {
		if err = t.check(ctx, unbounded, name); err != nil {
			break
		}
	}
	return errors.Join(err, unbounded.Close())
}

func (t *tuner) check(ctx context.Context, rig Rig, name string) error {
	if err := t.stopped(ctx); err != nil {
		return err
	}
	if err := rig.Check(name); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// measureGain times the incumbent afresh beside the row that the run began with, since the timings that chose it
// flatter it. If that cannot be finished, they stand.
func (t *tuner) measureGain(ctx context.Context, s *search) {
	first, err := t.bench.Open(t.with(s, s.first))
	if err != nil {
		return
	}
	defer first.Close()
	gains := make([]float64, rounds)
	for i := range gains {
		ratios, err := t.round(ctx, s, first, i%2 == 0)
		if err != nil {
			return
		}
		gains[i] = 1 / stat.GeometricMean(ratios, nil)
	}
	s.Gain = median(gains)
}
