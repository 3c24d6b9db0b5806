package imaging_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/imaging"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/kernels"
)

// measure is onEach for routines that run package array's kernels. That package tests their variants and types, each of
// which is a program to compile, so only the first test leaves the host.
func measure(t *testing.T, tests ...func(*testing.T, *device.Device, string)) {
	onEach(t, func(t *testing.T, d *device.Device, variant string) {
		for i, test := range tests {
			if variant == "host" || variant == kernels.OneItem && i == 0 {
				test(t, d, variant)
			}
		}
	})
}

func histogram[T imaging.Sample](t trial[T]) {
	p, bins := t.spiced(t.noise(t.size())), t.pick(1, 3, 10, 256, imaging.MaxBins)
	for i := range min(len(p.samples), bins+1, 11) {
		if isFloat[T]() {
			p.samples[i] = float64(float32(i) / float32(bins))
		} else {
			p.samples[i] = whiteOf[T]() - float64(i)
		}
	}
	want := make([]int64, p.channels*bins)
	for i, v := range p.samples {
		if !isFloat[T]() {
			v /= whiteOf[T]() + 1
		}
		if 0 <= v && v <= 1 {
			want[i%p.channels*bins+min(int(math.Floor(v*float64(bins))), bins-1)]++
		}
	}
	counts := devtest.Upload(t, t.s, slices.Repeat([]int64{guard}, len(want)), bins, p.channels).T()
	if p.channels == 1 {
		counts = counts.Index(0, 0)
	}
	src := t.place[T](p)
	devtest.RanKernel(t, t.d, func() error { return imaging.Histogram(t.s, counts, src.Array) })
	require.Equal(t, want, devtest.Download(t, t.s, counts))
}

func TestHistogram(t *testing.T) {
	measure(t, repeat(10, histogram[uint8]), repeat(10, histogram[uint16]), repeat(10, histogram[float32]))
}

func integral[U imaging.Total, T imaging.Sample](t trial[T]) {
	p := t.noise(t.size())
	if isFloat[T]() { // Sums of these are exact.
		p = p.remade(func(_, _, _ int) float64 { return float64(t.IntN(64)-20) / 8 })
	}
	row := (p.width + 1) * p.channels
	want := make([]U, (p.height+1)*row)
	for i := row; i < len(want); i++ {
		if j := i%row - p.channels; j >= 0 {
			want[i] = U(p.at(i/row-1, j/p.channels, j%p.channels, nil)) + want[i-row] + want[i-p.channels] - want[i-row-p.channels]
		}
	}
	src, dst := t.place[T](p), devtest.Upload(t, t.s, slices.Repeat([]U{guard}, len(want)), p.height+1, p.width+1, p.channels)
	devtest.RanKernel(t, t.d, func() error { return imaging.Integral(t.s, dst, src.Array) })
	require.Equal(t, want, devtest.Download(t, t.s, dst))
}

func TestIntegral(t *testing.T) {
	// A CPU has a kernel of its own for each type of total, and other devices take package array's scans.
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		repeat(12, integral[uint32, uint8])(t, d, "")
		if d.Info().Kind != device.GPU {
			repeat(4, integral[uint64, uint16])(t, d, "")
			repeat(6, integral[float32, float32])(t, d, "")
		}
		if d.Info().Kind != device.GPU && d.Info().Float64 {
			repeat(4, integral[float64, float32])(t, d, "")
		}
	})
	measure(t, repeat(1, func(t trial[float32]) {
		a := devtest.Upload(t, t.s, []float32{1, 2, 9, 3, 4, 9, 9, 9, 9}, 3, 3)
		require.NoError(t, imaging.Integral(t.s, a, a.Slice(0, 0, 2).Slice(1, 0, 2)))
		require.Equal(t, []float32{0, 0, 0, 0, 1, 3, 0, 4, 10}, devtest.Download(t, t.s, a))
	}))
}
