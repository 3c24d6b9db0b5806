package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
)

func TestBenchOnEveryDeviceWithOneCoreAndATrace(t *testing.T) {
	devtest.Selector(t)
	t.Chdir(t.TempDir())
	threads := runtime.GOMAXPROCS(0)
	out, _ := clnum(t, "bench -device all -cores 1 -case sgemm/16 -peers gonum -time 1ms -trace t.json", 0)
	require.Equal(t, threads, runtime.GOMAXPROCS(0))
	require.Equal(t, len(device.List()), strings.Count(out, "1 threads for real products"))
	require.NotRegexp(t, `\((cpu|host), ([2-9]|\d\d+) units`, out)
	require.Regexp(t, `(?s)A: .*B: .*Time, and with transfers +A +B.*\nsgemm/16( +[\d.]+ .?s){4}`, out)
	trace, err := os.ReadFile("t.json")
	require.NoError(t, err)
	for _, info := range device.List() {
		require.Contains(t, string(trace), info.Name)
	}
	require.Contains(t, string(trace), `"sgemm/16 blas.Gemm"`)

	_, log := clnum(t, "bench -trace "+filepath.Join("missing", "t.json"), exitFailed)
	require.Contains(t, log, "-trace: ")
}

func TestCoresGoWithADeviceOfAnyKind(t *testing.T) {
	for i := range device.List() {
		clnum(t, fmt.Sprintf("bench -device %d -cores 1 -case sgemm/16 -list", i), 0)
	}
}
