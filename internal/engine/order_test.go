package engine_test

import (
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/internal/devtest"
)

// acrossStreams runs a test on two streams of each device, often enough that a missing wait shows.
func acrossStreams(t *testing.T, test func(t *testing.T, slow, fast *device.Stream)) {
	bothTransfers(t, func(t *testing.T, d *device.Device) {
		slow, fast := newStream(t, d), newStream(t, d)
		for range 4 {
			test(t, slow, fast)
		}
	})
}

func TestReadWaitsForAWriteOnAnotherStream(t *testing.T) {
	acrossStreams(t, func(t *testing.T, slow, fast *device.Stream) {
		a, b := cell(t, fast, 1), cell(t, fast, 0)
		require.NoError(t, add(slow, a, a, 10, dawdle))
		require.Equal(t, 11, valueOf(t, fast, a))
		require.NoError(t, add(slow, a, a, 10, dawdle))
		require.NoError(t, device.Copy(fast, b, a))
		require.Equal(t, 21, valueOf(t, fast, b))
	})
}

func TestWriteWaitsForEveryReadOnOtherStreams(t *testing.T) {
	acrossStreams(t, func(t *testing.T, slow, fast *device.Stream) {
		third := slow.Device().Stream()
		a, b, c := cell(t, fast, 1), cell(t, fast, 0), cell(t, fast, 0)
		require.NoError(t, add(slow, b, a, 10, dawdle))
		require.NoError(t, add(third, c, a, 20, 0)) // A later read must not hide the first.
		require.NoError(t, a.Set(fast, []int32{500}))
		require.Equal(t, []int{11, 21, 500}, []int{valueOf(t, slow, b), valueOf(t, third, c), valueOf(t, fast, a)})
	})
}

func TestWriteWaitsForAWriteOnAnotherStream(t *testing.T) {
	acrossStreams(t, func(t *testing.T, slow, fast *device.Stream) {
		a, b := cell(t, fast, 0), cell(t, fast, 1)
		require.NoError(t, add(slow, a, b, 10, dawdle))
		require.NoError(t, add(fast, a, b, 20, 0))
		require.NoError(t, slow.Sync())
		require.Equal(t, 21, valueOf(t, fast, a))
	})
}

func TestClosedArrayKeepsItsMemoryForQueuedWork(t *testing.T) {
	acrossStreams(t, func(t *testing.T, slow, fast *device.Stream) {
		a, b := cell(t, slow, 1), cell(t, slow, 0)
		require.NoError(t, add(slow, b, a, 10, dawdle))
		require.NoError(t, a.Close())
		c := cell(t, fast, 500)
		require.Equal(t, []int{11, 500}, []int{valueOf(t, slow, b), valueOf(t, fast, c)})
	})
}

func TestIndependentWorkDoesNotWait(t *testing.T) {
	d := devtest.OpenCL(t)
	one, two := newStream(t, d), newStream(t, d)
	shared, a, b := cell(t, one, 1), cell(t, one, 0), cell(t, two, 0)
	require.NoError(t, add(one, shared, shared, 1, 0))
	var barriers atomic.Int64
	defer cl.Inject(func(call string) cl.Status {
		if call == "clEnqueueBarrierWithWaitList" {
			barriers.Add(1)
		}
		return cl.Success
	})()
	for range 5 {
		require.NoError(t, add(one, a, shared, 1, 0))
		require.NoError(t, add(two, b, shared, 2, 0))
	}
	require.EqualValues(t, 2, barriers.Load(), "only the first read has a write to wait for, which takes a barrier on each queue")
	require.Equal(t, []int{3, 4}, []int{valueOf(t, one, a), valueOf(t, two, b)})
}

// A driver may start nothing until its queue is flushed, which neither another queue's wait nor a poll does.
func TestABarrierIsFlushedBeforeItIsAwaited(t *testing.T) {
	which := device.Select(devtest.Selector(t))
	devtest.Alone(t, func() {
		d := devtest.Open(t, which)
		one, two := newStream(t, d), newStream(t, d)
		a := cell(t, one, 1)
		require.NoError(t, add(one, a, a, 1, 0))
		var calls []string
		defer cl.Inject(func(call string) cl.Status {
			calls = append(calls, call)
			return cl.Success
		})()
		require.NoError(t, two.WithHandles(func(uintptr, []uintptr) error { return nil }, a))
		require.Equal(t, []string{"clEnqueueBarrierWithWaitList", "clFlush", "clEnqueueBarrierWithWaitList"}, calls[:3])
		calls = nil
		require.NoError(t, two.SyncContext(t.Context()))
		require.Equal(t, []string{"clEnqueueBarrierWithWaitList", "clFlush", "clGetEventInfo"}, calls[:3])
	})
}

func TestConcurrentCallsOnOneArrayAllCount(t *testing.T) {
	devtest.EachOpenCL(t, func(t *testing.T, which device.Option) {
		const goroutines, rounds = 6, 100
		d := devtest.Open(t, which)
		total := cell(t, d.Stream(), 0)
		var group sync.WaitGroup
		for g := range goroutines {
			s := newStream(t, d)
			group.Go(func() {
				for range rounds {
					assert.NoError(t, add(s, total, total, g+1, 100))
				}
			})
		}
		group.Wait()
		require.Equal(t, rounds*goroutines*(goroutines+1)/2, valueOf(t, d.Stream(), total))
		require.EqualValues(t, 1, d.Stats().Compiles+d.Stats().CacheHits, "the goroutines share one build")
	})
}

func TestEventsOrderWorkAndTimeIt(t *testing.T) {
	acrossStreams(t, func(t *testing.T, slow, fast *device.Stream) {
		record := func(s *device.Stream) *device.Event {
			e, err := s.Record()
			require.NoError(t, err)
			return e
		}
		a := cell(t, slow, 1)
		start := record(slow)
		require.NoError(t, add(slow, a, a, 1, dawdle))
		end := record(slow)
		require.NoError(t, fast.Wait(end))
		later := record(fast)
		require.NoError(t, later.Wait())

		// Only the order of the device's times is checked, never their size.
		gap, err := later.Since(end)
		require.NoError(t, err)
		require.GreaterOrEqual(t, int64(gap), int64(0))
		elapsed, err := end.Since(start)
		require.NoError(t, err)
		require.Positive(t, elapsed)
		backwards, err := start.Since(end)
		require.NoError(t, err)
		require.Equal(t, -elapsed, backwards)
		require.NoError(t, fast.Wait(end), "an event that has ended can still be waited for")
	})
}
