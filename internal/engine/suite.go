package engine

import (
	"fmt"

	"github.com/clnum/clnum/kernels"
)

// Suite is the kernels of one row of a tuning table, built for one device and type.
// All run in work-groups of the row's parameter ITEMS.
type Suite struct {
	Variant string
	Params  kernels.Params
	kernels map[string]*Kernel
}

// SuiteProgram gives the program of a variant, and the names of its kernels.
type SuiteProgram func(target kernels.Target, variant string, t kernels.Type, p kernels.Params) (kernels.Program, []string)

// Suite returns the best row of f whose kernels leave registers for its work-groups. A family has one program function.
func (d *Device) Suite(f *kernels.Family, t kernels.Type, program SuiteProgram) (*Suite, error) {
	type key struct {
		family *kernels.Family
		typ    kernels.Type
	}
	return Memo(d, key{f, t}, func() (*Suite, error) {
		choices, err := d.Choices(f, t)
	rows:
		for _, choice := range choices {
			su := &Suite{Variant: choice.Variant, Params: choice.Params, kernels: map[string]*Kernel{}}
			p, names := program(d.Target, su.Variant, t, su.Params)
			for _, name := range names {
				if su.kernels[name], err = d.Kernel(p, name); err != nil {
					return nil, err
				}
				if items, most := su.Params["ITEMS"], su.kernels[name].MaxGroup; most < items {
					err = fmt.Errorf("%s needs work-groups of %d, and its registers allow %d", p.Name, items, most)
					continue rows
				}
			}
			return su, nil
		}
		return nil, err
	})
}

// Launch queues one of the kernels, and notes that its variant served.
func (su *Suite) Launch(s *Stream, kernel string, groups int, args ...Arg) error {
	s.Served(su.Variant)
	return s.Launch(su.kernels[kernel], Grid{Groups: groups, Size: su.Params["ITEMS"]}, args...)
}
