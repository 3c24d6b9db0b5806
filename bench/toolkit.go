package bench

import (
	"slices"

	"github.com/clnum/clnum/kernels"
)

// kit is what one package of the toolkit adds to check and bench.
type kit struct {
	family   family
	routines map[string]routine
	checks   []string
	// timed names the few cases that join the usual list, and those that [Runner.ToolkitCases] adds to them.
	timed func(kernels.Target) (usual, more []string)
	peer  string // The library that runs the timed cases whatever its budget, if any.
}

var kits = []kit{arrayKit, randomKit, sparseKit, imagingKit}

func toolkitCheckNames() (names []string) {
	for _, k := range kits {
		names = append(names, k.checks...)
	}
	return names
}

// toolkitTimeCases returns the usual cases, or all.
func toolkitTimeCases(t kernels.Target, all bool) (cases []Case) {
	for _, k := range kits {
		names, more := k.timed(t)
		if all {
			names = slices.Concat(names, more)
		}
		cases = append(cases, list([]string{plainName, k.peer}, names...)...)
	}
	return cases
}

// ToolkitCases returns the copy case, and then the routines of the packages beyond BLAS, LAPACK and the FFT, at sizes
// that are large for this kind of device.
func (r *Runner) ToolkitCases() []Case {
	return append(list(nil, scaleOf(r.target()).copyName()), toolkitTimeCases(r.target(), true)...)
}
