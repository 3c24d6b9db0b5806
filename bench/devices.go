package bench

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
)

// Comparison sets side by side the times of the cases that ran on more than one device. It takes each device's results.
func Comparison(devices [][]Result) string {
	devices = slices.DeleteFunc(slices.Clone(devices), func(results []Result) bool { return len(results) == 0 })
	var names []string
	for _, r := range slices.Concat(devices...) {
		if !slices.Contains(names, r.Case) {
			names = append(names, r.Case)
		}
	}
	var legend, rows strings.Builder
	table := tabwriter.NewWriter(&rows, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "Time, and with transfers")
	for i, results := range devices {
		fmt.Fprintf(&legend, "\n%c: %s", 'A'+i, results[0].Device)
		fmt.Fprintf(table, "\t%c\t", 'A'+i)
	}
	common := 0
	for _, name := range names {
		row, timed := name, 0
		for _, results := range devices {
			if i := slices.IndexFunc(results, func(r Result) bool { return r.Case == name && r.timed() }); i >= 0 {
				row, timed = row+"\t"+duration(results[i].Seconds)+"\t"+duration(results[i].SecondsWithTransfers), timed+1
			} else {
				row += "\t-\t-"
			}
		}
		if timed > 1 {
			fmt.Fprint(table, "\n", row)
			common++
		}
	}
	if _ = table.Flush(); common == 0 { // A Builder takes anything.
		return "\nNo case ran on more than one device. -case gives them all the same work."
	}
	return legend.String() + "\n\n" + rows.String()
}
