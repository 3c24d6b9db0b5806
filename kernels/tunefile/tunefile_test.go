package tunefile_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/kernels"
	"github.com/clnum/clnum/kernels/tunefile"
)

var (
	processor = kernels.Target{
		Kind: kernels.CPU, Name: "processor", Arch: "simd256", ComputeUnits: 8, MaxGroup: 4096, LocalMemory: 512 << 10, VectorBytes: 32,
	}
	card = kernels.Target{
		Kind: kernels.GPU, Name: "card", Vendor: kernels.NVIDIA, Arch: kernels.Hopper, ComputeUnits: 132, MaxGroup: 1024, LocalMemory: 48 << 10,
	}
)

func read(t *testing.T, text string) (tunefile.File, error) {
	path := filepath.Join(t.TempDir(), "tuning.json")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return tunefile.Read(path)
}

func withRows(family string, rows ...string) string {
	return fmt.Sprintf("{\"version\": 1,\n\"devices\": [{\"name\": \"processor\", \"tables\": {%q: [\n%s]}}]}\n", family, strings.Join(rows, ",\n"))
}

func TestShippedRowsKeepTheRules(t *testing.T) {
	for _, f := range tunefile.Families() {
		require.Equal(t, slices.Sorted(maps.Keys(f.Variants)), slices.Sorted(maps.Keys(f.Rules)), "the variants of %s that have rules", f.Name)
		table, err := f.Table()
		require.NoError(t, err)
		for i, row := range table {
			rules, types := f.Rules[row.Variant], row.Types
			if len(types) == 0 {
				types = rules.ElementTypes()
			}
			assert.GreaterOrEqual(t, row.Min.K, rules.LeastDepth, "%s row %d", f.Name, i+1)
			for _, typ := range types {
				assert.NoError(t, rules.Check(typ, row.Params), "%s row %d, for %v", f.Name, i+1, typ)
			}
		}
	}
}

// Users have such files, so the ones in testdata are never edited.
func TestFilesOfEveryVersionOpen(t *testing.T) {
	for version := 1; version <= tunefile.Version; version++ {
		file, err := tunefile.Read(fmt.Sprintf("testdata/version%d.json", version))
		require.NoError(t, err)
		plainCard := card
		plainCard.PlainArithmetic = true
		for _, target := range []kernels.Target{processor, card, plainCard} {
			tables, problems := file.Tables(target)
			require.Empty(t, problems)
			for family, rows := range file.Find(target).Tables {
				assert.Len(t, tables[family], len(rows), family)
			}
		}
	}
}

func TestResultsAreForOneDevice(t *testing.T) {
	file, err := tunefile.Read("testdata/version1.json")
	require.NoError(t, err)
	fewer, other := processor, processor
	fewer.ComputeUnits, other.Name = 2, "other"
	for _, target := range []kernels.Target{fewer, other} {
		tables, problems := file.Tables(target)
		assert.Empty(t, tables)
		assert.Empty(t, problems)
	}
	assert.Len(t, file.Unchecked(kernels.Gemm), 4)
}

func TestMissingFileHasNoRows(t *testing.T) {
	file, err := tunefile.Read(filepath.Join(t.TempDir(), "none", "tuning.json"))
	require.NoError(t, err)
	assert.Nil(t, file.Find(processor))
}

func TestMissingParametersComeFromTheShippedRow(t *testing.T) {
	text := withRows("gemm", `{"variant": "cpu", "params": {"KC": 128}}`)
	file, err := read(t, "\uFEFF"+strings.ReplaceAll(text, "\n", "\r\n")) // As Windows saves it.
	require.NoError(t, err)
	tables, problems := file.Tables(processor)
	require.Empty(t, problems)
	require.Len(t, tables["gemm"], 4)
	for _, row := range tables["gemm"] {
		shipped, err := kernels.Gemm.Choices(processor, row.Types[0], nil, "")
		require.NoError(t, err)
		shipped[0].Params["KC"] = 128
		assert.Equal(t, shipped[0].Params, row.Params)
	}
}

func TestRowCoversOnlyShapesThatKeepTheErrorBound(t *testing.T) {
	file, err := read(t, strings.Replace(withRows("gemm", `{"variant": "half"}`), processor.Name, card.Name, 1))
	require.NoError(t, err)
	tables, problems := file.Tables(card)
	require.Empty(t, problems)
	assert.False(t, tables["gemm"][0].Covers(kernels.Shape{M: 512, N: 512, K: 1, Batch: 1}))
	assert.True(t, tables["gemm"][0].Covers(kernels.Shape{M: 512, N: 512, K: 64, Batch: 1}))
}

func TestDamagedFile(t *testing.T) {
	whole := withRows("gemm", `{"variant": "cpu"}`)
	for text, cause := range map[string]string{
		" \n":                           "the file is empty",
		"\xff\xfe{\x00}\x00":            "save it as UTF-8",
		whole[:len(whole)-5]:            "line 3: unexpected end",
		whole + "}":                     "line 4: invalid character '}'",
		withRows("gemm", "{}", ""):      "line 4: invalid character ']'",
		"\x00\x00":                      "line 1: invalid character",
		`[{"variant": "cpu"}]`:          "found array in place of an object",
		`null`:                          `needs a "version"`,
		`{"version": "1"}`:              `"version": found string in place of a whole number`,
		`{"version": 2, "devices": 7}`:  "has version 2, and this release of clnum reads up to 1",
		`{"version": 1, "device": []}`:  `unknown field "device"`,
		`{"version": 1, "devices": {}}`: `"devices": found object in place of a list`,
		`{"version": 1, "devices": [{"units": 8}]}`: `device 1 has no "name"`,

		strings.Replace(whole, "]}}", "],\n\"gemm\": []}}", 1): `line 4: "gemm" is given twice`,
		withRows("gemm", `{"params": {"KC": 64, "KC": 128}}`):  `line 3: "KC" is given twice`,
		strings.Replace(whole, "processor", "Core\xae", 1):     "line 2: invalid UTF-8",
	} {
		_, err := read(t, text)
		assert.ErrorContains(t, err, "tuning.json: ", text)
		assert.ErrorContains(t, err, cause, text)
	}
}

func TestBadRowSpoilsNoOther(t *testing.T) {
	const good = `{"variant": "cpu", "types": ["float32"], "params": {"KC": 128}}`
	for row, cause := range map[string]string{
		`7`:                                      "found number in place of an object",
		`null`:                                   `no variant ""`,
		`{"variant": "fast"}`:                    `no variant "fast"`,
		`{"variant": "cpu", "parameters": {}}`:   `unknown field "parameters"`,
		`{"variant": "cpu", "types": ["float"]}`: `unknown element type "float"`,
		`{"variant": "cpu", "types": ["int8"]}`:  "for int8, the variant takes only",
		`{"variant": "cpu", "match": {"kind": "gpu"}}`:                `"match" is for another device`,
		`{"variant": "cpu", "min": {"n": 9}, "max": {"n": 8}}`:        "no shape has n from 9 to 8",
		`{"variant": "cpu", "min": {"n": "9"}}`:                       `"n": found string in place of a number`,
		`{"variant": "cpu", "params": {"MR": 0}}`:                     "MR is 0, and must be from 1 to 32",
		`{"variant": "cpu", "params": {"MR": 5}}`:                     "must be a multiple of MR (5)",
		`{"variant": "cpu", "params": {"MR": 1.5}}`:                   "MR is 1.5, and must be a whole number",
		`{"variant": "cpu", "params": {"MR": "6"}}`:                   `MR is "6", and must be a whole number`,
		`{"variant": "cpu", "params": {"MR": null}}`:                  "MR is null",
		`{"variant": "cpu", "params": {"MR": 100000000000000000000}}`: "out of range",
		`{"variant": "cpu", "params": {"mr": 6}}`:                     `no parameter "mr"`,
		`{"variant": "cpu", "params": {"X 1\n#define MR": 6}}`:        "no parameter",
		`{"variant": "cpu", "params": {"WIDTH": 16}}`:                 "for float64, WIDTH (16)",
		`{"variant": "split", "params": {"STAGES": 3}}`:               "needs an NVIDIA Hopper GPU",
	} {
		file, err := read(t, withRows("gemm", good, row, good))
		require.NoError(t, err, row)
		tables, problems := file.Tables(processor)
		require.Len(t, tables["gemm"], 2, row)
		assert.Equal(t, file.Path+`: device "processor", gemm row 3`, tables["gemm"][1].Origin)
		require.Len(t, problems, 1, row)
		assert.ErrorContains(t, problems[0], `tuning.json: device "processor", gemm row 2: `)
		assert.ErrorContains(t, problems[0], cause)
	}

	file, err := read(t, withRows("copy", `{"variant": "tiles"}`))
	require.NoError(t, err)
	tables, problems := file.Tables(processor)
	assert.Empty(t, tables)
	require.Len(t, problems, 1)
	assert.ErrorContains(t, problems[0], `no family "copy"`)
}
