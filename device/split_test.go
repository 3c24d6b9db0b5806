package device_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/engine"
)

func requireWorks(t *testing.T, d *device.Device) {
	a := devtest.Upload(t, d.Stream(), []int32{1, 2, 3})
	devtest.RanKernel(t, d, func() error { return device.Copy(d.Stream(), a, a.Reverse(0)) })
	require.Equal(t, []int32{3, 2, 1}, devtest.Download(t, d.Stream(), a))
}

func TestPartsOutliveTheWhole(t *testing.T) {
	d := devtest.Divisible(t, device.PlainArithmetic())
	all := d.Info().ComputeUnits
	halves, uneven, whole := devtest.Parts(t)(d.Split(2)), devtest.Parts(t)(d.SplitCores(1, all-1)), devtest.Parts(t)(d.Split(1))
	require.NoError(t, d.Close())
	for part, cores := range map[*device.Device]int{halves[0]: all / 2, halves[1]: all / 2, uneven[0]: 1, uneven[1]: all - 1, whole[0]: all} {
		require.Equal(t, cores, part.Info().ComputeUnits)
		require.True(t, devtest.Engine(part).PlainArithmetic)
		requireWorks(t, part)
	}
	_, err := d.Split(2)
	require.ErrorIs(t, err, device.ErrClosed)
}

func TestPartsShareNoCore(t *testing.T) {
	whole := devtest.Divisible(t)
	needOverlap(t, whole)
	parts := devtest.Parts(t)(whole.SplitCores(1, 1))
	// The first part's only core is busy until the flag is set from outside, which happens after the second part's work.
	flag, err := device.NewShared[int32](parts[0].Stream(), 1)
	require.NoError(t, err)
	var cell *int32
	require.NoError(t, flag.Write(parts[0].Stream(), func(values []int32) error {
		cell = &values[0] // On a CPU runtime this stays the buffer's memory.
		return nil
	}))
	requireWorks(t, parts[1])
	s, opened := parts[0].Stream(), devtest.Upload(t, parts[0].Stream(), []int32{0})
	require.NoError(t, compile(t, parts[0], gateSource).Launch(s, "hold", device.Items(1), flag.Array(), opened, device.Value[int64](1<<35)))
	requireWorks(t, parts[1])
	*cell = 1
	require.Equal(t, []int32{1}, devtest.Download(t, s, opened), "the parts took turns")
	require.NoError(t, flag.Close())
}

func TestSplitsThatCannotBeMade(t *testing.T) {
	_, err := devtest.Open(t, device.Select("host")).Split(1)
	require.ErrorContains(t, err, "the host device cannot be divided")
	_, err = (*device.Device)(nil).SplitNUMA()
	require.ErrorContains(t, err, "the device is nil")

	d := devtest.Divisible(t)
	all := d.Info().ComputeUnits
	for _, n := range []int{0, -1, all + 1} {
		_, err = d.Split(n)
		require.ErrorContains(t, err, fmt.Sprintf("%d parts asked for, and it has %d cores", n, all))
	}
	for _, cores := range [][]int{{1, all}, {1, 0}, {-1, 2}} {
		_, err = d.SplitCores(cores...)
		require.ErrorContains(t, err, fmt.Sprintf("%v cores asked for, and it has %d", cores, all))
	}
	_, err = d.SplitCores()
	require.ErrorContains(t, err, "no part asked for")
}

func TestANodesCoresTouchItsMemoryFirst(t *testing.T) {
	twoNodes := devtest.With(func(c *engine.Config) {
		c.Nodes = func(d cl.Device) ([]cl.Device, error) { return d.Partition(1, 1) }
	})
	nodes := devtest.Parts(t)(devtest.Divisible(t, twoNodes).SplitNUMA())
	require.Len(t, nodes, 2)
	var commands []string
	undo := cl.Inject(func(call string) cl.Status {
		if call == "clEnqueueNDRangeKernel" || call == "clEnqueueWriteBuffer" {
			commands = append(commands, call)
		}
		return cl.Success
	})
	defer undo()
	values := make([]int32, 5000)
	values[0], values[1024] = 3, 4
	for range 2 { // The second array takes the first one's block.
		a := devtest.Upload(t, nodes[1].Stream(), values)
		require.Equal(t, values, devtest.Download(t, nodes[1].Stream(), a))
		require.NoError(t, a.Close())
	}
	require.Equal(t, []string{"clEnqueueNDRangeKernel", "clEnqueueWriteBuffer", "clEnqueueWriteBuffer"}, commands)
}
