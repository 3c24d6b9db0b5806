package imaging_test

import (
	"image/color"
	"math"
	"testing"

	"github.com/clnum/clnum/imaging"
)

func (t trial[T]) converted[D imaging.Sample](p plane, to, from imaging.Format) placed[D] {
	dst := t.blank[D](p.height, p.width, to.Channels())
	t.ran(func() error { return imaging.Convert(t.s, dst.Array, to, t.place[T](p).Array, from) })
	return dst
}

func TestConvertAgreesWithTheStandardLibrary(t *testing.T) {
	colours := map[imaging.Format]func(v [4]uint8) color.Color{
		imaging.Gray:  func(v [4]uint8) color.Color { return color.Gray{Y: v[0]} },
		imaging.RGB:   func(v [4]uint8) color.Color { return color.RGBA{v[0], v[1], v[2], 255} },
		imaging.NRGBA: func(v [4]uint8) color.Color { return color.NRGBA{v[0], v[1], v[2], v[3]} },
		imaging.YCbCr: func(v [4]uint8) color.Color { return color.YCbCr{Y: v[0], Cb: v[1], Cr: v[2]} },
	}
	onEach(t, repeat(24, func(t trial[uint8]) {
		from := t.pick(imaging.Gray, imaging.RGB, imaging.NRGBA, imaging.YCbCr)
		height, width, _ := t.size()
		p := t.noise(height, width, from.Channels())
		reference := func(to imaging.Format, channels func(color.Color) [4]uint32) plane {
			return newPlane(height, width, to.Channels(), func(y, x, c int) float64 {
				var v [4]uint8
				for i := range p.channels {
					v[i] = uint8(p.at(y, x, i, nil))
				}
				return float64(channels(colours[from](v))[c])
			})
		}
		slack := 2.0
		if from == imaging.YCbCr { // The standard library scales its chroma by 256 in place of 257.
			slack = 256
		}
		t.matches(reference(imaging.RGBA, func(c color.Color) (v [4]uint32) {
			v[0], v[1], v[2], v[3] = c.RGBA()
			return v
		}), t.converted[uint16](p, imaging.RGBA, from), slack)
		if from == imaging.YCbCr {
			return
		}
		t.matches(reference(imaging.Gray, func(c color.Color) [4]uint32 {
			return [4]uint32{uint32(color.Gray16Model.Convert(c).(color.Gray16).Y)}
		}), t.converted[uint16](p, imaging.Gray, from), slack)
		t.matches(reference(imaging.YCbCr, func(c color.Color) [4]uint32 {
			v := color.YCbCrModel.Convert(c).(color.YCbCr)
			return [4]uint32{uint32(v.Y), uint32(v.Cb), uint32(v.Cr)}
		}), t.converted[uint8](p, imaging.YCbCr, from), 1.5)
	}))
}

func TestConvertGivesKnownColours(t *testing.T) {
	onEach(t, repeat(1, func(t trial[float32]) {
		rgb := plane{1, 6, 3, []float64{1, 0, 0, 0.5, 0.5, 0, 0, 1, 0.5, 0.5, 0.5, 1, 1, 0, 0.5, 0, 0, 0}}
		hsv := plane{1, 6, 3, []float64{0, 1, 1, 1.0 / 6, 1, 0.5, 5.0 / 12, 1, 1, 2.0 / 3, 0.5, 1, 11.0 / 12, 1, 1, 0, 0, 0}}
		t.matches(hsv, t.converted[float32](rgb, imaging.HSV, imaging.RGB), 1e-6)
		t.matches(rgb, t.converted[float32](hsv, imaging.RGB, imaging.HSV), 2e-6)
		t.matches(plane{1, 1, 3, []float64{0.21404114, 0.02 / 12.92, 1}},
			t.converted[float32](plane{1, 1, 3, []float64{0.5, 0.02, 1}}, imaging.LinearRGB, imaging.RGB), 2e-6)
		t.matches(plane{1, 2, 4, []float64{1, 0.5, 0, 0.5, 0, 0, 0, 0}},
			t.converted[float32](plane{1, 2, 4, []float64{0.5, 0.25, 0, 0.5, 0.1, 0, 0, 0}}, imaging.NRGBA, imaging.RGBA), 1e-6)
		t.matches(plane{1, 1, 4, []float64{0, 0, 255, 255}},
			t.converted[uint8](plane{1, 1, 4, []float64{math.NaN(), -3, 7, math.Inf(1)}}, imaging.RGBA, imaging.RGBA), 0)
	}))
}

func roundTrip[T imaging.Sample](t trial[T]) {
	height, width, _ := t.size()
	p, via := t.noise(height, width, 3), imaging.RGB+imaging.Format(t.IntN(6))
	between, back := t.converted[float32](p, via, imaging.RGB), t.blank[T](height, width, 3)
	t.ran(func() error { return imaging.Convert(t.s, back.Array, imaging.RGB, between.Array, via) })
	t.matches(p, back, 3e-6*whiteOf[T]())
}

func TestConvertGoesThereAndBack(t *testing.T) {
	onEach(t, repeat(15, roundTrip[uint8]), repeat(15, roundTrip[uint16]), repeat(15, roundTrip[float32]))
}

func threshold[T imaging.Sample](t trial[T]) {
	p := t.spiced(t.noise(t.size()))
	level := t.sample()
	p.samples[0] = level
	for rule := range imaging.ToZeroInverse + 1 {
		dst, src := t.pair(p)
		t.ran(func() error { return imaging.Threshold(t.s, dst.Array, src, float32(level), rule) })
		t.matches(p.remade(func(y, x, c int) float64 {
			v := p.at(y, x, c, nil)
			if v > level {
				return []float64{whiteOf[T](), 0, level, v, 0}[rule]
			}
			return []float64{0, whiteOf[T](), v, 0, v}[rule]
		}), dst, 0)
	}
}

func TestThreshold(t *testing.T) {
	onEach(t, repeat(6, threshold[uint8]), repeat(3, threshold[uint16]), repeat(6, threshold[float32]))
}
