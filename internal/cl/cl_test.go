package cl_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/engine"
)

func eachDevice(t *testing.T, test func(*testing.T, cl.Device)) {
	devtest.EachOpenCL(t, func(t *testing.T, which device.Option) { test(t, devtest.Engine(devtest.Open(t, which)).CL) })
}

// callsOf returns the names of the OpenCL calls that f makes.
func callsOf(f func()) (calls []string) {
	defer cl.Inject(func(call string) cl.Status {
		calls = append(calls, call)
		return cl.Success
	})()
	f()
	return calls
}

func TestParseVersion(t *testing.T) {
	for text, want := range map[string]cl.Version{
		"OpenCL 1.1 Mesa 22.3": 110, "OpenCL 1.2 (Apr 13 2024)": 120, "OpenCL 3.0 CUDA 13.0": 300, "OpenCL 2.1": 210,
		"": 0, "OpenCL": 0, "OpenCL C 1.2": 0,
	} {
		require.Equal(t, want, cl.ParseVersion(text), text)
	}
}

func TestQueueCallFollowsTheVersion(t *testing.T) {
	eachDevice(t, func(t *testing.T, d cl.Device) {
		calls := map[cl.Version]string{cl.Version12: "clCreateCommandQueue"}
		if d.Version >= cl.Version20 {
			calls[cl.Version20] = "clCreateCommandQueueWithProperties"
		}
		for version, want := range calls {
			d.Version = version
			c, err := cl.NewContext(d)
			require.NoError(t, err)
			var q cl.Queue
			require.Equal(t, []string{want}, callsOf(func() { q, err = c.NewQueue() }))
			require.NoError(t, err)
			q.Release()
			c.Release()
		}
	})
}

func TestPlatformOlderThan12IsRefused(t *testing.T) {
	eachDevice(t, func(t *testing.T, d cl.Device) {
		const why = "it has OpenCL 1.1, and 1.2 is needed"
		d.PlatformVersion = "OpenCL 1.1 old"
		require.EqualError(t, d.Describe(), why)
		require.Empty(t, callsOf(func() {
			_, err := cl.NewContext(d)
			require.EqualError(t, err, why)
			_, err = d.Partition(1)
			require.EqualError(t, err, why)
		}))
	})
}

func TestBrokenDriverIsReportedAndNotListed(t *testing.T) {
	devtest.Alone(t, func() {
		defer cl.Inject(func(call string) cl.Status {
			if call == "clGetDeviceInfo" {
				return cl.OutOfResources
			}
			return cl.Success
		})()
		devices, problems := cl.Devices()
		require.Empty(t, devices)
		require.NotEmpty(t, problems)
	})
}

// With GOEXPERIMENT=cgocheck2, the runtime checks each pointer that this stores or passes.
func TestGoMemoryCrossesToTheDriver(t *testing.T) {
	eachDevice(t, func(t *testing.T, d cl.Device) {
		held := &struct {
			name    *string
			devices []cl.Device
			data    [4]int32
		}{name: new(strings.ToLower("FILL"))}
		held.devices, _ = cl.Devices()
		require.Contains(t, held.devices, d)

		c, err := cl.NewContext(d)
		require.NoError(t, err)
		defer c.Release()
		q, err := c.NewQueue()
		require.NoError(t, err)
		defer q.Release()
		// The text after the source shows whether the driver reads past the end of a Go string.
		source := "__kernel void " + *held.name + "(__global int *x) { x[get_global_id(0)] = 7; }"
		compiled, err := c.Compile((source + " not OpenCL C")[:len(source)], "")
		require.NoError(t, err)
		defer compiled.Release()
		binary, err := compiled.Binary(d)
		require.NoError(t, err)
		loaded, err := c.Load(binary, "")
		require.NoError(t, err)
		defer loaded.Release()
		clear(binary)
		runtime.GC()

		k, err := loaded.NewKernel(*held.name)
		require.NoError(t, err)
		defer k.Release()
		m, err := c.NewMem(16)
		require.NoError(t, err)
		defer m.Release()
		require.NoError(t, k.SetArg(0, engine.Bytes([]uint64{uint64(m)})))
		require.NoError(t, q.Launch(k, cl.Range{Axes: 1, Items: [3]int{4}}, nil))

		var pinner runtime.Pinner
		defer pinner.Unpin()
		pinner.Pin(held)
		e, err := q.Transfer(cl.Down, m, 0, engine.Flat(held.data[:]))
		require.NoError(t, err)
		defer e.Release()
		require.NoError(t, e.Wait())
		require.Equal(t, [4]int32{7, 7, 7, 7}, held.data)
	})
}

func TestAWaitNamesWhyItsCommandFailed(t *testing.T) {
	eachDevice(t, func(t *testing.T, d cl.Device) {
		c, err := cl.NewContext(d)
		require.NoError(t, err)
		defer c.Release()
		e, err := c.FailedEvent(cl.AllocationFailure)
		require.NoError(t, err)
		defer e.Release()
		_, cause := e.Ended() // A driver may have a code of its own for every failure.
		require.ErrorContains(t, cause, "a queued command failed")
		require.Equal(t, cause, e.Wait())
		t.Log(cause)
	})
}

func TestStatusText(t *testing.T) {
	require.EqualError(t, cl.OutOfResources, "CL_OUT_OF_RESOURCES (-5)")
	require.EqualError(t, cl.Status(-9999), "OpenCL status -9999")
}
