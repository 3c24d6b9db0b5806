package imaging

import "math"

// Interpolation is a way to find samples between pixels.
type Interpolation int

// The interpolations. [Warp] takes the first three.
const (
	Nearest Interpolation = iota // The pixel that holds the point.
	Linear                       // From 2×2 pixels.
	Cubic                        // Catmull and Rom's, from 4×4.
	Lanczos                      // From 6×6.
	Area                         // The mean over the area that the new pixel covers.
)

// radius returns the distance in pixels at which the weights of Linear, Cubic or Lanczos end.
func (in Interpolation) radius() int { return int(in) }

// weight returns the weight at a distance t, which is at most the radius.
func (in Interpolation) weight(t float64) float64 {
	switch {
	case t == 0 || in == Nearest:
		return 1
	case t == math.Trunc(t):
		return 0
	case in == Linear:
		return 1 - t
	case in == Lanczos:
		return 3 * math.Sin(math.Pi*t) * math.Sin(math.Pi*t/3) / (math.Pi * math.Pi * t * t)
	case t < 1:
		return (1 - t) * (1 + t - 1.5*t*t)
	}
	return -0.5 * (t - 1) * (2 - t) * (2 - t)
}
