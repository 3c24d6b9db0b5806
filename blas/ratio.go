package blas

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/internal/scalars"
)

// Ratio is the factor Const·Num/Den, worked out on the device when the routine
// runs. So a result of [DotTo] or [Nrm2To] can be used without waiting for it.
//
// Num and Den hold one element each, and one that is left out counts as 1.
// If Const·Num is 0 the factor is 0 whatever Den is, so that an iteration which
// has converged stays where it is.
type Ratio[T Scalar] struct {
	Const    T
	Num, Den device.Array[T]
}

// AxpbyRatio is [Axpby] with factors from the device.
func AxpbyRatio[T Scalar](s *device.Stream, alpha Ratio[T], x device.Array[T], beta Ratio[T], y device.Array[T]) error {
	m, result := sum(alpha.Const, beta.Const), out("y", y, "")
	err := cmp.Or(m.take(s, 0, in("alpha.Num", alpha.Num, ""), result), m.take(s, 1, in("alpha.Den", alpha.Den, ""), result),
		m.take(s, 2, in("beta.Num", beta.Num, ""), result), m.take(s, 3, in("beta.Den", beta.Den, ""), result))
	if err != nil {
		return refusal("AxpbyRatio", err)
	}
	return callMap("AxpbyRatio", s, m, in("x", x, ""), result)
}

// ScalRatio is [Scal] with a factor from the device.
func ScalRatio[T Scalar](s *device.Stream, alpha Ratio[T], x device.Array[T]) error {
	m, result := mapping{op: opScale, alpha: scalars.Wide(alpha.Const)}, out("x", x, "")
	err := cmp.Or(m.take(s, 0, in("alpha.Num", alpha.Num, ""), result), m.take(s, 1, in("alpha.Den", alpha.Den, ""), result))
	if err != nil {
		return refusal("ScalRatio", err)
	}
	return callMap("ScalRatio", s, m, result)
}

// take checks one element of a ratio, and puts it in its place.
func (m *mapping) take(s *device.Stream, place int, part, result operand) error {
	v := &part.View
	if *v == (engine.View{}) {
		return nil
	}
	if err := (*engine.Stream)(s).Check(engine.Operand{Name: part.Name, View: v}); err != nil {
		return err
	}
	if v.Len() != 1 {
		return engine.Named(part.Name, fmt.Errorf("%w: it is %v, and must have one element", device.ErrShape, v.Dims()))
	}
	if result.View.Err() == nil && engine.Overlap(&result.View, v) {
		return engine.Named(result.Name, errors.New("it shares elements with "+part.Name))
	}
	m.ratios[place] = matrix{buf: v.Buf, offset: v.Offset, conj: v.Conj}
	return nil
}
