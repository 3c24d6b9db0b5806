package bench

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"sync/atomic"

	"github.com/clnum/clnum/bench/internal/parallel"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

// Accuracy says how far a result lies from its reference. Large results are judged on a sample.
type Accuracy struct {
	// Error is ‖result − reference‖ / ‖reference‖ in the 2-norm.
	Error Number `json:"error"`
	// Worst is the largest error in the terms that the routine promises, and Bound is the promise. For a product they
	// apply to each element, relative to |α||A||B| + |β||C|. For a transform they apply to each signal.
	Worst Number `json:"worst"`
	Bound Number `json:"bound"`

	fault error // What is wrong, where no number says it.
}

// Number is a float64 that JSON shows as null when it is not finite.
type Number float64

// MarshalJSON implements [json.Marshaler].
func (n Number) MarshalJSON() ([]byte, error) {
	if !scalars.Finite(float64(n)) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(n))
}

var (
	unknownAccuracy  = Accuracy{Error: Number(math.NaN()), Worst: Number(math.NaN()), Bound: Number(math.NaN())}
	errNotFinite     = errors.New("the result holds NaN or Inf")
	errOtherTriangle = errors.New("the other triangle has changed")
	errWrongIndex    = errors.New("the index is wrong")
)

// halfTheDigits is the relative error past which a result is wrong by any standard.
func halfTheDigits(typ kernels.Type) float64 { return math.Sqrt(roundoff(typ)) }

// err says how a result breaks its promise, if it does.
func (a Accuracy) err() error {
	switch {
	case a.fault != nil:
		return a.fault
	case !scalars.Finite(float64(a.Worst)) || !scalars.Finite(float64(a.Error)):
		return errNotFinite
	case a.Worst > a.Bound:
		return fmt.Errorf("an error of %.2g exceeds the bound of %.2g", a.Worst, a.Bound)
	}
	return nil
}

func exactIf(right bool, fault error) Accuracy {
	if right {
		return Accuracy{}
	}
	return Accuracy{Error: 1, Worst: 1, fault: fault}
}

// tally holds the 2-norms of some errors and of their elements, and the worst error over its terms' magnitudes.
type tally struct{ miss, norm, worst float64 }

func accuracyOf(tallies []tally, bound float64) Accuracy {
	var all tally
	for _, t := range tallies {
		all = tally{math.Hypot(all.miss, t.miss), math.Hypot(all.norm, t.norm), max(all.worst, t.worst)}
	}
	if all.norm == 0 { // A result of zeros is exact, or wholly wrong.
		all.miss, all.norm = math.Ceil(min(all.worst, 1)), 1
	}
	return Accuracy{Error: Number(all.miss / all.norm), Worst: Number(all.worst), Bound: Number(bound)}
}

// assess is p.judge, with a search of the whole result for what a sample could miss: an element that was never written.
func (p *problem) assess(operands data, result []byte) Accuracy {
	a := p.judge(operands, result)
	if !allFinite(p.operands[p.last()].typ, result) {
		a.Error, a.Worst = Number(math.NaN()), Number(math.NaN())
	}
	return a
}

func allFinite(typ kernels.Type, b []byte) bool {
	switch typ {
	case kernels.Float32, kernels.Complex64:
		return noneHas(values[uint32](b), 0xff<<23)
	case kernels.Float64, kernels.Complex128:
		return noneHas(values[uint64](b), 0x7ff<<52)
	case kernels.Float16:
		return noneHas(values[uint16](b), 0x1f<<10)
	case kernels.BFloat16:
		return noneHas(values[uint16](b), 0xff<<7)
	}
	return true
}

// noneHas reports whether no word has all the bits of exponent set.
func noneHas[W uint16 | uint32 | uint64](words []W, exponent W) bool {
	var found atomic.Bool
	parallel.Ranges(len(words), func(from, to int) {
		for _, w := range words[from:to] {
			if w&exponent == exponent {
				found.Store(true)
				return
			}
		}
	})
	return !found.Load()
}

// roundoff is [kernels.Type.Roundoff], for the types of 16 bits too.
func roundoff(t kernels.Type) float64 {
	switch t {
	case kernels.Float16:
		return 0x1p-11
	case kernels.BFloat16:
		return 0x1p-8
	}
	return t.Roundoff()
}
