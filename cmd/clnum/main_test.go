package main

import (
	"encoding/json"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/bench"
	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/internal/devtest"
)

// clnum runs a command line, and requires its exit code.
func clnum(t *testing.T, line string, want int) (out, log string) {
	t.Helper()
	var stdout, stderr strings.Builder
	code := run(strings.Fields(line), console{&stdout, &stderr})
	require.Equal(t, want, code, "clnum %s\n%s%s", line, &stdout, &stderr)
	return stdout.String(), stderr.String()
}

func TestMistakes(t *testing.T) {
	for line, cause := range map[string]string{
		"":                                "Usage:",
		"race":                            `no command "race"`,
		"devices all":                     `unexpected argument "all"`,
		"check -fast":                     "not defined: -fast",
		"check -run (":                    "missing closing )",
		"check -device host -run nothing": `no case matches "nothing"`,
		"check -case sgemm/x":             "is not a size",
		"check -variant portable":         "must be family=variant",
		"check -variant lu=portable":      `no family "lu"`,
		"check -variant gemm=best":        `no variant "best"`,
		"bench -peers MKL":                `no peer "MKL"`,
		"bench -all -use":                 "only one of",
		"check -part 3/2":                 "must be i/n",
		"check -device host -case sdot/8 -part 1/2": "do not make 2 parts",
		"bench -cores 0":                 "must be from 1 to",
		"bench -device all -plot charts": "one device",
		"bench -list -trace t.json":      "-trace needs",
		"bench -time 0":                  "must be positive",
		"bench -case zfft/8/inplace":     "is for checks",
	} {
		out, log := clnum(t, line, exitUsage)
		assert.Empty(t, out, line)
		assert.Contains(t, log, cause, line)
	}
}

func TestNothingCanRun(t *testing.T) {
	for line, cause := range map[string]string{
		"check -device abacus":                              "host (gonum)",
		"bench -device host -variant gemm=portable":         "no variants",
		"check -device host -case sgemm/4/variant=portable": "could run none",
	} {
		_, log := clnum(t, line, exitFailed)
		assert.Contains(t, log, cause, line)
	}
}

func TestHelp(t *testing.T) {
	out, _ := clnum(t, "help", exitOK)
	assert.Contains(t, out, "devices")
	_, log := clnum(t, "bench -h", exitOK)
	assert.Contains(t, log, "-peers names")
}

func TestDevicesMarksTheChoice(t *testing.T) {
	t.Setenv("CLNUM_DEVICE", "host")
	out, _ := clnum(t, "devices", exitOK)
	assert.Regexp(t, `(?m)^\* \d+ +host +host \(gonum\)`, out)

	t.Setenv("CLNUM_DEVICE", "abacus")
	out, log := clnum(t, "devices", exitFailed)
	assert.Contains(t, out, "host (gonum)")
	assert.NotContains(t, out, "*")
	assert.Contains(t, log, `no device matches "abacus"`)
}

func TestDevicesWithoutOpenCL(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux's loader can be pointed away from its drivers")
	}
	devtest.Alone(t, func() {
		out, _ := clnum(t, "devices", exitOK)
		assert.Regexp(t, `(?s)\* 0 +host.*Not listed: .*OpenCL.*pocl-opencl-icd`, out)
	}, "OCL_ICD_VENDORS="+t.TempDir(), "OCL_ICD_FILENAMES=", "CLNUM_DEVICE=")
}

func TestCheckOnTheHost(t *testing.T) {
	const line = "check -device host -run ^(d|id|h|mul)|fft"
	names, _ := clnum(t, line+" -list", exitOK)
	out, log := clnum(t, line, exitOK)
	assert.Empty(t, log)
	for name := range strings.FieldsSeq(names) {
		assert.Regexp(t, `(?m)^`+name+` +\w+( +\d\.\d\de[-+]\d\d){3}  ok$`, out)
	}
	assert.Contains(t, out, "0 failed, 0 skipped")
}

func TestForcedVariantAndDeviceError(t *testing.T) {
	line := "check -case sgemm/9 -variant gemm=portable -device " + devtest.Selector(t)
	out, _ := clnum(t, line, exitOK)
	assert.Regexp(t, `sgemm/9 +portable .* ok`, out)

	defer cl.Inject(func(call string) cl.Status {
		if call == "clEnqueueNDRangeKernel" {
			return cl.OutOfResources
		}
		return cl.Success
	})()
	out, log := clnum(t, line, exitFailed)
	assert.Regexp(t, `FAILED: .*CL_OUT_OF_RESOURCES`, out)
	assert.Contains(t, log, "1 of 1 cases failed")
}

func TestOneFailureFailsTheRunAfterAllCases(t *testing.T) {
	var out strings.Builder
	cases := []bench.Case{{Name: "wrong"}, {Name: "right"}}
	err := new(selection).report(console{&out, &out}, cases, bench.NewTable(cases, false), &lines{w: &out, total: 2},
		func(c bench.Case) bench.Result {
			return bench.Result{Case: c.Name, Failure: map[string]string{"wrong": "over the bound"}[c.Name]}
		})
	require.EqualError(t, err, "1 of 2 cases failed")
	assert.Regexp(t, `(?s)FAILED: over the bound.*right.*ok.*1 within their bounds, 1 failed`, out.String())
}

func TestBenchTable(t *testing.T) {
	out, log := clnum(t, "bench -device host -time 1ms -peers gonum,cublas -case sgemm/8,zfft/8,mul/8 -run gemm|fft", exitOK)
	assert.Contains(t, out, "cuBLAS    absent: it needs an NVIDIA GPU")
	assert.Regexp(t, `sgemm/8 +\w+( +[\d.]+ [µm]?s){3} +\S+e-0\d +[\d.]+  GFLOP/s\n  gonum +[\d.]+ [µm]?s +\S+e-0\d +[\d.]+× `, out)
	assert.Equal(t, "[1/2] sgemm/8\n[2/2] zfft/8\n", log)
}

func TestBenchJSON(t *testing.T) {
	names := []string{"dgemm/8", "cfft/12/batch=2", "mul/8"}
	out, _ := clnum(t, "bench -json -device host -time 1ms -peers gonum -case "+strings.Join(names, ","), exitOK)
	objects := strings.Split(strings.TrimSpace(out), "\n")
	require.Len(t, objects, len(names))
	for i, text := range objects {
		var object map[string]any
		require.NoError(t, json.Unmarshal([]byte(text), &object))
		assert.Equal(t, names[i], object["case"])
		assert.Equal(t, "host (gonum)", object["device"])
		assert.NotEmpty(t, object["variant"])
		for _, key := range []string{"seconds", "secondsWithTransfers", "secondsFirstCall", "error", "worst", "bound", "rate"} {
			assert.Positive(t, object[key], key)
		}
		for _, key := range []string{"peers", "peerErrors"} {
			assert.Positive(t, object[key].(map[string]any)["gonum"], key)
		}
		assert.NotContains(t, object, "failure")
		for _, key := range []string{"secondsEnqueue", "allocations"} {
			assert.Equal(t, names[i] != "mul/8", object[key] != nil, key)
		}
	}
}

func TestPartsShareTheCases(t *testing.T) {
	const line = "bench -device host -all -list"
	all, _ := clnum(t, line, exitOK)
	var joined string
	for _, part := range []string{"1/3", "2/3", "3/3"} {
		names, _ := clnum(t, line+" -part "+part, exitOK)
		joined += names
	}
	assert.Equal(t, all, joined)
}

func TestUseEndsWithASummary(t *testing.T) {
	out, _ := clnum(t, "bench -device host -use -time 1ms -peers gonum -run ^ddot/(1|64)/", exitOK)
	assert.Regexp(t, `(?s)2 within their bounds.*Against gonum in 2 cases`, out)
}

func TestBarClearsItsLine(t *testing.T) {
	var screen strings.Builder
	b := newBar(&screen, 2)
	for _, count := range []string{"0/2", "1/2"} {
		screen.Reset()
		b.begin("sgemm/8")
		b.step("FFTW")
		assert.Regexp(t, count+`.*sgemm/8: FFTW`, screen.String())
		b.end()
		assert.Regexp(t, `\r +\r$`, screen.String())
	}
}
