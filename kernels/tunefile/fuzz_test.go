package tunefile_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/kernels"
	"github.com/clnum/clnum/kernels/tunefile"
)

// Any file gives an error, or rows that keep their variants' rules and that can be chosen from.
func FuzzFile(f *testing.F) {
	sample, err := os.ReadFile("testdata/version1.json")
	require.NoError(f, err)
	f.Add(string(sample))
	for _, family := range tunefile.Families() {
		table, err := family.Table()
		require.NoError(f, err)
		for _, row := range table {
			text, err := json.Marshal(row)
			require.NoError(f, err)
			f.Add(withRows(family.Name, string(text)))
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := read(t, text)
		if err != nil {
			return
		}
		renamed := card
		renamed.Name = processor.Name
		for _, target := range []kernels.Target{processor, card, renamed} {
			tables, _ := file.Tables(target)
			for name, rows := range tables {
				family, err := tunefile.Family(name)
				require.NoError(t, err)
				for _, row := range rows {
					require.NotEmpty(t, row.Types)
					for _, typ := range row.Types {
						require.NoError(t, family.Rules[row.Variant].Check(typ, row.Params))
						_, err := family.Choices(target, typ, rows, "")
						require.NoError(t, err)
					}
				}
			}
		}
	})
}
