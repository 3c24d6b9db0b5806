package kernels

// Spectral is the family of the symmetric eigenproblem and the SVD. Its sources describe the upper-case parameters. For the host:
//
//	span   the elements of a line that one work-group brings up to date
//	small  the largest merge that is not worth a GEMM
var Spectral = &Family{
	Name: "spectral",
	Variants: map[string]func(Target, Type, Params) error{
		Portable: func(t Target, typ Type, p Params) error {
			return t.Allows(p["ITEMS"], 2*(p["ITEMS"]+p["PANEL"])*typ.Size())
		},
		OneItem: func(Target, Type, Params) error { return nil },
	},
}

// SpectralProgram returns the program of [Spectral], and for each of its kernels the size of a work-group.
func SpectralProgram(target Target, variant string, t Type, p Params) (Program, map[string]int) {
	macros := p.macros()
	macros["WIDTH"] = Pack(target, variant, t)
	source := Source(t, macros, "blas/scale.cl", "blas/vector.cl", "lapack/householder.cl", "lapack/condense.cl", "lapack/secular.cl")
	items := map[string]int{}
	for _, name := range []string{"reflect", "advance", "solve", "reweigh", "measure", "combine", "multiply"} {
		items[name] = p["ITEMS"]
	}
	return Program{Name: Spectral.Name + "/" + variant, Source: source}, items
}
