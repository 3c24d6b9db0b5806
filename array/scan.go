package array

import (
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
)

// CumSum computes dst[i] = x[0] + ... + x[i] along an axis of dst. x is broadcast to dst, and may read it as in [Assign].
// For sums from the end, reverse the views.
//
// Terms are grouped as in [Sum], so in floating point a total of positive terms may be a rounding below the one before it.
func CumSum[T Number](s *device.Stream, dst device.Array[T], x Expr[T], axis int) error {
	return running("CumSum", s, dst, x, axis, addition[T](), false)
}

// ExclusiveSum is [CumSum] without each element's own term: dst[0] = 0, and dst[i] = x[0] + ... + x[i-1].
func ExclusiveSum[T Number](s *device.Stream, dst device.Array[T], x Expr[T], axis int) error {
	return running("ExclusiveSum", s, dst, x, axis, addition[T](), true)
}

// CumProduct is [CumSum] for products.
func CumProduct[T Number](s *device.Stream, dst device.Array[T], x Expr[T], axis int) error {
	return running("CumProduct", s, dst, x, axis, multiplication[T](), false)
}

// CumMin is [CumSum] for the least element so far, in the sense of [Min].
func CumMin[T Ordered](s *device.Stream, dst device.Array[T], x Expr[T], axis int) error {
	return running("CumMin", s, dst, x, axis, minimum[T](), false)
}

// CumMax is [CumSum] for the greatest element so far, in the sense of [Max].
func CumMax[T Ordered](s *device.Stream, dst device.Array[T], x Expr[T], axis int) error {
	return running("CumMax", s, dst, x, axis, maximum[T](), false)
}

func running[T Number](routine string, s *device.Stream, dst device.Array[T], x Expr[T], axis int, op operator[T], exclusive bool) error {
	return call(routine, s, func(s *engine.Stream) error {
		v := args.View(dst)
		f, err := checkElementwise(s, &v, x)
		if err != nil {
			return err
		}
		marked, err := checkAxes("dst", v.Shape[:v.Rank], axis)
		if err != nil {
			return err
		}
		return scan(s, v, f, marked, op, exclusive)
	}, arrayOperand(dst), x.operand())
}

// scan reads its input twice if the axis has several slices: for their totals, and then to carry on from those.
// So no work-group waits for another, and the order of the terms is fixed.
func scan[T Number](s *engine.Stream, dst engine.View, f *formula, marked axisSet, op operator[T], exclusive bool) error {
	if dst.Len() == 0 {
		return nil
	}
	p, err := newPass(s, scanKernel, f, newSpace(dst.Shape[:dst.Rank], marked, f, dst), op.code)
	if err != nil {
		return err
	}
	var carries engine.View
	if p.slices() > 1 {
		if carries, err = p.perSlice(s, f.result(), p.slices()); err != nil {
			return err
		}
		defer carries.Buf.Release()
		if err := findCarries(p, carries, op); err != nil {
			return err
		}
	}
	if p.kernel == nil {
		return scanOnHost(p, &carries, op, exclusive)
	}
	args := append(p.output(p.dst()), engine.Value(op.identity), engine.In(carries.Buf))
	return p.launch(append(p.layout(args, &carries), engine.Bool(exclusive))...)
}

// findCarries computes the total of all that comes before each line of p.
func findCarries[T Number](p *pass, carries engine.View, op operator[T]) error {
	if err := foldLines(p, &carries, op); err != nil {
		return err
	}
	return scanInPlace(p.s, carries, op, true)
}

// foldLines stores in dst the total of each line of a pass that runs another kernel.
func foldLines[T Number](p *pass, dst *engine.View, op operator[T]) error {
	totals, err := newPass(p.s, foldKernel, p.formula, p.space, op.code)
	if err != nil {
		return err
	}
	totals.span = p.span
	return fold(totals, dst, op)
}

// scanInPlace scans v along axis 0.
func scanInPlace[T Number](s *engine.Stream, v engine.View, op operator[T], exclusive bool) error {
	f, err := parse(load[T](v).node)
	if err != nil {
		return err
	}
	return scan(s, v, f, axisSet{true}, op, exclusive)
}

func scanOnHost[T Number](p *pass, carries *engine.View, op operator[T], exclusive bool) error {
	out, err := engine.HostData[T](p.dst().Buf)
	var carried []T
	if err == nil && carries.Buf != nil {
		carried, err = engine.HostData[T](carries.Buf)
	}
	if err != nil {
		return err
	}
	return p.eachLine(func(l *line, values []T) {
		before, total := op.identity, op.identity
		if carried != nil {
			before = carried[l.total(carries)]
		}
		at, step := l.start(p.dst()), p.dst().Strides[0]
		for i, v := range values {
			next := op.apply(total, v)
			if !exclusive {
				total = next
			}
			out[at+i*step], total = op.apply(before, total), next
		}
	})
}
