package engine_test

import (
	"errors"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/internal/devtest"
)

// busyDevice returns a device that holds one of everything, with work still queued.
func busyDevice(t *testing.T, which device.Option) *device.Device {
	d, err := device.Open(which, devtest.Pose(devtest.SmallGPU))
	require.NoError(t, err)
	s := newStream(t, d)
	a, b := cell(t, s, 1), cell(t, d.Stream(), 2)
	require.NoError(t, add(s, a, b, 1, dawdle))
	require.NoError(t, add(d.Stream(), a, a, 1, dawdle))
	_, err = s.Record()
	require.NoError(t, errors.Join(err, b.Close(), b.Close()))
	require.Positive(t, cl.Live())
	return d
}

func TestEachObjectIsReleasedOnce(t *testing.T) {
	devtest.EachOpenCL(t, func(t *testing.T, which device.Option) {
		devtest.Alone(t, func() {
			d := busyDevice(t, which)
			require.NoError(t, errors.Join(d.Close(), d.Close()))
			require.Zero(t, cl.Live())

			for range 3 {
				busyDevice(t, which)
				runtime.GC()
				runtime.GC()
				collectUntil(t, func() bool { return cl.Live() <= 0 })
			}
			require.NoError(t, busyDevice(t, which).Close())
			require.Zero(t, cl.Live())
		})
	})
}

func TestStreamsAndEventsThatAreDroppedDoNotPileUp(t *testing.T) {
	which := device.Select(devtest.Selector(t))
	devtest.Alone(t, func() {
		d := devtest.Open(t, which)
		require.NoError(t, newStream(t, d).Close())
		before := cl.Live()
		for range 100 {
			s := newStream(t, d)
			_, err := s.Record()
			require.NoError(t, errors.Join(err, s.Close()))
		}
		collectUntil(t, func() bool { return cl.Live() == before })

		const dropped = 100
		for range dropped {
			newStream(t, d)
			runtime.GC()
		}
		require.Less(t, cl.Live(), before+dropped, "no queue of a dropped stream was reused")
	})
}

func TestFailedOpenReleasesWhatItMade(t *testing.T) {
	which := device.Select(devtest.Selector(t))
	devtest.Alone(t, func() {
		queues := 0
		defer cl.Inject(func(call string) cl.Status {
			if call == "clCreateCommandQueue" || call == "clCreateCommandQueueWithProperties" {
				if queues++; queues > 1 {
					return cl.OutOfResources
				}
			}
			return cl.Success
		})()
		_, err := device.Open(which)
		require.ErrorIs(t, err, cl.OutOfResources)
		require.Zero(t, cl.Live())
	})
}

// raceClose repeats each call until it fails, and closes once all have succeeded.
func raceClose(t *testing.T, closeIt func() error, calls ...func() error) {
	var started, finished sync.WaitGroup
	for _, call := range calls {
		started.Add(1)
		finished.Go(func() {
			err := call()
			for started.Done(); err == nil; runtime.Gosched() {
				err = call()
			}
			assert.ErrorIs(t, err, device.ErrClosed)
		})
	}
	started.Wait()
	finished.Go(func() { assert.NoError(t, closeIt()) })
	assert.NoError(t, closeIt())
	finished.Wait()
}

func TestConcurrentCloseOfAnArray(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		s, other := newStream(t, d), newStream(t, d)
		for range 10 {
			a, out := devtest.Upload(t, s, ramp(2*slotCells), 2, slotCells), make([]int32, slotCells)
			raceClose(t, a.Close,
				func() error { return a.Index(0, 0).Download(other, out) },
				func() error { return a.Index(0, 1).Slice(0, 0, 6).Step(0, 2).Set(s, []int32{1, 2, 3}) },
				func() error {
					clone, err := a.Index(0, 0).Slice(0, 0, 100).Reverse(0).Clone(d.Stream())
					return errors.Join(err, clone.Close(), d.Stream().Sync())
				})
		}
	})
}

func TestConcurrentCloseOfADevice(t *testing.T) {
	devtest.EachOpenCL(t, func(t *testing.T, which device.Option) {
		devtest.Alone(t, func() {
			for range 10 {
				d := busyDevice(t, which)
				s, values, out := newStream(t, d), ramp(3*slotCells), make([]int32, 3*slotCells)
				a, b := devtest.Upload(t, s, values), cell(t, s, 0)
				raceClose(t, d.Close,
					func() error { return a.Set(s, values) },
					func() error { return a.Download(d.Stream(), out) },
					func() error { return errors.Join(add(s, b, b, 1, 0), s.Sync()) },
					func() error {
						own, err := d.NewStream()
						if err != nil {
							return err
						}
						e, err := own.Record()
						return errors.Join(err, own.Wait(e), e.Wait(), own.Close())
					})
				require.Zero(t, cl.Live())
			}
		})
	})
}

func TestConcurrentCloseWaitsForABuild(t *testing.T) {
	which := device.Select(devtest.Selector(t))
	devtest.Alone(t, func() {
		d, closed := devtest.Open(t, which), make(chan error)
		defer cl.Inject(func(call string) cl.Status {
			if call == "clBuildProgram" {
				go func() { closed <- d.Close() }()
				runtime.Gosched()
			}
			return cl.Success
		})()
		slowKernel(t, d)
		require.NoError(t, <-closed)
		require.Zero(t, cl.Live())
		_, err := devtest.Engine(d).Kernel(slowCopy, "another")
		require.ErrorIs(t, err, device.ErrClosed)
	}, "CLNUM_CACHE=off")
}
