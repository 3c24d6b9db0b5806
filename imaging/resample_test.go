package imaging_test

import (
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"

	"github.com/clnum/clnum/imaging"
	"github.com/clnum/clnum/internal/devtest"
)

func sinc(t float64) float64 {
	if t == 0 {
		return 1
	}
	return math.Sin(math.Pi*t) / (math.Pi * t)
}

var interpolators = map[imaging.Interpolation]draw.Interpolator{
	imaging.Nearest: draw.NearestNeighbor, imaging.Linear: draw.BiLinear, imaging.Cubic: draw.CatmullRom,
	imaging.Lanczos: &draw.Kernel{Support: 3, At: func(t float64) float64 { return sinc(t) * sinc(t/3) }},
}

// drawn gives each channel of p to a function of golang.org/x/image/draw, as 16 bits of grey.
func drawn(p plane, white float64, height, width int, do func(dst draw.Image, src image.Image)) plane {
	var results []*image.RGBA64
	for c := range p.channels {
		src, dst := image.NewGray16(image.Rect(0, 0, p.width, p.height)), image.NewRGBA64(image.Rect(0, 0, width, height))
		for i := range p.width * p.height {
			src.SetGray16(i%p.width, i/p.width, color.Gray16{Y: uint16(math.Round(p.samples[i*p.channels+c] / white * 0xffff))})
		}
		do(dst, src)
		results = append(results, dst)
	}
	return newPlane(height, width, p.channels, func(y, x, c int) float64 { return float64(results[c].RGBA64At(x, y).R) / 0xffff * white })
}

// muted is noise that leaves room to overshoot, since the draw package clamps.
func (t trial[T]) muted(height, width, channels int) plane {
	return newPlane(height, width, channels, func(_, _, _ int) float64 { return float64(T((t.sample() + 1.5*whiteOf[T]()) / 4)) })
}

// drawSlack allows for the draw package's own rounding.
func (t trial[T]) drawSlack(terms int) float64 { return t.slack(terms, 2) + 2*whiteOf[T]()/0xffff }

// areaMeans repeats each pixel until the new ones cover whole numbers of them.
func areaMeans(p plane, height, width int) plane {
	rows := newPlane(height, p.width, p.channels, func(y, x, c int) (sum float64) {
		for i := range p.height {
			sum += p.at((y*p.height+i)/height, x, c, nil)
		}
		return sum / float64(p.height)
	})
	return newPlane(height, width, p.channels, func(y, x, c int) (sum float64) {
		for k := range p.width {
			sum += rows.at(y, (x*p.width+k)/width, c, nil)
		}
		return sum / float64(p.width)
	})
}

func resize[T imaging.Sample](t trial[T]) {
	p, in := t.muted(t.size()), imaging.Interpolation(t.IntN(5))
	height, width, _ := t.size()
	if t.IntN(3) == 0 {
		height, width = t.pick(p.height, 2*p.height, (p.height+1)/2), t.pick(p.width, 2*p.width, (p.width+1)/2)
	}
	var want plane
	if in == imaging.Area {
		width = min(width, 1+50000/p.width)
		want = areaMeans(p, height, width)
	} else {
		want = drawn(p, whiteOf[T](), height, width, func(dst draw.Image, src image.Image) {
			interpolators[in].Scale(dst, dst.Bounds(), src, src.Bounds(), draw.Src, nil)
		})
	}
	dst := t.blank[T](height, width, p.channels)
	t.ran(func() error { return imaging.Resize(t.s, dst.Array, t.place[T](p).Array, in) })
	t.matches(want, dst, t.drawSlack(6*(2+p.width/width+p.height/height)))
}

func TestResize(t *testing.T) {
	onEach(t, repeat(40, resize[uint8]), repeat(10, resize[uint16]), repeat(25, resize[float32]))
}

func TestResizeStaysAccurateHoweverMuchItShrinks(t *testing.T) {
	onEach(t, repeat(1, func(t trial[uint16]) {
		const long = 3 * 100003
		ramp := func(y, x, _ int) float64 { return float64(20000 + (y+x)/10) }
		for _, p := range []plane{newPlane(long, 1, 1, ramp), newPlane(1, long, 1, ramp)} {
			height, width := min(p.height, 3), min(p.width, 3)
			dst := t.blank[uint16](height, width, 1)
			t.ran(func() error { return imaging.Resize(t.s, dst.Array, t.place[uint16](p).Array, imaging.Area) })
			t.matches(areaMeans(p, height, width), dst, 0.5)
		}
		src, dst := devtest.Upload(t, t.s, []uint16{51234}).Broadcast(1<<19, 1), devtest.Upload(t, t.s, make([]uint16, 2), 2, 1)
		t.ran(func() error { return imaging.Resize(t.s, dst, src, imaging.Lanczos) })
		require.InDeltaSlice(t, []uint16{51234, 51234}, devtest.Download(t, t.s, dst), 1)
	}))
}

func TestResamplingOnTheGridCopiesEveryFloat(t *testing.T) {
	onEach(t, repeat(10, func(t trial[float32]) {
		p := t.spiced(t.noise(t.size()))
		src, dst := t.place[float32](p), t.blank[float32](p.height, p.width, p.channels)
		t.ran(func() error { return imaging.Resize(t.s, dst.Array, src.Array, imaging.Interpolation(t.IntN(5))) })
		t.matches(p, dst, 0)

		dst = t.blank[float32](p.width, p.height, p.channels)
		turn := f64.Aff3{0, -1, float64(p.height), 1, 0, 0}
		t.ran(func() error {
			return imaging.Warp(t.s, dst.Array, src.Array, turn, imaging.Interpolation(t.IntN(3)), t.border())
		})
		t.matches(newPlane(p.width, p.height, p.channels, func(y, x, c int) float64 { return p.at(p.height-1-x, y, c, nil) }), dst, 0)
	}))
}

func TestResizeKeepsInfinityWithinItsWeights(t *testing.T) {
	onEach(t, repeat(1, func(t trial[float32]) {
		inf := math.Inf(1)
		src, dst := t.place[float32](plane{2, 2, 1, []float64{1, 1, 1, inf}}), t.blank[float32](4, 4, 1)
		t.ran(func() error { return imaging.Resize(t.s, dst.Array, src.Array, imaging.Linear) })
		t.matches(plane{4, 4, 1, []float64{1, 1, 1, 1, 1, inf, inf, inf, 1, inf, inf, inf, 1, inf, inf, inf}}, dst, 0)
	}))
}

// warp gives the draw package an image with the border drawn around it. It enlarges, since that package widens its
// weights to shrink.
func warp[T imaging.Sample](t trial[T]) {
	const margin = 45
	p, in, border := t.muted(1+t.IntN(12), 1+t.IntN(12), 1+t.IntN(4)), imaging.Interpolation(t.IntN(3)), t.border()
	if _, ok := border.(imaging.Constant); ok {
		border = imaging.Constant{float32(p.samples[0]), float32(T(whiteOf[T]() / 2)), float32(T(whiteOf[T]() / 3)), float32(p.samples[0])}
	}
	height, width := 1+t.IntN(20), 1+t.IntN(20)
	sin, cos := math.Sincos(t.Float64() * 2 * math.Pi)
	wide, tall := t.pick(1.0, -1)*(1+t.Float64()), 1+t.Float64()
	m := f64.Aff3{wide * cos, -tall * sin, 8 * t.Float64(), wide * sin, tall * cos, 8 * t.Float64()}
	padded := newPlane(p.height+2*margin, p.width+2*margin, p.channels, func(y, x, c int) float64 { return p.at(y-margin, x-margin, c, border) })
	want := drawn(padded, whiteOf[T](), height, width, func(dst draw.Image, src image.Image) {
		moved := m
		moved[2], moved[5] = m[2]-margin*(m[0]+m[1]), m[5]-margin*(m[3]+m[4])
		interpolators[in].Transform(dst, moved, src, src.Bounds(), draw.Src, nil)
	})
	dst := t.blank[T](height, width, p.channels)
	t.ran(func() error { return imaging.Warp(t.s, dst.Array, t.place[T](p).Array, m, in, border) })
	t.matches(want, dst, t.drawSlack(16))
}

func TestWarp(t *testing.T) {
	onEach(t, repeat(20, warp[uint8]), repeat(5, warp[uint16]), repeat(20, warp[float32]))
}

func TestWarpIsPreciseFarFromTheOrigin(t *testing.T) {
	onEach(t, repeat(1, func(t trial[float32]) {
		src, dst := devtest.Upload(t, t.s, []float32{0, 1}, 1, 2), t.blank[float32](1, 2, 1)
		t.ran(func() error {
			return imaging.Warp(t.s, dst.Array, src, f64.Aff3{1, 0, -1e8 - 0.25, 0, 1, 1e8}, imaging.Linear, imaging.Wrap)
		})
		require.Equal(t, []float32{0.25, 0.75}, devtest.Download(t, t.s, dst.Array))
	}))
}
