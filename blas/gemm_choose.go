package blas

import (
	"errors"
	"fmt"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// multiplier is a GEMM variant that has been built for one device and type.
type multiplier interface {
	// multiply queues a product that has k > 0 and one slice.
	multiply(s *engine.Stream, p product) error
}

func unfit(err error) bool { return errors.Is(err, engine.ErrUnfit) }

// multiply queues p on the first variant that suits it, works, and has room for its scratch memory.
func multiply(s *engine.Stream, p product) error {
	if p = p.normalised(); p.onlyScales() {
		if p.beta == 1 {
			return nil
		}
		p.alpha = 0
	}
	d := s.Device()
	if s.Recorded() && !p.onlyScales() {
		s.Count(0, p.flops())
	}
	switch {
	case d.Kind != kernels.GPU && p.suitsVector():
		return p.byVector(s)
	case d.IsHost():
		return hostFor(p.typ).multiply(p)
	case p.onlyScales():
		s.Served("scale")
		return combine(s, p, nil, 0)
	}
	choices, err := d.Choices(kernels.Gemm, p.typ)
	for i := range choices {
		choice := &choices[i]
		if !p.suits(choice) && i < len(choices)-1 { // The last row takes anything, even if its variant is forced.
			continue
		}
		var m multiplier
		if m, err = multiplierFor(d, choice, p.typ, p.narrow()); err == nil {
			err = m.multiply(s, p)
		}
		if err == nil {
			s.Served(choice.Variant)
			return nil
		}
		// Either of these comes before C is touched.
		if !unfit(err) && !errors.Is(err, engine.ErrOutOfMemory) {
			break
		}
	}
	return err
}

// suits reports whether a row's own kernel would compute p.
func (p *product) suits(choice *kernels.Choice) bool {
	return choice.Covers(p.Shape) && (choice.Variant == kernels.GemmPortable || p.narrow() == kernels.NoneNarrow && !p.realDiagonal) &&
		(choice.Variant != kernels.GemmResidue || !p.hasZeros())
}

// goesToPortable reports whether the portable variant has the first row for the type and shape of p.
func (p *product) goesToPortable(d *engine.Device) bool {
	if d.IsHost() {
		return false
	}
	choices, _ := d.Choices(kernels.Gemm, p.typ) // multiply reports the error.
	for i := range choices {
		if choices[i].Covers(p.Shape) {
			return choices[i].Variant == kernels.GemmPortable
		}
	}
	return false
}

func multiplierFor(d *engine.Device, choice *kernels.Choice, t kernels.Type, narrow kernels.Narrow) (multiplier, error) {
	type key struct {
		choice *kernels.Choice
		narrow kernels.Narrow
	}
	return engine.Verdict(d, key{choice, narrow}, unfit, func() (multiplier, error) { return build(d, choice, t, narrow) })
}

// distrusted turns an error in building or checking a vendor's variant, or a user's row, into one that lets the next row serve.
func distrusted(d *engine.Device, choice *kernels.Choice, err error) error {
	if err == nil || engine.Passing(err) {
		return err
	}
	d.WarnOfRow(kernels.Gemm, choice, err)
	return fmt.Errorf("gemm/%s is %w: %w", choice.Variant, engine.ErrUnfit, err)
}

func build(d *engine.Device, choice *kernels.Choice, t kernels.Type, narrow kernels.Narrow) (m multiplier, err error) {
	switch choice.Variant {
	case kernels.GemmPortable:
		m, err = newTiled(d, choice, t, narrow)
	case kernels.GemmCPU:
		m, err = newPacked(d, choice, t)
	case kernels.GemmMMA:
		m, err = newMMA(d, choice, t)
		return m, distrusted(d, choice, err)
	default:
		if m, err = newSplitter(d, choice, t.Real()); t.IsComplex() {
			m = embedded{m}
		}
		return m, distrusted(d, choice, err)
	}
	if choice.Origin == "" { // A shipped row in plain OpenCL C must build.
		return m, err
	}
	return m, distrusted(d, choice, err)
}

func newMMA(d *engine.Device, choice *kernels.Choice, t kernels.Type) (*tiled, error) {
	m, err := newTiled(d, choice, t, kernels.NoneNarrow)
	switch {
	case err != nil:
		return nil, err
	case t.IsComplex():
		return m, knownAnswer(d.Utility(), m, longPairs)
	}
	return m, knownAnswer(d.Utility(), m, longIntegers)
}
