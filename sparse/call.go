package sparse

import (
	"cmp"
	"errors"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
)

// check returns an error unless a and the dense operands are usable on s, and the last of those can be written.
// Shapes are left to the caller.
func (a *CSR[T]) check(s *engine.Stream, dense ...args.Array) error {
	if a == nil {
		return errors.New("a: the matrix is nil")
	}
	err := s.Check(engine.Operand{Name: "a", View: &a.values})
	for i := range dense {
		err = cmp.Or(err, s.Check(engine.Operand{Name: dense[i].Name, View: &dense[i].View}))
	}
	if err != nil || len(dense) == 0 {
		return err
	}
	out := &dense[len(dense)-1]
	if engine.Overlap(&out.View, &a.values) {
		return engine.Named(out.Name, errors.New("it shares elements with a"))
	}
	for i := range len(dense) - 1 {
		if engine.Overlap(&out.View, &dense[i].View) {
			return engine.Named(out.Name, errors.New("it shares elements with "+dense[i].Name))
		}
	}
	return engine.CheckOutput(out.Name, &out.View)
}

// mismatch returns the error for dense operands whose shapes do not suit a.
func (a *CSR[T]) mismatch(why string, dense ...args.Array) error {
	matrix := args.Array{Name: "a", View: engine.View{Rank: 2, Shape: [engine.MaxRank]int{a.rows, a.cols}}}
	return args.Mismatch(append([]args.Array{matrix}, dense...), why)
}

// begin opens a call for the profiler, on a, which may be nil, and these dense operands.
func (a *CSR[T]) begin(s *device.Stream, routine string, dense ...args.Array) (end func()) {
	if a != nil && (*engine.Stream)(s).Recorded() {
		dense = append([]args.Array{{View: a.starts}, {View: a.columns}, {View: a.values}}, dense...)
	}
	return args.Begin((*engine.Stream)(s), "sparse", routine, dense)
}

// beginNew opens a call that makes a matrix, whose bytes [assemble] counts.
func beginNew(s *device.Stream, routine string) (end func()) {
	return (*engine.Stream)(s).Begin("sparse", routine)
}

func refusal(routine string, err error) error { return engine.Refusal("sparse", routine, err) }
