package fft_test

import (
	"fmt"
	"math/cmplx"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/fft"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
	kernel "github.com/clnum/clnum/kernels/fft"
)

type layout = devtest.Layout

func TestLengths(t *testing.T) { eachVariant(t, testLengths[complex64], testLengths[complex128]) }

func testLengths[T fft.Complex](t *testing.T, d *device.Device, variant string) {
	// The registers variant builds a program for each length, so it gets the first few alone.
	lengths := []int{1, 7, 12, 256, 1000, 1001, 4096, 1009, 65536}
	if variant != "registers" {
		lengths = append(lengths, 243, 1024, 2048, 2310, 4099, 8192, 15625, 100000)
	} else if kernels.TypeOf[T]().IsDouble() {
		lengths = []int{1000, 1009}
	}
	for _, n := range lengths {
		batch := 19 // More than a vector or a group holds, and no multiple of either.
		if n > 1000 {
			batch = 2
		}
		t.Run(fmt.Sprint(n), func(t *testing.T) {
			try[T](t, d, trial{shape: []int{batch, n}, axes: []int{1}, inPlace: n%2 == 1, inverse: n%3 == 0})
			try[T](t, d, trial{shape: []int{batch, n}, axes: []int{1}, inverse: true, inPlace: true})
		})
	}
}

func TestViews(t *testing.T) { eachVariant(t, testViews, nil) }

func testViews(t *testing.T, d *device.Device, _ string) {
	rows, last, transposed := []int{37, 60}, []int{1}, layout{Order: []int{1, 0}}
	for name, c := range map[string]trial{
		"offset and padded":   {shape: rows, axes: last, src: layout{Offset: 1, Pad: 3}, dst: layout{Offset: 3, Pad: 1}},
		"gaps and reversed":   {shape: rows, axes: last, src: layout{Gap: 1}, dst: layout{Reverse: []int{0, 1}}},
		"transposed input":    {shape: rows, axes: last, src: transposed},
		"transposed output":   {shape: rows, axes: last, dst: transposed},
		"transposed in place": {shape: rows, axes: last, src: transposed, inPlace: true},
		"conjugated input":    {shape: rows, axes: last, src: layout{Conj: true}},
		"conjugated output":   {shape: rows, axes: last, dst: layout{Conj: true}, inverse: true},
		"two axes":            {shape: []int{60, 60}, axes: []int{0, 1}, src: layout{Conj: true}, inverse: true},
		"an axis of one":      {shape: []int{1, 60}, axes: []int{0, 1}},
		"short columns":       {shape: []int{8, 50}, axes: []int{0}},
		"prime columns":       {shape: []int{17, 21}, axes: []int{0}, inPlace: true},
		"more batch axes than a kernel follows": {
			shape: []int{2, 3, 2, 2, 3, 2, 60}, axes: []int{6}, src: layout{Order: []int{5, 4, 3, 2, 1, 0, 6}},
		},
	} {
		t.Run(name, func(t *testing.T) { try[complex64](t, d, c) })
	}
}

func TestBroadcastInput(t *testing.T) {
	eachVariant(t, func(t *testing.T, d *device.Device, _ string) {
		s, shape := d.Stream(), []int{60, 60}
		plan := newPlan[complex64](t, d, shape, 1)
		defer plan.Close()
		for _, from := range [][]int{{1, 60}, {60, 1}} {
			src := devtest.Upload(t, s, scalars.Gaussian[complex64](1, 60), from...).Broadcast(shape...)
			dst := devtest.NewGuarded[complex64](t, s, nil, layout{}, shape...)
			want := transformed(scalars.Widen(devtest.Download(t, s, src)), shape, []int{1}, false)
			require.NoError(t, plan.Forward(s, dst.Array, src))
			requireClose(t, want, dst.Result(t, s), bound[complex64](60))
		}
	}, nil)
}

// tuned puts one row before the shipped table.
func tuned(variant string, params kernels.Params) device.Option {
	return devtest.With(func(c *engine.Config) {
		c.Tuning = map[string][]kernels.Choice{kernel.Family.Name: {{Variant: variant, Params: params}}}
	})
}

func TestManyPassesAndChunks(t *testing.T) {
	eachTinyVariant(t, func(t *testing.T, d *device.Device) {
		for _, n := range []int{64, 101, 1000, 1031, 2048, 17 * 1024, 1 << 16} {
			for _, inPlace := range []bool{false, true} {
				batch := max(1, 20000/n)
				try[complex64](t, d, trial{shape: []int{batch, n}, axes: []int{1}, inPlace: inPlace})
				if batch > 1 {
					try[complex64](t, d, trial{shape: []int{3, n, 3}, axes: []int{1, 2}, inPlace: inPlace, inverse: true})
				}
			}
		}
		for _, n := range []int{130, 202, 675, 2400} {
			tryAll[float32, complex64](t, d, trial{shape: []int{13, n}, axes: []int{1}, inPlace: true})
			tryAll[float32, complex64](t, d, trial{shape: []int{n, 2}, axes: []int{0}})
			tryTrig[float32](t, d, fft.DCT2, trial{shape: []int{9, n, 3}, axes: []int{1}, src: layout{Pad: 1}})
			tryTrig[float32](t, d, fft.DCT3, trial{shape: []int{9, n, 3}, axes: []int{1}, inPlace: true})
			tryTrig[float32](t, d, fft.DST4, trial{shape: []int{9, n}, axes: []int{1}, dst: layout{Pad: 1}})
			tryRealInPlace[float32, complex64](t, d, []int{13, n}, 1)
		}
		for _, c := range convolutions {
			tryConvolution[float32](t, d, c)
			tryConvolution[complex64](t, d, c)
		}
		tryShortTime[float32, complex64](t, d, frames{trial{shape: []int{20000}}, 128, 50, fft.Full})
		try[complex64](t, d, trial{shape: []int{2, 2, 2, 2, 2, 64}, axes: []int{5}, src: layout{Order: []int{5, 0, 2, 4, 1, 3}}})
	})
}

func TestRegisterParameters(t *testing.T) {
	d := devtest.OpenCL(t, tuned("registers", kernels.Params{
		"RADIX": 32, "ROUNDS": 2, "ITEMS": 32, "LONGEST": 1024, "ACROSS": 32, "WIDTH": 32, "TILE": 256, "PARTS": 2, "POWERS": 0,
	}))
	for _, n := range []int{800, 13 * 13 * 6, 67} {
		try[complex64](t, d, trial{shape: []int{5, n}, axes: []int{1}})
		require.Equal(t, "registers", devtest.LastVariant(d.Stream()))
	}
}

func TestVectorWidths(t *testing.T) {
	for _, bytes := range []int{16, 32} {
		d := devtest.OpenCL(t, devtest.Force(kernel.Family, "lanes"), devtest.Pose(func(t *kernels.Target) {
			t.VectorBytes, t.LocalMemory = bytes, 32<<10
		}))
		if !d.Info().Float64 {
			t.Skip("the device has no float64")
		}
		for _, n := range []int{30, 37, 4096} {
			try[complex128](t, d, trial{shape: []int{7, n}, axes: []int{0, 1}})
		}
		tryReal[float64, complex128](t, d, trial{shape: []int{7, 30}, axes: []int{1}})
		tryTrig[float64](t, d, fft.DCT2, trial{shape: []int{7, 30}, axes: []int{0, 1}})
	}
}

// A lane takes several short signals as one, except in a last group that they do not divide.
func TestLongBatchesOfShortSignals(t *testing.T) {
	d := devtest.OpenCL(t, devtest.Force(kernel.Family, "lanes"))
	for n := 1; n <= 13; n++ {
		for _, batch := range []int{24 * 211, 5003} {
			try[complex64](t, d, trial{shape: []int{batch, n}, axes: []int{1}, inPlace: n%2 == 1, inverse: n%3 == 0})
		}
	}
	try[complex64](t, d, trial{shape: []int{1001, 3, 4}, axes: []int{1, 2}})
}

func TestSmallJobsShareOneProgram(t *testing.T) {
	d := devtest.OpenCL(t, devtest.Pose(devtest.SmallGPU))
	for _, n := range []int{8, 60, 97, 1000, 5000} {
		try[complex64](t, d, trial{shape: []int{3, n}, axes: []int{0, 1}})
	}
	require.Equal(t, "general", devtest.LastVariant(d.Stream()))
	require.EqualValues(t, 1, d.Stats().Compiles+d.Stats().CacheHits)
}

func TestLargeJobsAreSpecialised(t *testing.T) {
	d := devtest.OpenCL(t, devtest.Pose(devtest.SmallGPU))
	try[complex64](t, d, trial{shape: []int{1024, 256}, axes: []int{1}})
	require.Equal(t, "registers", devtest.LastVariant(d.Stream()))
}

// Any device but a real Hopper fails to build the rows that edit PTX, and a later row must serve.
func TestFailedPTXEditGivesWay(t *testing.T) {
	d := devtest.OpenCL(t, devtest.Pose(func(t *kernels.Target) {
		devtest.SmallGPU(t)
		t.Arch = kernels.Hopper
	}))
	try[complex64](t, d, trial{shape: []int{1024, 256}, axes: []int{1}})
	require.Equal(t, "registers", devtest.LastVariant(d.Stream()))
}

// The lengths that fill the most local memory on any device, as it is tuned.
func TestLongestSinglePasses(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		if d.Info().Kind != device.GPU || devtest.Engine(d).WideLocalMemory() == 0 {
			try[complex64](t, d, trial{shape: []int{2, 16384}, axes: []int{1}})
			return
		}
		before := d.Stats().Launches
		try[complex64](t, d, trial{shape: []int{32, 16384}, axes: []int{1}})
		try[complex128](t, d, trial{shape: []int{32, 8192}, axes: []int{1}})
		require.LessOrEqual(t, d.Stats().Launches-before, int64(4), "each takes one pass, after one check")
	})
}

func TestOffsetsPast32Bits(t *testing.T) {
	const n, far = 256, 1<<31 + 1<<20
	eachVariant(t, func(t *testing.T, d *device.Device, _ string) {
		if info := d.Info(); info.Kind != device.GPU || info.MaxAlloc < 8*(far+n) {
			t.Skip("needs a GPU with room for 2^31 elements")
		}
		s := d.Stream()
		whole, err := device.New[complex64](s, far+n)
		require.NoError(t, err)
		defer whole.Close()
		x := scalars.Gaussian[complex64](1, 2*n)
		for _, strides := range [][]int{{far, 1}, {1, far / (n - 1)}} {
			a := whole.Strided(0, []int{2, n}, strides)
			require.NoError(t, a.Set(s, x))
			require.NoError(t, newPlan[complex64](t, d, []int{2, n}, 1).Forward(s, a, a))
			requireClose(t, transformed(scalars.Widen(x), []int{2, n}, []int{1}, false), devtest.Download(t, s, a), bound[complex64](n))
		}
	}, nil)
}

func TestAllAxesByDefault(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		s, shape := d.Stream(), []int{3, 4, 5}
		plan, err := fft.NewPlan[complex64](d, shape)
		require.NoError(t, err)
		defer plan.Close()
		x := scalars.Gaussian[complex64](1, 60)
		a := devtest.Upload(t, s, x, shape...)
		require.NoError(t, plan.Forward(s, a, a))
		requireClose(t, transformed(scalars.Widen(x), shape, []int{0, 1, 2}, false), devtest.Download(t, s, a), bound[complex64](60))
	})
}

func TestNilOptionChangesNothing(t *testing.T) {
	s := devtest.Open(t, device.Select("host")).Stream()
	a := devtest.Upload(t, s, []complex64{1, 2, 3, 5}, 2, 2)
	require.NoError(t, fft.Forward(s, a, a, nil, fft.Axes(1), nil))
	require.Equal(t, []complex64{3, -1, 8, -2}, devtest.Download(t, s, a))
}

func TestEmptyBatch(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		a := devtest.NewGuarded[complex64](t, d.Stream(), nil, layout{}, 0, 8)
		require.NoError(t, newPlan[complex64](t, d, []int{0, 8}, 1).Forward(d.Stream(), a.Array, a.Array))
		require.Empty(t, a.Result(t, d.Stream()))
	})
}

func TestNaNStaysInItsSignal(t *testing.T) {
	eachVariant(t, func(t *testing.T, d *device.Device, _ string) {
		const batch, n = 19, 256
		s, x := d.Stream(), scalars.Gaussian[complex64](1, batch*n)
		want := transformed(scalars.Widen(x), []int{batch, n}, []int{1}, false)
		x[5] = devtest.NaNs[complex64](1)[0]
		a := devtest.Upload(t, s, x, batch, n)
		require.NoError(t, newPlan[complex64](t, d, []int{batch, n}, 1).Forward(s, a, a))
		got := devtest.Download(t, s, a)
		require.False(t, slices.ContainsFunc(got[:n], func(z complex64) bool { return !cmplx.IsNaN(complex128(z)) }))
		requireClose(t, want[n:], got[n:], bound[complex64](n))
	}, nil)
}

func TestCloseReleasesMemory(t *testing.T) {
	d := devtest.OpenCL(t)
	try[complex64](t, d, trial{shape: []int{2, 4099}, axes: []int{0, 1}, inPlace: true})
	require.Zero(t, d.Stats().LiveBytes)
}
