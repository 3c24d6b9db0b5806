package blas

import (
	"maps"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// suite is the kernels of a family other than GEMM, built for one device and type.
type suite struct {
	*engine.Suite
	typ                kernels.Type
	items, pack, units int
}

type suiteKey struct {
	family *kernels.Family
	typ    kernels.Type
	narrow bool // Memory holds float32, whatever the type.
}

func suiteFor(d *engine.Device, key suiteKey) (*suite, error) {
	return engine.Memo(d, key, func() (*suite, error) {
		return d.FirstBuilt(key.family, key.typ, func(choice kernels.Choice) (su *suite, err error) {
			if key.narrow {
				choice.Params = maps.Clone(choice.Params)
				choice.Params["NARROW"] = 1
			}
			su = &suite{typ: key.typ, items: choice.Params["ITEMS"], pack: kernels.Pack(d.Target, choice.Variant, key.typ), units: d.ComputeUnits}
			program, names := kernels.BLASProgram(key.family, d.Target, choice.Variant, key.typ, choice.Params)
			if su.Suite, err = d.NewSuite(choice, program, names); err == nil && choice.Variant == kernels.Chained {
				err = su.knownAnswer(d.Utility(), key)
			}
			return su, err
		})
	})
}

// share returns the work-groups among which work on this many elements is best shared.
func (su *suite) share(elements int) int {
	return max(min(su.Params["fill"]*su.units, elements/(su.Params["least"]/su.typ.Size())), 1)
}

func (su *suite) scalar(z complex128) engine.Arg { return scalarArg(su.typ, z) }
