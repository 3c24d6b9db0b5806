package main

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/tune"
)

func TestTuneMistakes(t *testing.T) {
	for line, cause := range map[string]string{
		"tune -time 0":         "must be positive",
		"tune -family gemm,lu": `no family "lu"`,
		"tune -type double":    `unknown element type "double"`,
		"tune -type int8":      "int8 cannot be tuned",
	} {
		out, log := clnum(t, line, exitUsage)
		assert.Empty(t, out, line)
		assert.Contains(t, log, cause, line)
	}
	_, log := clnum(t, "tune -device host", exitFailed)
	assert.Contains(t, log, "nothing to tune")
}

func TestTuneAndItsFile(t *testing.T) {
	path, line := devtest.OwnTuning(t), "tune -time 1ns -family trsv -type float32 -device "+devtest.Selector(t)
	require.NoError(t, os.WriteFile(path, []byte(`{"version": 9}`), 0o600))
	_, log := clnum(t, line, exitFailed)
	assert.Contains(t, log, path+": the file has version 9")

	t.Setenv("CLNUM_CACHE", "off")
	_, log = clnum(t, line, exitFailed)
	assert.Contains(t, log, "set CLNUM_CACHE")
}

func TestGainsArePrinted(t *testing.T) {
	var out, log strings.Builder
	failed := tune.Outcome{Class: "map float32", Failure: errors.New("no memory")}
	require.NoError(t, printGains(console{&out, &log}, []tune.Outcome{
		{Class: "gemm float32 large", Tried: 12, Refused: []error{errors.New("MR=8: wrong")}, Change: "KC=512", Gain: 1.256},
		{Class: "trsv float32", Tried: 4, Finished: true, Gain: 1},
		failed,
		{Class: "symv float32"},
	}, "here"))
	assert.Equal(t, `
class               tried  refused  gain   change
gemm float32 large  12     1        1.26x  KC=512
trsv float32        4      0        -      none
map float32         0      0        -      failed

classes: 1 improved, 1 searched to the end, 1 not reached, of 4
the results are in here
`, out.String())
	assert.Equal(t, "gemm float32 large: refused MR=8: wrong\nmap float32: no memory\n", log.String())
	assert.ErrorContains(t, printGains(console{&out, &log}, []tune.Outcome{failed}, "here"), "could run none")
}
