package device_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/internal/devtest"
)

const userSource = "\ufeff" + `
typedef float real;
__kernel void axpy(__global float *y, __global const float *x, float a) { y[get_global_id(0)] += a * x[get_global_id(0)]; }
__kernel void place(__global int *out) { out[get_global_id(1) * get_global_size(0) + get_global_id(0)] = 10 * get_global_id(1) + get_global_id(0); }
__kernel __attribute__((reqd_work_group_size(4, 1, 1))) void flip(__global int *a, __local int *room) {
  room[get_local_id(0)] = a[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  a[get_global_id(0)] = room[3 - get_local_id(0)];
}
__kernel void mixed(__global float2 *z, float2 w, int3 v, unsigned int u, __constant real *r, real s) { *z = w * (v.z + u + *r + s); }
`

func compile(t *testing.T, d *device.Device, source string, options ...string) *device.Program {
	p, err := d.Compile(source, options...)
	require.NoError(t, err)
	return p
}

func TestUsersKernels(t *testing.T) {
	devtest.EachOpenCL(t, func(t *testing.T, which device.Option) {
		d := devtest.Open(t, which)
		s, p := d.Stream(), compile(t, d, userSource)
		launch := func(kernel string, r device.Range, args ...device.Arg) {
			devtest.RanKernel(t, d, func() error { return p.Launch(s, kernel, r, args...) })
		}
		m := devtest.Upload(t, s, []float32{1, 2, 3, 4, 5, 6}, 3, 2)
		launch("axpy", device.Items(3), m.Index(1, 0), m.Index(1, 1).Reverse(0), device.Value[float32](10))
		require.Equal(t, []float32{61, 2, 43, 4, 25, 6}, devtest.Download(t, s, m))
		launch("axpy", device.Items(2), m.Index(0, 1), m.Index(0, 1), device.Value[float32](1))
		launch("axpy", device.Items(2), m.Index(0, 2), m.Index(0, 0).Index(0, 1).Broadcast(2), device.Value[float32](1))
		require.Equal(t, []float32{61, 2, 86, 8, 27, 8}, devtest.Download(t, s, m))

		a := devtest.Upload(t, s, make([]int32, 8))
		launch("place", device.Items(4, 2).InGroups(2, 1), a)
		launch("flip", device.Items(8), a, device.Local[int32](4))
		require.NoError(t, p.Launch(s, "place", device.Items(0, 2), a))
		require.Equal(t, []int32{3, 2, 1, 0, 13, 12, 11, 10}, devtest.Download(t, s, a))

		z := devtest.Upload(t, s, []complex64{0})
		launch("mixed", device.Items(1), z.Conj(), device.Value[complex64](1+2i), device.Value[int32](0, 0, 1), device.Value[uint32](2), m, device.Value[float32](6))
		require.NoError(t, p.Close())
		require.Equal(t, []complex64{70 - 140i}, devtest.Download(t, s, z))
		require.ErrorIs(t, p.Launch(s, "place", device.Items(1), a), device.ErrClosed)
		require.NoError(t, p.Close())
	})
}

func TestLaunchesThatAreRefused(t *testing.T) {
	t.Setenv("CLNUM_CACHE", t.TempDir())
	for _, hits := range []int64{0, 1} { // A binary from the cache is checked as its source is.
		d := devtest.OpenCL(t)
		s, p := d.Stream(), compile(t, d, userSource)
		require.Equal(t, []int64{1 - hits, hits}, []int64{d.Stats().Compiles, d.Stats().CacheHits})
		x, n, one, four := devtest.Upload(t, s, make([]float32, 4)), devtest.Upload(t, s, make([]int32, 4)), device.Value[float32](1), device.Items(4)
		closed := devtest.Upload(t, s, make([]float32, 4))
		require.NoError(t, closed.Close())
		room := device.Local[int32](4)
		mixed := func(last device.Arg) error {
			return p.Launch(s, "mixed", four, x, device.Value[complex64](0), device.Value[int32](0, 0, 0), device.Value[uint32](0), x, last)
		}
		require.ErrorContains(t, mixed(device.Value(1.0)), "s: it has 8 bytes, and the kernel takes real, which has 4")
		for cause, err := range map[string]error{
			`no kernel "saxpy", only axpy, flip, mixed, place`:   p.Launch(s, "saxpy", four),
			"it takes 3 arguments (y, x, a), not 2":              p.Launch(s, "axpy", four, x, x),
			"x: it is int32, and the kernel takes float*":        p.Launch(s, "axpy", four, x, n, one),
			"a: it is float64, and the kernel takes float":       p.Launch(s, "axpy", four, x, x, device.Value(1.0)),
			"a: it has 2 numbers, and the kernel takes float":    p.Launch(s, "axpy", four, x, x, device.Value[float32](1, 2)),
			"a: it is an array, and the kernel takes a value":    p.Launch(s, "axpy", four, x, x, x),
			"y: it is a value, and the kernel takes an array":    p.Launch(s, "axpy", four, one, x, one),
			"x: the argument is nil":                             p.Launch(s, "axpy", four, x, nil, one),
			"x: the array: use after close":                      p.Launch(s, "axpy", four, x, closed, one),
			"y: an output cannot be a broadcast":                 p.Launch(s, "axpy", four, x.Index(0, 0).Broadcast(4), x, one),
			"x: it shares elements with y":                       p.Launch(s, "axpy", four, x, x.Reverse(0), one),
			"need one to three axes":                             p.Launch(s, "place", device.Items(), n),
			"none of them negative":                              p.Launch(s, "place", device.Items(-1), n),
			"are too many to count":                              p.Launch(s, "place", device.Items(1<<32, 1<<32), n),
			"they differ in their number of axes":                p.Launch(s, "place", four.InGroups(1, 1), n),
			"the groups must divide each axis":                   p.Launch(s, "place", four.InGroups(3), n),
			"a group can have at most":                           p.Launch(s, "place", device.Items(1<<20).InGroups(1<<20), n),
			"the source demands groups of [4 1 1]":               p.Launch(s, "flip", four.InGroups(2), n, room),
			"room: 0 is no length":                               p.Launch(s, "flip", four, n, device.Local[int32](0)),
			"bytes of local memory, and the limit is":            p.Launch(s, "flip", four, n, device.Local[int32](1<<62)),
			"the program belongs to another device":              p.Launch(devtest.OpenCL(t).Stream(), "place", four, n),
			"the program is nil":                                 (*device.Program)(nil).Launch(s, "place", four, n),
			"room: it is an array, and the kernel takes local m": p.Launch(s, "flip", four, n, n),
		} {
			require.ErrorContains(t, err, cause)
		}
		require.Zero(t, d.Stats().Launches)
	}
}

func TestAStructIsPassedAsItsBytes(t *testing.T) {
	d := devtest.OpenCL(t)
	s, p := d.Stream(), compile(t, d, "struct pair { char a; int b; };\n__kernel void k(__global int *out, struct pair p) { *out = p.a + p.b; } // No line end.")
	out := devtest.Upload(t, s, []int32{0})
	require.ErrorContains(t, p.Launch(s, "k", device.Items(1), out, device.Value[int32](1)), "it has 4 bytes, and the kernel takes struct pair, which has 8")
	require.NoError(t, p.Launch(s, "k", device.Items(1), out, device.Value[int32](1, 2)))
	require.Equal(t, []int32{3}, devtest.Download(t, s, out))
}

// The driver here plays one that takes only 4 bytes for the value.
func TestADriverThatChecksSizesGivesThem(t *testing.T) {
	t.Setenv("CLNUM_CACHE", "off")
	d := devtest.OpenCL(t)
	calls := map[string]int{}
	undo := cl.Inject(func(call string) cl.Status {
		if call != "clSetKernelArg" && call != "clBuildProgram" {
			return cl.Success
		}
		if calls[call]++; call == "clSetKernelArg" && calls[call] != 4 {
			return cl.InvalidArgSize
		}
		return cl.Success
	})
	p, err := d.Compile("typedef float real;\n__kernel void k(real x) {}")
	undo()
	require.NoError(t, err)
	require.Equal(t, 1, calls["clBuildProgram"])
	err = p.Launch(d.Stream(), "k", device.Items(1), device.Value(1.0))
	require.ErrorContains(t, err, "x: it has 8 bytes, and the kernel takes real, which has 4")
}

func TestConstantMemoryHasItsLimit(t *testing.T) {
	d := devtest.OpenCL(t)
	require.GreaterOrEqual(t, devtest.Engine(d).CL.MaxConstant, int64(1<<10))
	devtest.Engine(d).CL.MaxConstant = 8
	s, p := d.Stream(), compile(t, d, "__kernel void k(__global int *out, __constant int *in) { *out = *in; }")
	out, in := devtest.Upload(t, s, []int32{0}), devtest.Upload(t, s, []int32{1, 2, 3})
	require.ErrorContains(t, p.Launch(s, "k", device.Items(1), out, in.Slice(0, 0, 2)), "in: its buffer has 3 elements, and constant memory holds 8 bytes")
	require.NoError(t, p.Launch(s, "k", device.Items(1), out, in.Slice(0, 1, 3)), "its copy fits")
	require.Equal(t, []int32{2}, devtest.Download(t, s, out))
}

func TestSourcesThatAreRefused(t *testing.T) {
	_, err := devtest.Open(t, device.Select("host")).Compile(userSource)
	require.ErrorContains(t, err, "the host device has no OpenCL")
	d := devtest.OpenCL(t)
	for source, cause := range map[string]string{
		"__kernel void k(__global int *a) { *a = misspelt; }": "misspelt",
		"int f(void) { return 1; }":                           "the source has no kernel",
		"\xff\xfe_\x00_\x00k\x00":                             "not UTF-16",
	} {
		_, err := d.Compile(source)
		require.ErrorContains(t, err, cause)
	}
}

func TestOptionsAndIncludedFilesAreNeverStale(t *testing.T) {
	t.Setenv("CLNUM_CACHE", t.TempDir())
	d, folder := devtest.OpenCL(t), t.TempDir()
	value := func(prefix string, options ...string) int32 {
		a := devtest.Upload(t, d.Stream(), []int32{0})
		p := compile(t, d, prefix+"__kernel void k(__global int *a) { *a = N; }", options...)
		require.NoError(t, p.Launch(d.Stream(), "k", device.Items(1), a))
		return devtest.Download(t, d.Stream(), a)[0]
	}
	for n, digit := range []string{"0", "1"} {
		require.EqualValues(t, n, value("", "-DN="+digit))
		require.NoError(t, os.WriteFile(filepath.Join(folder, "n.h"), []byte("#define N "+digit), 0o666))
		require.EqualValues(t, n, value("#include \"n.h\"\n", "-I", folder))
	}
}

func TestProgramsAreReleased(t *testing.T) {
	which := device.Select(devtest.Selector(t))
	devtest.Alone(t, func() {
		d := devtest.Open(t, which)
		before := cl.Live()
		require.NoError(t, compile(t, d, userSource).Close())
		require.Equal(t, before, cl.Live())
		compile(t, d, userSource)
		require.Eventually(t, func() bool { runtime.GC(); return cl.Live() == before }, time.Minute, time.Millisecond)
		kept := compile(t, d, userSource)
		require.NoError(t, d.Close())
		require.NoError(t, kept.Close())
		require.Zero(t, cl.Live())
	})
}

// OpenCL C gives such a quotient any value, but no exception. PoCL needs its own handler of SIGFPE for that.
func TestAKernelMayDivideAnIntegerByZero(t *testing.T) {
	devtest.EachOpenCL(t, func(t *testing.T, which device.Option) {
		devtest.Alone(t, func() {
			d := devtest.Open(t, which)
			s, p := d.Stream(), compile(t, d, "__kernel void k(__global int *a) { int i = get_global_id(0); a[i] = 12 / a[i]; }")
			a := devtest.Upload(t, s, []int32{0, 4})
			require.NoError(t, p.Launch(s, "k", device.Items(2), a))
			require.EqualValues(t, 3, devtest.Download(t, s, a)[1])
		})
	})
}
