package blas

import (
	"fmt"
	"log/slog"
	"maps"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// suite is the kernels of a family other than GEMM, built for one device and type.
type suite struct {
	variant            string
	params             kernels.Params
	typ                kernels.Type
	items, pack, units int
	kernels            map[string]*engine.Kernel
}

type suiteKey struct {
	family *kernels.Family
	typ    kernels.Type
	narrow bool // Memory holds float32, whatever the type.
}

// suiteFor returns the first variant that the device can run. A shipped row in plain OpenCL C must build.
func suiteFor(d *engine.Device, key suiteKey) (*suite, error) {
	return engine.Memo(d, key, func() (*suite, error) {
		choices, err := d.Choices(key.family, key.typ)
		for _, choice := range choices {
			var su *suite
			if su, err = buildSuite(d, key, choice); err == nil && choice.Variant == kernels.Chained {
				err = su.knownAnswer(d.Utility(), key)
			}
			switch {
			case err == nil:
				return su, nil
			case passing(err):
				return nil, err
			case choice.Origin != "":
				warnOfUsersRow(&choice, err)
			case choice.Variant == kernels.Chained:
				slog.Warn("clnum: a BLAS variant does not work here, so a slower one serves", "device", d.Name, "family", key.family.Name, "error", err)
			case !unfit(err):
				return nil, err
			}
		}
		return nil, err
	})
}

func buildSuite(d *engine.Device, key suiteKey, choice kernels.Choice) (*suite, error) {
	su := &suite{
		variant: choice.Variant, params: maps.Clone(choice.Params), typ: key.typ, kernels: map[string]*engine.Kernel{},
		items: choice.Params["ITEMS"], pack: kernels.Pack(d.Target, choice.Variant, key.typ), units: d.ComputeUnits,
	}
	if key.narrow {
		su.params["NARROW"] = 1
	}
	program, names := kernels.BLASProgram(key.family, d.Target, su.variant, su.typ, su.params)
	for _, name := range names {
		kernel, err := d.Kernel(program, name)
		if err != nil {
			return nil, err
		}
		if su.kernels[name] = kernel; kernel.MaxGroup < su.items {
			return nil, fmt.Errorf("%s is %w: it needs work-groups of %d, and its registers allow %d", program.Name, errUnfit, su.items, kernel.MaxGroup)
		}
	}
	return su, nil
}

func (su *suite) launch(s *engine.Stream, kernel string, groups int, args ...engine.Arg) error {
	s.Served(su.variant)
	return s.Launch(su.kernels[kernel], engine.Grid{Groups: groups, Size: su.items}, args...)
}

// share returns the work-groups among which work on this many elements is best shared.
func (su *suite) share(elements int) int {
	return max(min(su.params["fill"]*su.units, elements/(su.params["least"]/su.typ.Size())), 1)
}

func (su *suite) scalar(z complex128) engine.Arg { return scalarArg(su.typ, z) }
