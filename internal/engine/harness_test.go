package engine_test

import (
	"flag"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// property checks the same cases on every run, unless -rapid.seed asks for others.
func property(t *testing.T, cases string, check func(*rapid.T)) {
	t.Helper()
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		require.NoError(t, flag.Set("rapid.seed", "2027"))
	}
	require.NoError(t, flag.Set("rapid.checks", cases))
	require.NoError(t, flag.Set("rapid.nofailfile", "true"))
	rapid.Check(t, check)
}

// slowCopy dawdles, then writes src plus a constant to dst, so that work which
// fails to wait for it overtakes it.
var slowCopy = kernels.Program{Name: "slow", Source: `
__kernel void slow_copy(__global int *dst, __global const int *src, int add, int spins) {
  uint x = spins | 1;
  for (int i = 0; i < spins; i++) x ^= x << 13, x ^= x >> 17, x ^= x << 5;
  dst[x == 0] = src[x == 0] + add; // A xorshift never reaches 0.
}`}

const dawdle = 1 << 22

func inner(s *device.Stream) *engine.Stream { return (*engine.Stream)(s) }

func viewOf[T device.Element](a device.Array[T]) engine.View { return engine.Array[T](a).View() }

func slowKernel(t require.TestingT, d *device.Device) *engine.Kernel {
	k, err := devtest.Engine(d).Kernel(slowCopy, "slow_copy")
	require.NoError(t, err)
	return k
}

// add queues dst = src + n on arrays of one element.
func add(s *device.Stream, dst, src device.Array[int32], n, spins int) error {
	k, err := inner(s).Device().Kernel(slowCopy, "slow_copy")
	if err != nil {
		return err
	}
	err = inner(s).Launch(k, engine.Grid{Groups: 1, Size: 1},
		engine.Out(viewOf(dst).Buf), engine.In(viewOf(src).Buf), engine.Int(n), engine.Int(spins))
	if err != nil {
		return err
	}
	return inner(s).Submit("slow")
}

func cell(t require.TestingT, s *device.Stream, v int32) device.Array[int32] {
	return devtest.Upload(t, s, []int32{v})
}

func valueOf(t require.TestingT, s *device.Stream, a device.Array[int32]) int {
	return int(devtest.Download(t, s, a)[0])
}

func newStream(t require.TestingT, d *device.Device) *device.Stream {
	s, err := d.NewStream()
	require.NoError(t, err)
	return s
}

func ramp(n int) []int32 {
	values := make([]int32, n)
	for i := range values {
		values[i] = int32(i)
	}
	return values
}

// failCalls fails the next times calls of that name, and returns the function that stops it early.
func failCalls(t *testing.T, name string, status cl.Status, times int64) (undo func()) {
	var seen atomic.Int64
	undo = cl.Inject(func(call string) cl.Status {
		if call == name && seen.Add(1) <= times {
			return status
		}
		return cl.Success
	})
	t.Cleanup(undo)
	return undo
}

const always = 1 << 62

// collectUntil runs the garbage collector until done. The deadline only stops a failing test.
func collectUntil(t *testing.T, done func() bool) {
	t.Helper()
	require.Eventually(t, func() bool { runtime.GC(); return done() }, time.Minute, time.Millisecond)
}

// bothTransfers runs a subtest on a fresh device of each kind, with direct transfers and with staged ones.
func bothTransfers(t *testing.T, test func(*testing.T, *device.Device)) {
	devtest.EachOpenCL(t, func(t *testing.T, which device.Option) {
		for name, unified := range map[string]bool{"direct": true, "staged": false} {
			t.Run(name, func(t *testing.T) {
				test(t, devtest.Open(t, which, devtest.Pose(func(target *kernels.Target) { target.Unified = unified })))
			})
		}
	})
}
