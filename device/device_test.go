package device_test

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/kernels"
)

func firstOf(kind device.Kind) int {
	return slices.IndexFunc(device.List(), func(info device.Info) bool { return info.Kind == kind })
}

func TestOpenPrefersAGPUThenACPURuntime(t *testing.T) {
	kinds := slices.DeleteFunc([]device.Kind{device.GPU, device.CPU, device.Host}, func(k device.Kind) bool { return firstOf(k) < 0 })
	for _, unset := range []string{"", " "} {
		t.Setenv("CLNUM_DEVICE", unset)
		require.Equal(t, kinds[0], devtest.Open(t, nil).Info().Kind)
	}
}

func TestSelectByIndexKindAndName(t *testing.T) {
	list := device.List()
	require.Equal(t, len(list)-1, firstOf(device.Host))
	for i, info := range list {
		require.Equal(t, info, devtest.Open(t, device.Select(strconv.Itoa(i))).Info())
		require.Equal(t, info.Kind, devtest.Open(t, device.Select(string(info.Kind))).Info().Kind)
		require.Equal(t, info.Name, devtest.Open(t, device.Select(strings.ToUpper(info.Name[1:]))).String())
		require.Positive(t, info.MaxAlloc)
		require.Equal(t, info.Kind == device.Host, info.OpenCL == "")
	}
	require.Equal(t, list[len(list)-1], devtest.Open(t, device.Select(" Host ")).Info())
}

func TestOptionOverridesTheVariable(t *testing.T) {
	t.Setenv("CLNUM_DEVICE", "host")
	require.Equal(t, device.Host, devtest.Open(t).Info().Kind)
	t.Setenv("CLNUM_DEVICE", "abacus")
	require.Equal(t, device.Host, devtest.Open(t, device.Select("host")).Info().Kind)
	_, err := device.Open()
	require.ErrorContains(t, err, `CLNUM_DEVICE: no device matches "abacus"`)
}

func TestNoMatchListsTheDevices(t *testing.T) {
	list := device.List()
	selectors := []string{"abacus", "-1", strconv.Itoa(len(list))}
	if firstOf(device.GPU) < 0 {
		selectors = append(selectors, "gpu")
	}
	for _, selector := range selectors {
		d, err := device.Open(device.Select(selector))
		require.Nil(t, d)
		for i, info := range list {
			require.ErrorContains(t, err, fmt.Sprintf("%d: %s", i, info.Name))
		}
	}
}

func TestOnlyAnUnselectedDeviceGivesWayWhenItFails(t *testing.T) {
	selector := devtest.Selector(t)
	t.Setenv("CLNUM_DEVICE", "")
	defer cl.Inject(func(string) cl.Status { return cl.OutOfResources })()
	require.Equal(t, device.Host, devtest.Open(t).Info().Kind)
	_, err := device.Open(device.Select(selector))
	require.ErrorIs(t, err, cl.OutOfResources)
}

func TestHostByNameStartsNoDriver(t *testing.T) {
	devtest.Alone(t, func() {
		defer cl.Inject(func(call string) cl.Status {
			t.Error("the driver was asked for", call)
			return cl.Success
		})()
		s := devtest.Open(t, device.Select("host")).Stream()
		require.Equal(t, []int8{2, 1}, devtest.Download(t, s, devtest.Upload(t, s, []int8{1, 2}).Reverse(0)))
	})
}

func TestWithNoDriverTheHostServesAndProblemsSaysWhy(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux's loader lets a variable hide every driver")
	}
	devtest.Alone(t, func() {
		require.Len(t, device.List(), 1)
		require.Equal(t, device.Host, devtest.Open(t).Info().Kind)
		why := errors.Join(device.Problems()...)
		require.True(t, errors.Is(why, cl.ErrNoPlatform) || errors.Is(why, cl.ErrNoLoader), why)
		_, err := device.Open(device.Cores(1))
		require.ErrorContains(t, err, why.Error())
	}, "OCL_ICD_VENDORS="+t.TempDir(), "OCL_ICD_FILENAMES=", "CLNUM_DEVICE=")
}

func TestCores(t *testing.T) {
	devtest.Selector(t)
	if firstOf(device.CPU) < 0 {
		t.Skip("no OpenCL CPU runtime")
	}
	t.Setenv("CLNUM_DEVICE", "")
	all := devtest.Open(t, device.Select("cpu")).Info().ComputeUnits
	for _, n := range []int{1, all, 1} {
		d := devtest.Open(t, device.Cores(n))
		require.Equal(t, n, d.Info().ComputeUnits)
		a := devtest.Upload(t, d.Stream(), []int32{1, 2, 3})
		require.Equal(t, []int32{3, 2, 1}, devtest.Download(t, d.Stream(), a.Reverse(0)))
		require.NoError(t, d.Close())
	}
	for _, n := range []int{0, -1, all + 1} {
		_, err := device.Open(device.Cores(n))
		require.ErrorContains(t, err, fmt.Sprintf("%d cores asked for, and it has %d", n, all))
	}
	_, err := device.Open(device.Cores(1), device.Select("host"))
	require.ErrorContains(t, err, "only an OpenCL CPU device")

	for i, info := range device.List() {
		t.Setenv("CLNUM_DEVICE", strconv.Itoa(i))
		got := devtest.Open(t, device.Cores(1)).Info()
		require.Equal(t, device.CPU, got.Kind)
		if info.Kind == device.CPU {
			require.Equal(t, info.Platform, got.Platform)
		}
	}
	t.Setenv("CLNUM_DEVICE", "abacus")
	_, err = device.Open(device.Cores(1))
	require.ErrorContains(t, err, "abacus")
}

func TestDeviceWithoutFloat64RefusesIt(t *testing.T) {
	d := devtest.OpenCL(t, devtest.Pose(func(target *kernels.Target) { target.Float64 = false }))
	s := d.Stream()
	require.False(t, d.Info().Float64)
	require.ErrorIs(t, errOf(device.New[float64](s, 1)), device.ErrNoFloat64)
	require.ErrorIs(t, errOf(device.Upload(s, []complex128{1})), device.ErrNoFloat64)
	require.Equal(t, []complex64{-2i, 1}, devtest.Download(t, s, devtest.Upload(t, s, []complex64{1, 2i}).Reverse(0).Conj()))
}

func errOf[T any](_ T, err error) error { return err }

// streamCalls returns the error of each call that takes a stream.
func streamCalls(s *device.Stream, a device.Array[float64], e *device.Event) []error {
	return append(arrayCalls(s, a),
		errOf(device.New[float64](s, 1)), errOf(device.Upload(s, []float64{})),
		errOf(device.FromVector(s, mat.NewVecDense(1, nil))), s.Sync(), errOf(s.Record()), s.Wait(e))
}

// arrayCalls returns the error of each call that takes a stream and a, a vector of one element.
func arrayCalls(s *device.Stream, a device.Array[float64]) []error {
	return []error{
		a.Set(s, []float64{1}), a.Download(s, []float64{0}), device.Copy(s, a, a), errOf(a.Clone(s)), errOf(device.ToVecDense(s, a)),
	}
}

func TestNilAndZeroValuesGiveErrors(t *testing.T) {
	host := devtest.Open(t, device.Select("host")).Stream()
	a := devtest.Upload(t, host, []float64{1})
	for _, d := range []*device.Device{nil, {}} {
		require.Zero(t, d.Info())
		require.Zero(t, d.Stats())
		require.Empty(t, d.String())
		require.Nil(t, d.Stream())
		require.ErrorContains(t, errOf(d.NewStream()), "the device is nil")
		require.NoError(t, d.Close())
	}
	for _, s := range []*device.Stream{nil, {}} {
		for _, err := range streamCalls(s, a, nil) {
			require.ErrorContains(t, err, "the stream is nil")
		}
		require.Nil(t, s.Device())
		require.NoError(t, s.Close())
	}
	for _, e := range []*device.Event{nil, {}} {
		for _, err := range []error{e.Wait(), host.Wait(e), errOf(e.Since(e))} {
			require.ErrorContains(t, err, "the event is nil")
		}
	}
	var none device.Array[float64]
	for _, err := range append(arrayCalls(host, none), none.H().Slice(0, 0, 0).Err()) {
		require.ErrorContains(t, err, "the zero value")
	}
	require.Nil(t, none.Device())
	require.Zero(t, none.Len())
	require.NoError(t, none.Close())
}

func TestUseAfterCloseIsAnError(t *testing.T) {
	test := func(t *testing.T, which device.Option) {
		d := devtest.Open(t, which)
		s, err := d.NewStream()
		require.NoError(t, err)
		require.Same(t, d, s.Device())
		closed, open := devtest.Upload(t, s, []float64{1}), devtest.Upload(t, s, []float64{2})
		e, err := s.Record()
		require.NoError(t, err)
		requireClosed := func(what string, errs ...error) {
			for _, err := range errs {
				require.ErrorIs(t, err, device.ErrClosed)
				require.ErrorContains(t, err, what)
			}
		}

		require.NoError(t, errors.Join(closed.Index(0, 9).Close(), closed.Close()))
		requireClosed("the array", arrayCalls(s, closed)...)

		require.NoError(t, errors.Join(s.Close(), s.Close()))
		require.NoError(t, errOf(d.NewStream()), "this one takes over the queue")
		requireClosed("the stream", streamCalls(s, open, e)...)
		require.Equal(t, []float64{2}, devtest.Download(t, d.Stream(), open))
		require.NoError(t, e.Wait())

		require.NoError(t, errors.Join(d.Close(), d.Close()))
		requireClosed("the device", append(streamCalls(d.Stream(), open, e), errOf(d.NewStream()), e.Wait())...)
		require.NoError(t, errors.Join(open.Close(), d.Stream().Close()))
		require.Zero(t, d.Stats().LiveBytes)
	}
	t.Run("host", func(t *testing.T) { test(t, device.Select("host")) })
	devtest.EachOpenCL(t, test)
}

func TestEventsAcrossDevices(t *testing.T) {
	other := devtest.Open(t, device.Select("host")).Stream()
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		mine, err := d.Stream().Record()
		require.NoError(t, err)
		theirs, err := other.Record()
		require.NoError(t, err)
		require.NoError(t, errors.Join(other.Wait(mine), d.Stream().Wait(theirs), d.Stream().Wait(mine)))
		require.ErrorContains(t, errOf(mine.Since(theirs)), "different devices")
	})
}
