package bench

import (
	"fmt"
	"slices"

	"github.com/clnum/clnum/kernels"
)

// blasTimeCases returns the headline cases, and then small, odd, skinny, batched and complex ones, and other routines.
func blasTimeCases(t kernels.Target) (headline, assorted []Case) {
	s := scaleOf(t)
	others := []string{
		s.copyName(), fmt.Sprintf("daxpy/%d", s.vectorBytes/8), fmt.Sprintf("ddot/%d", s.vectorBytes/8),
		fmt.Sprintf("dgemv/%d", s.level2), fmt.Sprintf("strsm/%d", s.level3),
	}
	if t.Tier() == kernels.DiscreteGPU {
		return list([]string{"cuBLAS", "CLBlast"},
				"sgemm/4096", "dgemm/4096", "sgemm/4096/variant=portable", "dgemm/4096/variant=portable", "mul/4096"),
			list([]string{"cuBLAS"}, append(others, "sgemm/64", "sgemm/2001", "sgemm/65536x64x64", "sgemm/32/batch=16384", "cgemm/2048")...)
	}
	rivals, names := []string{"OpenBLAS"}, []string{"sgemm/1024", "dgemm/1024", "mul/1024"}
	if t.Kind != kernels.Host {
		names = append(names, "sgemm/2001", "dgemm/2001")
	}
	return list(rivals, names...),
		list(rivals, append(others, "sgemm/64", "dgemm/333x517x129/nt", "sgemm/16384x64x64", "sgemm/32/batch=2048", "zgemm/384")...)
}

// blasLargeNames returns each routine and type once, and again transposed where that is other work.
func blasLargeNames(t kernels.Target) []string {
	s := scaleOf(t)
	names := []string{s.copyName()}
	for _, r := range typedRoutines() {
		size, options := []int{s.vectorBytes / r.typ.Size(), s.level2, s.level3}[r.form.level-1], ""
		if r.traits.has(banded) {
			// A narrow band needs more rows to be as large, but a solve takes its rows one after another.
			if options = fmt.Sprintf("/band=%d", size/32); !r.traits.has(solves) {
				size *= 16
			}
		}
		if r.stem == "gemmt" {
			options = "/nt" // cuBLAS has no other.
		}
		name := fmt.Sprintf("%s/%d%s", r.name, size, options)
		if names = append(names, name); slices.Contains([]string{"gemv", "trmv", "trsv", "omatcopy"}, r.stem) {
			names = append(names, name+"/t")
		}
	}
	return names
}

func blasUseNames() (names []string) {
	sizes := [][]int{{1, 64, 4096, 1 << 20}, {1, 8, 64, 1024}, {1, 8, 64, 256}}
	for _, r := range typedRoutines() {
		for _, size := range sizes[r.form.level-1] {
			if r.inGonum() {
				names = append(names, fmt.Sprintf("%s/%d/%s", r.name, size, useOption))
			}
		}
	}
	return names
}

// awkward names a case with odd sizes, taken in turn for m, n and k, and those of the options that the routine has.
func (r typedRoutine) awkward(sizes [3]int, options ...string) string {
	var given []int
	for i, arg := range []string{"m", "n", "k"} {
		if r.takes(arg) {
			given = append(given, sizes[i])
		}
	}
	return caseName(r.name, given, onlyOffered(r.options(), options)...)
}

// lastTranspose returns the option that transposes and conjugates the most, if there is one.
func (r typedRoutine) lastTranspose() string {
	options := append([]string{""}, r.transposes()...)
	return options[len(options)-1]
}

func blasCheckNames(t kernels.Target) (names []string) {
	large := [3]int{517, 389, 301}
	if t.Kind == kernels.GPU {
		large = [3]int{1291, 1237, 389} // Enough elements for the largest tiles.
	}
	for _, r := range typedRoutines() {
		plain, odd := [3]int{277, 331, 149}, [3]int{67, 45, 39}
		switch {
		case r.form.level == 1:
			plain, odd = [3]int{0, 100003}, [3]int{0, 1031}
		case r.form.level == 2:
			plain, odd = [3]int{701, 613}, [3]int{131, 151}
		case r.stem == "gemm" && !r.typ.IsHalf():
			names = append(names, r.name+"/1x1x1", r.name+"/67x45x4099/tn/update")
			plain, odd = large, [3]int{131, 263, 293}
		}
		names = append(names, r.awkward(plain),
			r.awkward(odd, r.lastTranspose(), "lower", "right", "unit", "band=7", "ratio", "batch=3", "update", viewsOption))
	}
	return names
}

func blasSliceNames() []string {
	names := []string{"mul/701x613x659", "sgemm/701x613x659/nt/update/use", "cgemm/301x313x359/tn/update/use", "zgemm/301x313x359/tt/use"}
	for _, r := range typedRoutines() {
		if r.inGonum() && r.stem != "gemm" {
			names = append(names, r.awkward([3]int{131, 151, 113}, r.lastTranspose(), "lower", "update", useOption))
		}
	}
	return names
}
