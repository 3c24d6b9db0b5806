package engine_test

import (
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/kernels"
)

// buildAndRun runs a kernel on a fresh device, and reports whether its program came from the disk cache.
func buildAndRun(t *testing.T, which device.Option) (cached bool) {
	t.Helper()
	d := devtest.Open(t, which)
	a := cell(t, d.Stream(), 1)
	require.NoError(t, add(d.Stream(), a, a, 2, 0))
	require.Equal(t, 3, valueOf(t, d.Stream(), a))
	require.EqualValues(t, 1, d.Stats().Compiles+d.Stats().CacheHits)
	return d.Stats().CacheHits == 1
}

func emptyCache(t *testing.T) (entries func() []string) {
	dir := t.TempDir()
	t.Setenv("CLNUM_CACHE", dir)
	return func() []string {
		files, err := filepath.Glob(filepath.Join(dir, "programs", "*"))
		require.NoError(t, err)
		return files
	}
}

func TestDamagedCachedProgramIsRebuilt(t *testing.T) {
	devtest.EachOpenCL(t, func(t *testing.T, which device.Option) {
		entries := emptyCache(t)
		require.False(t, buildAndRun(t, which))
		require.Len(t, entries(), 1)
		info, err := os.Stat(entries()[0])
		require.NoError(t, err)
		for _, size := range []int64{info.Size() / 2, 0} {
			require.NoError(t, os.Truncate(entries()[0], size))
			require.False(t, buildAndRun(t, which))
			require.True(t, buildAndRun(t, which))
		}
		failCalls(t, "clCreateProgramWithBinary", -42, 1)
		require.False(t, buildAndRun(t, which), "a binary that the driver refuses is rebuilt too")
	})
}

func TestEightProcessesShareAnEmptyCache(t *testing.T) {
	devtest.EachOpenCL(t, func(t *testing.T, which device.Option) {
		if devtest.IsChild() {
			t.Log("cached:", buildAndRun(t, which))
			return
		}
		entries := emptyCache(t)
		var group sync.WaitGroup
		for range 8 {
			group.Go(func() {
				_, err := devtest.Rerun(t)
				assert.NoError(t, err)
			})
		}
		group.Wait()
		require.Len(t, entries(), 1)
		out, err := devtest.Rerun(t)
		require.NoError(t, err)
		require.Contains(t, out, "cached: true")
	})
}

func TestProgramsBuildWithNoUsableCache(t *testing.T) {
	which, dir := device.Select(devtest.Selector(t)), t.TempDir()
	notAFolder := filepath.Join(dir, "file")
	require.NoError(t, os.WriteFile(notAFolder, nil, 0o600))
	for _, setting := range []string{"off", notAFolder} {
		t.Setenv("CLNUM_CACHE", setting)
		require.False(t, buildAndRun(t, which))
		require.False(t, buildAndRun(t, which))
	}
	require.NoDirExists(t, "off")
}

func TestBuildErrorsNameTheProgramAndTheCause(t *testing.T) {
	entries := emptyCache(t)
	d := devtest.Engine(devtest.OpenCL(t))
	_, err := d.Kernel(kernels.Program{Name: "broken", Source: "__kernel void k(void) { undeclared_name = 1; }"}, "k")
	require.ErrorIs(t, err, cl.BuildProgramFailure)
	require.ErrorContains(t, err, "building broken")
	require.ErrorContains(t, err, "undeclared_name")

	edited := slowCopy
	edited.PTX.LocalBytes = 1024
	_, err = d.Kernel(edited, "slow_copy")
	require.ErrorContains(t, err, "PTX")
	require.Empty(t, entries())

	_, err = d.Kernel(slowCopy, "missing")
	require.ErrorContains(t, err, "slow.missing")
}
