package tunefile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/clnum/clnum/kernels"
	"github.com/clnum/clnum/kernels/fft"
)

// Families returns the families that a file may have tables for.
func Families() []*kernels.Family {
	return []*kernels.Family{
		kernels.Gemm, fft.Family, kernels.MatVec, kernels.Trsm, kernels.Map, kernels.Reduce, kernels.Symv, kernels.Trsv,
		kernels.Offload, fft.Offload,
	}
}

// Family returns the one of [Families] that has this name.
func Family(name string) (*kernels.Family, error) {
	var names []string
	for _, f := range Families() {
		if f.Name == name {
			return f, nil
		}
		names = append(names, f.Name)
	}
	return nil, fmt.Errorf("there is no family %q, only %s", name, strings.Join(names, ", "))
}

// Tables returns the rows for t by family, each with one type and all its parameters, and safe to run. It leaves out
// any other, with a problem that names the file, the row and the cause.
func (f *File) Tables(t kernels.Target) (tables map[string][]kernels.Choice, problems []error) {
	tables = map[string][]kernels.Choice{}
	d := f.Find(t)
	if d == nil {
		return tables, nil
	}
	t.PlainArithmetic = false // A row that this option passes over is no mistake.
	for _, name := range slices.Sorted(maps.Keys(d.Tables)) {
		family, err := Family(name)
		if err != nil {
			problems = append(problems, fmt.Errorf("%s: device %q: %w", f.Path, d.Name, err))
			continue
		}
		for i, text := range d.Tables[name] {
			origin := fmt.Sprintf("%s: device %q, %s row %d", f.Path, d.Name, name, i+1)
			rows, err := usable(family, t, text)
			if err != nil {
				problems = append(problems, fmt.Errorf("%s: %w", origin, err))
			}
			for _, row := range rows {
				row.Origin = origin
				tables[name] = append(tables[name], row)
			}
		}
	}
	return tables, problems
}

// Unchecked returns every device's rows for a family as they are written, as far as they can be read.
func (f *File) Unchecked(family *kernels.Family) (rows []kernels.Choice) {
	for _, d := range f.Devices {
		for _, text := range d.Tables[family.Name] {
			if row, err := ParseRow(text); err == nil {
				rows = append(rows, row)
			}
		}
	}
	return rows
}

// ParseRow reads one row, and checks only its form.
func ParseRow(text json.RawMessage) (kernels.Choice, error) {
	var row struct {
		kernels.Choice
		Params map[string]json.RawMessage `json:"params"` // The decoder would not name a bad one.
	}
	if err := decodeStrictly(text, &row); err != nil {
		return kernels.Choice{}, plain(err)
	}
	c := row.Choice
	c.Params = kernels.Params{}
	for _, name := range slices.Sorted(maps.Keys(row.Params)) {
		var err error
		if c.Params[name], err = strconv.Atoi(string(row.Params[name])); errors.Is(err, strconv.ErrRange) {
			return c, fmt.Errorf("%s is %s, which is out of range", name, row.Params[name])
		} else if err != nil {
			return c, fmt.Errorf("%s is %s, and must be a whole number", name, row.Params[name])
		}
	}
	return c, checkBounds(c.Min, c.Max)
}

func checkBounds(low, high kernels.Bounds) error {
	ordered := func(name string, low, high float64) error {
		if low < 0 || high != 0 && high < low {
			return fmt.Errorf("no shape has %s from %v to %v", name, low, high)
		}
		return nil
	}
	return cmp.Or(ordered("m", low.M, high.M), ordered("n", low.N, high.N), ordered("k", low.K, high.K),
		ordered("batch", low.Batch, high.Batch), ordered("outputs", low.Outputs, high.Outputs), ordered("work", low.Work, high.Work))
}

// usable returns a row once for each of its types, or not at all.
func usable(f *kernels.Family, t kernels.Target, text json.RawMessage) (rows []kernels.Choice, err error) {
	row, err := ParseRow(text)
	if err != nil {
		return nil, err
	}
	rules, err := f.RulesOf(row.Variant)
	if err != nil {
		return nil, err
	}
	if !row.Match.Suits(t) {
		return nil, errors.New(`its "match" is for another device`)
	}
	row.Min.K = max(row.Min.K, rules.LeastDepth)
	types := row.Types
	if len(types) == 0 {
		types = rules.ElementTypes()
	}
	for _, typ := range types {
		typed := row
		typed.Types = []kernels.Type{typ}
		if typed.Params, err = complete(f, t, typ, row); err != nil {
			return nil, fmt.Errorf("for %v, %w", typ, err)
		}
		rows = append(rows, typed)
	}
	return rows, nil
}

// complete takes the parameters that a row lacks from the first shipped row of its variant that they agree with.
// That is how a row outlives the arrival of new parameters.
func complete(f *kernels.Family, t kernels.Target, typ kernels.Type, row kernels.Choice) (kernels.Params, error) {
	shipped, _ := f.Choices(t, typ, nil, row.Variant) // With none, the row must stand alone.
	var first error
	for _, donor := range append(shipped, kernels.Choice{}) {
		params := kernels.Params{}
		maps.Copy(params, donor.Params)
		maps.Copy(params, row.Params)
		err := f.Check(t, typ, row.Variant, params)
		if err == nil {
			return params, nil
		}
		first = cmp.Or(first, err)
	}
	return nil, first
}
