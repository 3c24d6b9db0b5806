package array_test

import (
	"cmp"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/array"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/kernels"
)

func smallest(target *kernels.Target) {
	devtest.SmallGPU(target)
	target.MaxGroup, target.LocalMemory = 64, 16<<10
}

func TestEveryTypeHasAPortableVariantOnTheSmallestGPU(t *testing.T) {
	target := kernels.Target{MaxGroup: 1024, LocalMemory: 48 << 10}
	smallest(&target)
	for typ := range kernels.BFloat16 + 1 {
		require.Equal(t, kernels.Portable, must(kernels.Array.Choices(target, typ, nil, ""))[0].Variant)
		if !typ.IsComplex() {
			require.Equal(t, kernels.Portable, must(kernels.Sort.Choices(target, typ, nil, ""))[0].Variant)
		}
	}
}

func TestOtherRowsOfTheTuningTables(t *testing.T) {
	if !*everywhere {
		t.Skip("needs -everywhere")
	}
	for name, pose := range map[string]func(*kernels.Target){"smallest": smallest, "hopper": func(target *kernels.Target) {
		devtest.SmallGPU(target)
		target.Arch = kernels.Hopper
	}} {
		t.Run(name, func(t *testing.T) {
			s := devtest.OpenCL(t, devtest.Pose(pose)).Stream()
			var plain devtest.Layout
			for _, shape := range [][]int{{1, 40_001}, {150, 33}} {
				for axis := range shape {
					if shape[axis] > 1 {
						checkSum(t, s, shape, []int{axis}, plain, plain)
						checkScans(t, s, shape, axis, plain, plain)
					}
				}
			}
			checkPairs(t, s, randomKeys(4001, specialFloats[float32]()...), array.Ascending, cmp.Compare)
			checkPairs(t, s, randomKeys[int64](1001, 0), array.Descending, cmp.Compare)
			require.Equal(t, kernels.Portable, devtest.LastVariant(s))

			values := small[float32](5001)
			x := devtest.Upload(t, s, values)
			sameBits(t, wantAxpy(2, values, values), eval(t, s, axpy(2, x, x)))
			counts := zeros[int64](t, s, 1)
			ran(t, s, func() error { return array.Histogram(s, counts, array.Of(x), []float32{-8, 8}) })
			require.Equal(t, []int64{5001}, devtest.Download(t, s, counts))
		})
	}
}

func TestAnExpressionAtEveryLimitRuns(t *testing.T) {
	on(t, hostOnly, func(t *testing.T, s *device.Stream) {
		x := of(t, s, []int32{1, 2})
		for range array.MaxArrays - 1 {
			x = x.Add(of(t, s, []int32{1, 2}))
		}
		for range array.MaxConstants {
			x = x.Offset(1)
		}
		for range array.MaxOperations - (2*array.MaxArrays - 1) - 2*array.MaxConstants {
			x = x.Neg()
		}
		require.Equal(t, []int32{-80, -96}, eval(t, s, x))
	})
}

func TestFloat64InsideAnExpressionNeedsADeviceThatHasIt(t *testing.T) {
	s := devtest.OpenCL(t, devtest.Pose(func(target *kernels.Target) { target.Float64 = false })).Stream()
	a := zeros[float32](t, s, 1)
	require.ErrorIs(t, array.Assign(s, a, array.Of(a).As[float64]().As[float32]()), device.ErrNoFloat64)
}

// A pass chooses its row at every call, so a user's row that failed would be built and reported each time.
func TestTheTuningFileHasNoSayInExpressions(t *testing.T) {
	target := devtest.Engine(devtest.OpenCL(t)).Target
	row := `{"variant": "cpu", "params": {"BINS": 1000000000, "EACH": -1}}`
	file := fmt.Appendf(nil, `{"version": 1, "devices": [{"name": %q, "tables": {"array": [%s]}}]}`, target.Name, row)
	require.NoError(t, os.WriteFile(devtest.OwnTuning(t), file, 0o600))
	log := devtest.Log(t)
	s := devtest.OpenCL(t).Stream()
	x := devtest.Upload(t, s, []float32{1, 2})
	for range 3 {
		sameBits(t, []float32{3, 6}, eval(t, s, axpy(2, x, x)))
	}
	require.Regexp(t, `^.*tuning file.*"array.*\n$`, log.String())
}
