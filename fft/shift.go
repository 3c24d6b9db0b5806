package fft

import (
	"fmt"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
)

// Shift copies a spectrum with its bins in rising order of frequency, so that bin 0 moves to index n/2 of each of the
// given axes, or of all if none is given. dst and src have one shape, and may overlap.
func Shift[T device.Element](s *device.Stream, dst, src device.Array[T], axes ...int) error {
	return from("Shift", rotate((*engine.Stream)(s), args.View(dst), args.View(src), axes, func(n int) int { return n / 2 }))
}

// Unshift undoes [Shift]. The two differ only for odd lengths.
func Unshift[T device.Element](s *device.Stream, dst, src device.Array[T], axes ...int) error {
	return from("Unshift", rotate((*engine.Stream)(s), args.View(dst), args.View(src), axes, func(n int) int { return n - n/2 }))
}

// rotate moves the elements of each axis up by the distance for its length, and round.
func rotate(s *engine.Stream, dst, src engine.View, axes []int, distance func(n int) int) error {
	if err := s.Check(engine.Operand{Name: "dst", View: &dst}, engine.Operand{Name: "src", View: &src}); err != nil {
		return err
	}
	if !dst.SameShape(&src) {
		return fmt.Errorf("%w: dst is %v and src is %v", engine.ErrShape, dst.Dims(), src.Dims())
	}
	if err := checkShape(src.Dims()); err != nil {
		return err
	}
	if len(axes) == 0 {
		axes = rowMajor(src.Rank)
	}
	if err := checkAxes(src.Dims(), axes); err != nil {
		return err
	}
	if err := engine.CheckOutput("dst", &dst); err != nil {
		return err
	}
	defer s.Begin("fft", "Shift", dst, src)()
	if engine.Overlap(&dst, &src) {
		var err error
		if src, err = s.Clone(src); err != nil {
			return err
		}
		defer src.Buf.Close()
	}
	if err := copyRotated(s, dst, src, axes, distance); err != nil {
		return err
	}
	return s.Submit("copy")
}

func copyRotated(s *engine.Stream, dst, src engine.View, axes []int, distance func(n int) int) error {
	if len(axes) == 0 {
		return s.Copy(dst, src)
	}
	axis, n := axes[0], src.Shape[axes[0]]
	d := distance(n)
	if err := copyRotated(s, dst.Slice(axis, d, n), src.Slice(axis, 0, n-d), axes[1:], distance); err != nil {
		return err
	}
	return copyRotated(s, dst.Slice(axis, 0, d), src.Slice(axis, n-d, n), axes[1:], distance)
}
