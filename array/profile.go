package array

import (
	"slices"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// operand is an argument of a routine: an array, or else an expression.
type operand struct {
	view engine.View
	root *node
}

func arrayOperand[T device.Element](a device.Array[T]) operand { return operand{view: args.View(a)} }

func (n *node) operand() operand { return operand{root: n} }

// begin is [engine.Stream.Begin] for a routine with these operands. A view that appears twice counts once.
func begin(s *engine.Stream, routine string, operands []operand) (end func()) {
	var views []engine.View
	if s.Recorded() {
		for i := range operands {
			for _, v := range operands[i].views() {
				if !slices.ContainsFunc(views, func(w engine.View) bool { return engine.Same(&v, &w) }) {
					views = append(views, v)
				}
			}
		}
	}
	return s.Begin("array", routine, views...)
}

func (op *operand) views() (views []engine.View) {
	if op.root == nil {
		return []engine.View{op.view}
	}
	f, _ := parse(op.root) // The routine reports any error.
	for _, st := range f.steps {
		if st.table != nil {
			views = append(views, *st.table)
		} else if st.view != nil {
			views = append(views, *st.view)
		}
	}
	return views
}

// newResult allocates the array that a routine returns, and counts it among the operands.
func newResult[T device.Element](s *engine.Stream, shape ...int) (engine.View, error) {
	t := kernels.TypeOf[T]()
	v, err := s.Alloc(t, shape...)
	if err == nil {
		s.Count(v.Len()*t.Size(), 0)
	}
	return v, err
}
