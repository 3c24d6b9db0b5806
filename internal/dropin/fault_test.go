package dropin

import (
	"bytes"
	"log"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/blas"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/kernels"
)

// logged collects what log/slog's default logger is given until the test ends.
func logged(t *testing.T) *bytes.Buffer {
	text, earlier := new(bytes.Buffer), log.Writer()
	log.SetOutput(text)
	t.Cleanup(func() { log.SetOutput(earlier) })
	return text
}

func TestFailureOfEachCallToTheDriver(t *testing.T) {
	for name, c := range map[string]struct {
		opts    []device.Option
		m, n, k int
	}{
		"whole":              {nil, 200, 150, 20},
		"in blocks":          {[]device.Option{devtest.Pose(littleMemory)}, 3, 2, 30_000},
		"in panels":          {smallPanels, 60, 30, 20},
		"download in pieces": {[]device.Option{devtest.Pose(devtest.SmallGPU)}, 300, 290, 2},
	} {
		t.Run(name, func(t *testing.T) {
			text, d := logged(t), devtest.OpenCL(t, c.opts...)
			g := NewBLAS(d, Always).sgemm
			for _, beta := range []float32{0, 3} {
				p := problem(blas.NoTrans, blas.Trans, c.m, c.n, c.k, beta)
				requireAgreement(t, d, g, p)
				failEachCall(t, d, g, p, func(n, first int64, _ string) bool { return n == first })
				// A device that is lost stays lost. This one goes on working, so it must still be possible to drain it.
				failEachCall(t, d, g, p, func(n, first int64, call string) bool { return n >= first && call != "clFinish" })
				requireAgreement(t, d, g, p)
			}
			require.Greater(t, d.Stats().Fallbacks, int64(20))
			require.Equal(t, 1, strings.Count(text.String(), "after a device error"))
			require.Contains(t, text.String(), "CL_OUT_OF_RESOURCES")
		})
	}
}

// failEachCall computes p with a failure at the first call to the driver, then at the second, and so on.
func failEachCall(t *testing.T, d *device.Device, g gemm[float32], p product[float32], fails func(n, first int64, call string) bool) {
	want := p.result(g.host)
	for first := int64(1); ; first++ {
		var calls atomic.Int64
		undo := cl.Inject(func(call string) cl.Status {
			if fails(calls.Add(1), first, call) {
				return cl.OutOfResources
			}
			return cl.Success
		})
		before, hostCalls, watched := d.Stats(), 0, g
		watched.host = func(tA, tB blas.Transpose, m, n, k int, alpha float32, a []float32, lda int, b []float32, ldb int, beta float32, c []float32, ldc int) {
			hostCalls++
			require.Equal(t, before.LiveBytes, d.Stats().LiveBytes, "device memory is held across a host step")
			g.host(tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
		}
		got := p.result(watched.call)
		undo()
		require.True(t, slices.Equal(want, got), "wrong result with beta %v and a failure at call %d", p.beta, first)
		require.EqualValues(t, min(hostCalls, 1), d.Stats().Fallbacks-before.Fallbacks)
		if calls.Load() < first {
			return
		}
	}
}

func TestClosedDevice(t *testing.T) {
	text, d := logged(t), devtest.OpenCL(t)
	early := NewBLAS(d, Always)
	require.NoError(t, d.Close())
	p := problem[float32](blas.NoTrans, blas.NoTrans, 9, 8, 7, 2)
	for _, impl := range []*BLAS{early, NewBLAS(d, Always)} {
		require.Equal(t, p.result(reference.Sgemm), p.result(impl.Sgemm))
	}
	require.EqualValues(t, 2, d.Stats().Fallbacks)
	require.Equal(t, 1, strings.Count(text.String(), "use after close"))
}

func TestDeviceFilledByOtherArrays(t *testing.T) {
	text, d := logged(t), devtest.OpenCL(t, devtest.Pose(func(t *kernels.Target) { t.Memory, t.MaxAlloc = 1<<20, 1<<20 }))
	other, err := device.New[byte](d.Stream(), 15<<16)
	require.NoError(t, err)
	defer other.Close()
	p := problem[float32](blas.NoTrans, blas.NoTrans, 9, 8, 7, 2)
	require.Equal(t, p.result(reference.Sgemm), p.result(NewBLAS(d, Always).Sgemm))
	require.EqualValues(t, 1, d.Stats().Fallbacks)
	require.Contains(t, text.String(), "out of device memory")
}

func TestKernelThatDoesNotBuildIsNotTriedAgain(t *testing.T) {
	t.Setenv("CLNUM_CACHE", "off")
	text, d := logged(t), devtest.OpenCL(t)
	defer cl.Inject(func(call string) cl.Status {
		if call == "clBuildProgram" {
			return cl.BuildProgramFailure
		}
		return cl.Success
	})()
	impl, p := NewBLAS(d, Always), problem[float32](blas.NoTrans, blas.NoTrans, 9, 8, 7, 2)
	require.Equal(t, p.result(reference.Sgemm), p.result(impl.Sgemm))
	want := d.Stats()
	want.Fallbacks = 2
	require.Equal(t, p.result(reference.Sgemm), p.result(impl.Sgemm))
	require.Equal(t, want, d.Stats())
	require.Contains(t, text.String(), "CL_BUILD_PROGRAM_FAILURE")
}
