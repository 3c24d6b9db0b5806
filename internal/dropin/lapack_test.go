package dropin

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/kernels"
)

// forcedLAPACK runs a subtest on each real OpenCL device that has float64. How slices move does not depend on the kernels.
func forcedLAPACK(t *testing.T, test func(*testing.T, *device.Device, lapack.Float64)) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		if info := d.Info(); info.Kind == device.Host || !info.Float64 || strings.HasSuffix(t.Name(), "-as-gpu") {
			t.Skip("it needs a real device with float64")
		}
		test(t, d, NewLAPACK(d, Always))
	})
}

func TestEveryLAPACKCallRunsOnTheDeviceAsInGonum(t *testing.T) {
	forcedLAPACK(t, func(t *testing.T, d *device.Device, impl lapack.Float64) {
		for _, c := range slices.Concat(lapackCalls(9, 6, 4), lapackCalls(5, 7, 1)) {
			devtest.RanKernel(t, d, func() error {
				c.requireLikeGonum(t, c.on(impl))
				return nil
			})
			require.Zero(t, d.Stats().LiveBytes, c)
		}
	})
}

// The neighbours include every workspace query.
func TestBadLAPACKCallsPanicAsInGonum(t *testing.T) {
	forcedLAPACK(t, func(t *testing.T, d *device.Device, impl lapack.Float64) {
		fallbacks, panics := d.Stats().Fallbacks, 0
		for _, good := range slices.Concat(lapackCalls(6, 4, 3), lapackCalls(4, 5, 2)) {
			for _, c := range good.neighbours() {
				sent := d.Stats().BytesUp
				want, got := c.on(gonumLAPACK), c.on(impl)
				require.Equal(t, want.panic, got.panic, c)
				if want.panic != "" {
					panics++
				}
				if d.Stats().BytesUp == sent {
					require.Equal(t, fmt.Sprint(want), fmt.Sprint(got), c)
				}
			}
		}
		require.Equal(t, fallbacks, d.Stats().Fallbacks)
		require.Greater(t, panics, 1000)
	})
}

func TestServedCallLeavesTheBestWorkspaceSize(t *testing.T) {
	forcedLAPACK(t, func(t *testing.T, _ *device.Device, impl lapack.Float64) {
		for _, c := range lapackCalls(6, 4, 3) {
			last := len(c.args) - 1
			if work, ok := c.args[last-1].(workspace); ok && c.args[last] == len(work) {
				require.Equal(t, c.with(last, query).on(gonumLAPACK).args[last-1].(workspace)[0], c.on(impl).args[last-1].(workspace)[0], c)
			}
		}
	})
}

func TestDgelsFindsAColumnOfZerosInATransposedSquare(t *testing.T) {
	forcedLAPACK(t, func(t *testing.T, _ *device.Device, impl lapack.Float64) {
		const n = 7
		a := stored(n, n)
		for i := range n {
			a[i*(n+padding)+3] = 0
		}
		solves := func(a []float64) bool {
			return impl.Dgels(blas.Trans, n, n, 1, a, n+padding, stored(n, 1), 1+padding, make([]float64, 2*n), 2*n)
		}
		require.False(t, solves(a))
		require.True(t, solves(make([]float64, len(a))))
	})
}

func TestDgelsOfAMatrixThatIsNotFiniteIsGonums(t *testing.T) {
	forcedLAPACK(t, func(t *testing.T, _ *device.Device, forced lapack.Float64) {
		refused := 0
		for _, shape := range [][2]int{{5, 3}, {3, 5}, {200, 140}} {
			m, n := shape[0], shape[1]
			for _, bad := range []float64{math.Inf(-1), math.NaN()} {
				for _, trans := range []blas.Transpose{blas.NoTrans, blas.Trans} {
					solve := func(impl lapack.Float64) (bool, string) {
						a, b := stored(m, n), stored(max(m, n), 1)
						a[(m-1)*(n+padding)+n-1] = bad
						ok := withBestWork(func(work []float64, lwork int) bool {
							return impl.Dgels(trans, m, n, 1, a, n+padding, b, 1+padding, work, lwork)
						})
						return ok, fmt.Sprint(b)
					}
					wantOK, want := solve(gonumLAPACK)
					if !wantOK {
						refused++
					}
					for _, impl := range []lapack.Float64{forced, neverOffloading(t)} {
						ok, got := solve(impl)
						require.Equal(t, wantOK, ok, "%v, %c, %v", shape, trans, bad)
						require.Equal(t, want, got)
					}
				}
			}
		}
		require.NotZero(t, refused)
	})
}

// holdsNothing is a BLAS that notes whether device memory is held while gonum's LAPACK calls it.
type holdsNothing struct {
	native
	dev  *device.Device
	held *bool
}

func (b holdsNothing) Dscal(n int, alpha float64, x []float64, incX int) {
	*b.held = *b.held || b.dev.Stats().LiveBytes > 0
	b.native.Dscal(n, alpha, x, incX)
}

func TestGonumFinishesLAPACKAfterEachFailureOfTheDriver(t *testing.T) {
	text := logged(t)
	d, held := devtest.OpenCL(t), false
	if !d.Info().Float64 {
		t.Skip("the device has no float64")
	}
	defer blas64.Use(blas64.Implementation())
	blas64.Use(holdsNothing{dev: d, held: &held})
	impl := NewLAPACK(d, Always)
	for _, c := range slices.CompactFunc(slices.SortedStableFunc(slices.Values(lapackCalls(4, 3, 2)), byName), sameName) {
		c.on(impl) // Programs are built first, since a failed build closes the route.
		before := d.Stats().Fallbacks
		var calls atomic.Int64
		for failing := int64(1); calls.Swap(0) >= failing-1; failing++ {
			undo := cl.Inject(func(string) cl.Status {
				if calls.Add(1) == failing {
					return cl.OutOfResources
				}
				return cl.Success
			})
			got := c.on(impl)
			undo()
			c.requireLikeGonum(t, got)
		}
		require.Greater(t, d.Stats().Fallbacks, before+3, c)
	}
	require.False(t, held, "device memory is held across a host step")
	require.Equal(t, 1, strings.Count(text.String(), "after a device error"))
}

func byName(a, b lapackCall) int    { return strings.Compare(a.name, b.name) }
func sameName(a, b lapackCall) bool { return a.name == b.name }

func TestGonumDoesLAPACKThatTheDeviceCannot(t *testing.T) {
	logged(t)
	closed := devtest.OpenCL(t)
	impl := NewLAPACK(closed, Always)
	require.NoError(t, closed.Close())
	calls := lapackCalls(6, 4, 3)
	for _, c := range calls {
		c.requireLikeGonum(t, c.on(impl))
	}
	require.EqualValues(t, len(calls), closed.Stats().Fallbacks)

	for _, target := range []kernels.Target{{Kind: kernels.GPU, Memory: 1 << 30, MaxAlloc: 1 << 30}, {Kind: kernels.GPU, Float64: true, Memory: 1 << 30, MaxAlloc: 64}} {
		d := posed(t, target)
		for _, c := range calls {
			require.Equal(t, c.on(gonumLAPACK), c.on(NewLAPACK(d, Always)), c)
		}
		require.Zero(t, d.Stats())
	}
}

func TestConcurrentLAPACKCalls(t *testing.T) {
	forcedLAPACK(t, func(t *testing.T, _ *device.Device, impl lapack.Float64) {
		var group sync.WaitGroup
		for _, c := range lapackCalls(6, 4, 3) {
			alone := c.on(impl)
			group.Go(func() { assert.Equal(t, alone, c.on(impl), c) })
		}
		group.Wait()
	})
}

// gonum's SVD never returns from the first of these, and panics on the second if it finds no vectors.
func TestNoSpectrumOfAMatrixThatIsNotFinite(t *testing.T) {
	impl := NewLAPACK(devtest.Open(t, device.Select("host")), Auto)
	for _, bad := range []float64{math.Inf(1), math.NaN()} {
		const n = 9
		a, values, vectors, work := stored(n, n), make([]float64, n), make([]float64, 2*n*n), make([]float64, 5*n)
		a[1] = bad
		for _, job := range []lapack.SVDJob{lapack.SVDAll, lapack.SVDNone} {
			require.False(t, impl.Dgesvd(job, job, n, n, a, n+padding, values, vectors, n, vectors[n*n:], n, work, len(work)))
		}
		require.False(t, impl.Dsyev(lapack.EVNone, blas.Upper, n, a, n+padding, values, work, len(work)))
		require.True(t, math.IsNaN(values[n-1]))
		require.True(t, impl.Dsyev(lapack.EVNone, blas.Lower, n, a, n+padding, values, work, len(work)))
	}
}

func TestPlainlyIndefiniteMatrixStaysWithGonum(t *testing.T) {
	const n = 1024
	target := hopper
	target.Memory, target.MaxAlloc = 1<<30, 1<<30
	d := posed(t, target)
	impl, a := NewLAPACK(d, Auto).(*solver), stored(n, n)
	require.True(t, impl.worthFactorising(triangle(blas.Lower, blas.NoTrans, n, a, n+padding)))
	a[3*(n+padding)] = n
	require.False(t, impl.Dpotrf(blas.Lower, n, a, n+padding))
	require.Zero(t, d.Stats())
}

func TestShippedLAPACKRoutes(t *testing.T) {
	for _, target := range []kernels.Target{hopper, otherGPU, twoCores} {
		d := posed(t, target)
		for route := range kernels.Offload.Variants {
			if route == kernels.OffloadGemm {
				continue
			}
			r := newLAPACKRoute(d, Auto, route)
			takes := func(n int) bool { return r.takes(min(target.ComputeUnits/2, 4), SquareCost(route, n)) }
			// Only a fast bus moves a matrix sooner than gonum reads it.
			want := route != kernels.OffloadNorm || target.Arch == kernels.Hopper
			assert.Equal(t, [2]bool{false, want}, [2]bool{takes(16), takes(4096)}, "%s on %+v", route, target)
		}
	}
	weak := NewLAPACK(posed(t, weakGPU), Auto).(*solver)
	assert.False(t, weak.lu.takes(16, luCost(4096, 4096)))
}
