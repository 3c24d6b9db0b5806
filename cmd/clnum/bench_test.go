package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBenchMistakes(t *testing.T) {
	for line, cause := range map[string]string{
		"-sweep -curves":          "only one of",
		"-sweep -case sgemm/8":    "only one of",
		"-seed 3":                 "-seed needs -sweep",
		"-sweep -seed -1":         `invalid value "-1" for flag -seed`,
		"-plot=":                  "needs the name of a folder",
		"-plot charts -list":      "nothing to draw",
		"-from saved -device gpu": "not -device",
	} {
		_, log := clnum(t, "bench "+line, exitUsage)
		assert.Contains(t, log, cause, line)
	}
}

func TestSweepCasesRunByName(t *testing.T) {
	const line = "bench -device host -sweep -seed 3 -time 1ms -peers gonum"
	listed, _ := clnum(t, line+" -list", exitOK)
	names := strings.Fields(listed)
	again, _ := clnum(t, "bench -device host -list -case "+strings.Join(names, ","), exitOK)
	assert.Equal(t, listed, again)

	out, _ := clnum(t, line+" -run ^.gemm/..?x..?x..?(/[^b]*)?$ -part 1/2", exitOK)
	assert.Regexp(t, `(?s)0 failed.*BLAS in single precision +gonum.*The worst of BLAS in single precision`, out)
}

func TestChartsFromARunAndFromItsOutput(t *testing.T) {
	t.Chdir(t.TempDir())
	out, log := clnum(t, "bench -device host -time 1ms -peers gonum -case dgemm/4,dgemm/8,dgemm/16 -json -plot live/charts", exitOK)
	require.NoError(t, os.WriteFile("saved", []byte(log+out), 0o600))
	t.Setenv("CLNUM_DEVICE", "abacus") // Opening a device would fail.
	out, _ = clnum(t, "bench -from saved -plot later", exitOK)
	assert.Regexp(t, `(?s)3 cases on host.*BLAS in double precision +gonum +3`, out)
	for _, name := range []string{"rate-dgemm.svg", "speedup-blas-in-double-precision.svg"} {
		live, err := os.ReadFile(filepath.Join("live", "charts", name))
		require.NoError(t, err)
		later, err := os.ReadFile(filepath.Join("later", name))
		require.NoError(t, err)
		assert.Equal(t, live, later, name)
	}

	_, log = clnum(t, "bench -from saved -run fft", exitUsage)
	assert.Contains(t, log, `no case in saved matches "fft"`)
	for line, cause := range map[string]string{
		"-from missing": "-from: open missing", "-from later/rate-dgemm.svg": "holds no times", "-plot saved": "-plot: mkdir saved",
	} {
		_, log := clnum(t, "bench "+line, exitFailed)
		assert.Contains(t, log, cause, line)
	}
}

func TestLibraryImportsNoPlotting(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("it needs the go command")
	}
	out, err := exec.CommandContext(t.Context(), "go", "list", "-f", "{{.ImportPath}} {{.Deps}}", "../../...").Output()
	require.NoError(t, err)
	for line := range strings.Lines(string(out)) {
		if name, deps, _ := strings.Cut(line, " "); strings.Contains(deps, "gonum.org/v1/plot") {
			assert.Regexp(t, `/clnum/(bench$|cmd/|examples/)`, name)
		}
	}
}
