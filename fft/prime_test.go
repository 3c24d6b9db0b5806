package fft_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/fft"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
	kernel "github.com/clnum/clnum/kernels/fft"
)

// onlyRader opens a device whose passes are too short for Bluestein's algorithm at the prime p. That would take several,
// and scratch memory between them.
func onlyRader(t *testing.T, p, rounds, percent int) *device.Device {
	longest := max(p, 32)
	return devtest.OpenCL(t, tuned("registers", kernels.Params{
		"RADIX": 16, "ROUNDS": rounds, "ITEMS": 128, "LONGEST": longest, "ACROSS": longest, "WIDTH": 128, "TILE": 2048,
		"PARTS": 2, "POWERS": 1, "ROW": 32, "RADER": percent,
	}))
}

func scratchOf[T fft.Complex](t *testing.T, d *device.Device, shape []int, axes ...int) int64 {
	plan := newPlan[T](t, d, shape, axes...)
	defer plan.Close()
	scratch, err := plan.Scratch()
	require.NoError(t, err)
	return scratch
}

func tryRader[T fft.Complex](t *testing.T, rounds int, c trial) {
	d := onlyRader(t, c.points(), rounds, 100)
	if kernels.TypeOf[T]().IsDouble() && !d.Info().Float64 {
		t.Skip("the device has no float64")
	}
	try[T](t, d, c)
	c.inverse, c.inPlace = true, true
	try[T](t, d, c)
	require.Equal(t, "registers", devtest.LastVariant(d.Stream()))
	require.Zero(t, scratchOf[T](t, d, c.shape, c.axes...))
}

func TestRader(t *testing.T) {
	first, last := []int{0}, []int{1}
	for name, c := range map[string]trial{
		"a signal to a group":     {shape: []int{3, 1009}, axes: last},
		"merged teams":            {shape: []int{37, 53}, axes: last, src: layout{Offset: 1, Conj: true}, dst: layout{Pad: 1}},
		"a signal to a work-item": {shape: []int{17, 150}, axes: first},
		"transposed, with gaps":   {shape: []int{19, 67}, axes: last, src: layout{Order: []int{1, 0}}, dst: layout{Gap: 1}},
	} {
		t.Run(name, func(t *testing.T) { tryRader[complex64](t, 1, c) })
	}
	t.Run("two rounds", func(t *testing.T) { tryRader[complex128](t, 2, trial{shape: []int{4, 1009}, axes: last}) })
	// The host's transform, which makes the filter, is least exact at powers of 3.
	t.Run("2·3^6+1", func(t *testing.T) { tryRader[complex128](t, 1, trial{shape: []int{2, 1459}, axes: last}) })
}

func TestRaderCanBeTurnedOff(t *testing.T) {
	require.Positive(t, scratchOf[complex64](t, onlyRader(t, 17, 1, 0), []int{3, 17}, 1))
}

func TestRaderWithinRealTransforms(t *testing.T) {
	d := onlyRader(t, 37, 1, 100)
	for n, launches := range map[int]int64{37: 1, 2 * 37: 2} { // An even length keeps the sweep that untangles its bins.
		tryReal[float32, complex64](t, d, trial{shape: []int{5, n}, axes: []int{1}})
		before := d.Stats().Launches
		tryReal[float32, complex64](t, d, trial{shape: []int{5, n}, axes: []int{1}, inverse: true})
		require.Equal(t, launches, d.Stats().Launches-before)
	}
}

func TestBluesteinWithinRealTransformsOfOddLength(t *testing.T) {
	const n = 3 * 17
	for _, variant := range []string{"general", "registers"} {
		d := devtest.OpenCL(t, devtest.Pose(devtest.SmallGPU), devtest.Force(kernel.Family, variant))
		for _, c := range []trial{
			{shape: []int{7, n}, axes: []int{1}, src: layout{Offset: 1}, dst: layout{Offset: 3, Pad: 1, Conj: true}},
			{shape: []int{n, 7}, axes: []int{0}, src: layout{Offset: 1, Conj: true}, dst: layout{Offset: 3}, inverse: true},
		} {
			before := d.Stats().Launches
			tryReal[float32, complex64](t, d, c)
			require.EqualValues(t, 1, d.Stats().Launches-before)
		}
	}
}

// Element 0 and bin 0 take a way of their own, and Gaussian data puts too little in them to show an error there.
func TestRaderWithEnergyInTheHead(t *testing.T) {
	const p = 1009
	d := onlyRader(t, p, 1, 100)
	s, shape := d.Stream(), []int{2, p}
	x := gaussian[complex64](2 * p)
	for j := range p {
		x[j] += 1000 + 500i
	}
	x[p] = 1e5 - 3e4i
	a := devtest.Upload(t, s, x, shape...)
	require.NoError(t, fft.Forward(s, a, a, fft.Axes(1), fft.Norm(fft.OverN)))
	require.NoError(t, fft.Inverse(s, a, a, fft.Axes(1), fft.Norm(fft.OverN)))
	requireClose(t, scalars.Widen(x), devtest.Download(t, s, a), 2*bound[complex64](p))

	require.NoError(t, a.Set(s, x))
	require.NoError(t, fft.Forward(s, a, a, fft.Axes(1)))
	got, want := devtest.Download(t, s, a), transformed(scalars.Widen(x), shape, []int{1}, false)
	for _, at := range []int{0, p} {
		requireClose(labelled{t, fmt.Sprint("from ", at), trial{}}, want[at:][:p], got[at:][:p], bound[complex64](p))
	}
}

// The kernel leaves out the half of each butterfly that is padding. The first radix of 34 is 9, which has no exact half.
func TestBluesteinInOnePass(t *testing.T) {
	d := devtest.OpenCL(t, devtest.Force(kernel.Family, "registers"))
	for _, n := range []int{34, 127} {
		shape := []int{19, n}
		try[complex64](t, d, trial{shape: shape, axes: []int{1}, inPlace: true})
		require.Zero(t, scratchOf[complex64](t, d, shape, 1))
	}
}

// The convolution has 16×12 points.
func TestBluesteinsTwoTransformsShareAPass(t *testing.T) {
	for _, d := range []*device.Device{devtest.OpenCL(t, tuned("general", tinyLimits["general"])), devtest.OpenCL(t, tuned("registers", kernels.Params{
		"RADIX": 8, "ROUNDS": 1, "ITEMS": 32, "LONGEST": 32, "ACROSS": 32, "WIDTH": 32, "TILE": 256, "PARTS": 1, "ZIGZAG": 1,
	}))} {
		for _, inverse := range []bool{false, true} {
			before := d.Stats().Launches
			try[complex64](t, d, trial{shape: []int{3, 95}, axes: []int{1}, inPlace: inverse, inverse: inverse})
			require.EqualValues(t, 3, d.Stats().Launches-before)
		}
	}
}
