package array

import (
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
)

// Assign computes dst = x in one kernel, with x broadcast to the shape of dst. x may read dst itself, but no other
// view that shares its elements.
func Assign[T device.Element](s *device.Stream, dst device.Array[T], x Expr[T]) error {
	return call("Assign", s, func(s *engine.Stream) error {
		v := args.View(dst)
		f, err := checkElementwise(s, &v, x)
		if err != nil {
			return err
		}
		return evaluate[T](s, v, v.Shape[:v.Rank], f)
	}, arrayOperand(dst), x.operand())
}

// Eval returns the elements of x in a new row-major array.
func Eval[T device.Element](s *device.Stream, x Expr[T]) (device.Array[T], error) {
	var v engine.View
	err := call("Eval", s, func(s *engine.Stream) error {
		f, err := checkInput(s, "x", x.node)
		if err != nil {
			return err
		}
		if v, err = newResult[T](s, f.shape...); err != nil {
			return err
		}
		return evaluate[T](s, v, f.shape, f)
	}, x.operand())
	return adopt[T](v, err)
}

// adopt returns a new array, or closes it if filling it failed.
func adopt[T device.Element](v engine.View, err error) (device.Array[T], error) {
	if err != nil {
		v.Buf.Close()
		return device.Array[T]{}, err
	}
	return args.Typed[T](v), nil
}

// assign is [Assign] for arguments that are known to be sound.
func assign[T device.Element](s *engine.Stream, dst engine.View, x Expr[T]) error {
	f, err := parse(x.conjIf(dst.Conj).node)
	if err != nil {
		return err
	}
	return evaluate[T](s, dst, dst.Shape[:dst.Rank], f)
}

// evaluate computes f at each element of a shape, and stores it in dst if that has a buffer.
func evaluate[T device.Element](s *engine.Stream, dst engine.View, shape []int, f *formula) error {
	if product(shape) == 0 {
		return nil
	}
	p, err := newPass(s, mapKernel, f, newSpace(shape, axisSet{}, f, dst), "")
	if err != nil {
		return err
	}
	if p.kernel != nil {
		return p.launch(p.output(p.dst())...)
	}
	if dst.Buf == nil {
		return p.eachLine(func(*line, []T) {})
	}
	out, err := engine.HostData[T](dst.Buf)
	if err != nil {
		return err
	}
	return p.eachLine(func(l *line, values []T) {
		copyStrided(out, l.start(p.dst()), p.dst().Strides[0], values, 0, 1, len(values))
	})
}
