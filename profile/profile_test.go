package profile_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/fft"
	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/lapack"
	"github.com/clnum/clnum/profile"
)

func record(t *testing.T, d *device.Device, work func()) profile.Report {
	p, err := profile.Start(d)
	require.NoError(t, err)
	work()
	report, err := p.Stop()
	require.NoError(t, err)
	return report
}

func TestEachOperationHasItsTimeAndBytes(t *testing.T) {
	for _, which := range []string{"host", devtest.Selector(t)} {
		d := devtest.Open(t, device.Select(which))
		s := d.Stream()
		report := record(t, d, func() {
			a := devtest.Upload(t, s, []float64{4, 1, 1, 3}, 2, 2)
			c, err := device.New[float64](s, 2, 2)
			require.NoError(t, err)
			z := devtest.Upload(t, s, make([]complex64, 8))
			require.NoError(t, errors.Join(
				blas.Gemm(s, 1, a, a.Index(0, 0).Broadcast(2, 2), 0, c), lapack.Posv(s, lapack.Lower, a, c), fft.Inverse(s, z, z)))
			devtest.Download(t, s, c)
		})
		report = slices.DeleteFunc(report, func(c profile.Call) bool { return c.Stream != 0 })
		var names []string
		var sizes []int64
		for _, c := range report {
			names, sizes = append(names, c.Name), append(sizes, c.Bytes)
			require.Positive(t, c.Busy(), c.Name)
			require.Same(t, d, c.Device)
		}
		require.Equal(t, []string{"device.Upload", "device.New", "device.Upload", "blas.Gemm", "lapack.Posv", "fft.Inverse", "device.Download"}, names)
		require.Equal(t, []int64{32, 32, 64, 80, 64, 128, 32}, sizes)
		require.Equal(t, 16.0, report[3].Flops)
		require.LessOrEqual(t, report[3].Commands[0].End, report[6].Commands[0].End)

		totals := report.Totals()
		uploads := totals[slices.IndexFunc(totals, func(total profile.Total) bool { return total.Name == "device.Upload" })]
		require.Equal(t, profile.Total{
			Name: "device.Upload", Device: d, Calls: 2, Commands: 2, Bytes: 96,
			Busy: report[0].Busy() + report[2].Busy(), Host: report[0].Host + report[2].Host,
		}, uploads)
		require.Regexp(t, `(?m) 2 +2 +0\.00 +[\d.]+ +- +device\.Upload$`, report.String())
	}
}

func TestAnInnerCallsArraysAreNotOperands(t *testing.T) {
	d := devtest.Open(t, device.Select("host"))
	report := record(t, d, func() {
		defer (*engine.Stream)(d.Stream()).Begin("test", "Outer")()
		devtest.Upload(t, d.Stream(), []int32{1})
	})
	require.Len(t, report, 1)
	require.Zero(t, report[0].Bytes)
}

func TestTraceOfGoroutinesHasALaneForEachStream(t *testing.T) {
	d := devtest.OpenCL(t)
	const streams, copies = 3, 400 // Enough for events to be released on the way.
	report := record(t, d, func() {
		var group sync.WaitGroup
		for range streams {
			s, err := d.NewStream()
			require.NoError(t, err)
			a := devtest.Upload(t, s, []int32{1, 2})
			group.Go(func() {
				for range copies {
					assert.NoError(t, device.Copy(s, a.Index(0, 0), a.Index(0, 1)))
				}
			})
		}
		group.Wait()
	})
	report[0].Name = `a "name" <of a user's>`
	var text bytes.Buffer
	require.NoError(t, report.WriteTrace(&text))
	var trace struct {
		TraceEvents []struct {
			Ph, Name string
			Tid      int
			Ts, Dur  float64
			Args     struct{ Name string }
		}
	}
	require.NoError(t, json.Unmarshal(text.Bytes(), &trace))
	lanes, free, counts := map[int]string{}, map[int]float64{}, map[string]int{}
	for _, e := range trace.TraceEvents {
		if counts[e.Name]++; e.Name == "thread_name" {
			lanes[e.Tid] = e.Args.Name
		} else if e.Name == "device.Copy" {
			require.Contains(t, lanes, e.Tid)
			require.GreaterOrEqual(t, e.Ts+1e-4, free[e.Tid])
			free[e.Tid] = e.Ts + e.Dur
		}
	}
	require.Len(t, lanes, streams)
	require.Equal(t, []int{streams * copies, streams * copies, 1}, []int{counts["device.Copy"], counts["copy"], counts[report[0].Name]})
}

func TestProfilerLeavesNothingBehind(t *testing.T) {
	which := device.Select(devtest.Selector(t))
	devtest.Alone(t, func() {
		d := devtest.Open(t, which)
		s := d.Stream()
		a := devtest.Upload(t, s, []int32{1, 2})
		work := func() { require.NoError(t, device.Copy(s, a.Index(0, 0), a.Index(0, 1))) }
		before := cl.Live()
		require.Len(t, record(t, d, work), 1)
		work()
		require.Equal(t, before, cl.Live())

		p, err := profile.Start(d)
		require.NoError(t, err)
		host := devtest.Open(t, device.Select("host"))
		_, err = profile.Start(host, d)
		require.ErrorContains(t, err, "device 1: the device is being profiled already")
		require.Empty(t, record(t, host, func() {}))
		work()
		require.NoError(t, d.Close())
		require.Zero(t, cl.Live())
		for range 2 {
			report, err := p.Stop()
			require.NoError(t, err)
			require.Len(t, report[0].Commands, 1)
		}
		_, err = profile.Start(d)
		require.ErrorIs(t, err, device.ErrClosed)
	})
}
