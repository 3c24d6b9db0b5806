package stress

import (
	"flag"
	"maps"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/internal/devtest"
)

var long = flag.Bool("long", false, "run the tests that take minutes or gigabytes")

func TestMixedWorkFrom64Goroutines(t *testing.T) {
	names := slices.Sorted(maps.Keys(jobs))
	for _, d := range []*device.Device{devtest.Open(t, device.Select("host")), devtest.OpenCL(t)} {
		var group sync.WaitGroup
		for g := range 64 {
			s := d.Stream()
			if g%3 > 0 {
				var err error
				s, err = d.NewStream()
				require.NoError(t, err)
			}
			group.Go(func() {
				for round := range 3 {
					name := names[(g+round)%len(names)]
					assert.NoError(t, jobs[name].on(s, 8+g), "%s on %v", name, d)
				}
			})
		}
		group.Wait()
	}
}

// requireFlat requires that the last three quarters of some steps leave no more behind than the first did.
func requireFlat(t *testing.T, d *device.Device, steps int, step func(i int) error) {
	usage := func(from, to int) (handles, live, heap int64) {
		for i := from; i < to; i++ {
			require.NoError(t, step(i))
		}
		require.NoError(t, d.Stream().Sync())
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return cl.Live(), d.Stats().LiveBytes, int64(stats.HeapAlloc)
	}
	handles, live, heap := usage(0, steps/4)
	handlesAfter, liveAfter, heapAfter := usage(steps/4, steps)
	const idleBlocks, slack = 256, 1 << 20
	t.Logf("handles %d to %d, device bytes %d to %d, heap %d to %d", handles, handlesAfter, live, liveAfter, heap, heapAfter)
	assert.LessOrEqual(t, handlesAfter, handles+idleBlocks)
	assert.LessOrEqual(t, liveAfter, live+slack)
	assert.LessOrEqual(t, heapAfter, heap+slack)
}

func TestMemoryStaysFlatOverDistinctShapes(t *testing.T) {
	which := device.Select(devtest.Selector(t))
	devtest.Alone(t, func() {
		shapes := 600
		if *long {
			shapes = 10000
		}
		d := devtest.Open(t, which)
		for _, name := range []string{"transform", "sort", "sparse", "blur"} {
			t.Log(name)
			requireFlat(t, d, shapes/4, func(i int) error { return jobs[name].on(d.Stream(), 1+i*37%(shapes/4)) })
		}
	})
}

func TestMemoryStaysFlatOverAMillionCalls(t *testing.T) {
	if !*long {
		t.Skip("it needs -long")
	}
	d := devtest.OpenCL(t)
	s := d.Stream()
	one, sum := devtest.Upload(t, s, []float32{1}), devtest.Upload(t, s, []float32{0})
	requireFlat(t, d, 1e6, func(int) error { return blas.Axpy(s, 1, one, sum) })
	require.Equal(t, []float32{1e6}, devtest.Download(t, s, sum))
}
