package imaging

import (
	"math"

	"github.com/clnum/clnum/array"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// Histogram counts the samples of each channel, in bins of equal width from black to white. counts is channels×bins, or
// a vector for one channel, with at most [MaxBins] bins.
//
// An integer v is in bin ⌊v·bins/(white + 1)⌋. A float is in bin ⌊v·bins⌋, or the last if it is 1, and in none if it is NaN or
// lies outside. For other bins, use [array.Histogram].
func Histogram[T Sample](s *device.Stream, counts device.Array[int64], src device.Array[T]) error {
	c := begin(s, "Histogram", args.View(counts), args.View(src))
	from, v := c.input("src", args.View(src)), args.View(counts)
	if !c.valid("counts", &v) || !c.keep(engine.CheckOutput("counts", &v)) {
		return c.end()
	}
	if v.Rank == 1 {
		counts = counts.Reshape(1, v.Len())
	}
	if shape := counts.Shape(); len(shape) != 2 || shape[0] != from.channels() || shape[1] < 1 || shape[1] > MaxBins {
		c.keep(misshapen("counts", v.Dims(), "it must have 1 to %d bins for each channel of src, which is %v", MaxBins, src.Shape()))
	}
	for channel := range from.channels() {
		samples := array.Of(args.Typed[T](from.Index(2, channel)))
		c.delegate(func() error { return count(s, counts.Index(0, channel), samples) })
	}
	return c.end()
}

func count[T Sample](s *device.Stream, counts device.Array[int64], samples array.Expr[T]) error {
	bins := counts.Len()
	if typ := kernels.TypeOf[T](); typ != kernels.Float32 {
		return array.BinCount(s, counts, array.ShiftRight(samples.As[uint32]().Scale(uint32(bins)), array.Const(uint32(8*typ.Size()))))
	}
	edges := make([]float32, bins+1)
	for i := range edges {
		// The least float that belongs in bin i. The product is exact.
		if edges[i] = float32(i) / float32(bins); float64(edges[i])*float64(bins) < float64(i) {
			edges[i] = math.Nextafter32(edges[i], 1)
		}
	}
	return array.Histogram(s, counts, samples.As[float32](), edges)
}
