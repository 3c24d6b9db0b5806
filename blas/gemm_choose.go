package blas

import (
	"errors"
	"fmt"
	"log/slog"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// multiplier is a GEMM variant that has been built for one device and type.
type multiplier interface {
	// multiply queues a product that has k > 0 and one slice.
	multiply(s *engine.Stream, p product) error
}

// errUnfit marks a variant that was built, and that this device cannot be trusted to run.
var errUnfit = errors.New("unfit")

// multiply queues p on the first variant that suits it, works, and has room for its scratch memory.
func multiply(s *engine.Stream, p product) error {
	if p.onlyScales() {
		if p.beta == 1 {
			return nil
		}
		p.alpha = 0
		if err := combine(s, p, nil, 0); err != nil {
			return err
		}
		return s.Submit("scale")
	}
	d := s.Device()
	choices, err := d.Choices(kernels.Gemm, p.typ)
	for i := range choices {
		choice := &choices[i]
		if !choice.Covers(p.Shape) {
			continue
		}
		var m multiplier
		if m, err = multiplierFor(d, choice, p.typ); err == nil {
			err = m.multiply(s, p)
		}
		if err == nil {
			return s.Submit(choice.Variant)
		}
		// Either of these comes before C is touched.
		if !errors.Is(err, errUnfit) && !errors.Is(err, engine.ErrOutOfMemory) {
			break
		}
	}
	return err
}

func multiplierFor(d *engine.Device, choice *kernels.Choice, t kernels.Type) (multiplier, error) {
	type key struct{ choice *kernels.Choice }
	type verdict struct {
		multiplier multiplier
		unfit      error
	}
	v, err := engine.Memo(d, key{choice}, func() (verdict, error) {
		m, err := build(d, choice, t)
		if errors.Is(err, errUnfit) {
			return verdict{unfit: err}, nil
		}
		return verdict{multiplier: m}, err
	})
	if err != nil {
		return nil, err
	}
	return v.multiplier, v.unfit
}

func build(d *engine.Device, choice *kernels.Choice, t kernels.Type) (multiplier, error) {
	switch choice.Variant {
	case kernels.GemmPortable:
		return newTiled(d, choice, t)
	case kernels.GemmCPU:
		return newPacked(d, choice, t)
	}
	m, err := buildForMatrixUnits(d, choice, t.Real())
	switch {
	case errors.Is(err, engine.ErrOutOfMemory) || errors.Is(err, engine.ErrClosed):
		return nil, err
	case err != nil:
		slog.Warn("clnum: a GEMM variant does not work here, so a slower one serves", "device", d.Name, "variant", choice.Variant, "error", err)
		return nil, fmt.Errorf("gemm/%s is %w: %w", choice.Variant, errUnfit, err)
	case t.IsComplex():
		return embedded{m}, nil
	}
	return m, nil
}

func buildForMatrixUnits(d *engine.Device, choice *kernels.Choice, t kernels.Type) (m multiplier, err error) {
	if choice.Variant == kernels.GemmSplit {
		m, err = newSplitter(d, choice)
	} else {
		m, err = newTiled(d, choice, t)
	}
	if err != nil {
		return nil, err
	}
	if t == kernels.Float32 {
		return m, knownAnswer[float32](d.Utility(), m)
	}
	return m, knownAnswer[float64](d.Utility(), m)
}
