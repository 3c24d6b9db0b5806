package bench

import (
	"bytes"
	"errors"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Plot writes SVG charts of one device's results into the folder dir, and returns their paths. Each family of cases
// has a chart of speed-ups, and each product or transform with enough sizes has one of rates.
func Plot(dir string, results []Result) (paths []string, err error) {
	charts := chartsOf(results)
	if len(charts) == 0 {
		return nil, errors.New("there is nothing to draw: no case has a peer's time, and no routine has a curve of three sizes")
	}
	for _, c := range charts {
		path := filepath.Join(dir, c.name+".svg")
		if err := c.save(path); err != nil {
			return paths, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

func chartsOf(results []Result) (charts []*chart) {
	for _, f := range families {
		if members := f.among(results); len(peersIn(members)) > 0 {
			charts = append(charts, speedUpChart(f, members))
		}
	}
	for _, c := range curvesIn(results) {
		charts = append(charts, rateChart(c))
	}
	return charts
}

// Lengths are in points.
const (
	chartWidth, keyWidth, chartMargin = 680, 88, 10
	titleSize, labelSize, tickSize    = 14, 11, 10
)

// chart is a plot with its key beside it, where that hides no data.
type chart struct {
	*plot.Plot
	name, title, device string
	key                 plot.Legend
	height              vg.Length
}

func newChart(name, title, device string, height vg.Length) *chart {
	device = strings.Join(strings.FieldsFunc(device, unicode.IsControl), " ") // XML forbids most.
	c := &chart{Plot: plot.New(), name: name, title: title, device: device, key: plot.NewLegend(), height: height}
	for _, axis := range []*plot.Axis{&c.X, &c.Y} {
		setFont(&axis.Label.TextStyle, labelSize)
		setFont(&axis.Tick.Label, tickSize)
		axis.Label.Padding = chartMargin / 2
	}
	setFont(&c.key.TextStyle, labelSize)
	c.key.Top, c.key.Left, c.key.Padding = true, true, chartMargin/2
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{Y: 225}, color.Gray{Y: 225}
	c.Add(grid)
	return c
}

func setFont(style *text.Style, size vg.Length) { style.Font.Variant, style.Font.Size = "Sans", size }

func (c *chart) save(path string) error {
	svg := vgsvg.New(chartWidth, c.height)
	whole := draw.New(svg)
	whole.SetColor(color.White) // Otherwise a dark page shows through.
	whole.Fill(whole.Path())
	body := c.drawHeading(draw.Crop(whole, chartMargin, 0, chartMargin, -chartMargin))
	c.Draw(draw.Crop(body, 0, -keyWidth-chartMargin, 0, 0))
	c.key.Draw(draw.Crop(body, body.Size().X-keyWidth, 0, 0, 0))
	var b bytes.Buffer
	if _, err := svg.WriteTo(&b); err != nil {
		return err
	}
	// Few readers have the font that the text was laid out in, but Arial has the same widths.
	const laidOutIn = "font-family:Liberation Sans"
	return os.WriteFile(path, bytes.ReplaceAll(b.Bytes(), []byte(laidOutIn), []byte(laidOutIn+",Arial,sans-serif")), 0o666)
}

// drawHeading returns the area below it. The plot's own title would narrow the data to make room for itself.
func (c *chart) drawHeading(area draw.Canvas) draw.Canvas {
	style := c.Title.TextStyle
	style.XAlign = text.XLeft
	for i, line := range []string{c.title, c.device} {
		setFont(&style, []vg.Length{titleSize, labelSize}[i])
		area.FillText(style, vg.Point{X: area.Min.X, Y: area.Max.Y}, line)
		area.Max.Y -= style.Font.Size + chartMargin/2
	}
	return draw.Crop(area, 0, 0, 0, -chartMargin)
}

// marks returns points in a style that a library keeps in every chart. The colours suit colour-blind readers.
func marks(library string, points plotter.XYs) *plotter.Scatter {
	style := draw.GlyphStyle{Color: color.RGBA{0, 114, 178, 255}, Shape: draw.CircleGlyph{}, Radius: 3.5}
	switch library {
	case gonumName, plainName:
		style.Color, style.Radius = color.Gray{Y: 130}, 2.5
	case "OpenBLAS":
		style.Color, style.Shape = color.RGBA{213, 94, 0, 255}, draw.BoxGlyph{}
	case "FFTW":
		style.Color, style.Shape = color.RGBA{230, 159, 0, 255}, draw.BoxGlyph{}
	case "CLBlast", "clFFT":
		style.Color = color.RGBA{204, 121, 167, 255}
	case "cuBLAS", "cuFFT", "cuSOLVER", "cuRAND", "cuSPARSE", "NPP":
		style.Color, style.Shape, style.Radius = color.RGBA{0, 158, 115, 255}, draw.PyramidGlyph{}, 4.5
	}
	return &plotter.Scatter{XYs: points, GlyphStyle: style}
}
