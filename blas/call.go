package blas

import (
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// operand is an array argument of a routine.
type operand = args.Array

func in[T device.Element](name string, a device.Array[T], sizes string) operand {
	return args.In(name, a, sizes)
}

func out[T device.Element](name string, a device.Array[T], sizes string) operand {
	return args.Out(name, a, sizes)
}

// job is a batch of a routine's work, on operands that have passed their checks.
type job struct {
	s *engine.Stream
	kernels.Shape
	of [maxOperands]matrix // In the order of the operands.
}

const maxOperands = 3

// call checks the operands, of which the last is an output, and gives do the
// jobs that together cover its batch. That is one job, unless the batch axes
// fail to step as one. An empty output has none.
func call(routine string, s *device.Stream, do func(job) error, operands ...operand) error {
	return callInPlace(routine, s, do, false, operands...)
}

// callInPlace is [call]. If inPlace, an input may be the very same view as an output.
func callInPlace(routine string, s *device.Stream, do func(job) error, inPlace bool, operands ...operand) error {
	j := job{s: (*engine.Stream)(s)}
	defer args.Begin(j.s, "blas", routine, operands)()
	err := j.check(operands, inPlace)
	if err == nil && operands[len(operands)-1].View.Len() > 0 {
		w := walkOf(operands)
		w.longestFirst()
		j.Batch = w.axes[0].extent
		err = w.each(1, func(of [maxOperands]matrix) error {
			for i := range of {
				of[i].batch = w.axes[0].strides[i]
			}
			j.of = of
			return do(j)
		})
	}
	return finish(routine, j.s, err)
}

// finish starts the work that a routine has queued, or puts its name before its error.
func finish(routine string, s *engine.Stream, err error) error { return s.Finish("blas", routine, err) }

func refusal(routine string, err error) error { return engine.Refusal("blas", routine, err) }

// check finds the sizes, and broadcasts each input to the batch of the last operand.
func (j *job) check(operands []operand, inPlace bool) (err error) {
	j.Shape, err = args.Check(j.s, operands, inPlace)
	return err
}
