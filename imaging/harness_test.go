package imaging_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/imaging"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/kernels"
)

// plane is an image in float64, for references.
type plane struct {
	height, width, channels int
	samples                 []float64
}

func newPlane(height, width, channels int, sample func(y, x, c int) float64) plane {
	p := plane{height, width, channels, make([]float64, height*width*channels)}
	for i := range p.samples {
		p.samples[i] = sample(i/channels/width, i/channels%width, i%channels)
	}
	return p
}

func (p plane) remade(sample func(y, x, c int) float64) plane {
	return newPlane(p.height, p.width, p.channels, sample)
}

// at follows the border one bounce or lap at a time.
func (p plane) at(y, x, c int, border imaging.Border) float64 {
	place := [...]int{y, x}
	for axis, n := range [...]int{p.height, p.width} {
		for i := &place[axis]; *i < 0 || *i >= n; {
			edge, out := min(max(*i, 0), n-1), min(max(*i, -1), 1)
			switch {
			case border == imaging.Wrap:
				*i -= out * n
			case border == imaging.Reflect:
				*i = 2*edge + out - *i
			case border == imaging.Mirror && n > 1:
				*i = 2*edge - *i
			case border == imaging.Mirror, border == imaging.Replicate:
				*i = edge
			default:
				return float64(border.(imaging.Constant)[c])
			}
		}
	}
	return p.samples[(place[0]*p.width+place[1])*p.channels+c]
}

func whiteOf[T imaging.Sample]() float64 {
	return map[kernels.Type]float64{kernels.Uint8: 255, kernels.Uint16: 65535, kernels.Float32: 1}[kernels.TypeOf[T]()]
}

func isFloat[T imaging.Sample]() bool { return whiteOf[T]() == 1 }

// trial draws cases for one device and type.
type trial[T imaging.Sample] struct {
	*testing.T
	*rand.Rand
	d       *device.Device
	s       *device.Stream
	variant string
}

// onEach runs a test on the host and with each variant of the kernels.
func onEach(t *testing.T, tests ...func(*testing.T, *device.Device, string)) {
	devtest.Variants(t, kernels.Imaging, kernels.Float32, func(t *testing.T, d *device.Device, variant string) {
		for _, test := range tests {
			test(t, d, variant)
		}
	})
}

// repeat runs a test on a number of seeds.
func repeat[T imaging.Sample](seeds uint64, test func(trial[T])) func(*testing.T, *device.Device, string) {
	return func(t *testing.T, d *device.Device, variant string) {
		for seed := range seeds {
			t.Run(fmt.Sprint(kernels.TypeOf[T](), "-", seed), func(t *testing.T) {
				test(trial[T]{t, rand.New(rand.NewPCG(seed, uint64(kernels.TypeOf[T]()))), d, d.Stream(), variant})
			})
		}
	}
}

func (t trial[T]) pick[V any](from ...V) V { return from[t.IntN(len(from))] }

// ran requires that a call succeeds, and that the trial's variant served it.
func (t trial[T]) ran(call func() error) {
	t.Helper()
	devtest.RanKernel(t, t.d, call)
	require.Equal(t, t.variant, devtest.LastVariant(t.s))
}

// size is tiny, or middling, or has rows that end near the end of a pack, a tile or a work-group.
func (t trial[T]) size() (height, width, channels int) {
	channels = 1 + t.IntN(4)
	switch t.IntN(3) {
	case 0:
		return 1 + t.IntN(3), 1 + t.IntN(5), channels
	case 1:
		return 1 + t.IntN(40), 1 + t.IntN(60), channels
	}
	return t.pick(1, 4, 7, 8, 9, 17), t.pick(448, 480, 512, 1024, 1984, 2048, 4096)/channels + t.IntN(3) - 1, channels
}

func (t trial[T]) sample() float64 {
	if isFloat[T]() {
		return float64(t.Float32())
	}
	return float64(t.IntN(int(whiteOf[T]()) + 1))
}

func (t trial[T]) noise(height, width, channels int) plane {
	return newPlane(height, width, channels, func(_, _, _ int) float64 { return t.sample() })
}

// spiced puts NaN, infinities and signed zeros among the samples of floats.
func (t trial[T]) spiced(p plane) plane {
	for i := range p.samples {
		if isFloat[T]() && t.IntN(3) == 0 {
			p.samples[i] = t.pick(math.NaN(), -math.NaN(), math.Inf(1), math.Inf(-1), 0, math.Copysign(0, -1), -p.samples[i])
		}
	}
	return p
}

func (t trial[T]) border() imaging.Border {
	var colour imaging.Constant
	for c := range colour {
		colour[c] = float32(t.sample())
	}
	return t.pick[imaging.Border](imaging.Replicate, imaging.Reflect, imaging.Mirror, imaging.Wrap, colour)
}

// placed is an image among guard cells.
type placed[T imaging.Sample] struct {
	device.Array[T]
	whole device.Array[T]
}

const guard = 113

// place uploads p as a contiguous, padded, flipped, planar or transposed view.
func (t trial[T]) place[U imaging.Sample](p plane) placed[U] {
	h, w, c := p.height, p.width, p.channels
	const margin = 64
	offset, strides := margin, []int{w * c, c, 1}
	switch t.IntN(8) {
	case 0, 1:
		offset, strides[0] = margin+t.IntN(4), w*c+t.IntN(6)
	case 2:
		offset, strides[0] = margin+(h-1)*w*c, -w*c
	case 3:
		strides = []int{w, 1, h * w}
	case 4:
		strides = []int{c, h * c, 1}
	}
	whole := devtest.Upload(t, t.s, slices.Repeat([]U{guard}, h*(w*c+5)+3*margin))
	t.Cleanup(func() { require.NoError(t, whole.Close()) })
	a := whole.Strided(offset, []int{h, w, c}, strides)
	if c == 1 && t.IntN(2) == 0 {
		a = a.Index(2, 0)
	}
	values := make([]U, len(p.samples))
	for i, v := range p.samples {
		values[i] = U(v)
	}
	require.NoError(t, a.Set(t.s, values))
	return placed[U]{a, whole}
}

// blank places an output.
func (t trial[T]) blank[U imaging.Sample](height, width, channels int) placed[U] {
	return t.place[U](newPlane(height, width, channels, func(_, _, _ int) float64 { return guard }))
}

// pair places p, and an output of its shape, which now and then is the same view.
func (t trial[T]) pair(p plane) (dst placed[T], src device.Array[T]) {
	from := t.place[T](p)
	if t.IntN(5) == 0 {
		return from, from.Array
	}
	return t.blank[T](p.height, p.width, p.channels), from.Array
}

// matches requires that got is want, to within slack and the rounding of its type, and that no guard cell has changed.
func (t trial[T]) matches[U imaging.Sample](want plane, got placed[U], slack float64) {
	t.Helper()
	values := devtest.Download(t, t.s, got.Array)
	require.Len(t, values, len(want.samples))
	for i, w := range want.samples {
		g, limit := float64(values[i]), slack
		if !isFloat[U]() {
			w, limit = min(max(w, 0), whiteOf[U]()), slack+0.5
		}
		if g != w && !(math.Abs(g-w) <= limit) && (g == g || w == w) {
			require.Failf(t, "a sample is wrong", "row %d, pixel %d, channel %d of %v is %v, not %v ± %v",
				i/want.channels/want.width, i/want.channels%want.width, i%want.channels, got.Array, g, w, limit)
		}
	}
	require.NoError(t, got.Set(t.s, slices.Repeat([]U{guard}, len(values))))
	require.Equal(t, -1, slices.IndexFunc(devtest.Download(t, t.s, got.whole), func(v U) bool { return v != guard }), "a guard cell was written")
}

// slack is the error of a sum of this many terms, whose weights' magnitudes add up to gain.
func (trial[T]) slack(terms int, gain float64) float64 {
	return float64(terms+4) * 0x1p-24 * gain * whiteOf[T]()
}
