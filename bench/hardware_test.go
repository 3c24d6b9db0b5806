//go:build unix

package bench_test

import (
	"cmp"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/fft"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/reference"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/multi"
)

// These benchmarks report the ratio of two ways to use the hardware, timed by turns. Run them with -benchtime 5x or more.

// race returns the best time of each way, after a first run that builds its kernels.
func race(b *testing.B, ways ...func() error) []float64 {
	best := make([]float64, len(ways))
	for _, way := range ways {
		require.NoError(b, way())
	}
	for b.Loop() {
		for i, way := range ways {
			start := time.Now()
			require.NoError(b, way())
			seconds := time.Since(start).Seconds()
			best[i] = min(cmp.Or(best[i], seconds), seconds)
		}
	}
	return best
}

// atOnce runs jobs side by side.
func atOnce(b *testing.B, jobs ...func() error) func() error {
	return func() error {
		var group sync.WaitGroup
		for _, job := range jobs {
			group.Go(func() { assert.NoError(b, job()) })
		}
		group.Wait()
		return nil
	}
}

func gaussianProduct(m, n, k int) reference.Gemm[float64] {
	return reference.Gemm[float64]{M: m, N: n, K: k, Batch: 1, Alpha: 1, A: scalars.Gaussian[float64](1, m*k), B: scalars.Gaussian[float64](2, k*n)}
}

// product returns a call that multiplies on d and waits. The result is checked when the benchmark ends.
func product(b *testing.B, d *device.Device) func() error {
	const n = 1536
	s, p := d.Stream(), gaussianProduct(n, n, n)
	x, y, z := devtest.Upload(b, s, p.A, n, n), devtest.Upload(b, s, p.B, n, n), devtest.Upload(b, s, make([]float64, n*n), n, n)
	b.Cleanup(func() { require.LessOrEqual(b, p.Error(devtest.Download(b, s, z)).OfBound, 1.0) })
	return func() error { return cmp.Or(blas.Gemm(s, 1, x, y, 0, z), s.Sync()) }
}

func newStream(b *testing.B, d *device.Device) *device.Stream {
	s, err := d.NewStream()
	require.NoError(b, err)
	return s
}

// Each kernel is one work-group, so four of them do not fill a GPU.
func BenchmarkFourStreams(b *testing.B) {
	const streams, launches, items, steps = 4, 32, 64, 20000
	d := devtest.Open(b)
	program, err := d.Compile(`__kernel void spin(__global uint *x, int steps) {
		uint v = x[get_global_id(0)];
		for (int i = 0; i < steps; i++) v ^= v << 13, v ^= v >> 17, v ^= v << 5;
		x[get_global_id(0)] = v;
	}`)
	require.NoError(b, err)
	var lanes []*device.Stream
	var arrays []device.Array[uint32]
	for range streams {
		lanes, arrays = append(lanes, newStream(b, d)), append(arrays, devtest.Upload(b, d.Stream(), slices.Repeat([]uint32{1}, items)))
	}
	rounds := 0
	on := func(used int) func() error {
		return func() (err error) {
			rounds++
			for i := range streams * launches {
				err = cmp.Or(err, program.Launch(lanes[i%used], "spin", device.Items(items).InGroups(items), arrays[i%streams], device.Value[int32](steps)))
			}
			for _, s := range lanes {
				err = cmp.Or(err, s.Sync())
			}
			return err
		}
	}
	seconds := race(b, on(1), on(streams))
	b.ReportMetric(seconds[0]/seconds[1], "×one-stream")
	want := uint32(1)
	for range rounds * launches * steps {
		want ^= want << 13
		want ^= want >> 17
		want ^= want << 5
	}
	for _, a := range arrays {
		require.Equal(b, want, devtest.Download(b, d.Stream(), a)[items-1])
	}
}

// The yardstick sends the same blocks to the device and does nothing else, which a discrete GPU does at its pinned transfer rate.
func BenchmarkStreamedFFT(b *testing.B) {
	const lanes, blocks, batch, n = 4, 8, 1024, 4096
	d := devtest.Open(b)
	plan, err := fft.NewPlan[complex64](d, []int{batch, n}, fft.Axes(1))
	require.NoError(b, err)
	signal := scalars.Gaussian[complex64](1, batch*n)
	var sum complex64
	for _, z := range signal[:n] {
		sum += z
	}
	untouched := func([]complex64) error { return nil }
	var sending, streaming []func() error
	for range lanes {
		s := newStream(b, d)
		src, srcErr := device.NewShared[complex64](s, batch, n)
		dst, err := device.NewShared[complex64](s, batch, n)
		require.NoError(b, cmp.Or(srcErr, err))
		require.NoError(b, src.Array().Set(s, signal))
		each := func(step func() error) func() error {
			return func() (err error) {
				for range blocks {
					err = cmp.Or(err, src.Write(s, untouched), step())
				}
				return cmp.Or(err, s.Sync())
			}
		}
		sending = append(sending, each(func() error { return nil }))
		streaming = append(streaming, each(func() error {
			return cmp.Or(plan.Forward(s, dst.Array(), src.Array()), dst.Read(s, func(spectra []complex64) error {
				assert.InDelta(b, real(sum), real(spectra[0]), 1e-2)
				return nil
			}))
		}))
	}
	before := d.Stats()
	seconds := race(b, atOnce(b, sending...), atOnce(b, streaming...))
	b.ReportMetric(lanes*blocks*batch*n*8/seconds[1]/1e9, "GB/s-each-way")
	if after := d.Stats(); after.BytesUp == before.BytesUp {
		b.ReportMetric(float64(after.BytesDown-before.BytesDown), "bytes-copied")
	} else {
		b.ReportMetric(100*seconds[0]/seconds[1], "%pinned-rate")
	}
}

func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func BenchmarkCores(b *testing.B) {
	for n := 1; n <= min(devtest.Divisible(b).Info().ComputeUnits, 8); n *= 2 {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			several := product(b, devtest.Open(b, device.Cores(n)))
			require.NoError(b, several())
			var busy, wall time.Duration
			seconds := race(b, product(b, devtest.Open(b, device.Cores(1))), func() error {
				start, used := time.Now(), processorTime(b)
				err := several()
				busy, wall = busy+processorTime(b)-used, wall+time.Since(start)
				return err
			})
			b.ReportMetric(seconds[0]/seconds[1], "×one-core")
			b.ReportMetric(busy.Seconds()/wall.Seconds()/float64(n), "CPU-time/(n·wall)")
		})
	}
}

func BenchmarkTwoHalves(b *testing.B) {
	halves := devtest.Parts(b)(devtest.Divisible(b).Split(2))
	first, second := product(b, halves[0]), product(b, halves[1])
	seconds := race(b, first, atOnce(b, first, second))
	b.ReportMetric(2*seconds[0]/seconds[1], "×one-half")
}

// One product on all OpenCL devices, or on two halves of the only one, beside the best of them alone. Transfers are included.
func BenchmarkSharedProduct(b *testing.B) {
	devices, n := []*device.Device{}, 1536
	for i, info := range device.List() {
		if info.Kind != device.Host {
			devices = append(devices, devtest.Open(b, device.Select(strconv.Itoa(i))))
		}
		if info.Kind == device.GPU {
			n = 8192
		}
	}
	if len(devices) < 2 {
		devices = devtest.Parts(b)(devtest.Divisible(b).Split(2))
	}
	p := gaussianProduct(n, n, n)
	on := func(devices []*device.Device, opts ...multi.Option) func() error {
		g, err := multi.NewGroup(devices, opts...)
		require.NoError(b, err)
		c := make([]float64, n*n)
		b.Cleanup(func() {
			require.LessOrEqual(b, p.Error(c).OfBound, 1.0)
			require.False(b, slices.ContainsFunc(g.Stats(), func(s multi.Stats) bool { return s.Failures > 0 }))
		})
		return func() error {
			return g.Gemm(1, multi.Rows(p.A, n, n, n), multi.Rows(p.B, n, n, n), 0, multi.Rows(c, n, n, n))
		}
	}
	ways := []func() error{on(devices), on(devices, multi.Weights(slices.Repeat([]float64{1}, len(devices))...))}
	for _, d := range devices {
		ways = append(ways, on([]*device.Device{d}))
	}
	seconds := race(b, ways...)
	b.ReportMetric(slices.Min(seconds[2:])/seconds[0], "×best-alone")
	b.ReportMetric(slices.Min(seconds[2:])/seconds[1], "×best-alone-if-equal")
}
