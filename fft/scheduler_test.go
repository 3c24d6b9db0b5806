package fft_test

import (
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/fft"
	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/kernels"
	kernel "github.com/clnum/clnum/kernels/fft"
)

func TestRowThatDoesNotBuildGivesWayWithOneWarning(t *testing.T) {
	log := devtest.Log(t)
	if devtest.Engine(devtest.OpenCL(t)).Arch == kernels.Hopper {
		t.Skip("it needs a driver that cannot build for Hopper")
	}
	dev := devtest.OpenCL(t, devtest.Pose(func(t *kernels.Target) { t.Arch = kernels.Hopper }))
	const batch = 1 << 17
	s := dev.Stream()
	for range 2 {
		plan, err := fft.NewPlan[complex64](dev, []int{batch, 2}, fft.Axes(1))
		require.NoError(t, err)
		x := devtest.Upload(t, s, []complex64{3, 1}, 2).Broadcast(batch, 2)
		y := devtest.Upload(t, s, make([]complex64, 2*batch), batch, 2)
		devtest.RanKernel(t, dev, func() error { return plan.Forward(s, y, x) })
		require.Equal(t, []complex64{4, 2}, devtest.Download(t, s, y.Index(0, batch-1)))
		require.NoError(t, plan.Close())
	}
	require.Regexp(t, `^.*does not build.*building fft/registers/2.*\n$`, log.String())
}

// The first build waits for the second to begin. Every build is refused, so that nothing is compiled.
func TestProgramsOfAllAxesBuildTogether(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	devtest.Log(t)
	t.Setenv("CLNUM_CACHE", "off")
	dev := devtest.OpenCL(t, devtest.Force(kernel.Family, "registers"))
	var begun atomic.Int32
	var alone atomic.Bool
	second := make(chan struct{})
	defer cl.Inject(func(call string) cl.Status {
		if call != "clBuildProgram" {
			return cl.Success
		}
		if begun.Add(1) == 2 {
			close(second)
		}
		select {
		case <-second:
		case <-time.After(time.Minute):
			alone.Store(true)
		}
		return cl.BuildProgramFailure
	})()
	_, err := fft.NewPlan[complex64](dev, []int{6, 10})
	require.ErrorContains(t, err, "axis 1: building fft/")
	require.False(t, alone.Load())
}
