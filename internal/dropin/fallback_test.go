package dropin

import (
	"bytes"
	"log"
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

func named(name string) func(method) bool { return func(m method) bool { return m.name == name } }

func TestFailureOfEachCallToTheDriver(t *testing.T) {
	for name, c := range map[string]struct {
		opts  []device.Option
		room  int64
		keep  func(method) bool
		calls style
	}{
		"whole":              {nil, 0, singlePrecision, style{only: 3, sizes: []int{5, 7, 9}, busy: true}},
		"in tiles":           {nil, 800, tiled, style{only: 1, sizes: []int{9}, busy: true}},
		"in panels":          {smallPanels, 0, named("Sgemm"), style{only: 3, sizes: []int{40}, busy: true}},
		"download in pieces": {[]device.Option{devtest.Pose(devtest.SmallGPU)}, 0, named("Sger"), style{only: 1, sizes: []int{290}, busy: true}},
	} {
		t.Run(name, func(t *testing.T) {
			text, d, reference := logged(t), devtest.OpenCL(t, c.opts...), fixedGonum(t)
			impl := withRoom(d, c.room)
			impl.s.hostGemm = func(n native, tA, tB blas.Transpose, rows, cols, k int, alpha float32, a []float32, lda int, b []float32, ldb int, beta float32, c []float32, ldc int) {
				require.Zero(t, d.Stats().LiveBytes, "device memory is held across a host step")
				n.Sgemm(tA, tB, rows, cols, k, alpha, a, lda, b, ldb, beta, c, ldc)
			}
			eachMethod(t, c.keep, func(t *testing.T, m method) {
				for c := range m.calls(c.calls) {
					want, before := c.on(reference), d.Stats().Fallbacks
					c.requireAgreement(t, want, c.onDevice(t, d, through(impl)))
					failEachCall(t, d, impl, c, want, func(n, first int64, _ string) bool { return n == first })
					// A device that is lost stays lost. This one goes on working, so it must still be possible to drain it.
					failEachCall(t, d, impl, c, want, func(n, first int64, call string) bool { return n >= first && call != "clFinish" })
					c.requireAgreement(t, want, c.onDevice(t, d, through(impl)))
					require.True(t, c.idle || d.Stats().Fallbacks > before+4, c)
				}
			})
			require.Equal(t, 1, strings.Count(text.String(), "after a device error"))
			require.Contains(t, text.String(), "CL_OUT_OF_RESOURCES")
		})
	}
}

// failEachCall makes c with a failure at the first call to the driver, then at the second, and so on.
func failEachCall(t *testing.T, d *device.Device, impl BLAS, c *call, want outcome, fails func(n, first int64, call string) bool) {
	for first := int64(1); ; first += 1 + first/64 { // Later tiles repeat the calls of earlier ones.
		var calls atomic.Int64
		undo := cl.Inject(func(call string) cl.Status {
			if fails(calls.Add(1), first, call) {
				return cl.OutOfResources
			}
			return cl.Success
		})
		before := d.Stats().Fallbacks
		got := c.on(through(impl))
		undo()
		c.requireAgreement(t, want, got)
		require.LessOrEqual(t, d.Stats().Fallbacks, before+1)
		if calls.Load() < first {
			return
		}
	}
}

// requireFallback makes a call that has work for the device, and requires that gonum does it.
func requireFallback(t *testing.T, d *device.Device, impl BLAS, m method) {
	for c := range m.calls(style{only: 100, sizes: oneSmall.sizes, busy: true}) {
		if !c.idle {
			before := d.Stats().Fallbacks
			c.requireAgreement(t, c.on(fixedGonum(t)), c.on(through(impl)))
			require.Equal(t, before+1, d.Stats().Fallbacks, c)
			return
		}
	}
	t.Fatal("every call was idle")
}

func TestClosedDevice(t *testing.T) {
	text, d := logged(t), devtest.OpenCL(t)
	early := NewBLAS(d, Always)
	require.NoError(t, d.Close())
	for _, impl := range []BLAS{early, NewBLAS(d, Always)} {
		eachMethod(t, func(m method) bool { return m.runs(d) }, func(t *testing.T, m method) { requireFallback(t, d, impl, m) })
	}
	require.Equal(t, 1, strings.Count(text.String(), "use after close"))
}

func TestDeviceFilledByOtherArrays(t *testing.T) {
	text, d := logged(t), devtest.OpenCL(t, devtest.Pose(func(t *kernels.Target) { t.Memory, t.MaxAlloc = 1<<20, 1<<20 }))
	other, err := device.New[byte](d.Stream(), 15<<16)
	require.NoError(t, err)
	defer other.Close()
	for _, name := range []string{"Saxpy", "Sgbmv", "Sgemm", "Strsm"} {
		requireFallback(t, d, NewBLAS(d, Always), methodNamed(name))
	}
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
	impl := NewBLAS(d, Always)
	for _, name := range []string{"Saxpy", "Sgemm", "Strsm"} {
		requireFallback(t, d, impl, methodNamed(name))
		want := d.Stats()
		want.Fallbacks++
		requireFallback(t, d, impl, methodNamed(name))
		require.Equal(t, want, d.Stats())
	}
	require.Contains(t, text.String(), "CL_BUILD_PROGRAM_FAILURE")
}
