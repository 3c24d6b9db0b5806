package engine

import "github.com/clnum/clnum/kernels"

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
