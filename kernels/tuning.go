package kernels

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
)

//go:embed tuning/*.json
var shippedTables embed.FS

var tables fs.ReadFileFS = shippedTables // Tests put others here.

// Family is the set of interchangeable variants of one operation. Its tuning
// table is tuning/<Name>.json, a list of [Choice].
type Family struct {
	Name string

	// Variants maps each name to a function that says why a target cannot run
	// the variant with these parameters, or returns nil.
	Variants map[string]func(Target, Type, Params) error

	// Rules holds what each variant assumes of its parameters. Variants' functions may assume it too.
	// A family without rules cannot be tuned by users.
	Rules map[string]Rules

	// Unpromised names the variant, if any, that relies on more than OpenCL promises. If it fails, the next row serves.
	Unpromised string
}

// Choice is one row of a tuning table: a variant and its parameters, with the
// devices, types and shapes that they suit.
type Choice struct {
	Variant string `json:"variant"`
	Match   Match  `json:"match,omitzero"`
	Types   []Type `json:"types,omitzero"` // Empty means all.
	Min     Bounds `json:"min,omitzero"`
	Max     Bounds `json:"max,omitzero"`
	Params  Params `json:"params"`

	// Origin says where a row stands in a user's tuning file, and is empty for any other row.
	Origin string `json:"-"`
}

// Match selects devices. An empty field matches any.
type Match struct {
	Device string `json:"device,omitzero"`
	Arch   string `json:"arch,omitzero"`
	Vendor string `json:"vendor,omitzero"`
	Kind   Kind   `json:"kind,omitzero"`
}

// Shape is the size of a job: Batch products of M×K by K×N, or Batch transforms
// of length N, with M and K both 1.
type Shape struct{ M, N, K, Batch int }

// Bounds limit a [Shape] from one side, inclusively. Zero is no limit.
type Bounds struct {
	M       float64 `json:"m,omitzero"`
	N       float64 `json:"n,omitzero"`
	K       float64 `json:"k,omitzero"`
	Batch   float64 `json:"batch,omitzero"`
	Outputs float64 `json:"outputs,omitzero"` // M·N·Batch
	Work    float64 `json:"work,omitzero"`    // M·N·K·Batch
}

// Covers reports whether s lies within the bounds of c.
func (c *Choice) Covers(s Shape) bool {
	within := func(low, v, high float64) bool { return low <= v && (high == 0 || v <= high) }
	m, n, k, batch := float64(s.M), float64(s.N), float64(s.K), float64(s.Batch)
	return within(c.Min.M, m, c.Max.M) && within(c.Min.N, n, c.Max.N) && within(c.Min.K, k, c.Max.K) &&
		within(c.Min.Batch, batch, c.Max.Batch) &&
		within(c.Min.Outputs, m*n*batch, c.Max.Outputs) && within(c.Min.Work, m*n*k*batch, c.Max.Work)
}

// Ranks of a match, best first.
const (
	sameDevice = iota
	sameArch
	sameVendor
	sameKind
	anyDevice
	otherDevice
)

func (m Match) rank(t Target) int {
	rank := anyDevice
	for r, field := range [...][2]string{
		sameDevice: {m.Device, t.Name}, sameArch: {m.Arch, t.Arch},
		sameVendor: {m.Vendor, t.Vendor}, sameKind: {string(m.Kind), string(t.Kind)},
	} {
		switch field[0] {
		case "":
		case field[1]:
			rank = min(rank, r)
		default:
			return otherDevice
		}
	}
	return rank
}

// Suits reports whether m selects t.
func (m Match) Suits(t Target) bool { return m.rank(t) != otherDevice }

// ParseTable reads a tuning table.
func ParseTable(data []byte) ([]Choice, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	var table []Choice
	if err := decoder.Decode(&table); err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0 {
		return nil, errors.New("there is text after the table")
	}
	return table, nil
}

// Table returns the shipped tuning table of f.
func (f *Family) Table() ([]Choice, error) {
	data, err := tables.ReadFile("tuning/" + f.Name + ".json")
	if err != nil {
		return nil, err
	}
	return ParseTable(data)
}

// Choices returns the rows that t can run on elements of type typ, best first:
// the rows of first, then the shipped ones for this device, its architecture,
// its vendor, its kind, and any device. The first that covers a shape serves it.
//
// If force names a variant, only its rows are returned, those meant for other
// devices too, and a last copy of the best one covers every shape.
func (f *Family) Choices(t Target, typ Type, first []Choice, force string) ([]Choice, error) {
	table, err := f.Table()
	if err != nil {
		return nil, fmt.Errorf("the tuning table for %s: %w", f.Name, err)
	}
	slices.SortStableFunc(table, func(a, b Choice) int { return cmp.Compare(a.Match.rank(t), b.Match.rank(t)) })
	var choices []Choice
	reason := fmt.Errorf("has no parameters for %v", typ)
	for _, c := range slices.Concat(first, table) {
		wanted := c.Variant == force || force == "" && c.Match.Suits(t)
		if !wanted || len(c.Types) > 0 && !slices.Contains(c.Types, typ) {
			continue
		}
		requires, ok := f.Variants[c.Variant]
		if !ok {
			return nil, fmt.Errorf("the tuning table for %s names the unknown variant %q", f.Name, c.Variant)
		}
		if err := requires(t, typ, c.Params); err != nil {
			reason = err
			continue
		}
		choices = append(choices, c)
	}
	switch {
	case len(choices) == 0 && force != "":
		return nil, fmt.Errorf("%w: %s/%s on %s %w", ErrNoVariant, f.Name, force, t.Name, reason)
	case len(choices) == 0:
		return nil, fmt.Errorf("%w: %s on %s %w", ErrNoVariant, f.Name, t.Name, reason)
	case force != "":
		choices = append(choices, Choice{Variant: force, Params: choices[0].Params})
	}
	return choices, nil
}

// ErrNoVariant means that a device cannot run a forced variant, or any variant of a family.
var ErrNoVariant = errors.New("no usable variant")
