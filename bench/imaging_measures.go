package bench

import (
	"errors"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/imaging"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// describeImageMeasure describes a routine that makes whole numbers from an image of 8 bits. loop is the reference too.
func describeImageMeasure[U int64 | uint32](
	shape func(height, width, channels int) []int,
	call func(*device.Stream, device.Array[U], device.Array[uint8]) error,
	loop func(dst []U, src []uint8, width, channels int),
) func(spec) (*problem, error) {
	return func(s spec) (*problem, error) {
		if len(s.sizes) != 3 || s.sizes[2] > 4 {
			return nil, errors.New("its sizes are HxWxC, with 1 to 4 channels")
		}
		height, width, channels := s.sizes[0], s.sizes[1], s.sizes[2]
		src, dst := operand{kernels.Uint8, s.sizes}, operand{kernels.TypeOf[U](), shape(height, width, channels)}
		return streaming(func(s *device.Stream, v []engine.View) error {
			return call(s, args.Typed[U](v[1]), args.Typed[uint8](v[0]))
		}, func(d data) { loop(values[U](d[1]), d[0], width, channels) }, src, dst), nil
	}
}

var describeImageHistogram = describeImageMeasure(
	func(_, _, channels int) []int { return []int{channels, 256} }, imaging.Histogram[uint8],
	func(counts []int64, src []uint8, _, channels int) {
		clear(counts)
		for ; len(src) > 0; src = src[channels:] {
			for c, v := range src[:channels] {
				counts[c*256+int(v)]++
			}
		}
	})

var describeImageIntegral = describeImageMeasure(
	func(height, width, channels int) []int { return []int{height + 1, width + 1, channels} }, imaging.Integral[uint32, uint8],
	func(sums []uint32, src []uint8, width, channels int) {
		length := (width + 1) * channels
		for clear(sums[:length]); len(src) > 0; src, sums = src[width*channels:], sums[length:] {
			above, row := sums[:length], sums[length:][:length]
			clear(row[:channels])
			for j, v := range src[:width*channels] {
				row[j+channels] = uint32(v) + row[j] + above[j+channels] - above[j]
			}
		}
	})
