package bench

import (
	"fmt"
	"slices"

	"github.com/clnum/clnum/kernels"
)

// Case is a routine with its sizes and options.
type Case struct {
	Name    string
	problem *problem
	rivals  []string // Peers that run it even when they have spent their budget.
}

// NewCase returns the case with this name. Every peer runs it, whatever the budget.
func NewCase(name string) (Case, error) {
	p, err := parse(name)
	return Case{Name: name, problem: p, rivals: PeerNames()}, err
}

// Timeable says why a case can be checked but not timed, if so.
func (c Case) Timeable() error {
	for _, option := range []string{viewsOption, inPlaceOption} {
		if c.problem.has(option) {
			return fmt.Errorf("case %q: the option %s is for checks, since peers would not do the same work", c.Name, option)
		}
	}
	return nil
}

// list makes cases of names that are known to be valid.
func list(rivals []string, names ...string) []Case {
	cases := make([]Case, len(names))
	for i, name := range names {
		var err error
		if cases[i], err = NewCase(name); err != nil {
			panic(err)
		}
		cases[i].rivals = rivals
	}
	return cases
}

// transforms names a batch of each length, in both precisions, that holds about this many elements.
func transforms(elements int, lengths ...int) (names []string) {
	for _, n := range lengths {
		for _, routine := range []string{"cfft", "zfft"} {
			names = append(names, fmt.Sprintf("%s/%d/batch=%d", routine, n, elements/n))
		}
	}
	return names
}

// TimeCases returns cases that take about a minute to time on this kind of device. The most telling come first,
// while slow peers still have some budget.
func (r *Runner) TimeCases() []Case {
	switch t := r.target(); {
	case t.Kind == kernels.GPU && !t.Unified:
		return slices.Concat(
			list([]string{"cuBLAS", "CLBlast"},
				"sgemm/4096", "dgemm/4096", "sgemm/4096/variant=portable", "dgemm/4096/variant=portable", "mul/4096"),
			list([]string{"cuFFT"}, transforms(1<<25, 256, 1000, 4096)...),
			list([]string{"cuBLAS", "cuFFT"}, "sgemm/64", "sgemm/2001", "sgemm/65536x64x64", "sgemm/32/batch=16384", "cgemm/2048",
				"cfft/1009/batch=8192", "cfft/1080x1920/batch=4"))
	case t.Kind == kernels.Host:
		return slices.Concat(
			list([]string{"OpenBLAS"}, "sgemm/1024", "dgemm/1024", "mul/1024"),
			list([]string{"FFTW"}, transforms(1<<20, 1000, 1024, 65536)...),
			assorted())
	default:
		return slices.Concat(
			list([]string{"OpenBLAS"}, "sgemm/1024", "dgemm/1024", "sgemm/2001", "dgemm/2001", "mul/1024"),
			list([]string{"FFTW"}, transforms(1<<21, 1000, 1024, 65536)...),
			assorted())
	}
}

// assorted returns small, odd, skinny, batched, complex, prime and two-dimensional cases of a size for a processor.
func assorted() []Case {
	return list([]string{"OpenBLAS", "FFTW"}, "sgemm/64", "dgemm/333x517x129/nt", "sgemm/16384x64x64", "sgemm/32/batch=2048", "zgemm/384",
		"zfft/1009/batch=256", "cfft/480x640/batch=2")
}

// CheckCases returns each routine and type on awkward shapes and layouts: first with the device's own choice of
// variant, then with every variant that it can run.
func (r *Runner) CheckCases() []Case {
	large := "517x389x301"
	if r.target().Kind == kernels.GPU {
		large = "1291x1237x389" // Enough elements for the largest tiles.
	}
	var names []string
	for _, routine := range []string{"sgemm", "dgemm", "cgemm", "zgemm"} {
		for _, rest := range []string{"1x1x1", large, "67x45x4099/tn/update", "131x263x293/batch=3/update/views"} {
			names = append(names, routine+"/"+rest)
		}
	}
	for _, routine := range []string{"cfft", "zfft"} {
		for _, rest := range []string{
			"1000/batch=263",                // Enough signals for a kernel of its own.
			"65536/batch=5/inverse/inplace", // Several passes.
			"1009/batch=7",                  // Bluestein's algorithm.
			"35x39/batch=3/inverse/views",
		} {
			names = append(names, routine+"/"+rest)
		}
	}
	cases := list(nil, names...)
	for _, c := range slices.Clone(cases) {
		if r.variants[c.problem.family.Name] != "" {
			continue
		}
		for _, variant := range r.usableVariants(c.problem) {
			cases = append(cases, list(nil, c.Name+variantOption+variant)...)
		}
	}
	return append(cases, list(nil, "mul/701x613x659", "sgemm/701x613x659/nt/update/use",
		"cgemm/301x313x359/tn/update/use", "zgemm/301x313x359/tt/use")...)
}
