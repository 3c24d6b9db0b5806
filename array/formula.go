package array

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// The limits of one expression, which keep its kernel quick to compile and its arguments few. For more, assign a part
// of it to an array first.
const (
	MaxOperations = 1024 // Of every kind, loads and constants among them.
	MaxArrays     = 16   // Different views, and uses of [Index] and [Take].
	MaxConstants  = 64   // Uses of [Const], by the caller or by a function such as [Expr.Scale].
)

// formula is an expression laid out in the order of its evaluation.
type formula struct {
	steps     []step
	views     []engine.View
	constants []engine.Arg
	shape     []int // Of all the views, broadcast together.
}

type step struct {
	*node
	from    [3]int // The steps that give its inputs.
	operand int    // Its place among the views or the constants.
}

var (
	errNoExpr  = errors.New("the zero value is no expression")
	errTooLong = fmt.Errorf("an expression has at most %d operations", MaxOperations)
)

func parse(root *node) (*formula, error) {
	const room = 32
	p := parser{formula: &formula{steps: make([]step, 0, room)}, seen: make(map[*node]int, room)}
	_, err := p.visit(root)
	return p.formula, err
}

type parser struct {
	*formula
	seen    map[*node]int
	visited int
}

func (p *parser) visit(n *node) (int, error) {
	if at, ok := p.seen[n]; ok {
		return at, nil
	}
	// Routines add a few nodes to an expression that is within the limit, so this only stops a runaway.
	switch p.visited++; {
	case n == nil:
		return 0, errNoExpr
	case n.err != nil:
		return 0, n.err
	case p.visited > 4*MaxOperations:
		return 0, errTooLong
	}
	st := step{node: n}
	for i, in := range n.in {
		var err error
		if st.from[i], err = p.visit(in); err != nil {
			return 0, err
		}
	}
	switch {
	case n.constant != nil:
		st.operand, p.constants = len(p.constants), append(p.constants, *n.constant)
	case n.view != nil:
		if err := p.addView(&st); err != nil {
			return 0, err
		}
	}
	p.seen[n], p.steps = len(p.steps), append(p.steps, st)
	return len(p.steps) - 1, nil
}

func (p *parser) addView(st *step) error {
	if st.operand = slices.Index(p.views, *st.view); st.operand >= 0 {
		return nil
	}
	st.operand, p.views = len(p.views), append(p.views, *st.view)
	var err error
	p.shape, err = broadcast(p.shape, st.view.Shape[:st.view.Rank])
	return err
}

// broadcast returns the shape that two shapes both repeat to fill.
func broadcast(a, b []int) ([]int, error) {
	long, short := a, b
	if len(a) < len(b) {
		long, short = b, a
	}
	shape, count := slices.Clone(long), 1
	for axis := range shape {
		if i := axis - (len(long) - len(short)); i >= 0 && short[i] != 1 {
			if shape[axis] != 1 && shape[axis] != short[i] {
				return nil, fmt.Errorf("%w: %v and %v do not broadcast together", device.ErrShape, a, b)
			}
			shape[axis] = short[i]
		}
		if shape[axis] > math.MaxInt/2/count {
			return nil, fmt.Errorf("%w: %v and %v broadcast to too many elements to count", device.ErrShape, a, b)
		}
		count *= max(shape[axis], 1)
	}
	return shape, nil
}

func product(shape []int) int {
	n := 1
	for _, extent := range shape {
		n *= extent
	}
	return n
}

func (f *formula) last() *step { return &f.steps[len(f.steps)-1] }

func (f *formula) result() kernels.Type { return f.last().typ }

// written returns the view that the last step stores to, or -1.
func (f *formula) written() int {
	if last := f.last(); last.writes {
		return last.operand
	}
	return -1
}
