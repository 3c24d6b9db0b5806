package multi_test

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/cmplxs"
	"gonum.org/v1/gonum/dsp/fourier"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/fft"
	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/reference"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
	"github.com/clnum/clnum/multi"
)

func group(t testing.TB, weights []float64, devices ...*device.Device) *multi.Group {
	var opts []multi.Option
	if weights != nil {
		opts = append(opts, multi.Weights(weights...))
	}
	g, err := multi.NewGroup(devices, opts...)
	require.NoError(t, err)
	return g
}

func host(t testing.TB) *device.Device { return devtest.Open(t, device.Select("host")) }

// cramped is a device with memory of its own, and little of it.
func cramped(target *kernels.Target) {
	target.Memory, target.MaxAlloc, target.Unified = 8<<20, 1<<20, false
}

// checkGemm multiplies with A stored as its transpose, and with a column of NaN beside C.
func checkGemm(t require.TestingT, g *multi.Group, m, n, k int, beta float64) []float64 {
	p := reference.Gemm[float64]{
		M: m, N: n, K: k, Batch: 1, Alpha: 0.5, Beta: beta,
		A: scalars.Gaussian[float64](1, m*k), B: scalars.Gaussian[float64](2, k*n), C: scalars.Gaussian[float64](3, m*n),
	}
	at, c := make([]float64, k*m), devtest.NaNs[float64](m*(n+1))
	for i, x := range p.A {
		at[i%k*m+i/k] = x
	}
	for i := 0; beta != 0 && i < m; i++ {
		copy(c[i*(n+1):], p.C[i*n:][:n])
	}
	require.NoError(t, g.Gemm(p.Alpha, multi.Rows(at, k, m, m).T(), multi.Rows(p.B, k, n, n), beta, multi.Rows(c, m, n, n+1)))
	var got []float64
	for row := range slices.Chunk(c, n+1) {
		got = append(got, row[:n]...)
		require.True(t, math.IsNaN(row[n]))
	}
	require.LessOrEqual(t, p.Error(got).OfBound, 1.0)
	return got
}

func checkFFT(t require.TestingT, g *multi.Group, batch, n int) {
	src, dst := scalars.Gaussian[complex128](4, batch*n), devtest.NaNs[complex128](batch*n)
	want := slices.Clone(src)
	require.NoError(t, g.Forward(dst, src, fft.OverN, n))
	require.Equal(t, want, src)
	plan := fourier.NewCmplxFFT(n)
	for signal := range slices.Chunk(want, n) {
		plan.Coefficients(signal, signal)
	}
	requireNear(t, want, dst)
	require.NoError(t, g.Inverse(dst, dst, fft.OverN, n))
	requireNear(t, src, dst)
}

func requireNear(t require.TestingT, want, got []complex128) {
	require.Less(t, cmplxs.Distance(want, got, 2), 1e-14*cmplxs.Norm(want, 2))
}

func TestEveryDeviceDoesItsShare(t *testing.T) {
	devices := []*device.Device{host(t)}
	for i, info := range device.List() {
		if info.Kind != device.Host && info.Float64 {
			devices = append(devices, devtest.Open(t, device.Select(strconv.Itoa(i))))
		}
	}
	devices = append(devices, devtest.OpenCL(t))
	weights := slices.Repeat([]float64{1}, len(devices))
	weights[0] = 2
	g, share := group(t, weights, devices...), 10*(len(devices)+1)
	first := checkGemm(t, g, share, 7, 13, 0)
	require.Equal(t, first, checkGemm(t, g, share, 7, 13, 0))
	checkGemm(t, g, 3, share, 13, -2)
	checkFFT(t, g, share, 64)
	for i, d := range devices {
		require.Equal(t, multi.Stats{Units: int64(50 * weights[i])}, g.Stats()[i])
		require.Equal(t, i > 0, d.Stats().Launches > 0)
	}
	checkGemm(t, g, 1, 1, 1, 1)
	checkGemm(t, g, 9, 5, 0, 3)
	checkGemm(t, group(t, nil, devices...), 300, 200, 100, 1)
	checkFFT(t, group(t, nil, host(t), host(t)), 300, 7)
}

func TestComplexProductAndTwoAxes(t *testing.T) {
	g := group(t, []float64{1, 1}, host(t), host(t))
	a, c := []complex64{1i, 2, 3, 4i}, make([]complex64, 4)
	require.NoError(t, g.Gemm(1, multi.Rows(a, 2, 2, 2).H(), multi.Rows(a, 2, 2, 2), 0, multi.Rows(c, 2, 2, 2)))
	require.Equal(t, []complex64{10, 10i, -10i, 20}, c)
	z := []complex64{1, 2, 3, 4, 1, 1, 1, 1}
	require.NoError(t, g.Forward(z, z, fft.Orthonormal, 2, 2))
	require.Equal(t, []complex64{5, -1, -2, 0, 2, 0, 0, 0}, z)
}

func TestDataLargerThanTheDevicesStreamsThrough(t *testing.T) {
	devices := []*device.Device{devtest.OpenCL(t, devtest.Pose(cramped)), devtest.OpenCL(t, devtest.Pose(cramped))}
	g := group(t, nil, devices...)
	checkGemm(t, g, 40, 30, 40000, 2)
	checkFFT(t, g, 10000, 64)
	for i, d := range devices {
		require.Zero(t, g.Stats()[i].Failures)
		require.Greater(t, d.Stats().BytesUp, d.Info().Memory)
	}
}

// The call that fails moves through the job, so that it meets uploads, launches and downloads of early and late pieces.
func TestOthersFinishForADeviceThatFails(t *testing.T) {
	which := device.Select(devtest.Selector(t))
	devtest.Alone(t, func() {
		frail := devtest.Open(t, which, devtest.Pose(cramped))
		for _, job := range []func(*multi.Group){
			func(g *multi.Group) { checkGemm(t, g, 20, 16, 10000, 2) },
			func(g *multi.Group) { checkFFT(t, g, 2000, 64) },
		} {
			job(group(t, nil, frail))
			for failing, others := int64(1), true; ; failing, others = failing+1+failing/4, !others {
				g := group(t, []float64{1}, frail)
				if others {
					g = group(t, []float64{3, 1, 0}, frail, host(t), host(t))
				}
				var calls atomic.Int64
				log, undo := devtest.Log(t), cl.Inject(func(call string) cl.Status {
					if (strings.HasPrefix(call, "clEnqueue") || call == "clWaitForEvents") && calls.Add(1) >= failing {
						return cl.OutOfResources
					}
					return cl.Success
				})
				job(g)
				undo()
				if calls.Load() < failing {
					require.Greater(t, failing, int64(10))
					break
				}
				require.Positive(t, g.Stats()[0].Failures)
				require.Equal(t, 1, strings.Count(log.String(), "CL_OUT_OF_RESOURCES"), log)
			}
		}
	})
}

func TestAnIdleDeviceStandsIn(t *testing.T) {
	full := devtest.OpenCL(t, devtest.Pose(cramped))
	for {
		a, err := device.New[int8](full.Stream(), 1<<15)
		if err != nil {
			break
		}
		defer a.Close()
	}
	devtest.Log(t)
	g := group(t, []float64{1, 0}, full, host(t))
	checkGemm(t, g, 100, 100, 100, 1)
	require.Equal(t, []multi.Stats{{Failures: 1}, {Units: 100}}, g.Stats())
	require.Zero(t, full.Stats().Fallbacks)
	checkGemm(t, group(t, nil, full), 100, 100, 100, 1)
	require.EqualValues(t, 1, full.Stats().Fallbacks, "no device was left, so gonum did it")
}

func TestADeviceWithoutFloat64SitsOut(t *testing.T) {
	narrow := devtest.OpenCL(t, devtest.Pose(func(target *kernels.Target) { target.Float64 = false }))
	g := group(t, []float64{1, 1}, narrow, host(t))
	checkGemm(t, g, 4, 4, 4, 0)
	require.Equal(t, []multi.Stats{{}, {Units: 4}}, g.Stats())
	require.ErrorIs(t, group(t, nil, narrow).Forward(make([]complex128, 1), []complex128{1}, fft.Unscaled, 1), device.ErrNoFloat64)
}

func TestConcurrentCalls(t *testing.T) {
	g := group(t, []float64{1, 1}, devtest.OpenCL(t), host(t))
	var wait sync.WaitGroup
	for i := range 4 {
		wait.Go(func() { checkGemm(t, g, 20+2*i, 9, 9, 1) })
	}
	wait.Wait()
	require.Equal(t, []multi.Stats{{Units: 46}, {Units: 46}}, g.Stats())
}

func TestRefusals(t *testing.T) {
	d, closed := host(t), host(t)
	g, stale := group(t, nil, d), group(t, nil, closed)
	require.NoError(t, closed.Close())
	newGroup := func(weights []float64, devices ...*device.Device) error {
		_, err := multi.NewGroup(devices, nil, multi.Weights(weights...))
		return err
	}
	x, z := []float32{1, 2, 3, 4, 5, 6, 7, 8}, []complex64{1, 2, 3, 4}
	left, right := multi.Rows(x, 2, 2, 4), multi.Rows(x[2:], 2, 2, 4)
	for cause, err := range map[string]error{
		"there is no device":                   newGroup(nil),
		"device 1: the device is nil":          newGroup(nil, d, nil),
		"devices 0 and 1 are the same":         newGroup(nil, d, d),
		"there are 2 weights for 1 devices":    newGroup([]float64{1, 1}, d),
		"the weights [NaN]":                    newGroup([]float64{math.NaN()}, d),
		"the weights [0]":                      newGroup([]float64{0}, d),
		"the weights [+Inf]":                   newGroup([]float64{math.Inf(1)}, d),
		"the group is nil":                     (*multi.Group)(nil).Gemm(1, left, left, 0, right),
		"device 0: the device: use after":      stale.Gemm(1, left, left, 0, right),
		"3×2 elements with a stride of 4":      g.Gemm(1, multi.Rows(x, 3, 2, 4), left, 0, right),
		"2×2 elements with a stride of 1":      g.Gemm(1, left, multi.Rows(x, 2, 2, 1), 0, right),
		"a is 2×1, b is 2×2 and c is 2×2":      g.Gemm(1, multi.Rows(x, 2, 1, 4), left, 0, right),
		"c: it cannot be transposed":           g.Gemm(1, left, left, 0, right.T()),
		"c: it shares elements":                g.Gemm(1, left, multi.Rows(x[1:], 2, 2, 4), 0, right),
		"none of them empty":                   g.Forward(z, z, fft.Unscaled, 0),
		"no whole number of signals":           g.Forward(z, z, fft.Unscaled, 3),
		"signals of shape [4294967296 4294967": g.Forward(z, z, fft.Unscaled, 1<<32, 1<<32),
		"it has 2 elements, and src has 4":     g.Inverse(z[:2], z, fft.Unscaled, 2),
		"there is no scaling 9":                g.Forward(z, z, 9, 2),
		"without being the same slice":         g.Forward(z[1:3], z[:2], fft.Unscaled, 2),
	} {
		assert.ErrorContains(t, err, cause)
	}
	require.Equal(t, []complex64{1, 2, 3, 4}, z)
	require.NoError(t, g.Forward(z[:0], nil, fft.Unscaled, 2))
	require.NoError(t, g.Gemm(1, left, left, 1, right), "blocks of one matrix that share no element")
	require.Equal(t, []float32{1, 2, 14, 18, 5, 6, 42, 54}, x)
}
