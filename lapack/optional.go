package lapack

import (
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
)

// optional is an output that the zero Array declines.
type optional int

const declined optional = -1

func want[T Float](operands *[]args.Array, name string, a device.Array[T], sizes string) optional {
	if a == (device.Array[T]{}) {
		return declined
	}
	*operands = append(*operands, args.Out(name, a, sizes))
	return optional(len(*operands) - 1)
}

// of returns the output among a call's matrices. One that was declined is empty.
func (o optional) of(all []matrices) matrices {
	if o == declined {
		return matrices{}
	}
	return all[o]
}
