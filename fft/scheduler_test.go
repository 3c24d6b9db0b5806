package fft_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/fft"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/kernels"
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
