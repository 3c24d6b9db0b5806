package kernels

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Rules are all that a variant's kernel and host code assume of its parameters, on any device. A row from outside
// the module must keep them, and the tuner searches within them.
//
// Users' files outlive releases. So a parameter keeps its name and meaning, and one that the code no longer reads
// stays here, optional and pinned.
type Rules struct {
	Types      []Type      // Nil means the four of [Scalar].
	Parameters []Parameter // Those that matter most to speed come first.

	// LeastDepth is the least k at which the variant keeps its error bound. A user's row covers no less.
	LeastDepth float64

	// Relations, if set, says how parameters disagree. It is called only when each has an allowed value.
	Relations func(Type, Params) error
}

// Parameter is a name and the values that it may have.
type Parameter struct {
	Name       string
	Low, High  int
	PowerOfTwo bool
	Optional   bool // A row may leave it out, which means 0.
	Pinned     bool // The search leaves it alone: it has no effect, or one that the timed cases would not show.
}

// Between returns a parameter that may have any value from low to high.
func Between(name string, low, high int) Parameter {
	return Parameter{Name: name, Low: low, High: high}
}

// OptionalUpTo returns a parameter that may be left out, or have any value from 0 to high.
func OptionalUpTo(name string, high int) Parameter {
	return Parameter{Name: name, High: high, Optional: true}
}

func powerOfTwo(name string, low, high int) Parameter {
	return Parameter{Name: name, Low: low, High: high, PowerOfTwo: true}
}

// Pin returns p, which the search must leave alone.
func (p Parameter) Pin() Parameter {
	p.Pinned = true
	return p
}

// Allows reports whether p may have the value v.
func (p Parameter) Allows(v int) bool {
	return p.Low <= v && v <= p.High && (!p.PowerOfTwo || v&(v-1) == 0)
}

func (p Parameter) check(params Params) error {
	v, given := params[p.Name]
	switch {
	case !given && !p.Optional:
		return fmt.Errorf("%s is missing", p.Name)
	case p.Allows(v):
		return nil
	case p.Low == p.High:
		return fmt.Errorf("%s is %d, and must be %d", p.Name, v, p.Low)
	case p.PowerOfTwo:
		return fmt.Errorf("%s is %d, and must be a power of two from %d to %d", p.Name, v, p.Low, p.High)
	}
	return fmt.Errorf("%s is %d, and must be from %d to %d", p.Name, v, p.Low, p.High)
}

// ElementTypes returns the types that the variant has code for.
func (r Rules) ElementTypes() []Type {
	if r.Types == nil {
		return []Type{Float32, Float64, Complex64, Complex128}
	}
	return r.Types
}

// Check says which rule the parameters break for elements of type typ, if any.
func (r Rules) Check(typ Type, params Params) error {
	if !slices.Contains(r.ElementTypes(), typ) {
		return fmt.Errorf("the variant takes only %v", r.ElementTypes())
	}
	names := make([]string, len(r.Parameters))
	for i, p := range r.Parameters {
		names[i] = p.Name
	}
	for _, name := range slices.Sorted(maps.Keys(params)) {
		if !slices.Contains(names, name) {
			return fmt.Errorf("there is no parameter %q, only %s", name, strings.Join(names, ", "))
		}
	}
	for _, p := range r.Parameters {
		if err := p.check(params); err != nil {
			return err
		}
	}
	if r.Relations == nil {
		return nil
	}
	return r.Relations(typ, params)
}

// RulesOf returns the rules of one of f's variants.
func (f *Family) RulesOf(variant string) (Rules, error) {
	rules, ok := f.Rules[variant]
	if !ok {
		return rules, fmt.Errorf("there is no variant %q, only %s", variant, strings.Join(slices.Sorted(maps.Keys(f.Rules)), ", "))
	}
	return rules, nil
}

// Check says why t cannot run a variant with these parameters, which may be any at all, on elements of type typ.
func (f *Family) Check(t Target, typ Type, variant string, params Params) error {
	rules, err := f.RulesOf(variant)
	if err != nil {
		return err
	}
	if err := rules.Check(typ, params); err != nil {
		return err
	}
	if err := f.Variants[variant](t, typ, params); err != nil {
		return fmt.Errorf("%s %w", Choice{Variant: variant, Params: params}, err)
	}
	return nil
}

// String returns the variant and its parameters.
func (c Choice) String() string {
	var text strings.Builder
	text.WriteString(c.Variant)
	for _, name := range slices.Sorted(maps.Keys(c.Params)) {
		fmt.Fprintf(&text, " %s=%d", name, c.Params[name])
	}
	return text.String()
}

// term is a value that a relation speaks of, with the name or formula that a message gives it.
type term struct {
	name  string
	value int
}

func (p Params) term(name string) term { return term{name, p[name]} }

// mostVectors is the most vector registers that a CPU has.
const mostVectors = 32

// patch limits the vectors that a CPU kernel unrolls its loops over. More gain nothing, and can take minutes to build.
func (p Params) patch(rows, columns string) error {
	return term{rows + "·" + columns, p[rows] * p[columns]}.atMost(term{"a CPU's vector registers", mostVectors})
}

func (a term) atMost(b term) error {
	if a.value > b.value {
		return fmt.Errorf("%s (%d) must be at most %s (%d)", a.name, a.value, b.name, b.value)
	}
	return nil
}

// multipleOf takes a positive b.
func (a term) multipleOf(b term) error {
	if a.value%b.value != 0 {
		return fmt.Errorf("%s (%d) must be a multiple of %s (%d)", a.name, a.value, b.name, b.value)
	}
	return nil
}
