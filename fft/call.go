package fft

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/clnum/clnum/internal/engine"
)

var errOverlap = errors.New("dst: it shares elements with src without being the same view")

// call is one use of a plan.
type call struct {
	turn     sync.Locker // If not nil, it is held while work is queued, but not while kernels are built.
	dst, src engine.View
	inverse  bool
	spectrum *engine.Buffer
}

func (k *call) views() [2]engine.Operand {
	return [...]engine.Operand{{Name: "dst", View: &k.dst}, {Name: "src", View: &k.src}}
}

func (k *call) checkViews(s *engine.Stream) error {
	views := k.views()
	return s.Check(views[:]...)
}

// resultAndSignal returns the views that a forward call would write and read.
func (k *call) resultAndSignal() (result, signal *engine.View) {
	if k.inverse {
		return &k.src, &k.dst
	}
	return &k.dst, &k.src
}

// checkStream takes a stream that is not nil.
func (c *core) checkStream(s *engine.Stream) error {
	if s.Device() == c.dev {
		return nil
	}
	return fmt.Errorf("the plan belongs to another device (%s), not to the stream's (%s)", c.dev.Name, s.Device().Name)
}

// check returns an error unless the plan can serve k.
func (c *core) check(s *engine.Stream, k *call) (inPlace bool, err error) {
	if err := k.checkViews(s); err != nil {
		return false, err
	}
	if err := c.checkStream(s); err != nil {
		return false, err
	}
	dst, src := c.operands(k.inverse)
	for i, want := range [...]operand{dst, src} {
		if err := checkShapeOf(k.views()[i], want.shape); err != nil {
			return false, err
		}
	}
	if err := engine.CheckOutput("dst", &k.dst); err != nil {
		return false, err
	}
	result, signal := k.resultAndSignal()
	if c.coincide != nil && c.coincide(result, signal) {
		return true, nil
	}
	if overlap(result, signal) {
		return false, errOverlap
	}
	return false, nil
}

func checkShapeOf(op engine.Operand, shape []int) error {
	if slices.Equal(op.View.Shape[:op.View.Rank], shape) {
		return nil
	}
	return engine.Named(op.Name, fmt.Errorf("%w: it is %v, and the plan is for %v", engine.ErrShape, op.View.Dims(), shape))
}

// overlap is [engine.Overlap] for a result that may be complex where the signal is real.
func overlap(result, signal *engine.View) bool {
	if result.Buf.Type == signal.Buf.Type {
		return engine.Overlap(result, signal)
	}
	re := result.RealParts()
	im := re
	im.Offset++
	return engine.Overlap(&re, signal) || engine.Overlap(&im, signal)
}
