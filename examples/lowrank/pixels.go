package main

import (
	"image"
	"image/color"
	"math"

	"gonum.org/v1/gonum/mat"
)

// toMatrix returns a row for each row of pixels, holding their red, green and
// blue from 0 to 1. These are multiplied by the opacity, so that no rank is
// spent on colours that cannot be seen.
func toMatrix(photo image.Image) (*mat.Dense, *image.Alpha) {
	bounds := photo.Bounds()
	a := mat.NewDense(bounds.Dy(), 3*bounds.Dx(), nil)
	opacity := image.NewAlpha(bounds.Sub(bounds.Min))
	for y := range bounds.Dy() {
		row := a.RawRowView(y)
		for x := range bounds.Dx() {
			r, g, b, alpha := photo.At(bounds.Min.X+x, bounds.Min.Y+y).RGBA()
			row[3*x], row[3*x+1], row[3*x+2] = float64(r)/0xffff, float64(g)/0xffff, float64(b)/0xffff
			opacity.SetAlpha(x, y, color.Alpha{A: uint8(alpha >> 8)})
		}
	}
	return a, opacity
}

// toImage undoes [toMatrix]. An approximation overshoots at edges, so it clamps.
func toImage(a *mat.Dense, opacity *image.Alpha) *image.RGBA {
	img := image.NewRGBA(opacity.Rect)
	for y := range img.Rect.Dy() {
		row := a.RawRowView(y)
		for x := range img.Rect.Dx() {
			alpha := opacity.AlphaAt(x, y).A
			level := func(v float64) uint8 { return uint8(min(max(math.Round(v*0xff), 0), float64(alpha))) }
			img.SetRGBA(x, y, color.RGBA{R: level(row[3*x]), G: level(row[3*x+1]), B: level(row[3*x+2]), A: alpha})
		}
	}
	return img
}
