package array

import (
	"fmt"
	"slices"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
)

// Sum computes the sums of x along the given axes, or along all if none is given. dst has the shape of x, with those
// axes either left out or of length 1, and shares no element with x.
//
// Sums are taken in T, so use [Expr.As] where integers could overflow. They start from 0, and are taken in blocks, so
// that the error stays small however many terms there are.
func Sum[T Number](s *device.Stream, dst device.Array[T], x Expr[T], axes ...int) error {
	return reduction("Sum", s, dst, x, axes, addition[T](), true)
}

// Product is [Sum] for products, which start from 1.
func Product[T Number](s *device.Stream, dst device.Array[T], x Expr[T], axes ...int) error {
	return reduction("Product", s, dst, x, axes, multiplication[T](), true)
}

// Min is [Sum] for the least elements. As with Go's min, any NaN gives NaN, and -0 is less than 0.
// The least of no elements is an error.
func Min[T Ordered](s *device.Stream, dst device.Array[T], x Expr[T], axes ...int) error {
	return reduction("Min", s, dst, x, axes, minimum[T](), false)
}

// Max is [Min] for the greatest elements.
func Max[T Ordered](s *device.Stream, dst device.Array[T], x Expr[T], axes ...int) error {
	return reduction("Max", s, dst, x, axes, maximum[T](), false)
}

// ArgMin computes the index of the first element that equals the [Min], or of the first NaN. Along several axes,
// the index counts through them in row-major order.
func ArgMin[T Ordered](s *device.Stream, dst device.Array[int64], x Expr[T], axes ...int) error {
	return extremeIndex("ArgMin", s, dst, x, axes, minimum[T]())
}

// ArgMax is [ArgMin] for the greatest elements.
func ArgMax[T Ordered](s *device.Stream, dst device.Array[int64], x Expr[T], axes ...int) error {
	return extremeIndex("ArgMax", s, dst, x, axes, maximum[T]())
}

func reduction[T Number](routine string, s *device.Stream, dst device.Array[T], x Expr[T], axes []int, op operator[T], mayBeEmpty bool) error {
	return call(routine, s, func(s *engine.Stream) error {
		v := args.View(dst)
		f, marked, err := checkReduction(s, &v, x.conjIf(v.Conj).node, axes, mayBeEmpty)
		if err != nil {
			return err
		}
		return reduce(s, v, f, marked, op)
	}, arrayOperand(dst), x.operand())
}

// extremeIndex finds the extremes, and then the least index that holds each.
func extremeIndex[T Ordered](routine string, s *device.Stream, dst device.Array[int64], x Expr[T], axes []int, op operator[T]) error {
	return call(routine, s, func(s *engine.Stream) error {
		v := args.View(dst)
		f, marked, err := checkReduction(s, &v, x.node, axes, false)
		if err != nil {
			return err
		}
		extremes, err := s.Alloc(x.typ, v.Shape[:v.Rank]...)
		if err != nil {
			return err
		}
		defer extremes.Buf.Close()
		if err := reduce(s, extremes, f, marked, op); err != nil {
			return err
		}
		found := Equal(x, load[T](extremes)).Or(IsNaN(x))
		last := Const(int64(product(f.shape)/max(v.Len(), 1) - 1))
		if f, err = parse(Where(found, position(f.shape, marked), last).node); err != nil {
			return err
		}
		return reduce(s, v, f, marked, minimum[int64]())
	}, arrayOperand(dst), x.operand())
}

// checkReduction gives dst the axes of x, with those that are reduced of length 1.
func checkReduction(s *engine.Stream, dst *engine.View, x *node, axes []int, mayBeEmpty bool) (*formula, axisSet, error) {
	f, err := checkInput(s, "x", x)
	if err != nil {
		return nil, axisSet{}, err
	}
	marked, err := checkAxes("x", f.shape, axes...)
	if err == nil {
		err = checkOutput(s, "dst", dst)
	}
	if err != nil {
		return nil, marked, err
	}
	kept, dropped := slices.Clone(f.shape), make([]int, 0, engine.MaxRank)
	for axis, extent := range f.shape {
		if marked[axis] = marked[axis] || len(axes) == 0; marked[axis] {
			kept[axis] = 1
		} else {
			dropped = append(dropped, extent)
		}
	}
	switch shape := dst.Shape[:dst.Rank]; {
	case !slices.Equal(shape, kept) && !slices.Equal(shape, dropped):
		return nil, marked, fmt.Errorf("%w: x is %v and dst is %v: dst must be %v or %v", device.ErrShape, f.shape, shape, dropped, kept)
	case !mayBeEmpty && dst.Len() > 0 && product(f.shape) == 0:
		return nil, marked, fmt.Errorf("%w: x is %v, and has no elements to choose from", device.ErrShape, f.shape)
	}
	*dst = dst.Reshape(kept...)
	return f, marked, checkApart("dst", dst, "x", f, false)
}

// reduce folds the longest marked axis, and then what that leaves. dst has length 1 on the marked axes.
func reduce[T Number](s *engine.Stream, dst engine.View, f *formula, marked axisSet, op operator[T]) error {
	if product(f.shape) == 0 {
		dst.Conj = false
		return assign(s, dst, Const(op.identity))
	}
	p, err := newPass(s, foldKernel, f, newSpace(f.shape, marked, f, dst), op.code)
	if err != nil {
		return err
	}
	if p.slices() == 1 && !slices.Contains(p.marked[1:], true) {
		return fold(p, p.dst(), op)
	}
	totals, err := p.perSlice(s, f.result(), p.slices())
	if err != nil {
		return err
	}
	defer totals.Buf.Release()
	if err := fold(p, &totals, op); err != nil {
		return err
	}
	if f, err = parse(load[T](totals).node); err != nil {
		return err
	}
	dst = *p.dst()
	dst.Rank, dst.Shape = totals.Rank, totals.Shape
	return reduce(s, dst, f, p.marked, op)
}

// fold stores the total of each line in dst, whose axis 0 counts slices.
func fold[T Number](p *pass, dst *engine.View, op operator[T]) error {
	if p.kernel != nil {
		return p.launch(append(p.output(dst), engine.Value(op.identity))...)
	}
	out, err := engine.HostData[T](dst.Buf)
	if err != nil {
		return err
	}
	return p.eachLine(func(l *line, values []T) {
		total := op.identity
		for _, v := range values {
			total = op.apply(total, v)
		}
		out[l.total(dst)] = total
	})
}
