package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"gonum.org/v1/gonum/stat"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/scalars"
)

func TestFitAgreesWithTheFormulasForALine(t *testing.T) {
	const n = 200
	x, y := scalars.Gaussian[float64](1, n), scalars.Gaussian[float64](2, n)
	for i := range x {
		x[i] = 1e6 * (x[i] + 5)
		y[i] += 3 - 2e-6*x[i]
	}
	constant, slope := stat.LinearRegression(x, y, nil, false)
	rSquared := stat.RSquared(x, y, nil, constant, slope)
	slopeError := math.Abs(slope) * math.Sqrt((1/rSquared-1)/(n-2))
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		if !d.Info().Float64 || strings.HasSuffix(t.Name(), "-as-gpu") {
			t.Skip("it needs float64, and a pose would only build more kernels")
		}
		var m model
		devtest.RanKernel(t, d, func() (err error) {
			m, err = fit(d.Stream(), []variable{{"x", x}}, variable{"y", y}, 1)
			return err
		})
		require.InEpsilonSlice(t, []float64{constant, slope, slopeError, rSquared},
			[]float64{m.terms[0].coefficient, m.terms[1].coefficient, m.terms[1].standardError, m.rSquared}, 1e-10)
	})
}

// output runs the program on the host, and returns its remarks and then the fit.
func output(t *testing.T, file string, o options) (remarks, result string, err error) {
	t.Setenv("CLNUM_DEVICE", "host")
	path := filepath.Join(t.TempDir(), "data.csv")
	require.NoError(t, os.WriteFile(path, []byte(file), 0o600))
	var text strings.Builder
	o.degree = max(o.degree, 1)
	err = run(&text, path, o)
	remarks, result, _ = strings.Cut(text.String(), "fitted ")
	return remarks, result, err
}

func TestPowers(t *testing.T) {
	file := ""
	for x := range 9 {
		file += fmt.Sprintf("%d,%d,7\n", 1+2*x-3*x*x, x)
	}
	_, result, err := output(t, file, options{y: "1", xs: []string{"column 2"}, degree: 2})
	require.NoError(t, err)
	require.Regexp(t, `constant +1 .*\ncolumn 2 +2 .*\ncolumn 2\^2 +-3 .*\n\nR² 1.000000`, result)
}

const clean = `größe,age,price
61.5,12,1210.25
80.25,3,1750.5
45.75,40,830.75
120.5,25,2100.5
95.25,8,1980.25
70.5,31,1150.75
`

func encoded(t *testing.T, e encoding.Encoding, text string) string {
	file, err := e.NewEncoder().String(text)
	require.NoError(t, err)
	return file
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	_, want, err := output(t, clean, options{})
	require.NoError(t, err)
	require.Contains(t, want, "price in 6 rows")
	replaced := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	matched := func(text, pattern, with string) string {
		return regexp.MustCompile(pattern).ReplaceAllString(text, with)
	}
	german, labelled := replaced(",", ";", ".", ","), "town,"+matched(clean, `\n(.)`, "\n\"Bath, UK\",$1")
	for name, c := range map[string]struct{ file, remark string }{
		"byte order mark":           {"\ufeff" + clean, ""},
		"UTF-16 with tabs":          {encoded(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), replaced(",", "\t", "\n", "\r\n")), ""},
		"Windows-1252":              {encoded(t, charmap.Windows1252, german), `"," before decimals`},
		"old line ends":             {replaced("\n", "\r"), ""},
		"no last line end":          {strings.TrimSpace(clean), ""},
		"semicolons and points":     {replaced(",", ";"), `"." before decimals`},
		"bars and spaces":           {replaced(",", " | "), ""},
		"Markdown":                  {strings.Replace(replaced(",", " | "), "\n", "\n---|:---:|---\n", 1), ""},
		"Excel's hint":              {"sep=;\n" + german, "the header on line 2"},
		"quoted decimal commas":     {matched(replaced(".", "'"), `(\d+)'(\d+)`, `"$1,$2"`), ""},
		"thousands":                 {matched(clean, `(\d)(\d{3}\.\d+)`, `"$$$1,$2"`), ""},
		"German thousands":          {matched(german, `(\d)(\d{3},\d+)`, "$1.$2\u00a0€"), ""},
		"empty rows":                {"\n,,\n" + replaced("\n", "\n\n , ,\n"), ""},
		"last separators":           {replaced("\n", ",,\n"), ""},
		"title and note":            {"Flats sold,,\n,,\n" + clean + "\nSource: the \"Courier\"\n", "the header on line 3"},
		"title with commas":         {"Flats sold, Bath, 2024\nExported,2025\n" + clean, "the header on line 3"},
		"comments":                  {"# 1,2,3\n" + clean, ""},
		"text":                      {labelled, "left out columns: town"},
		"numbered rows":             {"," + matched(clean, `\n(.)`, "\n$1,$1"), "left out columns: column 1"},
		"labelled totals":           {labelled + "Grand total,473.75,19.8,9023\n", "line 8, which holds totals"},
		"totals":                    {clean + "473.75,119,9023\n", "line 8, which holds totals"},
		"several totals":            {labelled + "Total,473.75,119,9023\nAverage,79,19.8,1504\nn,6,,\n", "line 8, which holds totals"},
		"subtotals":                 {strings.Replace(labelled, "1750.5\n", "1750.5\nBath Total,1,2,3\nSubtotal,1,2,3\nSubtotal,1,2,3\n", 1), "line 4, which holds totals"},
		"a grade called average":    {"state," + matched(clean, `\n(.)`, "\nAverage,$1"), ""},
		"R's names of rows":         {matched(clean, `\n([\d.]+)`, "\n\"$1\",$1"), "left out columns: column 1"},
		"separators after the rows": {matched(clean, `(\d)\n`, "$1,\n"), ""},
		"NumPy's header":            {"# Flats\n# " + clean, "the header on line 2"},
		"a note in a few rows":      {replaced("price", "price,note", "1750.5", "1750.5,new"), ""},
		"a note in most rows":       {matched(replaced("price", "price,note"), `5\n(.)`, "5,new\n$1"), "left out columns: note"},
		"missing values":            {replaced("price\n", "price\n50,NA,\n") + "1,,3\n", "missing value: 2, the first on line 2"},
	} {
		t.Run(name, func(t *testing.T) {
			remarks, got, err := output(t, c.file, options{})
			require.NoError(t, err)
			require.Equal(t, want, got)
			require.Contains(t, remarks, c.remark)
		})
	}

	_, got, err := output(t, replaced("price\n", "price\nm²,years,€\n"), options{header: 1})
	require.NoError(t, err)
	require.Equal(t, want, got, "a row of units")

	_, got, err = output(t, "Title\n"+replaced("größe", "1990", "age", "2000"), options{header: 2, y: "PRICE"})
	require.NoError(t, err)
	require.Regexp(t, `price in 6 rows(?s:.*)\n1990 .*\n2000 `, got)
}

// lastColumn returns the values of a file's response.
func lastColumn(t *testing.T, file string) []float64 {
	variables, _, err := load([]byte(file), options{})
	require.NoError(t, err)
	return variables[len(variables)-1].values
}

func TestThousandsOrDecimals(t *testing.T) {
	for file, want := range map[string][]float64{
		"1;950\n2;1.250\n":   {950, 1250},
		"1\t950\n2\t1,250\n": {950, 1250},
		"1;2\n2;1.125\n":     {2, 1.125},
		"1;2\n2;1,125\n":     {2, 1.125},
		"1;2.375\n2;1.125\n": {2.375, 1.125},
		"1,950\n2,1.250\n":   {950, 1.25},
	} {
		require.Equal(t, want, lastColumn(t, "x"+file[1:2]+"y\n"+file), file)
	}
	const rows = 1 << 15 // More than the sample that decides the separator.
	require.Equal(t, 1250.5, lastColumn(t, strings.Repeat("1;950\n", rows)+"2;1.250,5\n")[rows])
}

func TestWholeNumbersAfterTheNumbersOfRows(t *testing.T) {
	variables, _, err := load([]byte("x,y\n1,7,25\n2,3,5\n"), options{})
	require.NoError(t, err)
	require.Equal(t, []variable{{"x", []float64{7, 3}}, {"y", []float64{25, 5}}}, variables)
}

func TestLossesAndGaps(t *testing.T) {
	const file = "(1),(2)\n1,-$17.50\n2,($8.30)\n3,\"$ (1,200.00)\"\n4,$-2\n5,None\n6,.\n7,—\n8,$1\n"
	require.Equal(t, []float64{-17.5, -8.3, -1200, -2, 1}, lastColumn(t, file))
}

func TestMessagesNameTheCause(t *testing.T) {
	replaced := func(old, with string) string { return strings.Replace(clean, old, with, 1) }
	for want, c := range map[string]struct {
		file string
		options
	}{
		"has 3 cells, and most lines have 5":   {file: strings.ReplaceAll(clean, ".", ",")},
		"if numbers have decimal commas":       {file: "x,y\n7,2,5\n3,1,25\n9,4,75\n5,3,5\n"},
		"no rows of numbers":                   {file: ""},
		"between them":                         {file: strings.ReplaceAll(clean, ",", " ")},
		"save the sheet as CSV":                {file: "PK\x03\x04\x14"},
		"UTF-16 with no byte order mark":       {file: "a\x00,\x00b\x00"},
		"two columns of numbers, and it has 1": {file: "a,1\nb,2\nc,3\n"},
		`line 2: age is "1O"`:                  {file: replaced("12", "1O")},
		`line 3: age is "Inf"`:                 {file: replaced(",3,", ",Inf,")},
		"line 4 has 4 cells":                   {file: replaced("45.75", "45,75")},
		"line 5 has 2 cells":                   {file: replaced("120.5,", "")},
		"record on line 3":                     {file: replaced("80", `"80`)},
		"3 complete rows are too few":          {file: "a,b,c\n1,2,3\n4,5,7\n2,1,1\n"},
		"6 complete rows are too few":          {clean, options{degree: 3}},
		"-degree must be from 1 to 20":         {clean, options{degree: math.MaxInt}},
		"b is the same in every row":           {file: "a,b\n1,2\n2,2\n3,2\n"},
		"b is constant, or follows":            {file: "a,b,c\n1,3,1\n2,5,4\n3,7,2\n4,9,8\n"},
		"a is constant":                        {file: "a,b\n0,1\n0,2\n0,4\n"},
		"a^2 is too large":                     {"a,b\n1e200,1\n2,2\n3,4\n4,4\n", options{degree: 2}},
		"columns of numbers: größe, age":       {clean, options{y: "cost"}},
		"price cannot predict itself":          {clean, options{xs: []string{"price"}}},
		`both called "age"`:                    {replaced("price", "age"), options{y: "age"}},
		"no row starts on line 99":             {clean, options{header: 99}},
	} {
		_, _, err := output(t, c.file, c.options)
		require.ErrorContains(t, err, want)
	}
}
