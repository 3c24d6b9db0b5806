package device_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/kernels"
)

// gateSource lets one kernel wait, for a bounded time, until another has run. Both pretend that they only read the flag,
// or their streams would be ordered.
const gateSource = `
__kernel void hold(__global const int *flag, __global int *opened, long patience) {
  volatile __global int *seen = (volatile __global int *)flag;
  for (long i = 0; i < patience && !*seen; i++) {}
  *opened = *seen;
}
__kernel void open_gate(__global const int *flag) { atomic_xchg((volatile __global int *)flag, 1); }
`

// gate is a stream whose kernel runs until another stream lets it end.
type gate struct {
	held, free   *device.Stream
	program      *device.Program
	flag, opened device.Array[int32]
}

// needOverlap skips a test that holds one kernel until another has run, on a device that may run them in turn.
func needOverlap(t *testing.T, d *device.Device) {
	switch hardware := devtest.Engine(d).CL; {
	case hardware.CPU && hardware.ComputeUnits < 2:
		t.Skip("one core runs one kernel at a time")
	case hardware.CPU && hardware.ComputeUnits == 2 && strings.Contains(hardware.Platform, "Intel"):
		t.Skip("on two cores, Intel's runtime sometimes runs kernels in turn")
	}
}

func newGate(t *testing.T, d *device.Device) gate {
	patience := int64(1 << 35) // Some ten seconds, which only a failing test waits.
	if !devtest.Engine(d).CL.CPU {
		patience = 1 << 25
	}
	g := gate{free: d.Stream(), program: compile(t, d, gateSource)}
	var err error
	g.held, err = d.NewStream()
	require.NoError(t, err)
	g.flag, g.opened = devtest.Upload(t, g.free, []int32{0}), devtest.Upload(t, g.free, []int32{0})
	// A driver may stop everything to load a kernel, so each runs once beforehand.
	require.NoError(t, g.program.Launch(g.free, "open_gate", device.Items(1), g.opened))
	require.NoError(t, g.program.Launch(g.free, "hold", device.Items(1), g.flag, g.opened, device.Value[int64](1)))
	require.NoError(t, g.free.Sync())
	require.NoError(t, g.program.Launch(g.held, "hold", device.Items(1), g.flag, g.opened, device.Value(patience)))
	return g
}

// open requires that the held kernel was still running.
func (g gate) open(t *testing.T) {
	require.NoError(t, g.program.Launch(g.free, "open_gate", device.Items(1), g.flag))
	require.Equal(t, []int32{1}, devtest.Download(t, g.held, g.opened), "the streams took turns")
}

func TestKernelsAndTransfersOverlapAnotherStreamsKernel(t *testing.T) {
	devtest.EachOpenCL(t, func(t *testing.T, which device.Option) {
		d := devtest.Open(t, which, devtest.Pose(func(target *kernels.Target) { target.Unified = false }))
		needOverlap(t, d)
		values := make([]int64, 7<<20) // More than all the pinned slots hold.
		values[len(values)-1] = 7
		a, small := devtest.Upload(t, d.Stream(), values), devtest.Upload(t, d.Stream(), []int32{0})
		g := newGate(t, d)
		require.NoError(t, small.Set(g.held, []int32{5})) // It keeps a slot until the gate opens.
		require.NoError(t, a.Set(g.free, values))
		require.Equal(t, int64(7), devtest.Download(t, g.free, a)[len(values)-1])
		g.open(t)
		require.Equal(t, []int32{5}, devtest.Download(t, g.free, small))
	})
}

func TestWorkThatDependsOnAStreamWaitsForNoOther(t *testing.T) {
	devtest.EachOpenCL(t, func(t *testing.T, which device.Option) {
		d := devtest.Open(t, which)
		needOverlap(t, d)
		devtest.Alone(t, func() {
			writer, err := d.NewStream()
			require.NoError(t, err)
			passed := devtest.Upload(t, writer, []int32{0})
			require.Equal(t, []int32{0}, devtest.Download(t, d.Stream(), passed))
			g := newGate(t, d)
			require.NoError(t, passed.Set(writer, []int32{7}))
			require.Equal(t, []int32{7}, devtest.Download(t, g.free, passed))
			g.open(t)
		})
	})
}

func TestWaitsEndWithTheirContext(t *testing.T) {
	devtest.EachOpenCL(t, func(t *testing.T, which device.Option) {
		d := devtest.Open(t, which)
		needOverlap(t, d)
		devtest.Alone(t, func() {
			other, err := d.NewStream()
			require.NoError(t, err)
			g := newGate(t, d)
			event, err := g.held.Record()
			require.NoError(t, err)
			out, cause := []int32{-1}, errors.New("out of patience")
			ctx, cancel := context.WithTimeoutCause(t.Context(), 3*time.Millisecond, cause)
			defer cancel()
			require.ErrorIs(t, event.WaitContext(ctx), cause)
			require.ErrorIs(t, g.held.SyncContext(ctx), cause)
			handles := cl.Live()
			for range 100 {
				require.ErrorIs(t, g.held.SyncContext(ctx), cause)
			}
			require.Equal(t, handles, cl.Live())
			brief, stop := context.WithTimeoutCause(t.Context(), 50*time.Millisecond, cause)
			defer stop()
			require.ErrorIs(t, g.opened.DownloadContext(brief, other, out), cause)
			require.Equal(t, []int32{-1}, out)
			require.NoError(t, g.free.SyncContext(t.Context()))
			require.NoError(t, other.SyncContext(t.Context()), "a download that was given up holds nothing back")

			g.open(t)
			require.NoError(t, event.WaitContext(ctx), "work that has ended wins over a context that has")
			require.NoError(t, g.opened.DownloadContext(t.Context(), other, out))
			require.Equal(t, []int32{1}, out)
		})
	})
}

func TestContextWaitsOnEveryDevice(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		s, err := d.NewStream()
		require.NoError(t, err)
		a, out := devtest.Upload(t, s, []int32{1, 2}), make([]int32, 2)
		require.NoError(t, a.DownloadContext(t.Context(), s, out))
		require.Equal(t, []int32{1, 2}, out)
		require.NoError(t, errors.Join(s.SyncContext(t.Context()), a.Close()))
		require.ErrorIs(t, a.DownloadContext(t.Context(), s, out), device.ErrClosed)
		require.NoError(t, s.Close())
		require.ErrorIs(t, s.SyncContext(t.Context()), device.ErrClosed)
		require.ErrorContains(t, (*device.Event)(nil).WaitContext(t.Context()), "the event is nil")
	})
}
