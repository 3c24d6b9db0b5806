package engine

import (
	"errors"
	"fmt"
	"log/slog"

	"github.com/clnum/clnum/kernels"
)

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
		case choice.Origin != "" || choice.Variant == kernels.Chained:
			d.WarnOfRow(f, &choice, err)
		case !errors.Is(err, ErrUnfit):
			return none, err
		}
	}
	return none, err
}

// Suite is the kernels of one row of a tuning table, built for one device and type.
// All run in work-groups of the row's parameter ITEMS.
type Suite struct {
	Variant string
	Params  kernels.Params

	items   int
	kernels map[string]*Kernel
}

// NewSuite builds the named kernels of p.
func (d *Device) NewSuite(choice kernels.Choice, p kernels.Program, names []string) (su *Suite, err error) {
	su = &Suite{Variant: choice.Variant, Params: choice.Params, items: choice.Params["ITEMS"], kernels: map[string]*Kernel{}}
	for _, name := range names {
		if su.kernels[name], err = d.KernelFor(p, name, su.items); err != nil {
			return nil, err
		}
	}
	return su, nil
}

// SuiteProgram gives the program of a variant, and the names of its kernels.
type SuiteProgram func(target kernels.Target, variant string, t kernels.Type, p kernels.Params) (kernels.Program, []string)

// Suite returns the best row of f that works, which is built once. A family has one program function.
func (d *Device) Suite(f *kernels.Family, t kernels.Type, program SuiteProgram) (*Suite, error) {
	type key struct {
		family *kernels.Family
		typ    kernels.Type
	}
	return Memo(d, key{f, t}, func() (*Suite, error) {
		return d.FirstBuilt(f, t, func(choice kernels.Choice) (*Suite, error) {
			p, names := program(d.Target, choice.Variant, t, choice.Params)
			return d.NewSuite(choice, p, names)
		})
	})
}

// Launch queues one of the kernels, and notes that its variant served.
func (su *Suite) Launch(s *Stream, kernel string, groups int, args ...Arg) error {
	s.Served(su.Variant)
	return s.Launch(su.kernels[kernel], Grid{Groups: groups, Size: su.items}, args...)
}
