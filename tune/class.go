package tune

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/clnum/clnum/kernels"
)

// class is some shapes of a family, in one type, that share a row. A family's classes do not overlap.
type class struct {
	family   *kernels.Family
	typ      kernels.Type
	variant  string  // If set, the class has only this variant's rows, as the family's variants are routines.
	name     string  // Empty if the family has one class.
	weight   float64 // How much users stand to gain, which sets its share of the time.
	min, max kernels.Bounds

	cases  []timed  // The first is the most typical.
	ragged []string // Cases with edges everywhere, which are only checked.

	// measure, if set, gives the one candidate, by changing a copy of the incumbent's parameters.
	measure func(*meter, kernels.Params)
}

// timed is a case, and the shape by which its row is looked up.
type timed struct {
	name  string
	shape kernels.Shape
}

func (c *class) String() string {
	return strings.TrimSpace(fmt.Sprint(c.family.Name, " ", c.typ, " ", c.name))
}

// takes reports whether a row could be the class's.
func (c *class) takes(row kernels.Choice) bool { return c.variant == "" || c.variant == row.Variant }

// row returns the class's row with the variant and parameters of another. It spells out optional parameters, since
// one that a file's row lacks is taken from the shipped table.
func (c *class) row(t kernels.Target, like kernels.Choice) kernels.Choice {
	params := kernels.Params{}
	for _, p := range c.family.Rules[like.Variant].Parameters {
		params[p.Name] = 0
	}
	maps.Copy(params, like.Params)
	return kernels.Choice{
		Variant: like.Variant, Match: kernels.Match{Device: t.Name}, Types: []kernels.Type{c.typ}, Min: c.min, Max: c.max, Params: params,
	}
}

// narrow keeps the class to the shapes that a row covers.
func (c *class) narrow(to kernels.Choice) {
	c.min = combine(c.min, to.Min, func(a, b float64) float64 { return max(a, b) })
	c.max = combine(c.max, to.Max, func(a, b float64) float64 {
		if a == 0 || b == 0 { // No limit.
			return max(a, b)
		}
		return min(a, b)
	})
	c.cases = slices.DeleteFunc(slices.Clone(c.cases), func(k timed) bool { return !to.Covers(k.shape) })
}

// avoid cuts the class off from a row that serves some of its shapes and none of its cases. Of the row's bounds, it takes
// the one that keeps the most cases.
func (c *class) avoid(row kernels.Choice) {
	shared := *c
	shared.narrow(row)
	if len(shared.cases) > 0 || shared.empty() {
		return
	}
	var best class
	for i := range limits(&row.Min) {
		var below, above kernels.Choice
		*limits(&below.Max)[i], *limits(&above.Min)[i] = *limits(&row.Min)[i]-1, *limits(&row.Max)[i]+1
		for _, side := range [...]kernels.Choice{below, above} {
			cut := *c
			cut.narrow(side)
			both := cut
			both.narrow(row)
			if both.empty() && side.Covers(c.cases[0].shape) && len(cut.cases) > len(best.cases) {
				best = cut
			}
		}
	}
	if best.cases != nil {
		*c = best
	}
}

// empty reports whether the bounds of the class contradict each other.
func (c *class) empty() bool {
	least := c.min
	least.Outputs = max(least.Outputs, least.M*least.N)
	for i, most := range limits(&c.max) {
		if *most != 0 && *limits(&least)[i] > *most {
			return true
		}
	}
	return false
}

// limits returns the fields of b. The depth is first, since a cut there leaves out the rarest products.
func limits(b *kernels.Bounds) []*float64 {
	return []*float64{&b.K, &b.N, &b.M, &b.Batch, &b.Outputs, &b.Work}
}

func combine(a, b kernels.Bounds, f func(a, b float64) float64) kernels.Bounds {
	return kernels.Bounds{
		M: f(a.M, b.M), N: f(a.N, b.N), K: f(a.K, b.K), Batch: f(a.Batch, b.Batch), Outputs: f(a.Outputs, b.Outputs), Work: f(a.Work, b.Work),
	}
}
