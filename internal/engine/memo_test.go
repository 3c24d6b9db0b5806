package engine_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/engine"
)

func TestMemoKeepsValuesAndNotErrors(t *testing.T) {
	type key struct{}
	d, builds := devtest.Engine(devtest.Open(t, device.Select("host"))), 0
	build := func() (int, error) {
		if builds++; builds == 1 {
			return 0, errors.New("not yet")
		}
		return builds, nil
	}
	_, err := engine.Memo(d, key{}, build)
	require.Error(t, err)
	for range 2 {
		v, err := engine.Memo(d, key{}, build)
		require.NoError(t, err)
		require.Equal(t, 2, v)
	}
}

func TestOnlyKernelsThatAreRecentOrHeldStayBuilt(t *testing.T) {
	which := device.Select(devtest.Selector(t))
	devtest.Alone(t, func() {
		s := devtest.Open(t, which).Stream()
		d, a := inner(s).Device(), cell(t, s, 0)
		before, built := cl.Live(), ""
		recent := func(key string) *engine.Kernel {
			k, err := engine.Recent(d, 2, key, func() (*engine.Kernel, error) {
				built += key
				return d.NewKernel(slowCopy, "slow_copy")
			})
			require.NoError(t, err)
			return k
		}
		use := func(k *engine.Kernel) {
			buf := viewOf(a).Buf
			require.NoError(t, inner(s).Launch(k, engine.Grid{Groups: 1, Size: 1}, engine.Out(buf), engine.In(buf), engine.Int(1), engine.Int(dawdle)))
		}
		// Each is a program and a kernel.
		keeps := func(n int64) { collectUntil(t, func() bool { return cl.Live() == before+2*n }) }

		held := recent("a")
		for _, key := range []string{"b", "c", "b", "d", "b", "c"} {
			use(recent(key))
		}
		require.Equal(t, "abcdc", built)
		keeps(3)
		use(held)
		_, err := d.NewKernel(slowCopy, "missing")
		require.ErrorContains(t, err, "slow.missing")
		keeps(2)
		require.Equal(t, 7, valueOf(t, s, a))
	})
}
