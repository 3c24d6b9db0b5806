package bench

import (
	"cmp"
	"fmt"
	"math"
	"strings"
)

// Table formats results as lines of text. Its widths are fixed beforehand, so each can be shown as soon as it is known.
type Table struct {
	timed bool
	width int
}

// NewTable returns a table for these cases, with columns for times or without.
func NewTable(cases []Case, timed bool) Table {
	t := Table{timed: timed, width: len("  OpenBLAS")}
	for _, c := range cases {
		t.width = max(t.width, len(c.Name))
	}
	return t
}

func (t Table) line(name, variant string, cells []string, remark string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%-*s  %-9s", t.width, name, variant)
	for _, cell := range cells {
		fmt.Fprintf(&b, " %9s", cell)
	}
	return strings.TrimRight(b.String()+"  "+remark, " ") + "\n"
}

// Heading returns the line that names the columns.
func (t Table) Heading() string {
	if t.timed {
		return t.line("case", "variant", []string{"time", "+transfer", "first", "error", "speed-up", "rate"}, "")
	}
	return t.line("case", "variant", []string{"error", "worst", "bound"}, "")
}

// Rows returns a line for clnum, and one for each peer with clnum's speed-up over it.
func (t Table) Rows(r Result) string {
	verdict := ""
	if r.Failure != "" {
		verdict = "FAILED: " + r.Failure
	}
	switch {
	case r.Skipped != "":
		return t.line(r.Case, "-", nil, "skipped: "+r.Skipped)
	case !t.timed:
		return t.line(r.Case, r.Variant, []string{small(r.Error), small(r.Worst), small(r.Bound)}, cmp.Or(verdict, "ok"))
	case r.Timing == nil:
		return t.line(r.Case, r.Variant, nil, verdict)
	}
	var rows strings.Builder
	rows.WriteString(t.line(r.Case, r.Variant, []string{
		duration(r.Seconds), duration(r.SecondsWithTransfers), duration(r.SecondsFirstCall), small(r.Error), "", figure(r.Rate),
	}, r.Unit+"  "+verdict))
	for _, name := range PeerNames() {
		if seconds, ok := r.Peers[name]; ok {
			ratio := seconds / r.Seconds
			rows.WriteString(t.line("  "+name, "", []string{
				duration(seconds), "", "", small(r.PeerErrors[name]), figure(ratio) + "×", figure(r.Rate / ratio),
			}, r.PeerNotes[name]))
		} else if note := r.PeerNotes[name]; note != "" {
			rows.WriteString(t.line("  "+name, "", nil, note))
		}
	}
	return rows.String()
}

func small(n Number) string { return fmt.Sprintf("%.2e", float64(n)) }

// figure gives three significant digits, or more for a large number, and no exponent.
func figure(x float64) string {
	decimals := 2 - int(math.Floor(math.Log10(x)))
	return fmt.Sprintf("%.*f", min(max(decimals, 0), 5), x)
}

func duration(seconds float64) string {
	switch {
	case seconds < 1e-3:
		return figure(seconds*1e6) + " µs"
	case seconds < 1:
		return figure(seconds*1e3) + " ms"
	}
	return figure(seconds) + " s"
}
