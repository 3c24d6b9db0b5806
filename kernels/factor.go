package kernels

// Factor is the family behind LU, Cholesky and QR: their panels, whole small systems, and the steps around them.
// Its sources describe the upper-case parameters. For the host:
//
//	block   reflectors that are applied as one
//	alone   the most tiles of a panel that one work-group takes, to save a launch for each column
//	span    elements that a work-group fills or exchanges
//	invert  the largest triangle that is inverted as one block
var Factor = withChained(&Family{Name: "factor", Variants: map[string]func(Target, Type, Params) error{
	Portable: func(t Target, typ Type, p Params) error {
		return t.Allows(max(p["ITEMS"], p["GANG"]), SmallRoom(p)*typ.Size())
	},
	OneItem: func(t Target, typ Type, p Params) error { return t.Allows(1, SmallRoom(p)*typ.Size()) },
}})

// SmallColumns is the fewest right sides that small.cl has room for at a time.
const SmallColumns = 8

// SmallRoom returns the elements of local memory that small.cl has. No other kernel of [Factor] needs as much.
func SmallRoom(p Params) int { return p["SMALL"] * (p["SMALL"] + SmallColumns + 1) }

// FactorProgram returns the program of a variant of [Factor], and for each of its kernels the size of a work-group.
func FactorProgram(target Target, variant string, t Type, p Params) (Program, map[string]int) {
	macros := p.macros()
	macros["ROOM"], macros["WIDTH"] = SmallRoom(p), Pack(target, variant, t)
	items := map[string]int{"lu": p["ITEMS"], "qr": p["ITEMS"]}
	for _, name := range []string{"fill", "measure", "exchange", "small"} {
		items[name] = p["GANG"]
	}
	files := []string{"lapack/pattern.cl", "lapack/small.cl", "lapack/householder.cl"}
	if variant == OneItem {
		files = append(files, "blas/scale.cl", "blas/vector.cl", "lapack/panel_cpu.cl", "lapack/exchange_cpu.cl")
	} else {
		items["cholesky"] = p["ITEMS"]
		files = append(files, "blas/words.cl", "lapack/vote.cl", "lapack/panel_portable.cl", "lapack/cholesky.cl", "lapack/exchange_portable.cl")
	}
	if variant == Chained {
		items["lu_by_rows"], files = p["ITEMS"], append(files, "lapack/panel_rows.cl")
	}
	if variant == Chained && target.Arch == Hopper {
		macros["PTX"] = 1
	}
	return Program{Name: "factor/" + variant, Source: Source(t, macros, files...)}, items
}
