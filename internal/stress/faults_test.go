package stress

import (
	"errors"
	"maps"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/internal/devtest"
)

// failing runs j while fails picks the driver's calls that fail, by their names and numbers from 1. It returns how many were made.
func failing(t *testing.T, d *device.Device, j job, status cl.Status, fails func(call string, number int64) bool) (calls int64) {
	var count atomic.Int64
	var failed atomic.Bool
	undo := cl.Inject(func(call string) cl.Status {
		if fails(call, count.Add(1)) {
			failed.Store(true)
			return status
		}
		return cl.Success
	})
	err := j.on(d.Stream(), 9)
	undo()
	// A call may get round a failure. Otherwise it must report it.
	if err != nil && (!failed.Load() || !errors.Is(err, status)) {
		require.NoError(t, err)
	}
	return count.Load()
}

func TestEachCallToTheDriverFailsInTurn(t *testing.T) {
	which := device.Select(devtest.Selector(t))
	devtest.Alone(t, func() {
		const mostPoints = 60
		devtest.Log(t)
		d := devtest.Open(t, which)
		for _, name := range slices.Sorted(maps.Keys(jobs)) {
			t.Log(name)
			j := jobs[name]
			require.NoError(t, j.on(d.Stream(), 9))
			live := d.Stats().LiveBytes
			calls := failing(t, d, j, cl.OutOfResources, func(string, int64) bool { return false })
			for point := int64(1); point <= calls; point += 1 + calls/mostPoints {
				failing(t, d, j, cl.OutOfResources, func(_ string, number int64) bool { return number == point })
				failing(t, d, j, cl.OutOfResources, func(_ string, number int64) bool { return number >= point }) // The device is lost.
				require.Equal(t, live, d.Stats().LiveBytes, "call %d", point)
			}
			require.NoError(t, j.on(d.Stream(), 9))
		}
		require.NoError(t, d.Close())
		require.Zero(t, cl.Live())
	})
}

// These calls are made only while a device is cold.
func TestBuildsAndAllocationsThatFail(t *testing.T) {
	which := device.Select(devtest.Selector(t))
	devtest.Alone(t, func() {
		devtest.Log(t)
		for _, broken := range []string{"clBuildProgram", "clCreateKernel", "clCreateBuffer"} {
			for name, j := range jobs {
				t.Log(broken, name)
				d := devtest.Open(t, which)
				for spared := range int64(3) {
					var seen atomic.Int64
					failing(t, d, j, cl.OutOfHostMemory, func(call string, _ int64) bool { return call == broken && seen.Add(1) > spared })
				}
				require.NoError(t, j.on(d.Stream(), 9), "a failure that has passed is not remembered")
				require.NoError(t, d.Close())
				require.Zero(t, cl.Live())
			}
		}
	})
}
