package imaging_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/imaging"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/kernels"
)

type filter func(s *device.Stream, dst, src device.Array[float32]) error

func TestLongFiltersRunInPieces(t *testing.T) {
	withUnits := func(units int) *device.Device {
		return devtest.OpenCL(t, devtest.Pose(func(target *kernels.Target) {
			devtest.SmallGPU(target)
			target.ComputeUnits = units
		}))
	}
	weak, strong := withUnits(1), withUnits(1024)
	noise := func(n int) []float32 {
		random, values := rand.New(rand.NewPCG(1, 2)), make([]float32, n)
		for i := range values {
			values[i] = random.Float32()
		}
		return values
	}
	const side = imaging.MaxWindow
	convolve := func(s *device.Stream, dst, src device.Array[float32]) error {
		return imaging.Convolve(s, dst, src, devtest.Upload(t, s, noise(side*side), side, side), imaging.Wrap)
	}
	box := func(s *device.Stream, dst, src device.Array[float32]) error {
		return imaging.Box(s, dst, src, 5, imaging.MaxTaps, imaging.Mirror)
	}
	median := func(s *device.Stream, dst, src device.Array[float32]) error {
		return imaging.Median(s, dst, src, imaging.MaxMedian, imaging.Replicate)
	}
	for name, c := range map[string]struct {
		filter                  filter
		height, width, channels int
		launches                int64
	}{
		"rows":              {convolve, 5, 7, 1, 3},
		"columns":           {convolve, 1, 701, 3, 2},
		"median":            {median, 37, 9, 2, 10},
		"separable rows":    {box, 67, 9, 3, 3},
		"separable columns": {box, 1, 10600, 3, 2},
	} {
		t.Run(name, func(t *testing.T) {
			run := func(d *device.Device, launches int64) []float32 {
				s, n := d.Stream(), c.height*c.width*c.channels
				src, dst := devtest.Upload(t, s, noise(n), c.height, c.width, c.channels), devtest.Upload(t, s, devtest.NaNs[float32](n), c.height, c.width, c.channels)
				before := d.Stats().Launches
				require.NoError(t, c.filter(s, dst, src))
				require.Equal(t, launches, d.Stats().Launches-before)
				return devtest.Download(t, s, dst)
			}
			require.Equal(t, run(strong, 1), run(weak, c.launches))
		})
	}
}
