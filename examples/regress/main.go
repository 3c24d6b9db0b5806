package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/clnum/clnum/device"
)

type options struct {
	y              string
	xs             []string
	degree, header int
}

func main() {
	var o options
	flag.StringVar(&o.y, "y", "", "the `column` to predict, by name or by position from 1 (default the last that holds numbers)")
	flag.Func("x", "the `columns` to predict it from, separated by commas (default the others that hold numbers)", func(text string) error {
		o.xs = strings.Split(text, ",")
		return nil
	})
	flag.IntVar(&o.degree, "degree", 1, "the highest power of each of those")
	flag.IntVar(&o.header, "header", 0, "the `line` that names the columns, if their names look like numbers")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: regress [flags] data.csv")
		flag.PrintDefaults()
	}
	flag.Parse()
	if flag.NArg() != 1 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(os.Stdout, flag.Arg(0), o); err != nil {
		fmt.Fprintln(os.Stderr, "regress:", err)
		os.Exit(1)
	}
}

func run(w io.Writer, path string, o options) error {
	const highest = 20 // Higher powers are too much alike for float64 to tell apart.
	if o.degree < 1 || o.degree > highest {
		return fmt.Errorf("-degree must be from 1 to %d, not %d", highest, o.degree)
	}
	file, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	variables, remarks, err := load(file, o)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	for _, remark := range remarks {
		fmt.Fprintf(w, "%s: %s\n", path, remark)
	}

	dev, err := openForFloat64()
	if err != nil {
		return err
	}
	defer dev.Close()
	xs, y := variables[:len(variables)-1], variables[len(variables)-1]
	m, err := fit(dev.Stream(), xs, y, o.degree)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}

	fmt.Fprintf(w, "fitted %s in %d rows on %v\n\n", y.name, len(y.values), dev)
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "term\tcoefficient\tstandard error")
	for _, t := range m.terms {
		fmt.Fprintf(table, "%s\t%.6g\t%.3g\n", t.name, t.coefficient, t.standardError)
	}
	fmt.Fprintf(table, "\nR² %.6f, residual standard deviation %.4g\n", m.rSquared, m.deviation)
	return table.Flush()
}

// load returns the predictors and then the response, with remarks on how the file was read.
func load(file []byte, o options) ([]variable, []string, error) {
	t, err := readTable(file, o.header)
	if err != nil {
		return nil, nil, err
	}
	columns, err := t.choose(o.xs, o.y)
	if err != nil {
		return nil, nil, err
	}
	variables, remarks, err := t.read(columns)
	return variables, append([]string{t.String()}, remarks...), err
}

func openForFloat64() (*device.Device, error) {
	dev, err := device.Open()
	if err != nil || dev.Info().Float64 {
		return dev, err
	}
	defer dev.Close()
	return device.Open(device.Select("host"))
}
