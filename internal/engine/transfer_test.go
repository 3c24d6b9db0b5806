package engine_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/engine"
)

const slotCells = engine.SlotBytes / 4

func TestTransfersOfEverySize(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		s := d.Stream()
		for _, n := range []int{0, 1, 1000, slotCells - 1, slotCells + 1, (engine.SlotCount+2)*slotCells + 5} {
			before, values := d.Stats(), ramp(n)
			a := devtest.Upload(t, s, values)
			clear(values) // The caller owns its slice again at once.
			require.True(t, slices.Equal(ramp(n), devtest.Download(t, s, a)), "%d elements", n)
			require.EqualValues(t, 4*n, d.Stats().BytesUp-before.BytesUp)
			require.EqualValues(t, 4*n, d.Stats().BytesDown-before.BytesDown)
			require.NoError(t, a.Close())
		}
	})
}

func TestStridedTransfersTouchOnlyTheirElements(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		s := d.Stream()
		for _, c := range []struct{ rows, cols, stride int }{
			{1, 5, 9}, {7, 1, 3}, {4, 6, 6}, {5, 3, 4}, {1201, 1003, 1010}, {3, slotCells + 7, slotCells + 8},
		} {
			t.Run(fmt.Sprint(c), func(t *testing.T) {
				const margin = 11
				n, host := c.rows*c.cols, ramp((c.rows-1)*c.stride+c.cols)
				onDevice, wantBack := slices.Repeat([]int32{-1}, n+2*margin), slices.Repeat([]int32{-2}, len(host))
				whole, back := devtest.Upload(t, s, onDevice), slices.Clone(wantBack)
				defer whole.Close()
				for row := range c.rows {
					copy(onDevice[margin+row*c.cols:], host[row*c.stride:][:c.cols])
					copy(wantBack[row*c.stride:], host[row*c.stride:][:c.cols])
				}
				part := viewOf(whole.Slice(0, margin, margin+n))
				require.NoError(t, inner(s).Write(part, engine.Matrix(host, c.rows, c.cols, c.stride)))
				require.True(t, slices.Equal(onDevice, devtest.Download(t, s, whole)))
				require.NoError(t, inner(s).Read(engine.Matrix(back, c.rows, c.cols, c.stride), part))
				require.True(t, slices.Equal(wantBack, back))
			})
		}
	})
}

func TestConcurrentTransfersShareTheStagingMemory(t *testing.T) {
	bothTransfers(t, func(t *testing.T, d *device.Device) {
		var group sync.WaitGroup
		for g := range int32(engine.SlotCount + 6) {
			s := newStream(t, d)
			group.Go(func() {
				want, got := slices.Repeat([]int32{g}, slotCells/2+int(g)), make([]int32, slotCells/2+int(g))
				a, err := device.Upload(s, want)
				assert.NoError(t, err)
				assert.NoError(t, a.Download(d.Stream(), got))
				assert.True(t, slices.Equal(want, got))
			})
		}
		group.Wait()
	})
}

func TestFailedDownloadLeavesNoPointerWithTheDriver(t *testing.T) {
	bothTransfers(t, func(t *testing.T, d *device.Device) {
		s := d.Stream()
		for _, call := range []string{"clEnqueueReadBuffer", "clFlush", "clWaitForEvents"} {
			a, out := cell(t, s, 1), []int32{0}
			require.NoError(t, add(s, a, a, 1, dawdle))
			undo := failCalls(t, call, cl.OutOfResources, always)
			require.ErrorIs(t, a.Download(s, out), cl.OutOfResources)
			undo()
			out[0] = -1
			require.NoError(t, s.Sync())
			require.EqualValues(t, -1, out[0], "the driver wrote to the slice after %s failed", call)
			require.Equal(t, 2, valueOf(t, s, a))
		}
	})
}

func TestFailedUploadFreesItsArray(t *testing.T) {
	bothTransfers(t, func(t *testing.T, d *device.Device) {
		s, values := d.Stream(), ramp(3*slotCells)
		calls := []string{"clEnqueueWriteBuffer", "clFlush"}
		if !devtest.Engine(d).Unified {
			calls = slices.Insert(calls, 0, "clEnqueueMapBuffer")
		}
		for _, call := range calls {
			undo := failCalls(t, call, cl.AllocationFailure, always)
			_, err := device.Upload(s, values)
			undo()
			require.ErrorIs(t, err, device.ErrOutOfMemory)
			require.ErrorContains(t, err, call)
			require.Zero(t, d.Stats().LiveBytes)
			require.Zero(t, d.Stats().BytesUp)
		}
		require.True(t, slices.Equal(values, devtest.Download(t, s, devtest.Upload(t, s, values))))
	})
}

func TestNoRoomForPinnedMemoryIsOutOfMemory(t *testing.T) {
	s := devtest.OpenCL(t, devtest.Pose(devtest.SmallGPU)).Stream()
	a, err := device.New[int32](s, 1)
	require.NoError(t, err)
	for call, status := range map[string]cl.Status{"clCreateBuffer": cl.OutOfResources, "clEnqueueMapBuffer": cl.MapFailure} {
		failCalls(t, call, status, 1)
		require.EqualError(t, a.Set(s, []int32{1}), "device.Set: out of device memory: "+call+": "+status.Error())
	}
}
