package lapack

import (
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// routine describes one call of an exported function.
type routine struct {
	name     string
	options  error // What is wrong with its options, if anything.
	operands []args.Array

	// rule, if set, returns the rule that the operands' shapes break beyond what their letters say, or "".
	rule func(of []matrices) string
	// contents, if set, checks the elements of an input, once all else has passed.
	contents func() error
	// failure makes the error for matrices that fail. A routine in which none can has no need of it.
	failure func([]Failure) error
}

// call checks the operands, of which the last sets the batch, and gives do the parts that together cover it.
// That is one part, unless the batch axes fail to step as one.
func call[T Float](s *device.Stream, r routine, do func(w *worker[T], of []matrices)) error {
	w := &worker[T]{s: s}
	defer args.Begin(w.stream(), "lapack", r.name, r.operands)()
	if err := r.check(w.stream()); err != nil {
		return refusal(r.name, err)
	}
	variant := "host"
	if d := w.stream().Device(); !d.IsHost() {
		if w.suite, w.err = suiteFor[T](d, kernels.Factor, kernels.FactorProgram); w.err == nil {
			variant = w.variant
		}
	}
	r.eachPart(func(first int, of []matrices) {
		if w.first = first; w.err == nil {
			do(w, of)
		}
	})
	if w.err == nil {
		w.err = w.stream().Submit(variant)
	}
	if w.err == nil && len(w.failures) > 0 {
		w.err = r.failure(w.failures)
	}
	return refusal(r.name, w.err)
}

// measure is [call] for a routine that takes one matrix, with no batch, and returns a number.
func measure[T Float](s *device.Stream, name string, options error, a args.Array, do func(*worker[T], matrices) float64) (x float64, err error) {
	if options == nil && a.View.Err() == nil && a.View.Rank != 2 {
		options = args.Mismatch([]args.Array{a}, "it must be one matrix")
	}
	err = call(s, routine{name: name, options: options, operands: []args.Array{a}}, func(w *worker[T], of []matrices) { x = do(w, of[0]) })
	if err != nil {
		return 0, err
	}
	return x, nil
}

// rightSide describes an output matrix. One with a single axis is a column.
func rightSide[T Float](name string, b device.Array[T], sizes string) args.Array {
	if v := engine.Array[T](b).View(); v.Rank == 1 {
		b = b.Reshape(v.Shape[0], 1)
	}
	return args.Out(name, b, sizes)
}

func (r *routine) check(s *engine.Stream) error {
	if r.options != nil {
		return r.options
	}
	if _, err := args.Check(s, r.operands, false); err != nil {
		return err
	}
	if r.rule != nil {
		if broken := r.rule(r.firstMatrices()); broken != "" {
			return args.Mismatch(r.operands, broken)
		}
	}
	if r.contents != nil {
		return r.contents()
	}
	return nil
}
