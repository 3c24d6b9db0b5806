package imaging_test

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/imaging"
	"github.com/clnum/clnum/internal/devtest"
)

// convolved follows the definition.
func convolved(p plane, weights plane, border imaging.Border) plane {
	return p.remade(func(y, x, c int) (sum float64) {
		for i, w := range weights.samples {
			sum += w * p.at(y+(weights.height-1)/2-i/weights.width, x+(weights.width-1)/2-i%weights.width, c, border)
		}
		return sum
	})
}

func outer(down, across []float64) plane {
	return newPlane(len(down), len(across), 1, func(y, x, _ int) float64 { return down[y] * across[x] })
}

// window draws the size of a filter. A small image may get one that is far larger, and too wide for one pass.
func (t trial[T]) window(p plane) (width, height int) {
	if len(p.samples) < 100 && t.IntN(2) == 0 {
		return t.pick(12, 60, 61, 62, 63, 250, 255), t.pick(1, 2, 13)
	}
	return 1 + t.IntN(7), 1 + t.IntN(5)
}

func (t trial[T]) weights(height, width int) plane {
	return newPlane(height, width, 1, func(_, _, _ int) float64 { return float64(float32((t.Float64() - 0.3) * 4 / float64(height*width))) })
}

func (t trial[T]) vector(p plane) device.Array[float32] {
	return t.place[float32](p).Reshape(len(p.samples))
}

func convolve[D, S imaging.Sample](t trial[S]) {
	p, border := t.noise(t.size()), t.border()
	width, height := t.window(p)
	src, dst, weights := t.place[S](p), t.blank[D](p.height, p.width, p.channels), t.weights(height, width)
	t.ran(func() error {
		return imaging.Convolve(t.s, dst.Array, src.Array, t.place[float32](weights).Reshape(height, width), border)
	})
	t.matches(convolved(p, weights, border), dst, t.slack(width*height, floats.Norm(weights.samples, 1)))

	across, down := t.weights(width, 1), t.weights(height, 1)
	t.ran(func() error {
		return imaging.ConvolveSeparable(t.s, dst.Array, src.Array, t.vector(across), t.vector(down), border)
	})
	weights = outer(down.samples, across.samples)
	t.matches(convolved(p, weights, border), dst, t.slack(width+height, floats.Norm(weights.samples, 1)))
}

func TestConvolve(t *testing.T) {
	onEach(t, repeat(25, convolve[uint8, uint8]), repeat(10, convolve[uint16, uint16]), repeat(25, convolve[float32, float32]),
		repeat(5, convolve[float32, uint8]), repeat(5, convolve[uint8, uint16]))
}

func gaussian[T imaging.Sample](t trial[T]) {
	p, border, sigma := t.noise(t.size()), t.border(), t.pick(0.01, 0.5, 1, 1.1)
	if len(p.samples) < 20 {
		sigma = t.pick(5.0, 15)
	}
	radius := int(math.Ceil(3 * sigma))
	bell := make([]float64, 2*radius+1)
	for i := range bell {
		bell[i] = distuv.Normal{Mu: float64(radius), Sigma: sigma}.Prob(float64(i))
	}
	floats.Scale(1/floats.Sum(bell), bell)
	dst, src := t.pair(p)
	t.ran(func() error { return imaging.Gaussian(t.s, dst.Array, src, sigma, border) })
	t.matches(convolved(p, outer(bell, bell), border), dst, t.slack(2*len(bell), 1))

	dst, src = t.pair(p)
	t.ran(func() error { return imaging.Gaussian(t.s, dst.Array, src, 0, border) })
	t.matches(p, dst, 0)
}

func TestGaussian(t *testing.T) {
	onEach(t, repeat(15, gaussian[uint8]), repeat(5, gaussian[uint16]), repeat(10, gaussian[float32]))
}

func box[T imaging.Sample](t trial[T]) {
	p, border := t.noise(t.size()), t.border()
	width, height := t.window(p)
	if len(p.samples) < 10 {
		width = imaging.MaxTaps / 3
	}
	dst, src := t.pair(p)
	t.ran(func() error { return imaging.Box(t.s, dst.Array, src, width, height, border) })
	even := newPlane(height, width, 1, func(_, _, _ int) float64 { return 1 / float64(width*height) })
	t.matches(convolved(p, even, border), dst, t.slack(width+height, 1))
}

func TestBox(t *testing.T) { onEach(t, repeat(30, box[uint8]), repeat(30, box[float32])) }

func sobel[T imaging.Sample](t trial[T]) {
	p, border := t.noise(t.size()), t.border()
	src, dx, dy := t.place[T](p), t.blank[float32](p.height, p.width, p.channels), t.blank[float32](p.height, p.width, p.channels)
	slope, smooth, slack := []float64{1, 0, -1}, []float64{1, 2, 1}, 0.0
	if isFloat[T]() {
		slack = t.slack(6, 8)
	}
	if t.IntN(2) == 0 {
		t.ran(func() error { return imaging.Sobel(t.s, dx.Array, device.Array[float32]{}, src.Array, border) })
		t.ran(func() error { return imaging.Sobel(t.s, device.Array[float32]{}, dy.Array, src.Array, border) })
	} else {
		if same, ok := any(src).(placed[float32]); ok {
			dx = same
		}
		t.ran(func() error { return imaging.Sobel(t.s, dx.Array, dy.Array, src.Array, border) })
	}
	t.matches(convolved(p, outer(smooth, slope), border), dx, slack)
	t.matches(convolved(p, outer(slope, smooth), border), dy, slack)
}

func TestSobel(t *testing.T) { onEach(t, repeat(8, sobel[uint8]), repeat(8, sobel[float32])) }

// ranking puts -0 before +0, and NaN last.
func ranking(a, b float64) int {
	if a == 0 && b == 0 {
		a, b = 1/a, 1/b
	}
	return cmp.Compare(-b, -a)
}

func median[T imaging.Sample](t trial[T]) {
	p, border, side := t.spiced(t.noise(t.size())), t.border(), t.pick(1, 3, 3, 5)
	if len(p.samples) < 30 {
		side = t.pick(3, 7, imaging.MaxMedian)
	}
	dst, src := t.pair(p)
	t.ran(func() error { return imaging.Median(t.s, dst.Array, src, side, border) })
	want := p.remade(func(y, x, c int) float64 {
		square := newPlane(side, side, 1, func(i, k, _ int) float64 { return p.at(y+i-side/2, x+k-side/2, c, border) }).samples
		slices.SortFunc(square, ranking)
		return square[len(square)/2]
	})
	require.True(t, slices.EqualFunc(want.samples, devtest.Download(t, t.s, dst.Array), func(a float64, b T) bool { return ranking(a, float64(b)) == 0 }))
	t.matches(want, dst, 0)
}

func TestMedian(t *testing.T) {
	onEach(t, repeat(12, median[uint8]), repeat(6, median[uint16]), repeat(12, median[float32]))
}

func morphology[T imaging.Sample](t trial[T]) {
	p, border := t.spiced(t.noise(t.size())), t.border()
	width, height := t.window(p)
	members := newPlane(height, width, 1, func(_, _, _ int) float64 { return 1 })
	element := imaging.Rectangle(width, height)
	if t.IntN(2) == 0 {
		members = members.remade(func(_, _, _ int) float64 { return float64(t.IntN(2)) })
		members.samples[t.IntN(width*height)] = 1
		element = imaging.Mask(width, height, func(x, y int) bool { return members.at(y, x, 0, nil) == 1 })
	}
	// A sign of 1 erodes, and -1 dilates.
	apply := func(p plane, sign int) plane {
		return p.remade(func(y, x, c int) float64 {
			extreme := math.NaN()
			for i, member := range members.samples {
				v := p.at(y+sign*(i/width-height/2), x+sign*(i%width-width/2), c, border)
				if member == 1 && (math.IsNaN(extreme) || float64(sign)*v < float64(sign)*extreme) {
					extreme = v
				}
			}
			return extreme
		})
	}
	agrees := func(want plane, call func(*device.Stream, device.Array[T], device.Array[T], imaging.Element, imaging.Border) error) {
		dst, src := t.pair(p)
		t.ran(func() error { return call(t.s, dst.Array, src, element, border) })
		t.matches(want, dst, 0)
	}
	if t.IntN(2) == 0 {
		eroded := apply(p, 1)
		agrees(eroded, imaging.Erode)
		agrees(apply(eroded, -1), imaging.Opening)
	} else {
		dilated := apply(p, -1)
		agrees(dilated, imaging.Dilate)
		agrees(apply(dilated, 1), imaging.Closing)
	}
}

func TestMorphology(t *testing.T) {
	onEach(t, repeat(20, morphology[uint8]), repeat(4, morphology[uint16]), repeat(20, morphology[float32]))
}

func TestOverlappingWeightsAndWindows(t *testing.T) {
	onEach(t, repeat(1, func(t trial[float32]) {
		a := devtest.Upload(t, t.s, []float32{1, 2, 3, 4, 5, 6}, 2, 3)
		require.NoError(t, imaging.Convolve(t.s, a, a, a.Slice(0, 0, 1).Slice(1, 0, 2), imaging.Constant{}))
		require.Equal(t, []float32{1, 4, 7, 4, 13, 16}, devtest.Download(t, t.s, a))
		require.NoError(t, imaging.Threshold(t.s, a.Slice(1, 1, 3), a.Slice(1, 0, 2), 3, imaging.ToZero))
		require.Equal(t, []float32{1, 0, 4, 4, 4, 13}, devtest.Download(t, t.s, a))
	}))
}

func TestConstantIsRoundedToTheLevelsOfIntegers(t *testing.T) {
	onEach(t, repeat(1, func(t trial[uint8]) {
		a := devtest.Upload(t, t.s, []uint8{0, 0, 0, 9}, 1, 1, 4)
		require.NoError(t, imaging.Median(t.s, a, a, 3, imaging.Constant{1000, -5, 6.6, float32(math.NaN())}))
		require.Equal(t, []uint8{255, 0, 7, 0}, devtest.Download(t, t.s, a))
	}))
}
