package kernels

import "errors"

// Sparse is the family of products with a CSR matrix. Its sources describe the upper-case parameters. For the host:
//
//	few   the most columns of a dense matrix that are taken one by one, as vectors
//	span  the most bytes of a dense row that a work-group takes, a power of two
var Sparse = withStreaming(suite("sparse", func(t Type, p Params) int {
	chunks, starts := p["TILE"]/p["CHUNK"], p["TILE"]+2*p["ITEMS"]
	return starts + max((p["TILE"]+2*chunks)*t.Size(), chunks*p["span"])
}))

// Streaming is the variant of [Sparse] that is the portable one, with hints for the caches of NVIDIA's GPUs.
const Streaming = "streaming"

func withStreaming(f *Family) *Family {
	f.Unpromised = Streaming
	f.Variants[Streaming] = func(t Target, typ Type, p Params) error {
		if t.Vendor != NVIDIA || t.Kind != GPU {
			return errors.New("needs an NVIDIA GPU")
		}
		return f.Variants[Portable](t, typ, p)
	}
	return f
}

// SparseProgram returns the program of a variant of [Sparse], and the names of its kernels.
func SparseProgram(target Target, variant string, t Type, p Params) (Program, []string) {
	macros := p.macros()
	macros["WIDTH"], macros["SPAN"] = 1, p["span"]/t.Size()
	if pack := Pack(target, variant, t); pack > 1 {
		macros["WIDTH"] = pack * t.Size() / t.Real().Size()
	}
	product := "sparse/product_" + variant + ".cl"
	if variant == Streaming {
		macros["PTX"], product = 1, "sparse/product_portable.cl"
	}
	source := Source(t, macros, "blas/scale.cl", "blas/vector.cl", "blas/divide.cl", "blas/words.cl", "sparse/tiles.cl", product)
	return Program{Name: "sparse/" + variant, Source: source}, []string{"by_vectors", "by_matrix", "conclude", "diagonal"}
}
