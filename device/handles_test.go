package device_test

import (
	"errors"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/engine"
)

// transfer is another binding's copy between a slice and a buffer.
func transfer(queue, mem uintptr, dir cl.Direction, offset int, values []int32) error {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	pinner.Pin(&values[0])
	done, err := cl.Queue(queue).Transfer(dir, cl.Mem(mem), 4*offset, engine.Flat(values))
	if err != nil {
		return err
	}
	defer done.Release()
	return done.Wait()
}

func TestHandlesGoOut(t *testing.T) {
	d := devtest.OpenCL(t)
	s, err := d.NewStream()
	require.NoError(t, err)
	a := devtest.Upload(t, d.Stream(), []int32{1, 2, 3})
	require.NoError(t, device.Copy(d.Stream(), a, a.Reverse(0)))
	tail, seen := a.Slice(0, 1, 3), make([]int32, 2)
	require.NoError(t, s.WithHandles(func(queue uintptr, mems []uintptr) error {
		require.Positive(t, d.Stats().LiveBytes) // No lock is held.
		return errors.Join(transfer(queue, mems[0], cl.Down, tail.Offset(), seen), cl.Queue(queue).Copy(cl.Mem(mems[0]), 0, cl.Mem(mems[0]), 8, 4, nil))
	}, tail))
	require.Equal(t, []int32{2, 1}, seen)
	require.Equal(t, []int32{1, 2, 1}, devtest.Download(t, d.Stream(), a))

	never := func(uintptr, []uintptr) error { panic("called") }
	require.ErrorContains(t, s.WithHandles(never, a, nil), "array 1: the array is the zero value")
	require.ErrorContains(t, s.WithHandles(never, devtest.Upload(t, s, []complex64{1}).Conj()), "conjugated")
	host := devtest.Open(t, device.Select("host"))
	require.ErrorContains(t, host.Stream().WithHandles(never), "the host device has no OpenCL")
	context, id := host.Handles()
	require.Zero(t, context|id)
}

func TestHandlesOutliveACloseDuringTheirUse(t *testing.T) {
	d := devtest.OpenCL(t)
	s := d.Stream()
	a := devtest.Upload(t, s, []int32{1})
	size := d.Stats().LiveBytes
	var next device.Array[int32]
	require.NoError(t, s.WithHandles(func(queue uintptr, mems []uintptr) error {
		require.ErrorContains(t, d.Close(), "the device stays open")
		require.NoError(t, a.Close())
		next = devtest.Upload(t, s, []int32{2})
		return transfer(queue, mems[0], cl.Up, 0, []int32{3})
	}, a, a))
	require.Equal(t, []int32{2}, devtest.Download(t, s, next))
	require.Equal(t, []int64{size, size}, []int64{d.Stats().LiveBytes, d.Stats().IdleBytes})
	runtime.KeepAlive(next)
}

func TestHandlesComeIn(t *testing.T) {
	which := device.Select(devtest.Selector(t))
	devtest.Alone(t, func() {
		stranger := devtest.Open(t, which)
		theirs, err := cl.NewContext(devtest.Engine(stranger).CL)
		require.NoError(t, err)
		queue, queueErr := theirs.NewQueue()
		mem, err := theirs.NewMem(12)
		require.NoError(t, errors.Join(queueErr, err, transfer(uintptr(queue), uintptr(mem), cl.Up, 0, []int32{1, 2, 3})))
		before := cl.Live()

		context, id := theirs.Handles()
		d := devtest.Open(t, device.AdoptContext(context, id))
		require.Equal(t, stranger.Info(), d.Info())
		gotContext, gotID := d.Handles()
		require.Equal(t, []uintptr{context, id}, []uintptr{gotContext, gotID})
		s, err := d.AdoptQueue(uintptr(queue))
		require.NoError(t, err)
		a, err := device.AdoptBuffer[int32](s, uintptr(mem), 3)
		require.NoError(t, err)
		devtest.RanKernel(t, d, func() error { return device.Copy(s, a, a.Reverse(0)) })

		refusal := func(_ device.Array[int32], err error) error { return err }
		require.ErrorContains(t, refusal(device.AdoptBuffer[int32](s, uintptr(mem), 3)), "belongs to an array already")
		require.NoError(t, a.Close())
		require.ErrorContains(t, refusal(device.AdoptBuffer[int32](s, uintptr(mem), 4)), "the buffer has 12 bytes, and the shape needs 16")
		require.ErrorContains(t, refusal(device.AdoptBuffer[int32](s, 0, 3)), "the handle is null")
		require.ErrorContains(t, refusal(device.AdoptBuffer[int32](stranger.Stream(), uintptr(mem), 3)), "another context")
		_, err = stranger.AdoptQueue(uintptr(queue))
		require.ErrorContains(t, err, "another context")
		undo := cl.Inject(func(call string) cl.Status { return map[string]cl.Status{"clGetDeviceInfo": cl.DeviceNotFound}[call] })
		_, err = device.Open(device.AdoptContext(context, id+8)) // The driver must not see this handle.
		undo()
		require.ErrorContains(t, err, "not one of the context's")
		_, err = device.Open(device.AdoptContext(context, id), device.Cores(1))
		require.ErrorContains(t, err, "neither Select nor Cores")

		require.NoError(t, errors.Join(s.Close(), d.Close()))
		require.Equal(t, before, cl.Live())
		got := make([]int32, 3)
		require.NoError(t, transfer(uintptr(queue), uintptr(mem), cl.Down, 0, got), "the owner's handles outlive the device")
		require.Equal(t, []int32{3, 2, 1}, got)
	})
}

func TestHandlesOfAPartComeIn(t *testing.T) {
	part := devtest.Parts(t)(devtest.Divisible(t).SplitCores(1))[0]
	d := devtest.Open(t, device.AdoptContext(part.Handles()))
	require.Equal(t, 1, d.Info().ComputeUnits)
	requireWorks(t, d)
	require.NoError(t, part.Stream().WithHandles(func(queue uintptr, _ []uintptr) error {
		_, err := d.AdoptQueue(queue)
		return err
	}))
}
