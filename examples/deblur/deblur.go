package main

import (
	"image"
	"math"

	"github.com/clnum/clnum/array"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/fft"
	"github.com/clnum/clnum/imaging"
)

// deblur returns the image x that minimises ‖blur(x) − photo‖² + smooth·‖∇x‖², clamped to the range of a pixel.
// misfit is the root mean square of blur(x) − photo over the colours, where white is 1.
func deblur(s *device.Stream, photo image.Image, sigma, smooth float64) (sharp *image.RGBA, misfit float64, err error) {
	blurred, err := imaging.Upload[float32](s, photo, imaging.RGBA)
	if err != nil {
		return nil, 0, err
	}
	defer blurred.Close()
	x, err := device.New[float32](s, blurred.Shape()...)
	if err != nil {
		return nil, 0, err
	}
	defer x.Close()
	if err := restore(s, x, blurred, float32(sigma), float32(smooth)); err != nil {
		return nil, 0, err
	}
	if misfit, err = misfitOf(s, x, blurred, sigma); err != nil {
		return nil, 0, err
	}
	sharp = image.NewRGBA(photo.Bounds())
	return sharp, misfit, imaging.DownloadTo(s, sharp, x, imaging.RGBA)
}

// restore works on the cosine transform. If the scene is reflected at the edges, both a blur and a gradient only scale
// each cosine, so each has its own gain.
func restore(s *device.Stream, x, blurred device.Array[float32], sigma, smooth float32) error {
	height, width := x.Shape()[0], x.Shape()[1]
	plan, err := fft.NewTrigPlan[float32](s.Device(), fft.DCT2, x.Shape(), fft.Axes(0, 1), fft.Norm(fft.OverN))
	if err != nil {
		return err
	}
	defer plan.Close()
	if err := plan.Forward(s, x, blurred); err != nil {
		return err
	}

	// Frequencies in radians a pixel. Nothing is computed until Assign, which does all of it in one kernel.
	down := array.Index(0, height, 1, 1).As[float32]().Scale(math.Pi / float32(height))
	across := array.Index(0, width, 1).As[float32]().Scale(math.Pi / float32(width))
	squared := down.Mul(down).Add(across.Mul(across))
	response := array.Exp(squared.Scale(-sigma * sigma / 2))
	gain := response.Div(response.Mul(response).Add(squared.Scale(smooth)))
	if err := array.Assign(s, x, array.Of(x).Mul(gain)); err != nil {
		return err
	}

	if err := plan.Inverse(s, x, x); err != nil {
		return err
	}
	return array.Assign(s, x, array.Clamp(array.Of(x), 0, 1))
}

// misfitOf brings one number back from the device.
func misfitOf(s *device.Stream, x, blurred device.Array[float32], sigma float64) (float64, error) {
	again, err := device.New[float32](s, x.Shape()...)
	if err != nil {
		return 0, err
	}
	defer again.Close()
	total, err := device.New[float32](s)
	if err != nil {
		return 0, err
	}
	defer total.Close()
	if err := imaging.Gaussian(s, again, x, sigma, imaging.Reflect); err != nil {
		return 0, err
	}
	colours := again.Slice(2, 0, 3)
	miss := array.Of(colours).Sub(array.Of(blurred.Slice(2, 0, 3)))
	if err := array.Sum(s, total, miss.Mul(miss)); err != nil {
		return 0, err
	}
	var sum [1]float32
	err = total.Download(s, sum[:])
	return math.Sqrt(float64(sum[0]) / float64(colours.Len())), err
}
