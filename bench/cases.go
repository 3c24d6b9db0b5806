package bench

import (
	"fmt"
	"maps"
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

// TimeCases returns cases that take about a minute to time on this kind of device. The most telling come first,
// while slow peers still have some budget.
func (r *Runner) TimeCases() []Case {
	products, moreProducts := blasTimeCases(r.target())
	transforms, moreTransforms := fftTimeCases(r.target())
	return slices.Concat(products, transforms, lapackTimeCases(r.target()), moreProducts, moreTransforms, toolkitTimeCases(r.target(), false))
}

// AllTimeCases returns every BLAS routine in every type, at a size that is large for this kind of device.
func (r *Runner) AllTimeCases() []Case { return list(PeerNames(), blasLargeNames(r.target())...) }

// LAPACKCases returns every routine of package lapack in both types, and gonum's mat under [clnum.Use], at sizes that
// are large for this kind of device.
func (r *Runner) LAPACKCases() []Case {
	return list([]string{gonumName, ownLibraries(r.target()).lapack}, lapackLargeNames(r.target())...)
}

// UseCases returns each of gonum's BLAS routines under [clnum.Use], and those of LAPACK that it routes, from one element up.
func (r *Runner) UseCases() []Case {
	return list(PeerNames(), slices.Concat(blasUseNames(), lapackUseNames())...)
}

// CheckCases returns each routine and type on awkward shapes and layouts: first with the device's own choice of
// variant, then with each variant that it might choose at other sizes, and last on Go slices.
func (r *Runner) CheckCases() []Case { return r.checkCases(r.tunedVariants) }

// AllCheckCases is [Runner.CheckCases] with every variant that the device can run.
func (r *Runner) AllCheckCases() []Case { return r.checkCases(r.usableVariants) }

func (r *Runner) checkCases(variants func(*problem) []string) []Case {
	cases := list(nil, slices.Concat(blasCheckNames(r.target()), fftCheckNames(), lapackCheckNames(), toolkitCheckNames())...)
	for _, c := range slices.Clone(cases) {
		if r.variants[c.problem.family.Name] != "" {
			continue
		}
		for _, variant := range variants(c.problem) {
			cases = append(cases, list(nil, c.Name+variantOption+variant)...)
		}
	}
	return append(cases, list(nil, slices.Concat(blasSliceNames(), fftSliceNames(), lapackSliceNames())...)...)
}

// usableVariants returns the variants that the device can run p with.
func (r *Runner) usableVariants(p *problem) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.family.Variants)), func(variant string) bool {
		forced := *p
		forced.variant = variant
		return r.unable(&forced) != nil
	})
}

// tunedVariants returns the variants among which the device chooses for p's type, unless there is no choice.
func (r *Runner) tunedVariants(p *problem) []string {
	choices, _ := p.family.Choices(r.target(), p.kernelType(""), nil, "") // The case itself will report an error.
	if i := slices.IndexFunc(choices, func(c kernels.Choice) bool { return c.Min == kernels.Bounds{} && c.Max == kernels.Bounds{} }); i >= 0 {
		choices = choices[:i+1] // Those after it are last resorts.
	}
	variants := slices.DeleteFunc(r.usableVariants(p), func(variant string) bool {
		return !slices.ContainsFunc(choices, func(c kernels.Choice) bool { return c.Variant == variant })
	})
	if len(variants) == 1 {
		return nil
	}
	return variants
}
