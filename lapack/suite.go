package lapack

import (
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

// programOf gives a variant's program, and the size of a work-group for each of its kernels.
type programOf func(kernels.Target, string, kernels.Type, kernels.Params) (kernels.Program, map[string]int)

func suiteFor[T Float](d *engine.Device, family *kernels.Family, program programOf) (*suite, error) {
	type key struct {
		family *kernels.Family
		typ    kernels.Type
	}
	typ := kernels.TypeOf[T]()
	return engine.Memo(d, key{family, typ}, func() (*suite, error) {
		return d.FirstBuilt(family, typ, func(choice kernels.Choice) (*suite, error) {
			su, err := buildSuite(d, typ, choice, program)
			if err == nil && choice.Variant == kernels.Chained {
				err = checkChain[T](d.Utility(), su)
			}
			return su, err
		})
	})
}

func buildSuite(d *engine.Device, typ kernels.Type, choice kernels.Choice, of programOf) (su *suite, err error) {
	program, items := of(d.Target, choice.Variant, typ, choice.Params)
	su = &suite{
		variant: choice.Variant, params: choice.Params, units: d.ComputeUnits, pack: kernels.Pack(d.Target, choice.Variant, typ),
		kernels: map[string]*engine.Kernel{}, items: items,
	}
	for name, size := range items {
		if su.kernels[name], err = d.KernelFor(program, name, size); err != nil {
			return nil, err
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
