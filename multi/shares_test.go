package multi

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/blas"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/dropin"
	"github.com/clnum/clnum/kernels"
)

func TestDevicesEndTogether(t *testing.T) {
	never := math.Inf(1)
	for _, c := range []struct{ starts, times, want []float64 }{
		{[]float64{0, 0}, []float64{100, 300}, []float64{0.75, 0.25}},
		{[]float64{30, 10}, []float64{100, 100}, []float64{0.4, 0.6}},
		{[]float64{0, 0, 0}, []float64{100, 100, 500}, []float64{0.5, 0.5, 0}},
		{[]float64{300, 300, 0}, []float64{1, 1, 20}, []float64{0, 0, 1}},
		{[]float64{0, 0}, []float64{never, 5}, []float64{0, 1}},
		{[]float64{0, 0}, []float64{never, never}, []float64{0, 0}},
	} {
		require.InDeltaSlice(t, c.want, balance(c.starts, c.times), 1e-9, "%v", c)
	}
	require.Equal(t, []int{3, 0, 4, 3}, apportion(10, []float64{1, 0, 1, 1}))
}

func TestSharesFollowTheTuningTables(t *testing.T) {
	posed := func(kind kernels.Kind, arch string, units int) *member {
		return &member{device: devtest.OpenCL(t, devtest.Pose(func(target *kernels.Target) {
			target.Kind, target.Arch, target.ComputeUnits, target.Vendor = kind, arch, units, ""
		}))}
	}
	split := func(n int, members ...*member) []int {
		square := dropin.Matrix[float64]{Rows: n, Cols: n, Stride: n, Trans: blas.NoTrans}
		return apportion(n, new(Group).shares(dropin.Product(1, square, square, 0, square), members))
	}
	gpu, cores := posed(kernels.GPU, kernels.Hopper, 132), posed(kernels.CPU, "simd512", 16)
	for _, n := range []int{4096, 8192, 16384} {
		require.Equal(t, []int{n, 0}, split(n, gpu, cores))
	}
	require.Equal(t, []int{2048, 2048}, split(4096, gpu, posed(kernels.GPU, kernels.Hopper, 132)))
	require.InDelta(t, 3072, split(4096, posed(kernels.CPU, "simd256", 3), posed(kernels.CPU, "simd256", 1))[0], 50)
	require.Equal(t, []int{0, 8}, split(8, gpu, &member{device: devtest.Open(t, device.Select("host"))}))
}
