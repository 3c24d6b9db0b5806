package profile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/clnum/clnum/device"
)

// Total is the sum of the calls that have one name and one device.
type Total struct {
	Name            string
	Device          *device.Device
	Calls, Commands int
	Busy, Host      time.Duration
	Bytes           int64
	Flops           float64
}

// Totals sums the calls, and puts those that kept their device busiest first.
func (r Report) Totals() []Total {
	type key struct {
		name   string
		device *device.Device
	}
	var totals []Total
	places := map[key]int{}
	for _, c := range r {
		i, ok := places[key{c.Name, c.Device}]
		if !ok {
			i = len(totals)
			places[key{c.Name, c.Device}], totals = i, append(totals, Total{Name: c.Name, Device: c.Device})
		}
		t := &totals[i]
		t.Calls, t.Commands, t.Busy, t.Host = t.Calls+1, t.Commands+len(c.Commands), t.Busy+c.Busy(), t.Host+c.Host
		t.Bytes, t.Flops = t.Bytes+c.Bytes, t.Flops+c.Flops
	}
	slices.SortStableFunc(totals, func(a, b Total) int { return cmp.Compare(b.Busy, a.Busy) })
	return totals
}

// String returns [Report.Totals] as a table for each device. Rates are over the device's time.
func (r Report) String() string {
	var b strings.Builder
	totals := r.Totals()
	for i, d := range r.devices() {
		if i > 0 {
			b.WriteString("\n")
		}
		fmt.Fprintln(&b, label(d))
		table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', tabwriter.AlignRight)
		fmt.Fprintln(table, "device ms\thost ms\tcalls\tcommands\tMB\tGB/s\tGFLOP/s\t  operation")
		for _, t := range totals {
			if t.Device == d {
				fmt.Fprintf(table, "%.3f\t%.3f\t%d\t%d\t%.2f\t%s\t%s\t  %s\n", t.Busy.Seconds()*1e3, t.Host.Seconds()*1e3,
					t.Calls, t.Commands, float64(t.Bytes)/1e6, rate(float64(t.Bytes), t.Busy), rate(t.Flops, t.Busy), t.Name)
			}
		}
		_ = table.Flush() // A Builder takes anything.
	}
	return b.String()
}

func label(d *device.Device) string { return fmt.Sprintf("%v, %d units", d, d.Info().ComputeUnits) }

// rate returns thousands of millions a second.
func rate(amount float64, busy time.Duration) string {
	if amount == 0 || busy == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f", amount/float64(busy.Nanoseconds()))
}
