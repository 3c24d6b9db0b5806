package stress

import (
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
)

// cost is what a warm job takes.
type cost struct {
	hostBytes, deviceBytes, launches int64
	time                             time.Duration
}

func costOf(t *testing.T, which device.Option, j job, n int) cost {
	d := devtest.Open(t, which)
	defer func() { require.NoError(t, d.Close()) }()
	require.NoError(t, j.on(d.Stream(), n))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	launches, start := d.Stats().Launches, time.Now()
	require.NoError(t, j.on(d.Stream(), n))
	elapsed, stats := time.Since(start), d.Stats()
	runtime.ReadMemStats(&after)
	return cost{int64(after.TotalAlloc - before.TotalAlloc), stats.LiveBytes + stats.IdleBytes, stats.Launches - launches, elapsed}
}

// Times are only logged.
func TestCostGrowsAsTheDataDoes(t *testing.T) {
	if !*long {
		t.Skip("it needs -long")
	}
	const slack = 1 << 20
	for _, selector := range []string{"host", devtest.Selector(t)} {
		for name, j := range jobs {
			n, growth := 100_003, int64(10)
			if name == "product" || name == "solve" || name == "eigenvalues" {
				n, growth = 151, 100
			}
			usual, large := costOf(t, device.Select(selector), j, n), costOf(t, device.Select(selector), j, 10*n)
			t.Logf("%s on %s: %v, then %v", name, selector, usual.time, large.time)
			assert.LessOrEqual(t, large.hostBytes, 2*growth*usual.hostBytes+slack, name)
			assert.LessOrEqual(t, large.deviceBytes, 2*growth*usual.deviceBytes+slack, name)
			assert.LessOrEqual(t, large.launches, 2*growth*usual.launches, name)
		}
	}
}
