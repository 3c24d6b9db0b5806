package bench

import (
	"fmt"
	"strings"

	"github.com/clnum/clnum/kernels"
)

// lapackTimeCases returns the few that join the usual list.
func lapackTimeCases(t kernels.Target) []Case {
	rivals := []string{ownLibraries(t).lapack}
	switch {
	case t.Tier() == kernels.DiscreteGPU:
		return list(rivals, "dgetrf/4096", "dpotrf/4096", "solve/2048", "eigensym/512")
	case t.Kind == kernels.Host:
		return list(rivals, "dgetrf/512")
	}
	return list(rivals, "dgetrf/1024", "solve/1024", "eigensym/384")
}

// lapackLargeNames returns each routine in both types, the largest factorisations, batches, and gonum's mat.
func lapackLargeNames(t kernels.Target) (names []string) {
	order, spectralOrder, batch := 1536, 1024, 2048
	if t.Tier() == kernels.DiscreteGPU {
		order, spectralOrder, batch = 4096, 2048, 16384
		names = []string{"dgetrf/8192", "dgeqrf/8192", "dpotrf/8192", "sgetrf/16384", "spotrf/16384"}
	}
	sized := func(r lapackRoutine) string {
		n, _ := swapIf(r.isSpectral(), order, spectralOrder)
		return fmt.Sprintf("%s/%d", r.stem, n)
	}
	for _, r := range matTable {
		names = append(names, sized(r))
	}
	for _, letter := range []string{"d", "s"} {
		for _, r := range lapackTable {
			names = append(names, letter+sized(r))
		}
		for _, stem := range []string{"getrf", "gesv", "potrf", "posv"} {
			names = append(names, fmt.Sprintf("%s%s/32/batch=%d", letter, stem, batch))
		}
	}
	return names
}

func lapackUseNames() (names []string) {
	for _, n := range []int{1, 8, 64, 256} {
		for _, r := range lapackTable {
			names = append(names, fmt.Sprintf("d%s/%d/%s", r.stem, n, useOption))
		}
		for _, r := range matTable {
			names = append(names, fmt.Sprintf("%s/%d", r.stem, n))
		}
	}
	return names
}

// awkward names a case with those of m, n and k, and those of the options, that the routine has.
func (r lapackRoutine) awkward(m, n, k int, options ...string) string {
	if m > n && r.stem == "lq" || m < n && (r.matrix == reflectors || r.stem == "qr") {
		m, n = n, m
	}
	var sizes []int
	for _, letter := range r.sizes {
		sizes = append(sizes, map[rune]int{'m': m, 'n': n, 'k': k}[letter])
	}
	return caseName(r.stem, sizes, onlyOffered(append(strings.Fields(r.options), viewsOption, useOption), options)...)
}

func lapackCheckNames() (names []string) {
	for _, letter := range []string{"s", "d"} {
		for _, r := range lapackTable {
			names = append(names, letter+r.awkward(331, 277, 19),
				letter+r.awkward(23, 29, 5, "lower", "unit", "t", "inf", fullOption, "batch=3", viewsOption))
		}
	}
	return append(names, "dsyev/67/values", "sgesvd/45x67/values")
}

func lapackSliceNames() (names []string) {
	for _, r := range matTable {
		m, n := 613, 557
		if r.isSpectral() {
			m, n = 211, 173
		}
		names = append(names, r.awkward(m, n, 3))
	}
	return append(names, "solve/557")
}
