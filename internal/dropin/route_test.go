package dropin

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/blas"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/kernels"
)

// posed returns a device that only claims to be t. It is good for choosing routes, with no OpenCL.
func posed(t *testing.T, target kernels.Target) *device.Device {
	return devtest.Open(t, device.Select("host"), devtest.Pose(func(t *kernels.Target) { *t = target }))
}

var (
	hopper   = kernels.Target{Kind: kernels.GPU, Vendor: kernels.NVIDIA, Arch: kernels.Hopper, ComputeUnits: 132, Float64: true}
	otherGPU = kernels.Target{Kind: kernels.GPU, ComputeUnits: 40, Float64: true}
	weakGPU  = kernels.Target{Kind: kernels.GPU, ComputeUnits: 4, Float64: true}
	twoCores = kernels.Target{Kind: kernels.CPU, Arch: "simd256", ComputeUnits: 2, Float64: true}
)

func offloads[T kernels.Scalar](g gemm[T], cores, m, n, k int) bool {
	g.route.cores = cores
	p := product[T]{a: Matrix[T]{Rows: m, Cols: k}, b: Matrix[T]{Rows: k, Cols: n}, c: Matrix[T]{Rows: m, Cols: n, Trans: blas.NoTrans}}
	flops := g.flopsPerTerm * float64(m*n*k)
	return !g.route.TooSmall(flops) && g.route.Offloads(p.cost(flops))
}

func TestShippedRoutes(t *testing.T) {
	for i, c := range []struct {
		target         kernels.Target
		cores, m, n, k int
		want           bool
	}{
		{hopper, 16, 32, 32, 32, false},
		{hopper, 16, 256, 256, 256, true},
		{hopper, 16, 4096, 4096, 4096, true},
		{hopper, 16, 1, 4096, 4096, false}, // Moving the matrix takes longer than using it once.
		{hopper, 16, 4096, 4096, 2, false},
		{hopper, 16, 64, 64, 1 << 20, true}, // gonum gives this one core.
		{hopper, 16, 2, 2, 1 << 24, false},
		{otherGPU, 2, 2048, 2048, 2048, true},
		{weakGPU, 16, 2048, 2048, 2048, false},
		{twoCores, 2, 32, 32, 32, false},
		{twoCores, 2, 512, 512, 512, true},
		{twoCores, 2, 1, 4096, 4096, false},
		{twoCores, 2, 2, 2, 1 << 24, false},
		{twoCores, 64, 512, 512, 512, false}, // A device limited to few of the cores.
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			require.Equal(t, c.want, offloads(NewBLAS(posed(t, c.target), Auto).dgemm, c.cores, c.m, c.n, c.k), "%+v", c)
		})
	}
}

func TestEveryTypeIsRoutedOnEveryKindOfDevice(t *testing.T) {
	for _, target := range []kernels.Target{hopper, otherGPU, twoCores} {
		d := posed(t, target)
		for _, c := range []struct {
			mode Mode
			n    int
			want bool
		}{{Auto, 4096, true}, {Auto, 8, false}, {Always, 1, true}, {Never, 4096, false}} {
			impl, n := NewBLAS(d, c.mode), c.n
			require.Equal(t, [4]bool{c.want, c.want, c.want, c.want}, [4]bool{
				offloads(impl.sgemm, 2, n, n, n), offloads(impl.dgemm, 2, n, n, n),
				offloads(impl.cgemm, 2, n, n, n), offloads(impl.zgemm, 2, n, n, n),
			}, "%+v on %+v", c, target)
		}
	}
}

func TestDeviceWithoutFloat64TakesOnlySinglePrecision(t *testing.T) {
	d := posed(t, kernels.Target{Kind: kernels.GPU, ComputeUnits: 40})
	impl := NewBLAS(d, Always)
	require.True(t, offloads(impl.sgemm, 2, 9, 9, 9))
	require.False(t, offloads(impl.zgemm, 2, 9, 9, 9))

	c := []float64{0}
	impl.Dgemm(blas.NoTrans, blas.NoTrans, 1, 1, 1, 1, []float64{1 + 0x1p-40}, 1, []float64{2}, 1, 0, c, 1)
	require.Equal(t, []float64{2 + 0x1p-39}, c)
	require.Zero(t, d.Stats())
}
