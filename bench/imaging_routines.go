package bench

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
	"gonum.org/v1/gonum/floats"

	"github.com/clnum/clnum/bench/internal/peer"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/imaging"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

func imageTable[T imaging.Sample]() map[string]imageRoutine[T] {
	return map[string]imageRoutine[T]{
		"img-gaussian":  {"HxWxCxK", nil, (*imageCase[T]).gaussian},
		"img-convolve":  {"HxWxCxK", nil, (*imageCase[T]).convolve},
		"img-sobel":     {"HxWxC", nil, (*imageCase[T]).sobel},
		"img-median":    {"HxWxCxK", nil, (*imageCase[T]).median},
		"img-erode":     {"HxWxCxK", []string{"ellipse"}, (*imageCase[T]).erode},
		"img-resize":    {"HxWxCxHxW", []string{"nearest", "cubic", "area"}, (*imageCase[T]).resize},
		"img-warp":      {"HxWxC", nil, (*imageCase[T]).warp},
		"img-gray":      {"HxWxC", nil, (*imageCase[T]).gray},
		"img-threshold": {"HxWxC", nil, (*imageCase[T]).threshold},
	}
}

// side returns K, the side of a filter.
func (c *imageCase[T]) side(most int, mustBeOdd bool) (int, error) {
	switch k := c.more[0]; {
	case k > most:
		return 0, fmt.Errorf("its K is at most %d", most)
	case mustBeOdd && k%2 == 0:
		return 0, errors.New("its K must be odd")
	default:
		return k, nil
	}
}

// square returns the side×side samples around one, row by row.
func (m imageOf[T]) square(side, y, x, c int) []float64 {
	samples := make([]float64, side*side)
	for i := range samples {
		samples[i] = m.at(y+i/side-side/2, x+i%side-side/2, c)
	}
	return samples
}

// weighted sums the samples from (top, left) on, times down[i]·across[k].
func (m imageOf[T]) weighted(top, left, c int, down, across []float64) (sum float64) {
	for i, a := range down {
		for k, b := range across {
			sum += a * b * m.at(top+i, left+k, c)
		}
	}
	return sum
}

func (c *imageCase[T]) forPeers() peer.Image {
	return peer.Image{
		Type: kernels.TypeOf[T](), Channels: c.channels, From: peer.ImageSize{Width: int32(c.width), Height: int32(c.height)},
		To: peer.ImageSize{Width: int32(c.result.shape[1]), Height: int32(c.result.shape[0])},
	}
}

func (c *imageCase[T]) gaussian() error {
	taps, err := c.side(imaging.MaxTaps-2, true)
	sigma, bell := max(float64(taps/2)-0.01, 0)/3, make([]float64, max(taps, 1)) // The widest that has this many taps.
	for i := range bell {
		bell[i] = math.Exp(-math.Pow(float64(i-taps/2)/max(sigma, 1e-9), 2) / 2)
	}
	floats.Scale(1/floats.Sum(bell), bell)
	c.call = func(s *device.Stream, dst engine.View, src device.Array[T]) error {
		return imaging.Gaussian(s, args.Typed[T](dst), src, sigma, imaging.Replicate)
	}
	c.define = func(src imageOf[T], y, x, ch int) float64 { return src.weighted(y-taps/2, x-taps/2, ch, bell, bell) }
	job := c.forPeers()
	for _, w := range bell {
		job.Gaussian = append(job.Gaussian, float32(w))
	}
	c.terms, c.problem.peer, c.problem.plain = 2*taps, job, c.plainBlur(job.Gaussian)
	return err
}

func (c *imageCase[T]) convolve() error {
	side, err := c.side(imaging.MaxWindow, false)
	n := side * side
	ramp, flipped := make([]float32, n), make([]float64, n)
	for i := range ramp {
		ramp[i] = float32(2*(i+1)) / float32(n*(n+1))
		flipped[n-1-i] = float64(ramp[i])
	}
	var weights device.Array[float32]
	c.ready = func(s *device.Stream) (release func() error, err error) {
		weights, err = device.Upload(s, ramp, side, side)
		return weights.Close, err
	}
	c.call = func(s *device.Stream, dst engine.View, src device.Array[T]) error {
		return imaging.Convolve(s, args.Typed[T](dst), src, weights, imaging.Replicate)
	}
	c.define = func(src imageOf[T], y, x, ch int) float64 { return floats.Dot(flipped, src.square(side, y, x, ch)) }
	c.terms = n
	return err
}

func (c *imageCase[T]) sobel() error {
	c.result.typ, c.terms = kernels.Float32, 24
	c.call = func(s *device.Stream, dst engine.View, src device.Array[T]) error {
		return imaging.Sobel(s, args.Typed[float32](dst), device.Array[float32]{}, src, imaging.Replicate)
	}
	c.define = func(src imageOf[T], y, x, ch int) float64 {
		return src.weighted(y-1, x-1, ch, []float64{1, 2, 1}, []float64{-1, 0, 1})
	}
	return nil
}

func (c *imageCase[T]) median() error {
	side, err := c.side(imaging.MaxMedian, true)
	c.call = func(s *device.Stream, dst engine.View, src device.Array[T]) error {
		return imaging.Median(s, args.Typed[T](dst), src, side, imaging.Replicate)
	}
	c.define = func(src imageOf[T], y, x, ch int) float64 {
		return slices.Sorted(slices.Values(src.square(side, y, x, ch)))[side*side/2]
	}
	c.terms = 2 * side
	return err
}

func (c *imageCase[T]) erode() error {
	side, err := c.side(imaging.MaxWindow, false)
	element, round := imaging.Rectangle(side, side), c.has("ellipse")
	if round {
		element = imaging.Ellipse(side, side)
	}
	c.call = func(s *device.Stream, dst engine.View, src device.Array[T]) error {
		return imaging.Erode(s, args.Typed[T](dst), src, element, imaging.Replicate)
	}
	c.define = func(src imageOf[T], y, x, ch int) float64 {
		least := math.Inf(1)
		for i, v := range src.square(side, y, x, ch) {
			if !round || math.Hypot(float64(2*(i/side)+1-side), float64(2*(i%side)+1-side)) <= float64(side) {
				least = min(least, v)
			}
		}
		return least
	}
	c.terms = 2 * side
	return err
}

// imageScaling is one interpolation in each library. It has no kernel unless golang.org/x/image/draw has one.
type imageScaling struct {
	ours   imaging.Interpolation
	npp    peer.Interpolation
	kernel *draw.Kernel
}

// weights returns those of output i along an axis, and the first input that they apply to.
func (in imageScaling) weights(i, from, to int) (first int, weights []float64) {
	if in.ours == imaging.Nearest {
		return (2*i + 1) * from / (2 * to), []float64{1}
	}
	scale := float64(from) / float64(to)
	middle, wide := (float64(i)+0.5)*scale, max(scale, 1)
	first = max(int(middle-2*wide), 0)
	for k := first; k < min(int(middle+2*wide)+1, from); k++ {
		var weight float64
		if in.ours == imaging.Area {
			weight = max(min(float64(k+1), middle+scale/2)-max(float64(k), middle-scale/2), 0)
		} else if t := math.Abs(float64(k)+0.5-middle) / wide; t < in.kernel.Support {
			weight = in.kernel.At(t)
		}
		weights = append(weights, weight)
	}
	floats.Scale(1/floats.Sum(weights), weights)
	return first, weights
}

func (c *imageCase[T]) resize() error {
	height, width, in := c.more[0], c.more[1], imageScaling{imaging.Linear, peer.Linear, draw.BiLinear}
	switch {
	case c.has("nearest"):
		in = imageScaling{imaging.Nearest, peer.Nearest, nil}
	case c.has("cubic"):
		in = imageScaling{imaging.Cubic, peer.Cubic, draw.CatmullRom}
	case c.has("area"):
		in = imageScaling{imaging.Area, peer.Supersample, nil}
	}
	c.result.shape, c.terms = []int{height, width, c.channels}, 4*(2+c.height/height+c.width/width)
	c.call = func(s *device.Stream, dst engine.View, src device.Array[T]) error {
		return imaging.Resize(s, args.Typed[T](dst), src, in.ours)
	}
	c.define = func(src imageOf[T], y, x, ch int) float64 {
		top, down := in.weights(y, c.height, height)
		left, across := in.weights(x, c.width, width)
		return src.weighted(top, left, ch, down, across)
	}
	job := c.forPeers()
	job.Resize = in.npp
	c.problem.peer, c.problem.plain = job, c.plainResize(in)
	return nil
}

// warp turns the image about its corner.
func (c *imageCase[T]) warp() error {
	sin, cos := math.Sincos(0.1)
	c.call = func(s *device.Stream, dst engine.View, src device.Array[T]) error {
		return imaging.Warp(s, args.Typed[T](dst), src, f64.Aff3{cos, -sin, 0, sin, cos, 0}, imaging.Linear, imaging.Replicate)
	}
	c.define = func(src imageOf[T], y, x, ch int) float64 {
		u, v := cos*(float64(x)+0.5)+sin*(float64(y)+0.5)-0.5, cos*(float64(y)+0.5)-sin*(float64(x)+0.5)-0.5
		left, top := math.Floor(u), math.Floor(v)
		return src.weighted(int(top), int(left), ch, []float64{1 - v + top, v - top}, []float64{1 - u + left, u - left})
	}
	c.terms = 8
	return nil
}

func (c *imageCase[T]) gray() error {
	if c.channels < 3 {
		return errors.New("it needs 3 or 4 channels")
	}
	c.result.shape, c.terms = []int{c.height, c.width, 1}, 4
	c.call = func(s *device.Stream, dst engine.View, src device.Array[T]) error {
		return imaging.Convert(s, args.Typed[T](dst), imaging.Gray, src, [...]imaging.Format{3: imaging.RGB, 4: imaging.RGBA}[c.channels])
	}
	c.define = func(src imageOf[T], y, x, _ int) float64 {
		return 0.299*src.at(y, x, 0) + 0.587*src.at(y, x, 1) + 0.114*src.at(y, x, 2)
	}
	return nil
}

func (c *imageCase[T]) threshold() error {
	level := float32(whiteOf(kernels.TypeOf[T]()) / 4)
	c.call = func(s *device.Stream, dst engine.View, src device.Array[T]) error {
		return imaging.Threshold(s, args.Typed[T](dst), src, level, imaging.ToZero)
	}
	c.define = func(src imageOf[T], y, x, ch int) float64 {
		if v := src.at(y, x, ch); v > float64(level) {
			return v
		}
		return 0
	}
	return nil
}
