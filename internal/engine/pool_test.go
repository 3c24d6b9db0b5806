package engine_test

import (
	"math"
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

const mib = 1 << 20

// onSmallMemory runs a subtest on the host and each OpenCL device, posing as 16 MiB of which arrays get 15.
func onSmallMemory(t *testing.T, test func(*testing.T, *device.Device)) {
	small := devtest.Pose(func(target *kernels.Target) { target.Memory, target.MaxAlloc = 16*mib, 8*mib })
	t.Run("host", func(t *testing.T) { test(t, devtest.Open(t, device.Select("host"), small)) })
	devtest.EachOpenCL(t, func(t *testing.T, which device.Option) { test(t, devtest.Open(t, which, small)) })
}

func newBytes(t *testing.T, d *device.Device, n int) device.Array[uint8] {
	t.Helper()
	a, err := device.New[uint8](d.Stream(), n)
	require.NoError(t, err)
	return a
}

// withoutCollector leaves only the collections that the pool asks for.
func withoutCollector(t *testing.T) {
	percent := debug.SetGCPercent(-1)
	t.Cleanup(func() { debug.SetGCPercent(percent) })
}

func TestReusedBlockIsZeroedAndStaleViewsStayClosed(t *testing.T) {
	d := devtest.OpenCL(t)
	s := d.Stream()
	old := devtest.Upload(t, s, ramp(1000))
	stale, held := old.Slice(0, 1, 3), d.Stats().LiveBytes
	require.NoError(t, old.Close())
	require.Equal(t, device.Stats{BytesUp: 4000, IdleBytes: held}, d.Stats())

	undo := failCalls(t, "clCreateBuffer", cl.OutOfResources, always)
	fresh, err := device.New[int32](s, 999)
	undo()
	require.NoError(t, err, "a nearly equal request takes the idle block")
	require.ErrorIs(t, stale.Set(s, []int32{7, 7}), device.ErrClosed)
	require.ErrorIs(t, stale.Download(s, make([]int32, 2)), device.ErrClosed)
	require.NoError(t, stale.Close())
	require.Equal(t, held, d.Stats().LiveBytes, "closing a stale view must not free the block's new owner")
	require.Equal(t, make([]int32, 999), devtest.Download(t, s, fresh))
}

func TestAllocationThatCannotFitIsRefused(t *testing.T) {
	onSmallMemory(t, func(t *testing.T, d *device.Device) {
		for _, shape := range [][]int{{2*mib + 1}, {math.MaxInt}, {math.MaxInt/4 + 1}} {
			_, err := device.New[float32](d.Stream(), shape...)
			require.ErrorIs(t, err, device.ErrOutOfMemory)
			require.ErrorContains(t, err, "the largest buffer")
		}
		a, b := newBytes(t, d, int(d.Info().MaxAlloc)), newBytes(t, d, 7*mib)
		_, err := device.New[uint8](d.Stream(), 1)
		require.ErrorIs(t, err, device.ErrOutOfMemory)
		require.ErrorContains(t, err, "open arrays hold 15728640")
		require.NoError(t, b.Close())
		require.NoError(t, newBytes(t, d, 6*mib).Close())
		require.NoError(t, a.Close())
	})
}

func TestRoundingDoesNotRefuseArraysThatFit(t *testing.T) {
	onSmallMemory(t, func(t *testing.T, d *device.Device) {
		var arrays []device.Array[uint8]
		for range 7 {
			arrays = append(arrays, newBytes(t, d, 2*mib+1))
		}
		require.LessOrEqual(t, d.Stats().LiveBytes, int64(15*mib))
		runtime.KeepAlive(arrays)
	})
}

func TestIdleMemoryGivesWayWithinTheBudget(t *testing.T) {
	onSmallMemory(t, func(t *testing.T, d *device.Device) {
		held := newBytes(t, d, 7*mib)
		defer held.Close()
		for n := 100_000; n < 8*mib; n += n / 3 {
			a := newBytes(t, d, n)
			require.LessOrEqual(t, d.Stats().LiveBytes+d.Stats().IdleBytes, int64(15*mib))
			require.NoError(t, a.Close())
			require.LessOrEqual(t, d.Stats().IdleBytes, int64(15*mib/4))
		}
	})
}

func TestDroppedArraysAreReclaimedBeforeARefusal(t *testing.T) {
	withoutCollector(t)
	onSmallMemory(t, func(t *testing.T, d *device.Device) {
		for range 8 {
			newBytes(t, d, 6*mib)
		}
		collectUntil(t, func() bool { return d.Stats().LiveBytes == 0 })
	})
}

func TestGrowingDeviceMemoryRunsTheCollector(t *testing.T) {
	withoutCollector(t)
	s := inner(devtest.OpenCL(t).Stream())
	collections := func(blocks int) int64 {
		var before, after debug.GCStats
		debug.ReadGCStats(&before)
		for range blocks {
			_, err := s.Alloc(kernels.Uint8, engine.FirstCollection/4)
			require.NoError(t, err)
		}
		debug.ReadGCStats(&after)
		return after.NumGC - before.NumGC
	}
	require.Zero(t, collections(3))
	require.EqualValues(t, 1, collections(1))
}

func TestDriverThatRefusesMemory(t *testing.T) {
	d := devtest.OpenCL(t)
	require.NoError(t, newBytes(t, d, mib).Close())
	failCalls(t, "clCreateBuffer", cl.AllocationFailure, 1)
	require.NoError(t, newBytes(t, d, 100).Close())
	require.Less(t, d.Stats().IdleBytes, int64(mib), "idle blocks are freed before a second try")

	for call, status := range map[string]cl.Status{"clCreateBuffer": cl.OutOfResources, "clEnqueueFillBuffer": cl.AllocationFailure} {
		failCalls(t, call, status, always)
		_, err := device.New[uint8](d.Stream(), mib+len(call)*mib)
		require.ErrorIs(t, err, device.ErrOutOfMemory)
		require.Zero(t, d.Stats().LiveBytes)
	}
}
