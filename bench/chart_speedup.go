package bench

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// speedUpChart has a row for each case, with a mark for each peer. Rows are in order of the speed-up over the fastest,
// which is also written out.
func speedUpChart(f family, results []Result) *chart {
	const rowHeight, frameHeight, fewestRows = 14, 110, 4
	rows := matchesWithFastest(results)
	slices.SortStableFunc(rows, func(a, b match) int { return cmp.Compare(a.speedUp(), b.speedUp()) })
	c := newChart("speedup-"+strings.ToLower(strings.ReplaceAll(string(f), " ", "-")),
		fmt.Sprintf("Speed-up of %s: a geometric mean of %s over the fastest peer", f, rows.mean()),
		rows[0].Device, vg.Length(frameHeight+rowHeight*max(len(rows), fewestRows)))
	bottom, top := -0.6, float64(len(rows))-0.4
	c.Add(&plotter.Line{XYs: plotter.XYs{{X: 1, Y: bottom}, {X: 1, Y: top}}, LineStyle: plotter.DefaultLineStyle})
	for _, peer := range peersIn(results) {
		var points plotter.XYs
		for i, row := range rows {
			for _, m := range matchesWith(peer, []Result{row.Result}) {
				points = append(points, plotter.XY{X: m.speedUp(), Y: float64(i)})
			}
		}
		dots := marks(peer, points)
		c.Add(dots)
		c.key.Add(peer, dots)
	}
	room := max(1.1, math.Pow(c.X.Max/c.X.Min, 0.03))
	c.X.Min, c.X.Max = c.X.Min/room, c.X.Max*room
	c.X.Label.Text = "the peer's time over clnum's: above 1, clnum is faster"
	c.X.Scale, c.X.Tick.Marker = plot.LogScale{}, plot.TickerFunc(ratioTicks)
	c.labelRows(rows)
	return c
}

// labelRows puts each row's case on its left, and its speed-up on its right.
func (c *chart) labelRows(rows matches) {
	style := c.Y.Tick.Label
	style.XAlign = text.XLeft
	figures := &plotter.Labels{Offset: vg.Point{X: chartMargin / 2, Y: style.FontExtents().Descent}}
	var names plot.ConstantTicks
	for i, row := range rows {
		names = append(names, plot.Tick{Value: float64(i), Label: row.Case})
		figures.XYs = append(figures.XYs, plotter.XY{X: c.X.Max, Y: float64(i)})
		figures.Labels, figures.TextStyle = append(figures.Labels, figure(row.speedUp())+"×"), append(figures.TextStyle, style)
	}
	c.Add(figures)
	c.Y.Tick.Marker, c.Y.Width, c.Y.Tick.Width = names, 0, 0
}

// ratioTicks marks round ratios on a logarithmic axis, the more sparsely the more it spans.
func ratioTicks(low, high float64) (ticks []plot.Tick) {
	multiples := []float64{1}
	switch span := high / low; {
	case span < 4:
		multiples = []float64{1, 1.2, 1.5, 2, 3, 4, 5, 6, 8}
	case span < 30:
		multiples = []float64{1, 1.5, 2, 3, 5, 7}
	case span < 3000:
		multiples = []float64{1, 2, 5}
	}
	for power := math.Floor(math.Log10(low)); power <= math.Log10(high); power++ {
		for _, multiple := range multiples {
			if ratio := multiple * math.Pow(10, power); low <= ratio && ratio <= high {
				ticks = append(ticks, plot.Tick{Value: ratio, Label: strconv.FormatFloat(ratio, 'f', -1, 32) + "×"})
			}
		}
	}
	return ticks
}
