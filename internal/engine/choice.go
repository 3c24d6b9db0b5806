package engine

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"github.com/clnum/clnum/kernels"
)

// Choices returns the rows of f's tuning table that d can run on type t, best
// first. The slice is shared, so the address of a row can be a [Memo] key.
func (d *Device) Choices(f *kernels.Family, t kernels.Type) ([]kernels.Choice, error) {
	type key struct {
		family *kernels.Family
		typ    kernels.Type
	}
	return Memo(d, key{f, t}, func() ([]kernels.Choice, error) {
		return f.Choices(d.Target, t, slices.Concat(d.config.Tuning[f.Name], d.tuned[f.Name]), d.config.Variants[f.Name])
	})
}

// ErrUnfit marks a variant that was built, and that this device cannot be trusted to run. The next row may serve.
var ErrUnfit = errors.New("unfit")

// Passing reports whether err says nothing of the variant that met it.
func Passing(err error) bool { return errors.Is(err, ErrOutOfMemory) || errors.Is(err, ErrClosed) }

// Takes returns [ErrUnfit] unless k leaves registers for work-groups of this size.
func (k *Kernel) Takes(items int) error {
	if items > k.MaxGroup {
		return fmt.Errorf("%s is %w: it needs work-groups of %d, and its registers allow %d", k.name, ErrUnfit, items, k.MaxGroup)
	}
	return nil
}

// KernelFor is [Device.Kernel] for work-groups of this size.
func (d *Device) KernelFor(p kernels.Program, name string, items int) (*Kernel, error) {
	k, err := d.Kernel(p, name)
	if err != nil {
		return nil, err
	}
	return k, k.Takes(items)
}

// WarnOfRow reports a vendor's variant, or a row of the user's tuning file, that keeps the rules and still fails.
func (d *Device) WarnOfRow(f *kernels.Family, choice *kernels.Choice, err error) {
	if choice.Origin != "" {
		slog.Warn("clnum: a row of the tuning file does not work here, so the next one serves", "row", choice.Origin, "types", choice.Types, "error", err)
		return
	}
	slog.Warn("clnum: a variant does not work here, so a slower one serves", "device", d.Name, "family", f.Name, "variant", choice.Variant, "error", err)
}

// FirstBuilt returns what build makes of the best row of f that works. A shipped row in plain OpenCL C may be unfit, but must build.
func (d *Device) FirstBuilt[S any](f *kernels.Family, t kernels.Type, build func(kernels.Choice) (S, error)) (none S, err error) {
	choices, err := d.Choices(f, t)
	for _, choice := range choices {
		var built S
		switch built, err = build(choice); {
		case err == nil:
			return built, nil
		case Passing(err):
			return none, err
		case choice.Origin != "" || choice.Variant == f.Unpromised:
			d.WarnOfRow(f, &choice, err)
		case !errors.Is(err, ErrUnfit):
			return none, err
		}
	}
	return none, err
}
