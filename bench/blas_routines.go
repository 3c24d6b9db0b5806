package bench

import (
	"slices"
	"strings"

	"github.com/clnum/clnum/kernels"
)

// blasRoutine is one routine of BLAS, in all its types.
type blasRoutine struct {
	stem string
	// prefixes start its names for each of inputTypes. A dash stands for a type that it lacks.
	prefixes string
	form     *form
	traits   traits
	// args are those of gonum's row-major call, in which an array stands for its increment or leading dimension too.
	// mirror, where it differs, is the column-major call on the same memory, with the other triangle and side.
	// There, flip is the opposite of ta.
	args, mirror string
}

var inputTypes = []kernels.Type{
	kernels.Float32, kernels.Float64, kernels.Complex64, kernels.Complex128, kernels.Float16, kernels.BFloat16,
}

const (
	allTypes     = "s d c z"
	realTypes    = "s d"
	complexTypes = "- - c z"
)

// traits set a routine apart from the others of its form.
type traits uint

const (
	symmetric traits = 1 << iota
	hermitian
	triangular
	banded
	packed
	conjugated // One of its vectors is.
	realAlpha  // Or a real sine.
	realBeta
	solves
	widens // Its result is wider than its inputs.
)

func (t traits) has(some traits) bool { return t&some != 0 }

var blasTable = []blasRoutine{
	{"copy", allTypes, copyForm, 0, "n x y", ""},
	{"swap", allTypes, swapForm, 0, "n x y", ""},
	{"scal", allTypes, scalForm, 0, "n alpha x", ""},
	{"scal", "- - cs zd", scalForm, realAlpha, "n alpha x", ""},
	{"axpy", allTypes, axpyForm, 0, "n alpha x y", ""},
	{"axpby", allTypes, axpbyForm, 0, "n alpha x beta y", ""},
	{"rot", allTypes, rotForm, 0, "n x y cos sin", ""},
	{"rot", "- - cs zd", rotForm, realAlpha, "n x y cos sin", ""},
	{"rotm", realTypes, rotmForm, 0, "n x y params", ""},
	{"dot", realTypes, dotForm, 0, "n x y result", ""},
	{"dotu", complexTypes, dotForm, 0, "n x y result", ""},
	{"dotc", complexTypes, dotForm, conjugated, "n x y result", ""},
	{"sdot", "d", dotForm, widens, "n x y result", ""},
	{"sum", allTypes, sumForm, 0, "n x result", ""},
	{"asum", "s d sc dz", asumForm, 0, "n x result", ""},
	{"nrm2", "s d sc dz", nrm2Form, 0, "n x result", ""},
	{"amax", "is id ic iz", amaxForm, 0, "n x result", ""},
	{"amin", "is id ic iz", aminForm, 0, "n x result", ""},

	{"gemv", allTypes, mvForm, 0, "ta m n alpha a x beta y", "flip n m alpha a x beta y"},
	{"gbmv", allTypes, mvForm, banded, "ta m n kl ku alpha a x beta y", "flip n m ku kl alpha a x beta y"},
	{"symv", allTypes, symvForm, symmetric, "uplo n alpha a x beta y", ""},
	{"sbmv", allTypes, symvForm, symmetric | banded, "uplo n band alpha a x beta y", ""},
	{"spmv", allTypes, symvForm, symmetric | packed, "uplo n alpha a x beta y", ""},
	{"hemv", complexTypes, symvForm, hermitian, "uplo n alpha a x beta y", ""},
	{"hbmv", complexTypes, symvForm, hermitian | banded, "uplo n band alpha a x beta y", ""},
	{"hpmv", complexTypes, symvForm, hermitian | packed, "uplo n alpha a x beta y", ""},
	{"trmv", allTypes, trmvForm, triangular, "uplo ta diag n a x", "uplo flip diag n a x"},
	{"tbmv", allTypes, trmvForm, triangular | banded, "uplo ta diag n band a x", "uplo flip diag n band a x"},
	{"tpmv", allTypes, trmvForm, triangular | packed, "uplo ta diag n a x", "uplo flip diag n a x"},
	{"trsv", allTypes, trsvForm, triangular | solves, "uplo ta diag n a x", "uplo flip diag n a x"},
	{"tbsv", allTypes, trsvForm, triangular | solves | banded, "uplo ta diag n band a x", "uplo flip diag n band a x"},
	{"tpsv", allTypes, trsvForm, triangular | solves | packed, "uplo ta diag n a x", "uplo flip diag n a x"},
	{"ger", realTypes, gerForm, 0, "m n alpha x y a", "n m alpha y x a"},
	{"geru", complexTypes, gerForm, 0, "m n alpha x y a", "n m alpha y x a"},
	{"gerc", complexTypes, gerForm, conjugated, "m n alpha x y a", "n m alpha y x a"},
	{"syr", allTypes, gerForm, symmetric, "uplo n alpha x a", ""},
	{"spr", allTypes, gerForm, symmetric | packed, "uplo n alpha x a", ""},
	{"her", complexTypes, gerForm, hermitian | realAlpha, "uplo n alpha x a", ""},
	{"hpr", complexTypes, gerForm, hermitian | realAlpha | packed, "uplo n alpha x a", ""},
	{"syr2", allTypes, gerForm, symmetric, "uplo n alpha x y a", ""},
	{"spr2", allTypes, gerForm, symmetric | packed, "uplo n alpha x y a", ""},
	{"her2", complexTypes, gerForm, hermitian, "uplo n alpha x y a", "uplo n alpha y x a"},
	{"hpr2", complexTypes, gerForm, hermitian | packed, "uplo n alpha x y a", "uplo n alpha y x a"},
	{"trttp", allTypes, repackForm, triangular | packed, "uplo n a c", ""},
	{"tpttr", allTypes, repackForm, triangular, "uplo n a c", ""},
	{"geam", allTypes, geamForm, 0, "ta tb m n alpha a beta b c", "ta tb n m alpha a beta b c"},
	{"omatcopy", allTypes, omatcopyForm, 0, "ta m n alpha a c", "ta n m alpha a c"},
	{"dgmm", allTypes, dgmmForm, 0, "side m n a x c", "side n m a x c"},

	{"gemm", "s d c z h b", gemmForm, 0, "ta tb m n k alpha a b beta c", "tb ta n m k alpha b a beta c"},
	{"gemm", "- - - - sh sb", gemmForm, widens, "ta tb m n k alpha a b beta c", "tb ta n m k alpha b a beta c"},
	{"gemmt", allTypes, gemmForm, triangular, "uplo ta tb n k alpha a b beta c", "uplo tb ta n k alpha b a beta c"},
	{"symm", allTypes, symmForm, symmetric, "side uplo m n alpha a b beta c", "side uplo n m alpha a b beta c"},
	{"hemm", complexTypes, symmForm, hermitian, "side uplo m n alpha a b beta c", "side uplo n m alpha a b beta c"},
	{"syrk", allTypes, syrkForm, symmetric, "uplo ta n k alpha a beta c", "uplo flip n k alpha a beta c"},
	{"herk", complexTypes, syrkForm, hermitian | realAlpha | realBeta, "uplo ta n k alpha a beta c", "uplo flip n k alpha a beta c"},
	{"syr2k", allTypes, syrkForm, symmetric, "uplo ta n k alpha a b beta c", "uplo flip n k alpha a b beta c"},
	{"her2k", complexTypes, syrkForm, hermitian | realBeta, "uplo ta n k alpha a b beta c", "uplo flip n k alpha b a beta c"},
	{"trmm", allTypes, trmmForm, triangular, "side uplo ta diag m n alpha a b", "side uplo ta diag n m alpha a b"},
	{"trsm", allTypes, trsmForm, triangular | solves, "side uplo ta diag m n alpha a b", "side uplo ta diag n m alpha a b"},
}

// typedRoutine is a routine in one type.
type typedRoutine struct {
	*blasRoutine
	name string
	typ  kernels.Type
}

func typedRoutines() (all []typedRoutine) {
	for i := range blasTable {
		r := &blasTable[i]
		for j, prefix := range strings.Fields(r.prefixes) {
			if prefix != "-" {
				all = append(all, typedRoutine{r, prefix + r.stem, inputTypes[j]})
			}
		}
	}
	return all
}

func blasRoutines() map[string]routine {
	all := map[string]routine{
		"mul":  {kernels.Gemm, nil, describeMul},
		"copy": {&kernels.Family{Name: "copy"}, nil, describeCopy},
	}
	for _, r := range typedRoutines() {
		all[r.name] = routine{r.form.family, r.options(), r.describe}
	}
	return all
}

func (r *blasRoutine) takes(arg string) bool { return slices.Contains(strings.Fields(r.args), arg) }

// transposes returns the options that transpose a routine's matrices, in which c also conjugates.
func (r typedRoutine) transposes() []string {
	switch conjugates := r.typ.IsComplex() && !r.traits.has(symmetric); {
	case r.takes("tb") && conjugates:
		return []string{"nt", "tn", "tt", "nc", "cn", "tc", "ct", "cc"}
	case r.takes("tb"):
		return []string{"nt", "tn", "tt"}
	case !r.takes("ta"):
		return nil
	case r.traits.has(hermitian):
		return []string{"c"}
	case conjugates:
		return []string{"t", "c"}
	}
	return []string{"t"}
}

func (r typedRoutine) options() []string {
	options := slices.Concat(r.transposes(), strings.Fields(r.form.options))
	for _, o := range []struct {
		name    string
		applies bool
	}{
		{"lower", r.takes("uplo")}, {"right", r.takes("side")}, {"unit", r.takes("diag")}, {"band", r.traits.has(banded)},
		{useOption, r.inGonum()}, {viewsOption, true},
	} {
		if o.applies {
			options = append(options, o.name)
		}
	}
	return options
}
