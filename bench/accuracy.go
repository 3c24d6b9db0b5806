package bench

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"sync/atomic"

	"github.com/clnum/clnum/bench/internal/parallel"
)

// Accuracy says how far a result lies from its reference. Large results are judged on a sample.
type Accuracy struct {
	// Error is ‖result − reference‖ / ‖reference‖ in the 2-norm.
	Error Number `json:"error"`
	// Worst is the largest error in the terms that the routine promises, and Bound is the promise. For a product they
	// apply to each element, relative to |α||A||B| + |β||C|. For a transform they apply to each signal.
	Worst Number `json:"worst"`
	Bound Number `json:"bound"`
}

// Number is a float64 that JSON shows as null when it is not finite.
type Number float64

// MarshalJSON implements [json.Marshaler].
func (n Number) MarshalJSON() ([]byte, error) {
	if !finite(float64(n)) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(n))
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

var (
	unknownAccuracy = Accuracy{Number(math.NaN()), Number(math.NaN()), Number(math.NaN())}
	errNotFinite    = errors.New("the result holds NaN or Inf")
)

// err says how a result breaks its promise, if it does.
func (a Accuracy) err() error {
	switch {
	case !finite(float64(a.Worst)) || !finite(float64(a.Error)):
		return errNotFinite
	case a.Worst > a.Bound:
		return fmt.Errorf("an error of %.2g exceeds the bound of %.2g", a.Worst, a.Bound)
	}
	return nil
}

// assess is p.judge, with a search of the whole result for what a sample could miss: an element that was never written.
func (p *problem) assess(operands data, result []byte) Accuracy {
	a := p.judge(operands, result)
	double := p.operands[p.last()].typ.IsDouble()
	if double && !allFinite(values[float64](result)) || !double && !allFinite(values[float32](result)) {
		a.Error, a.Worst = Number(math.NaN()), Number(math.NaN())
	}
	return a
}

func allFinite[R float32 | float64](x []R) bool {
	var found atomic.Bool
	parallel.Ranges(len(x), func(from, to int) {
		for _, v := range x[from:to] {
			if !finite(float64(v)) {
				found.Store(true)
				return
			}
		}
	})
	return !found.Load()
}
