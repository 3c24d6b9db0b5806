package lapack

import (
	"errors"
	"fmt"
	"log/slog"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// suite is the kernels of [kernels.Factor], built for one device and type.
type suite struct {
	variant     string
	params      kernels.Params
	units, pack int
	kernels     map[string]*engine.Kernel
	items       map[string]int
}

var errUnfit = errors.New("unfit")

// suiteFor returns the first variant that the device can run. One in plain OpenCL C must build.
func suiteFor[T Float](d *engine.Device) (*suite, error) {
	type key struct{ typ kernels.Type }
	typ := kernels.TypeOf[T]()
	return engine.Memo(d, key{typ}, func() (*suite, error) {
		choices, err := d.Choices(kernels.Factor, typ)
		for _, choice := range choices {
			var su *suite
			if su, err = buildSuite(d, typ, choice); err == nil && choice.Variant == kernels.Chained {
				err = checkChain[T](d.Utility(), su)
			}
			switch {
			case err == nil:
				return su, nil
			case errors.Is(err, engine.ErrOutOfMemory) || errors.Is(err, engine.ErrClosed):
				return nil, err
			case choice.Variant == kernels.Chained:
				slog.Warn("clnum: a LAPACK variant does not work here, so a slower one serves", "device", d.Name, "error", err)
			case !errors.Is(err, errUnfit):
				return nil, err
			}
		}
		return nil, err
	})
}

func buildSuite(d *engine.Device, typ kernels.Type, choice kernels.Choice) (*suite, error) {
	program, items := kernels.FactorProgram(d.Target, choice.Variant, typ, choice.Params)
	su := &suite{
		variant: choice.Variant, params: choice.Params, units: d.ComputeUnits, pack: kernels.Pack(d.Target, choice.Variant, typ),
		kernels: map[string]*engine.Kernel{}, items: items,
	}
	for name, size := range items {
		kernel, err := d.Kernel(program, name)
		if err != nil {
			return nil, err
		}
		if su.kernels[name] = kernel; kernel.MaxGroup < size {
			return nil, fmt.Errorf("%s is %w: %s needs work-groups of %d, and its registers allow %d", program.Name, errUnfit, name, size, kernel.MaxGroup)
		}
	}
	return su, nil
}

func (w *worker[T]) launch(kernel string, groups int, args ...engine.Arg) {
	if w.err == nil {
		w.err = w.stream().Launch(w.kernels[kernel], engine.Grid{Groups: groups, Size: w.items[kernel]}, args...)
	}
}
