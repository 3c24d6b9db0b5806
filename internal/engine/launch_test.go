package engine_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

func TestLaunchChecksItsGridAndBuffers(t *testing.T) {
	d := devtest.OpenCL(t, devtest.Pose(func(target *kernels.Target) { target.MaxGroup = 4 }))
	s, k := d.Stream(), slowKernel(t, d)
	a := cell(t, s, 1)
	launch := func(grid engine.Grid) error {
		return inner(s).Launch(k, grid, engine.Out(viewOf(a).Buf), engine.In(viewOf(a).Buf), engine.Int(1), engine.Int(0))
	}
	require.ErrorContains(t, launch(engine.Grid{Groups: 1, Size: 5}), "the limit is 4")
	require.ErrorContains(t, launch(engine.Grid{Groups: -1, Size: 1}), "cannot run")
	require.NoError(t, launch(engine.Grid{Groups: 0, Size: 1}))
	require.ErrorContains(t, add(s, a, cell(t, devtest.OpenCL(t).Stream(), 1), 1, 0), "another device")
	require.Zero(t, d.Stats().Launches)
	require.Equal(t, 1, valueOf(t, s, a))
}

func TestKernelWorksAfterAFailedLaunch(t *testing.T) {
	d := devtest.OpenCL(t)
	s := d.Stream()
	for i, call := range []string{"clEnqueueNDRangeKernel", "clSetKernelArg", "clEnqueueNDRangeKernel"} {
		a := cell(t, s, 100)
		failCalls(t, call, cl.OutOfResources, 1)
		require.ErrorContains(t, add(s, a, a, i+1, 0), "kernel slow.slow_copy")
		require.NoError(t, add(s, a, a, i+1, 0))
		require.Equal(t, 101+i, valueOf(t, s, a))
	}
}

func TestWarmCallsDoNotAllocate(t *testing.T) {
	d := devtest.OpenCL(t)
	s := d.Stream()
	a := devtest.Upload(t, s, ramp(16), 4, 4)
	b := devtest.Upload(t, s, ramp(16), 4, 4)
	for name, call := range map[string]func() error{
		"views":  func() error { return a.Slice(0, 1, 3).H().Permute(1, 0).Reshape(8).Step(0, 2).Broadcast(2, 4).Err() },
		"launch": func() error { return add(s, a, b, 1, 0) },
		"copy":   func() error { return device.Copy(s, a, b.T()) },
		"sync":   s.Sync,
	} {
		require.NoError(t, errors.Join(call(), s.Sync()))
		// Until the driver has finished with a kernel's first launch, every wait checks the signal handlers.
		require.Eventually(t, func() bool { return testing.AllocsPerRun(1, func() { _ = s.Sync() }) == 0 || raceDetector }, 10*time.Second, 10*time.Millisecond)
		var err error
		allocations := testing.AllocsPerRun(200, func() { err = errors.Join(err, call()) })
		require.NoError(t, err)
		if !raceDetector { // Under it, sync.Pool drops values on purpose.
			require.Zero(t, allocations, name)
		}
	}
}
