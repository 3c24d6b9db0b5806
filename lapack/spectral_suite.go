package lapack

import (
	"fmt"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// decomposer is a worker that also has the kernels of [kernels.Spectral]. It takes one matrix at a time.
type decomposer[T Float] struct {
	*worker[T]
	spectral *suite
}

// decomposer builds the first variant whose work-groups fit the device's registers, and reports whether there is one.
func (w *worker[T]) decomposer() (decomposer[T], bool) {
	type key struct{ typ kernels.Type }
	d, typ := w.stream().Device(), kernels.TypeOf[T]()
	su, err := engine.Memo(d, key{typ}, func() (*suite, error) {
		choices, err := d.Choices(kernels.Spectral, typ)
		for _, choice := range choices {
			program, names := kernels.SpectralProgram(d.Target, choice.Variant, typ, choice.Params)
			su := &suite{variant: choice.Variant, params: choice.Params, pack: kernels.Pack(d.Target, choice.Variant, typ), kernels: map[string]*engine.Kernel{}}
			allowed := d.MaxGroup
			for _, name := range names {
				if su.kernels[name], err = d.Kernel(program, name); err != nil {
					return nil, err
				}
				allowed = min(allowed, su.kernels[name].MaxGroup)
			}
			if su.params["ITEMS"] <= allowed {
				return su, nil
			}
			err = fmt.Errorf("%s is %w: its registers allow work-groups of only %d", program.Name, errUnfit, allowed)
		}
		return nil, err
	})
	return decomposer[T]{w, su}, w.keep(err)
}

// start queues a kernel of [kernels.Spectral].
func (w decomposer[T]) start(kernel string, groups int, args ...engine.Arg) {
	if w.err == nil {
		w.err = w.stream().Launch(w.spectral.kernels[kernel], engine.Grid{Groups: groups, Size: w.spectral.params["ITEMS"]}, args...)
	}
}

// groupsFor returns the work-groups that hold so many work-items.
func (w decomposer[T]) groupsFor(items int) int {
	return engine.CeilDiv(items, w.spectral.params["ITEMS"])
}
