package fft

import (
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
)

// Forward is [Plan.Forward] in one call. The device keeps the plans that such calls used last, so a repeat builds nothing.
func Forward[T Complex](s *device.Stream, dst, src device.Array[T], opts ...Option) error {
	return from("Forward", complexCall(s, call{dst: args.View(dst), src: args.View(src)}, opts))
}

// Inverse is [Plan.Inverse] in one call, as [Forward] is.
func Inverse[T Complex](s *device.Stream, dst, src device.Array[T], opts ...Option) error {
	return from("Inverse", complexCall(s, call{dst: args.View(dst), src: args.View(src), inverse: true}, opts))
}

// RealForward is [RealPlan.Forward] in one call, as [Forward] is.
func RealForward[R Real, C Complex](s *device.Stream, dst device.Array[C], src device.Array[R], opts ...Option) error {
	return from("RealForward", realCall(s, call{dst: args.View(dst), src: args.View(src)}, opts))
}

// RealInverse is [RealPlan.Inverse] in one call, as [Forward] is. The lengths of the transform are those of dst.
func RealInverse[R Real, C Complex](s *device.Stream, dst device.Array[R], src device.Array[C], opts ...Option) error {
	return from("RealInverse", realCall(s, call{dst: args.View(dst), src: args.View(src), inverse: true}, opts))
}

// TrigForward is [TrigPlan.Forward] in one call, as [Forward] is.
func TrigForward[R Real](s *device.Stream, kind Trig, dst, src device.Array[R], opts ...Option) error {
	return from("TrigForward", trigCall(s, kind, call{dst: args.View(dst), src: args.View(src)}, opts))
}

// TrigInverse is [TrigPlan.Inverse] in one call, as [Forward] is.
func TrigInverse[R Real](s *device.Stream, kind Trig, dst, src device.Array[R], opts ...Option) error {
	return from("TrigInverse", trigCall(s, kind, call{dst: args.View(dst), src: args.View(src), inverse: true}, opts))
}

// Convolve is [NewConvolution] and [Convolution.Apply] in one call, as [Forward] is. It transforms the filter every time.
func Convolve[T Scalar](s *device.Stream, dst, src, filter device.Array[T], mode Mode, opts ...Option) error {
	return from("Convolve", filterCall(s, call{dst: args.View(dst), src: args.View(src)}, args.View(filter), planKey{mode: mode}, opts))
}

// Correlate is to [NewCorrelation] as [Convolve] is to [NewConvolution].
func Correlate[T Scalar](s *device.Stream, dst, src, filter device.Array[T], mode Mode, opts ...Option) error {
	key := planKey{mode: mode, correlate: true}
	return from("Correlate", filterCall(s, call{dst: args.View(dst), src: args.View(src)}, args.View(filter), key, opts))
}

func complexCall(s *device.Stream, k call, opts []Option) error {
	c, err := cached(s, &k, planKey{}, opts, func(dev *engine.Device, signal operand) (*core, error) {
		return newComplexCore(dev, signal, opts)
	})
	if err != nil {
		return err
	}
	return c.run(s, k)
}

func realCall(s *device.Stream, k call, opts []Option) error {
	c, err := cached(s, &k, planKey{}, opts, func(dev *engine.Device, signal operand) (*core, error) {
		result, _ := k.resultAndSignal()
		c, _, err := newRealCore(dev, signal, result.Buf.Type, opts)
		return c, err
	})
	if err != nil {
		return err
	}
	return c.run(s, k)
}

func trigCall(s *device.Stream, kind Trig, k call, opts []Option) error {
	c, err := cached(s, &k, planKey{trig: kind}, opts, func(dev *engine.Device, signal operand) (*core, error) {
		return newTrigCore(dev, kind, signal, opts)
	})
	if err != nil {
		return err
	}
	return c.run(s, k)
}

func filterCall(s *device.Stream, k call, filter engine.View, key planKey, opts []Option) error {
	if err := k.checkViews((*engine.Stream)(s)); err != nil {
		return err
	}
	filter, err := filterView(s, filter, k.src.Rank)
	if err != nil {
		return err
	}
	key.filter = filter.Shape
	f, err := cached(s, &k, key, opts, func(dev *engine.Device, signal operand) (filtering, error) {
		return newFiltering(dev, signal, filter.Dims(), key.mode, key.correlate, opts)
	})
	if err != nil {
		return err
	}
	spectrum, err := f.newSpectrum(s, filter, f.setSpectrum)
	if err != nil {
		return err
	}
	defer spectrum.Buf.Close()
	k.spectrum = spectrum.Buf
	return f.apply.run(s, k)
}
