package bench

import (
	"slices"

	"github.com/clnum/clnum/bench/internal/peer"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

const bandwidthUnit = "GB/s"

// problem describes the work of one case to everything that does it or judges it.
type problem struct {
	spec
	operands []operand // The last receives the result.
	updates  bool      // The last is read as well.
	work     float64   // Operations or bytes, for the rate.
	unit     string    // What 1e9 of work a second is called.

	// paired says that the last operand is two outputs, which other libraries take as two operands.
	paired bool
	// peerConjugates lists the inputs that peers get conjugated.
	peerConjugates []int
	// lifespan, if not 0, is the number of calls after which the last operand must be restored.
	lifespan int
	// spoils lists the inputs that a call may overwrite too, and that are restored with the last operand.
	spoils []int
	// byproducts lists further outputs. Each contender leaves them in place of those operands, for the judge.
	byproducts []int

	// onDevice readies clnum's call. If it is nil, clnum's call is gonum's under clnum.Use.
	onDevice planner
	// gonum readies gonum's call, which goes through whichever BLAS is installed. It is nil if gonum has none.
	gonum func(operands data) (call func())
	// plain, if set, readies the loop that a Go programmer would write, for a routine that gonum lacks.
	plain func(operands data) (call func())
	// dropIn, if set, takes the place of gonum's call under clnum.Use.
	dropIn func(operands data) (call func())
	// lighter, if set, is a part of the work that gonum is timed on, since the whole would take it too long.
	lighter *spec
	peer    peer.Routine
	// collect, if set, runs off the clock, and puts among the operands what clnum's or gonum's last call returned.
	collect func(operands data)
	// tidy, if set, turns random operands into ones that the routine is defined for.
	tidy func(operands data)
	// judge compares a result with the reference for the operands as they were before the call.
	judge func(operands data, result []byte) Accuracy
	// judgeRival, if set, judges the other contenders, where they define the result differently. They must keep its bound.
	judgeRival func(operands data, result []byte) Accuracy
}

// planner readies a call on operands that are on a device. release may be nil.
type planner = func(s *device.Stream, operands []engine.View) (call, release func() error, err error)

// operand is a row-major array.
type operand struct {
	typ   kernels.Type
	shape []int
}

func (o operand) bytes() int { return int(product(o.shape)) * o.typ.Size() }

func totalBytes(operands ...operand) (bytes float64) {
	for _, op := range operands {
		bytes += float64(op.bytes())
	}
	return bytes
}

func (p *problem) last() int { return len(p.operands) - 1 }

// isOutput reports whether operand i is only written.
func (p *problem) isOutput(i int) bool {
	return i == p.last() && !p.updates || slices.Contains(p.byproducts, i)
}

// onSlices returns what readies clnum's call on Go slices.
func (p *problem) onSlices() func(operands data) (call func()) {
	if p.dropIn != nil {
		return p.dropIn
	}
	return p.gonum
}

// finish is collect, with result standing in for the last operand.
func (p *problem) finish(operands data, result []byte) {
	if p.collect != nil {
		p.collect(slices.Concat(operands[:p.last()], data{result}))
	}
}

// kernelType is the type for which a variant is chosen. Only one takes 16-bit operands as they are.
func (p *problem) kernelType(forced string) kernels.Type {
	if p.operands[0].typ.IsHalf() && forced != kernels.GemmHalf {
		return kernels.Float32
	}
	return p.operands[0].typ
}

// split returns the operands, or the result alone, as other libraries take them.
func (p *problem) split(d data) data {
	if !p.paired {
		return d
	}
	last := d[len(d)-1]
	return slices.Concat(d[:len(d)-1], data{last[:len(last)/2], last[len(last)/2:]})
}
