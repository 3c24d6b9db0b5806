package lapack

import (
	"cmp"
	"slices"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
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
	if err := r.check(w.stream()); err != nil {
		return refusal(r.name, err)
	}
	variant := "host"
	if d := w.stream().Device(); !d.IsHost() {
		if w.suite, w.err = suiteFor[T](d); w.err == nil {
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

func (r *routine) firstMatrices() []matrices {
	of := make([]matrices, len(r.operands))
	for i := range r.operands {
		v := &r.operands[i].View
		of[i] = matrices{buf: v.Buf, offset: v.Offset, column: v.Strides[v.Rank-1], count: 1, m: 1, n: v.Shape[v.Rank-1]}
		if r.operands[i].Axes == 2 {
			of[i].m, of[i].row = v.Shape[v.Rank-2], v.Strides[v.Rank-2]
		}
	}
	return of
}

// eachPart takes checked operands. It goes through the batch in row-major order, so that matrices keep their numbers.
func (r *routine) eachPart(do func(first int, of []matrices)) {
	last := &r.operands[len(r.operands)-1]
	shape, inner := last.View.Shape[:last.View.Rank-last.Axes], r.firstMatrices()
	for len(shape) > 0 && r.merge(inner, len(shape)-1) {
		shape = shape[:len(shape)-1]
	}
	parts := min(inner[0].count, 1)
	for _, extent := range shape {
		parts *= extent
	}
	for part := range parts {
		of, rest := slices.Clone(inner), part
		for axis, extent := range slices.Backward(shape) {
			for i := range of {
				of[i].offset += rest % extent * r.operands[i].View.Strides[axis]
			}
			rest /= extent
		}
		do(part*inner[0].count, of)
	}
}

// merge extends the batches over one more axis, if it goes on where each of them ends.
func (r *routine) merge(of []matrices, axis int) bool {
	extent := r.operands[0].View.Shape[axis]
	for i, a := range of {
		if extent > 1 && a.count > 1 && r.operands[i].View.Strides[axis] != a.count*a.next {
			return false
		}
	}
	for i := range of {
		if of[i].count == 1 {
			of[i].next = r.operands[i].View.Strides[axis]
		}
		of[i].count *= extent
	}
	return true
}

// worker does one call's work on one stream. It keeps the first error, after which its methods do nothing,
// so that an algorithm reads as its steps.
type worker[T Float] struct {
	s *device.Stream
	// suite is nil on the host.
	*suite
	err error

	first    int // The number of the first matrix in hand.
	failures []Failure
}

func (w *worker[T]) stream() *engine.Stream { return (*engine.Stream)(w.s) }

func (w *worker[T]) onHost() bool { return w.suite == nil }

// keep notes an error, and reports whether there has been none.
func (w *worker[T]) keep(err error) bool {
	w.err = cmp.Or(w.err, err)
	return w.err == nil
}

// outcome has, for each matrix in hand, the index at which it failed, or one of the constants below.
type outcome []int32

const (
	succeeded = -1
	settled   = -2 // It has not failed, and needs no more work.
)

// report notes the failures, and gives then, if set, each run of matrices that succeeded.
func (w *worker[T]) report(o outcome, then func(from, to int)) {
	for from, to := 0, 0; to <= len(o) && w.err == nil; to++ {
		if to < len(o) && o[to] == succeeded {
			continue
		}
		if then != nil && from < to {
			then(from, to)
		}
		if from = to + 1; to < len(o) && o[to] != settled {
			w.failures = append(w.failures, Failure{w.first + to, int(o[to])})
		}
	}
}

// fetch waits for a, and returns its elements in row-major order.
func fetch[E device.Element, T Float](w *worker[T], a matrices) []E {
	values := make([]E, a.count*a.m*a.n)
	if w.err == nil {
		w.keep(arrayOf[E](a).Download(w.s, values))
	}
	return values
}

// firstOnDiagonal finds each matrix's first diagonal element that is bad.
func (w *worker[T]) firstOnDiagonal(a matrices, bad func(T) bool) outcome {
	diagonals, k := fetch[T](w, a.diagonal()), min(a.m, a.n)
	o := make(outcome, a.count)
	for i := range o {
		o[i] = int32(slices.IndexFunc(diagonals[i*k:][:k], bad))
	}
	return o
}

func (w *worker[T]) firstZeros(a matrices) outcome {
	return w.firstOnDiagonal(a, func(x T) bool { return x == 0 })
}
