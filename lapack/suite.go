package lapack

import (
	"errors"
	"fmt"
	"log/slog"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// suite is the kernels of one family, built for one device and type.
type suite struct {
	variant     string
	params      kernels.Params
	units, pack int
	kernels     map[string]*engine.Kernel
	items       map[string]int
}

var errUnfit = errors.New("unfit")

// programOf gives a variant's program, and the size of a work-group for each of its kernels.
type programOf func(kernels.Target, string, kernels.Type, kernels.Params) (kernels.Program, map[string]int)

// suiteFor returns the first variant that the device can run. One in plain OpenCL C must build.
func suiteFor[T Float](d *engine.Device, family *kernels.Family, program programOf) (*suite, error) {
	type key struct {
		family *kernels.Family
		typ    kernels.Type
	}
	typ := kernels.TypeOf[T]()
	return engine.Memo(d, key{family, typ}, func() (*suite, error) {
		choices, err := d.Choices(family, typ)
		for _, choice := range choices {
			var su *suite
			if su, err = buildSuite(d, typ, choice, program); err == nil && choice.Variant == kernels.Chained {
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

func buildSuite(d *engine.Device, typ kernels.Type, choice kernels.Choice, of programOf) (*suite, error) {
	program, items := of(d.Target, choice.Variant, typ, choice.Params)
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

// launch queues a kernel of [kernels.Factor].
func (w *worker[T]) launch(kernel string, groups int, args ...engine.Arg) {
	w.launchFrom(w.suite, kernel, groups, args...)
}

func (w *worker[T]) launchFrom(su *suite, kernel string, groups int, args ...engine.Arg) {
	if w.err == nil {
		w.err = w.stream().Launch(su.kernels[kernel], engine.Grid{Groups: groups, Size: su.items[kernel]}, args...)
	}
}

// decomposer is a worker that also has the kernels of [kernels.Spectral]. It takes one matrix at a time.
type decomposer[T Float] struct {
	*worker[T]
	spectral *suite
}

// decomposer reports whether the kernels could be built.
func (w *worker[T]) decomposer() (decomposer[T], bool) {
	su, err := suiteFor[T](w.stream().Device(), kernels.Spectral, kernels.SpectralProgram)
	return decomposer[T]{w, su}, w.keep(err)
}
