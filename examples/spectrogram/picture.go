package main

import (
	"image"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/palette"
	"gonum.org/v1/plot/palette/moreland"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

// Lengths are in pixels: at 72 dots an inch, one is a point.
const (
	width, height    = 1280, 640
	keyWidth, margin = 110, 16
	decibelRange     = 90
	quietestTop      = -120 // Keeps the scale finite for silence.
)

// picture draws g with its axes and a key to the colours.
func (g *spectrogram) picture(title string) image.Image {
	_, power := g.peak()
	top := math.Ceil(max(decibels(power), quietestTop))
	colours := moreland.ExtendedBlackBody()
	colours.SetMin(top - decibelRange)
	colours.SetMax(top)

	chart := newPlot(title, "time (s)", "frequency (Hz)")
	chart.X.Min, chart.X.Max = 0, g.seconds
	chart.Y.Min, chart.Y.Max = 0, float64(len(g.columns[0])-1)*g.binHertz
	chart.Add(levels{g, colours})

	key := newPlot("", "", "level (dB of full scale)")
	key.Add(&plotter.ColorBar{ColorMap: colours, Vertical: true, Colors: 256})
	key.HideX()

	canvas := vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(72))
	chart.Draw(draw.Crop(draw.New(canvas), margin, -keyWidth-margin, margin, -margin))
	key.Draw(draw.Crop(draw.New(canvas), width-keyWidth, -margin, 4*margin, -3*margin))
	return canvas.Image()
}

func newPlot(title, x, y string) *plot.Plot {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = title, x, y
	p.Title.TextStyle.Font.Size, p.Title.Padding = 18, margin/2
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font.Size, axis.Tick.Label.Font.Size = 17, 15
		axis.Label.Padding, axis.Padding = margin/2, 0
		axis.Tick.Marker = plot.TickerFunc(roundTicks)
	}
	return p
}

// roundTicks marks multiples of 1, 2 or 5 times a power of ten. The default labels only three or so.
func roundTicks(low, high float64) (ticks []plot.Tick) {
	least := (high - low) / 12
	unit := math.Pow(10, math.Floor(math.Log10(least)))
	steps := []float64{unit, 2 * unit, 5 * unit, 10 * unit}
	step := steps[slices.IndexFunc(steps, func(s float64) bool { return s >= least })]
	for i := int(math.Ceil(low / step)); float64(i)*step <= high; i++ {
		at := float64(i) * step
		ticks = append(ticks, plot.Tick{Value: at, Label: strconv.FormatFloat(at, 'f', -1, 32)})
	}
	return ticks
}

// levels is the plotter that colours the area between the axes.
type levels struct {
	*spectrogram
	colours palette.ColorMap
}

// Plot works pixel by pixel, as shrinking a larger image would lose thin lines.
func (l levels) Plot(c draw.Canvas, _ *plot.Plot) {
	w, h := int(c.Size().X), int(c.Size().Y)
	frames, bins := l.seconds/l.hopSeconds, float64(len(l.columns[0])-1)
	shades := l.colours.Palette(256).Colors()
	img := image.NewRGBA(image.Rect(0, 0, w, h))
	for x := range w {
		first, last := covered(x, w, frames)
		columns := l.columns[first/l.framesPerColumn : min(last/l.framesPerColumn+1, len(l.columns))]
		for y := range h {
			low, high := covered(y, h, bins)
			var power float32
			for _, column := range columns {
				power = max(power, slices.Max(column[low:high+1]))
			}
			level := max(decibels(power)-l.colours.Min(), 0) / decibelRange
			img.Set(x, h-1-y, shades[int(level*float64(len(shades)-1))])
		}
	}
	c.DrawImage(vg.Rectangle{Min: c.Min, Max: c.Min.Add(vg.Point{X: vg.Length(w), Y: vg.Length(h)})}, img)
}

// covered returns the frames or bins nearest to the edges of pixel i, of n that run from 0 to span.
func covered(i, n int, span float64) (first, last int) {
	at := func(edge int) int { return int(math.Round(float64(edge) * span / float64(n))) }
	return at(i), at(i + 1)
}
