package bench

import (
	"math"
	"unsafe"

	"github.com/clnum/clnum/bench/internal/parallel"
	"github.com/clnum/clnum/bench/internal/peer"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

// problem describes the work of one case to everything that does it or judges it.
type problem struct {
	spec
	operands []operand // The last receives the result.
	updates  bool      // The last is read as well.
	work     float64   // Operations or bytes, for the rate.
	unit     string    // What 1e9 of work a second is called.

	// onDevice readies clnum's call. If it is nil, clnum's call is gonum's under clnum.Use.
	onDevice func(s *device.Stream, operands []engine.View) (call, release func() error, err error)
	// gonum readies gonum's call, which goes through whichever BLAS is installed.
	gonum func(operands data) (call func())
	// lighter, if set, is a part of the work that gonum is timed on, since the whole would take it too long.
	lighter *spec
	peer    peer.Routine
	// judge compares a result with the reference for the operands as they were before the call.
	judge func(operands data, result []byte) Accuracy
}

// operand is a row-major array.
type operand struct {
	typ   kernels.Type
	shape []int
}

func (o operand) bytes() int { return int(product(o.shape)) * o.typ.Size() }

func (p *problem) last() int { return len(p.operands) - 1 }

// data holds the elements of each operand.
type data [][]byte

// values sees bytes as the elements that they hold.
func values[T kernels.Element](b []byte) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/kernels.TypeOf[T]().Size())
}

func array[T kernels.Element](v engine.View) device.Array[T] {
	return device.Array[T](engine.ArrayOf[T](v))
}

// generate returns Gaussian inputs, the same on every run. An output is NaN, so that an unwritten element shows.
func (p *problem) generate() data {
	d := make(data, len(p.operands))
	for i, op := range p.operands {
		d[i] = make([]byte, op.bytes())
		switch {
		case i == p.last() && !p.updates:
			poison(d[i])
		case op.typ.IsDouble():
			fillGaussian(values[float64](d[i]), i)
		default:
			fillGaussian(values[float32](d[i]), i)
		}
	}
	return d
}

func fillGaussian[R float32 | float64](x []R, operand int) {
	const chunk = 1 << 15
	parallel.Each(engine.CeilDiv(len(x), chunk), func(i int) {
		part := x[i*chunk : min(len(x), (i+1)*chunk)]
		copy(part, scalars.Gaussian[R](uint64(operand)<<32|uint64(i), len(part)))
	})
}

// poison sets every bit, which is NaN in either precision.
func poison(b []byte) {
	words := values[uint32](b)
	parallel.Ranges(len(words), func(from, to int) {
		for i := from; i < to; i++ {
			words[i] = math.MaxUint32
		}
	})
}
