package imaging

import (
	"errors"
	"fmt"
	"math"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// Rule says what [Threshold] makes of the samples above its level, and of the rest.
type Rule int

// The rules.
const (
	Binary        Rule = iota // White above, and else 0.
	BinaryInverse             // 0 above, and else white.
	Truncate                  // The level above, and else the sample.
	ToZero                    // The sample above, and else 0.
	ToZeroInverse             // 0 above, and else the sample.
)

// Threshold compares each sample with a level, on the scale of its type. NaN is not above any level.
func Threshold[T Sample](s *device.Stream, dst, src device.Array[T], level float32, rule Rule) error {
	c := begin(s, "Threshold", args.View(dst), args.View(src))
	from := c.input("src", args.View(src))
	to := c.outputLike("dst", args.View(dst), &from)
	if level != level {
		c.keep(errors.New("level: it is NaN"))
	}
	if rule < Binary || rule > ToZeroInverse {
		c.keep(fmt.Errorf("rule: %d is not Binary, BinaryInverse, Truncate, ToZero or ToZeroInverse", rule))
	}
	c.renderInPlace(to, from, func(dst, src picture) {
		src.extension = constant // In place, a pack that passes the end of a row must not read what others write.
		full, same := white(src.Buf.Type), float32(math.NaN())
		above := [...]float32{Binary: full, Truncate: level, ToZero: same, ToZeroInverse: 0}[rule]
		other := [...]float32{BinaryInverse: full, Truncate: same, ToZeroInverse: same}[rule]
		if c.onHost() {
			c.thresholdOnHost(dst, src, level, above, other)
		} else {
			c.kernel(kernels.ImageThreshold).launchRows(&dst, &src, dst.length(), engine.Value(level), engine.Value(above), engine.Value(other))
		}
	})
	return c.end()
}

// thresholdOnHost takes an outcome of NaN for the sample itself, as the kernel does.
func (c *call) thresholdOnHost(dst, src picture, level, above, other float32) {
	from := c.raster(src)
	c.eachRow(dst, func(y int, row []float32) {
		from.read(row, y, 0)
		for j, v := range row {
			outcome := other
			if v > level {
				outcome = above
			}
			if outcome == outcome {
				row[j] = outcome
			}
		}
	})
}
