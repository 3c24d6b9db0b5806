package kernels

import (
	"errors"
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"
)

var card = Target{Kind: GPU, Name: "H200", Vendor: NVIDIA, Arch: Hopper, MaxGroup: 256}

// familyWith returns a family whose shipped table is the given text.
func familyWith(t *testing.T, table string) *Family {
	shipped := tables
	t.Cleanup(func() { tables = shipped })
	tables = fstest.MapFS{"tuning/sample.json": {Data: []byte(table)}}
	fits := func(t Target, _ Type, p Params) error { return t.Allows(p["ITEMS"], p["LOCAL"]) }
	never := func(Target, Type, Params) error { return errors.New("needs a miracle") }
	return &Family{Name: "sample", Variants: map[string]func(Target, Type, Params) error{"a": fits, "b": fits, "c": never}}
}

func rows(t *testing.T, f *Family, typ Type, first []Choice, force string) (numbers []int) {
	choices, err := f.Choices(card, typ, first, force)
	require.NoError(t, err)
	for _, c := range choices {
		numbers = append(numbers, c.Params["ROW"])
	}
	return numbers
}

func TestLookupGoesFromTheUsersRowsToAnyDevice(t *testing.T) {
	f := familyWith(t, `[
		{"variant": "a", "params": {"ROW": 7}},
		{"variant": "a", "match": {"kind": "gpu"}, "params": {"ROW": 5}},
		{"variant": "b", "match": {"kind": "gpu"}, "params": {"ROW": 6}},
		{"variant": "a", "match": {"vendor": "nvidia"}, "params": {"ROW": 4}},
		{"variant": "a", "match": {"arch": "sm_90", "kind": "gpu"}, "params": {"ROW": 3}},
		{"variant": "a", "match": {"device": "H200"}, "types": ["float32"], "params": {"ROW": 2}},
		{"variant": "b", "match": {"kind": "cpu"}, "params": {"ROW": 8}},
		{"variant": "a", "match": {"vendor": "nvidia", "arch": "sm_80"}, "params": {"ROW": 9}},
		{"variant": "a", "match": {"device": "H200"}, "params": {"ROW": 10, "ITEMS": 257}},
		{"variant": "a", "match": {"device": "H200"}, "params": {"ROW": 11, "LOCAL": 1}}
	]`)
	own := []Choice{{Variant: "a", Params: Params{"ROW": 1}}}
	require.Equal(t, []int{1, 2, 3, 4, 5, 6, 7}, rows(t, f, Float32, own, ""))
	require.Equal(t, []int{3, 4, 5, 6, 7}, rows(t, f, Float64, nil, ""))
	require.Equal(t, []int{6, 8, 6}, rows(t, f, Float32, own, "b"), "a forced variant takes other devices' rows too")
}

func TestForcedVariantCoversEveryShapeOrSaysWhyNot(t *testing.T) {
	f := familyWith(t, `[{"variant": "a", "types": ["float32"], "min": {"n": 100}}, {"variant": "c"}]`)
	choices, err := f.Choices(card, Float32, nil, "a")
	require.NoError(t, err)
	require.True(t, choices[len(choices)-1].Covers(Shape{1, 1, 1, 1}))

	for force, why := range map[string]string{"": "needs a miracle", "c": "needs a miracle", "a": "no parameters for float64"} {
		_, err := f.Choices(card, Float64, nil, force)
		require.ErrorIs(t, err, ErrNoVariant)
		require.ErrorContains(t, err, why)
	}
	_, err = f.Choices(card, Float32, []Choice{{Variant: "typo"}}, "")
	require.ErrorContains(t, err, `unknown variant "typo"`)
}

func TestBoundsAreInclusiveAndDoNotWrap(t *testing.T) {
	s := Shape{M: 2, N: 3, K: 5, Batch: 7}
	for name, bound := range map[string]func(extra float64) Bounds{
		"m":       func(extra float64) Bounds { return Bounds{M: 2 + extra} },
		"n":       func(extra float64) Bounds { return Bounds{N: 3 + extra} },
		"k":       func(extra float64) Bounds { return Bounds{K: 5 + extra} },
		"batch":   func(extra float64) Bounds { return Bounds{Batch: 7 + extra} },
		"outputs": func(extra float64) Bounds { return Bounds{Outputs: 42 + extra} },
		"work":    func(extra float64) Bounds { return Bounds{Work: 210 + extra} },
	} {
		require.True(t, (&Choice{Min: bound(0), Max: bound(0)}).Covers(s), name)
		require.False(t, (&Choice{Min: bound(1)}).Covers(s), name)
		require.False(t, (&Choice{Max: bound(-1)}).Covers(s), name)
	}
	require.False(t, (&Choice{Max: Bounds{Work: 1e9}}).Covers(Shape{1 << 16, 1 << 16, 1 << 16, 1 << 16}))
}

func TestParseTableRefusesMistakes(t *testing.T) {
	for _, table := range []string{
		``, `[{"kernel": "a"}]`, `[{"min": {"size": 1}}]`, `[{"types": ["float"]}]`, `[{"params": {"X": 1.5}}]`, `[] [{}]`,
	} {
		_, err := ParseTable([]byte(table))
		require.Error(t, err, table)
	}
}

func TestEveryShippedTableParses(t *testing.T) {
	names, err := fs.Glob(tables, "tuning/*.json")
	require.NoError(t, err)
	require.NotEmpty(t, names)
	for _, name := range names {
		data, err := fs.ReadFile(tables, name)
		require.NoError(t, err)
		table, err := ParseTable(data)
		require.NoError(t, err, name)
		require.NotEmpty(t, table, name)
		for _, row := range table {
			require.NotEmpty(t, row.Variant, name)
			require.Contains(t, []Kind{"", GPU, CPU, Host}, row.Match.Kind, name)
		}
	}
}
