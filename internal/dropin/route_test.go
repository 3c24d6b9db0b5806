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

// shaped returns a matrix with no data, which is enough to cost a task.
func shaped[T kernels.Scalar](rows, cols int) Matrix[T] {
	return general[T](blas.NoTrans, rows, cols, nil, cols)
}

func (r *Route) takes(cores int, c Cost) bool {
	r.cores = cores
	return !r.tooSmall(c.Flops) && r.Offloads(c)
}

func offloads[T kernels.Scalar](r *routes[T], cores, m, n, k int) bool {
	return r.gemm.takes(cores, product[T]{r: r, a: shaped[T](m, k), b: shaped[T](k, n), c: shaped[T](m, n)}.cost())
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
			require.Equal(t, c.want, offloads(newAdapter(posed(t, c.target), Auto).d, c.cores, c.m, c.n, c.k), "%+v", c)
		})
	}
}

func TestShippedRoutesOfStructuredProducts(t *testing.T) {
	for _, target := range []kernels.Target{hopper, otherGPU, twoCores} {
		r := newAdapter(posed(t, target), Auto).d
		for _, c := range []struct {
			order, other int
			want         bool
		}{{16, 16, false}, {2048, 2048, true}, {4096, 1, false}, {2, 1 << 22, false}} {
			a, b := shaped[float64](c.order, c.order), shaped[float64](c.order, c.other)
			require.Equal(t, [4]bool{c.want, c.want, c.want, c.want}, [4]bool{
				r.symm.takes(16, symmetricProduct[float64]{r: r, a: a, b: b, c: b}.cost()),
				r.syrk.takes(16, update[float64, float64]{r: r, a: b, c: a}.cost()),
				r.trmm.takes(16, triangular[float64]{r: r, do: multiply, a: a, b: b}.cost()),
				r.trsm.takes(16, triangular[float64]{r: r, do: solve, a: a, b: b}.cost()),
			}, "%+v on %+v", c, target)
		}
	}
}

func TestRoutesKnowGonumsSlowSide(t *testing.T) {
	r := newAdapter(posed(t, twoCores), Auto).d
	a, wide, tall := shaped[float64](64, 64), shaped[float64](64, 600), shaped[float64](600, 64)
	require.False(t, r.symm.takes(2, symmetricProduct[float64]{r: r, side: side[float64](blas.Left), a: a, b: wide, c: wide}.cost()))
	require.True(t, r.symm.takes(2, symmetricProduct[float64]{r: r, side: side[float64](blas.Right), a: a, b: tall, c: tall}.cost()))
}

func TestEveryTypeIsRoutedOnEveryKindOfDevice(t *testing.T) {
	for _, target := range []kernels.Target{hopper, otherGPU, twoCores} {
		d := posed(t, target)
		for _, c := range []struct {
			mode Mode
			n    int
			want bool
		}{{Auto, 4096, true}, {Auto, 8, false}, {Always, 1, true}, {Never, 4096, false}} {
			impl, n := newAdapter(d, c.mode), c.n
			require.Equal(t, [4]bool{c.want, c.want, c.want, c.want}, [4]bool{
				offloads(impl.s, 2, n, n, n), offloads(impl.d, 2, n, n, n),
				offloads(impl.c, 2, n, n, n), offloads(impl.z, 2, n, n, n),
			}, "%+v on %+v", c, target)
		}
	}
}

func TestDeviceWithoutFloat64TakesOnlySinglePrecision(t *testing.T) {
	d := posed(t, kernels.Target{Kind: kernels.GPU, ComputeUnits: 40})
	impl := newAdapter(d, Always)
	require.True(t, offloads(impl.s, 2, 9, 9, 9))
	require.False(t, offloads(impl.z, 2, 9, 9, 9))

	reference := fixedGonum(t)
	eachMethod(t, func(m method) bool { return !singlePrecision(m) }, func(t *testing.T, m method) {
		for c := range m.calls(oneSmall) {
			c.requireAgreement(t, c.on(reference), c.on(through(impl)))
		}
		require.Zero(t, d.Stats())
	})
}
