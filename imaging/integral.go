package imaging

import (
	"errors"

	"github.com/clnum/clnum/array"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/kernels"
)

// Total is the set of types that an integral image can hold.
type Total interface {
	uint32 | uint64 | float32 | float64
}

// Integral sets dst[y, x] to the sum of the samples of src above row y and left of column x, for each channel. dst has
// one more row and column than src, and its first ones are 0. The sum over a rectangle is then
//
//	dst[bottom, right] − dst[top, right] − dst[bottom, left] + dst[top, left]
//
// Integers wrap round, which leaves that formula exact for any rectangle whose own sum fits. They need a src of integers.
func Integral[U Total, T Sample](s *device.Stream, dst device.Array[U], src device.Array[T]) error {
	c := begin(s, "Integral", args.View(dst), args.View(src))
	from, to := c.input("src", args.View(src)), c.output("dst", args.View(dst))
	height, width := from.height(), from.width()
	if to.height() != height+1 || to.width() != width+1 || to.channels() != from.channels() {
		c.keep(misshapen("dst", dst.Shape(), "it must have one more row and column than src, which is %v", src.Shape()))
	}
	if total := kernels.TypeOf[U](); kernels.TypeOf[T]() == kernels.Float32 && (total == kernels.Uint32 || total == kernels.Uint64) {
		c.keep(errors.New("dst: it holds integers, and src floats"))
	}
	if c.err == nil && c.inOnePass(&to, &from) {
		c.render(to, from, func(dst, src picture) {
			c.kernelFor(kernels.ImageIntegral, dst.Buf.Type).launch(&dst, &src, 1, 1, dst.height())
		})
		return c.end()
	}
	samples, all := args.Typed[T](c.apart(from.View, &to)), args.Typed[U](to.View)
	sums := all.Slice(0, 1, height+1).Slice(1, 1, width+1)
	c.delegate(func() error { return array.Assign(s, all.Index(0, 0), array.Const[U](0)) })
	c.delegate(func() error { return array.Assign(s, all.Index(1, 0), array.Const[U](0)) })
	c.delegate(func() error { return array.CumSum(s, sums, array.Of(samples).As[U](), 1) })
	c.delegate(func() error { return array.CumSum(s, sums, array.Of(sums), 0) })
	return c.end()
}

// inOnePass reports whether kernels/imaging/integral.cl serves. Its sums are serial, which costs long ones in float32 their accuracy.
func (c *call) inOnePass(dst, src *picture) bool {
	const longest = 1 << 12
	return c.s.Device().Kind == kernels.CPU && src.Len() > 0 && (dst.Buf.Type != kernels.Float32 || max(src.height(), src.width()) <= longest)
}
