package bench

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/clnum/clnum/bench/internal/parallel"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/imaging"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// imageCase is a routine of package imaging on one image. Filters replicate its border.
type imageCase[T imaging.Sample] struct {
	spec
	height, width, channels int
	more                    []int // The sizes after those.

	result  operand
	ready   func(*device.Stream) (release func() error, err error) // If set, it comes before the first call.
	call    func(s *device.Stream, dst engine.View, src device.Array[T]) error
	define  func(src imageOf[T], y, x, c int) float64 // One sample of the result, before it is rounded.
	terms   int                                       // Its roundings, which set the bound.
	problem problem                                   // With whatever else the routine has.
}

// imageRoutine describes a routine for samples of one type.
type imageRoutine[T imaging.Sample] struct {
	sizes   string
	options []string
	fill    func(*imageCase[T]) error
}

func imageRoutines() map[string]routine {
	all := map[string]routine{
		"img-histogram": {kernels.Array, []string{viewsOption}, describeImageHistogram},
		"img-integral":  {kernels.Array, []string{viewsOption}, describeImageIntegral},
	}
	for name, r := range imageTable[uint8]() {
		all[name] = routine{kernels.Imaging, append(r.options, "uint16", "float32", viewsOption), func(s spec) (*problem, error) {
			switch {
			case s.has("uint16"):
				return imageTable[uint16]()[name].describe(s)
			case s.has("float32"):
				return imageTable[float32]()[name].describe(s)
			}
			return r.describe(s)
		}}
	}
	return all
}

func (r imageRoutine[T]) describe(s spec) (*problem, error) {
	if len(s.sizes) != strings.Count(r.sizes, "x")+1 {
		return nil, fmt.Errorf("its sizes are %s", r.sizes)
	}
	c := &imageCase[T]{spec: s, height: s.sizes[0], width: s.sizes[1], channels: s.sizes[2], more: s.sizes[3:]}
	if c.channels > 4 {
		return nil, errors.New("an image has 1 to 4 channels")
	}
	source := operand{kernels.TypeOf[T](), s.sizes[:3]}
	c.result = source
	if err := r.fill(c); err != nil {
		return nil, err
	}
	p := &c.problem
	p.operands, p.work, p.unit = []operand{source, c.result}, totalBytes(source, c.result), bandwidthUnit
	p.onDevice = func(s *device.Stream, v []engine.View) (call, release func() error, err error) {
		if c.ready != nil {
			release, err = c.ready(s)
		}
		return func() error { return c.call(s, v[1], args.Typed[T](v[0])) }, release, err
	}
	p.tidy, p.judge = c.paint, c.judge
	p.judgeRival = func(d data, result []byte) Accuracy {
		a := c.judge(d, result)
		a.Bound = 0.1 // Each library rounds, and places its pixels, in its own way.
		return a
	}
	return p, nil
}

func whiteOf(typ kernels.Type) float64 {
	if typ == kernels.Float32 {
		return 1
	}
	return float64(int(1)<<(8*typ.Size()) - 1)
}

// paint makes slow waves under a little noise, which a rival that interpolates differently still comes close to.
// A fourth channel is brighter than the rest, as alpha must be.
func (c *imageCase[T]) paint(d data) {
	samples, white, length := values[T](d[0]), whiteOf(kernels.TypeOf[T]()), c.width*c.channels
	across := make([]float64, length)
	for j := range across {
		x, channel := j/c.channels, j%c.channels
		across[j] = 0.25 + 0.1*math.Sin(float64(x)/19+float64(channel)) + 0.48*float64(channel/3)
	}
	parallel.Each(c.height, func(y int) {
		noise, down := rand.New(rand.NewPCG(0, uint64(y))), 0.1*math.Sin(float64(y)/13)
		for j, v := range across {
			samples[y*length+j] = T((v + down + 0.05*noise.Float64()) * white)
		}
	})
}

// imageOf reads an image whose border is replicated.
type imageOf[T imaging.Sample] struct {
	*imageCase[T]
	samples []T
}

func (m imageOf[T]) at(y, x, c int) float64 {
	return float64(m.samples[(min(max(y, 0), m.height-1)*m.width+min(max(x, 0), m.width-1))*m.channels+c])
}

func sampleAt(typ kernels.Type, b []byte, i int) float64 {
	switch typ {
	case kernels.Uint8:
		return float64(b[i])
	case kernels.Uint16:
		return float64(*element[uint16](b, i))
	}
	return real(load(typ, b, i))
}

// judge compares evenly spaced samples, from the first to the last, with the definition. Worst is in units of white.
func (c *imageCase[T]) judge(d data, result []byte) Accuracy {
	const most, effort = 20011, 1 << 22
	src, typ, white := imageOf[T]{c, values[T](d[0])}, c.result.typ, whiteOf(kernels.TypeOf[T]())
	n, width, channels := int(product(c.result.shape)), c.result.shape[1], c.result.shape[2]
	count := min(n, most, max(effort/(c.terms+1)/(c.terms/4+1), 31))
	var worst, errorSquares, squares float64
	for k := range count {
		i := k * (n - 1) / max(count-1, 1)
		want := c.define(src, i/channels/width, i/channels%width, i%channels)
		miss := sampleAt(typ, result, i) - want
		worst, errorSquares, squares = max(worst, math.Abs(miss)), errorSquares+miss*miss, squares+want*want
	}
	bound := 2 * float64(c.terms+4) * kernels.Float32.Roundoff()
	if typ != kernels.Float32 {
		bound += 0.5 / white
	}
	return Accuracy{Error: Number(math.Sqrt(errorSquares / cmp.Or(squares, 1))), Worst: Number(worst / white), Bound: Number(bound)}
}
