package bench

import (
	"fmt"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
)

// rateChart has a line for clnum and for each peer.
func rateChart(cv *curve) *chart {
	const height = 360
	first := cv.points[0]
	c := newChart("rate-"+cv.routine, cv.title, first.Device, height)
	addLine := func(library string, seconds func(Result) float64) {
		var points plotter.XYs
		for _, p := range cv.points {
			if took := seconds(p.Result); took > 0 {
				points = append(points, plotter.XY{X: p.size(), Y: p.work / took / 1e9})
			}
		}
		if len(points) > 0 {
			dots := marks(library, points)
			line := &plotter.Line{XYs: points, Color: dots.Color, Width: 1.5}
			c.Add(line, dots)
			c.key.Add(library, line, dots)
		}
	}
	addLine("clnum", func(r Result) float64 { return r.Seconds })
	for _, peer := range PeerNames() {
		addLine(peer, func(r Result) float64 { return r.Peers[peer] })
	}
	c.X.Label.Text, c.X.Scale, c.X.Tick.Marker = cv.sizes, plot.LogScale{}, plot.TickerFunc(sizeTicks)
	c.Y.Label.Text, c.Y.Min, c.Y.Max = first.unit, 0, 1.05*c.Y.Max
	return c
}

// sizeTicks marks powers of two, or the ends of an axis too short to hold two of them.
func sizeTicks(low, high float64) (ticks []plot.Tick) {
	const mostLabels, longestDecimal = 12, 1 << 16
	every := math.Ceil(math.Log2(high/low) / mostLabels)
	for power := math.Ceil(math.Log2(low)); math.Exp2(power) <= high; power += every {
		size := math.Exp2(power)
		label := fmt.Sprint(size)
		if size > longestDecimal {
			label = fmt.Sprint("2^", power)
		}
		ticks = append(ticks, plot.Tick{Value: size, Label: label})
	}
	if len(ticks) < 2 {
		return []plot.Tick{{Value: low, Label: fmt.Sprint(int(low))}, {Value: high, Label: fmt.Sprint(int(high))}}
	}
	return ticks
}
