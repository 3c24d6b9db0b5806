package bench

import (
	"slices"

	"github.com/clnum/clnum/kernels"
	fftkernels "github.com/clnum/clnum/kernels/fft"
)

// family is a group of cases whose speed-ups are averaged together.
type family string

const (
	singleBLAS family = "BLAS in single precision"
	doubleBLAS family = "BLAS in double precision"
	halfBLAS   family = "BLAS in 16 bits"
	anyFFT     family = "FFT"
	anyLAPACK  family = "LAPACK"
	onGoSlices family = "calls on slices"
)

var families = func() []family {
	all := []family{singleBLAS, doubleBLAS, halfBLAS, anyFFT, anyLAPACK}
	for _, k := range kits {
		all = append(all, k.family)
	}
	return append(all, onGoSlices)
}()

func familyOf(p *problem) family {
	for _, k := range kits {
		if _, ok := k.routines[p.name]; ok {
			return k.family
		}
	}
	switch {
	case p.onDevice == nil:
		return onGoSlices
	case p.family == fftkernels.Family:
		return anyFFT
	case p.family == kernels.Factor, p.family == kernels.Spectral:
		return anyLAPACK
	}
	return blasFamily(p.operands[0].typ)
}

// among returns the results that belong to f.
func (f family) among(results []Result) []Result {
	return slices.DeleteFunc(slices.Clone(results), func(r Result) bool {
		p, err := parse(r.Case)
		return err != nil || familyOf(p) != f
	})
}

// blasFamily is the family of a routine on device arrays of this type.
func blasFamily(typ kernels.Type) family {
	switch {
	case typ.IsHalf():
		return halfBLAS
	case typ.IsDouble():
		return doubleBLAS
	}
	return singleBLAS
}
