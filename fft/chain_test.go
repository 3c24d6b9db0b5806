package fft_test

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/fft"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
	kernel "github.com/clnum/clnum/kernels/fft"
)

// tinyLimits reach, with little data, the chains of three and four passes and the chunks of huge transforms.
var tinyLimits = map[string]kernels.Params{
	"general": {"RADIX": 4, "LONGEST": 32, "ACROSS": 32, "ITEMS": 8, "CHUNK_KIB": 64},
	"lanes":   {"RADIX": 4, "TILE_KIB": 4, "LEAF_KIB": 4, "RUN_KIB": 16, "LAST": 8, "CHUNK_KIB": 32, "SWEEP": 50},
}

// eachTinyVariant runs a test on the variants of tinyLimits.
func eachTinyVariant(t *testing.T, test func(t *testing.T, d *device.Device)) {
	for variant, params := range tinyLimits {
		t.Run(variant, func(t *testing.T) {
			d := devtest.OpenCL(t, tuned(variant, params))
			test(t, d)
			require.Equal(t, variant, devtest.LastVariant(d.Stream()))
		})
	}
}

// viewsOf returns transforms of n points in several layouts, with enough signals for several chunks in the last.
func viewsOf(n int) []trial {
	return []trial{
		{shape: []int{n}, axes: []int{0}},
		{shape: []int{n}, axes: []int{0}, inPlace: true, src: layout{Offset: 1}},
		{shape: []int{n, 3}, axes: []int{0}, inPlace: true},
		{shape: []int{2, n}, axes: []int{1}, inPlace: true},
		{shape: []int{n, 3}, axes: []int{0}, src: layout{Gap: 1}, dst: layout{Reverse: []int{0}}},
		{shape: []int{1 + 20000/n, n}, axes: []int{1}, inPlace: true, src: layout{Pad: 1}},
	}
}

func TestLongOddLengths(t *testing.T) {
	eachTinyVariant(t, func(t *testing.T, d *device.Device) {
		for _, n := range []int{33, 13 * 13, 3 * 5 * 7 * 11} {
			for _, c := range viewsOf(n) {
				tryAll[float32, complex64](t, d, c)
			}
			tryRealInPlace[float32, complex64](t, d, []int{3, n}, 1)
		}
		for _, inverse := range []bool{false, true} {
			tryReal[float32, complex64](t, d, trial{shape: []int{59049}, axes: []int{0}, inverse: inverse})
		}
		tryReal[float32, complex64](t, d, trial{shape: []int{45, 45}, axes: []int{0, 1}, dst: layout{Conj: true}})
	})
}

func TestLongType1(t *testing.T) {
	eachTinyVariant(t, func(t *testing.T, d *device.Device) {
		for _, length := range []int{45, 1155, 4 * 13, 2 * 45, 4 * 45, 8 * 45, 1024} {
			for kind, n := range map[fft.Trig]int{fft.DCT1: length + 1, fft.DST1: length - 1} {
				for _, c := range viewsOf(n) {
					tryTrig[float32](labelled{t, kind.String(), c}, d, kind, c)
				}
			}
		}
	})
}

func TestLongChainsAreOrthonormal(t *testing.T) {
	host := devtest.Open(t, device.Select("host"))
	eachTinyVariant(t, func(t *testing.T, d *device.Device) {
		for _, n := range []int{44, 46, 89, 91, 127, 129, 179, 181} {
			for _, kind := range trigs {
				on := func(s *device.Stream) []float32 {
					a := devtest.Upload(t, s, gaussian[float32](n))
					require.NoError(t, fft.TrigForward(s, kind, a, a, fft.Norm(fft.Orthonormal)))
					return devtest.Download(t, s, a)
				}
				requireClose(t, scalars.Widen(on(host.Stream())), on(d.Stream()), bound[float32](n))
			}
		}
	})
}

// The host computes in float64, so it is a reference for lengths that are too long to sum by definition.
func TestLongChainsAsTuned(t *testing.T) {
	host := devtest.Open(t, device.Select("host"))
	for _, d := range []*device.Device{
		devtest.OpenCL(t), devtest.OpenCL(t, devtest.Pose(devtest.SmallGPU), devtest.Force(kernel.Family, "general")),
	} {
		const odd = 177147
		for kind, n := range map[fft.Trig]int{fft.DCT1: 1<<18 + 1, fft.DST1: odd - 1, fft.DCT3: odd, fft.DST4: odd} {
			x, shape := gaussian[float32](n), []int{n}
			transform := func(s *device.Stream, dst, src device.Array[float32]) error {
				return fft.TrigForward(s, kind, dst, src)
			}
			want := outcome(t, host, trial{}, x, shape, shape, transform)
			requireClose(t, scalars.Widen(want), outcome(t, d, trial{inPlace: true}, x, shape, shape, transform), bound[float32](n))
		}
	}
}

// Each pass builds a program, so two transforms have to do.
func TestLongOddLengthInRegisters(t *testing.T) {
	d := devtest.OpenCL(t, tuned("registers", kernels.Params{
		"RADIX": 4, "ROUNDS": 1, "ITEMS": 32, "LONGEST": 32, "ACROSS": 32, "WIDTH": 32, "TILE": 256, "PARTS": 1, "POWERS": 1,
	}))
	tryReal[float32, complex64](t, d, trial{shape: []int{2, 15 * 15 * 15}, axes: []int{1}})
	tryTrig[float32](t, d, fft.DST1, trial{shape: []int{15*15 - 1}, axes: []int{0}})
	require.Equal(t, "registers", devtest.LastVariant(d.Stream()))
}

// With a signal to a chunk and an odd stride, only every other chunk of the output can hold complex elements.
func TestChunksOfOneSignalAtOddOffsets(t *testing.T) {
	eachTinyVariant(t, func(t *testing.T, d *device.Device) {
		for kind, n := range map[fft.Trig]int{fft.DCT2: 1 << 16, fft.DCT1: 19683 + 1} {
			shape, x := []int{3, n}, gaussian[float32](3*n)
			transform := func(s *device.Stream, dst, src device.Array[float32]) error {
				return fft.TrigForward(s, kind, dst, src, fft.Axes(1))
			}
			want := outcome(t, d, trial{}, x, shape, shape, transform)
			got := outcome(t, d, trial{dst: layout{Pad: 1}}, x, shape, shape, transform)
			requireClose(t, scalars.Widen(want), got, bound[float32](n))
		}
	})
}

// The order of a batch is the scheduler's business, so the variant with one program takes most cases.
func TestZigzag(t *testing.T) {
	params := maps.Clone(tinyLimits["general"])
	params["ZIGZAG"] = 1
	d := devtest.OpenCL(t, tuned("general", params))
	for _, n := range []int{101, 675, 2400} {
		for _, c := range viewsOf(n) {
			tryAll[float32, complex64](t, d, c)
		}
	}
	for _, c := range convolutions {
		tryConvolution[float32](t, d, c)
	}
	tryShortTime[float32, complex64](t, d, frames{trial{shape: []int{2, 2000}}, 128, 50, fft.Full})
	require.Equal(t, "general", devtest.LastVariant(d.Stream()))

	d = devtest.OpenCL(t, tuned("registers", kernels.Params{
		"RADIX": 4, "ROUNDS": 1, "ITEMS": 32, "LONGEST": 32, "ACROSS": 32, "WIDTH": 32, "TILE": 256, "PARTS": 1, "ZIGZAG": 1,
	}))
	try[complex64](t, d, trial{shape: []int{3, 20, 30}, axes: []int{1, 2}})
	require.Equal(t, "registers", devtest.LastVariant(d.Stream()))
}
