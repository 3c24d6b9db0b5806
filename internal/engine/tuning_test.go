package engine_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

func TestTuningFile(t *testing.T) {
	require.Equal(t, "off", os.Getenv(engine.TuningVariable), "tests must not read the developer's file")
	path, name := devtest.OwnTuning(t), devtest.OpenCL(t).Info().Name
	log := devtest.Log(t)
	firstSpan := func(opts ...device.Option) int {
		log.Reset()
		rows, err := devtest.Engine(devtest.OpenCL(t, opts...)).Choices(kernels.Map, kernels.Float32)
		require.NoError(t, err)
		return rows[0].Params["span"]
	}
	write := func(span int, end string) {
		const format = `{"version": 1, "devices": [{"name": %q, "tables": {"map": [{"variant": "cpu", "params": {"span": %d}}]}}]%s`
		require.NoError(t, os.WriteFile(path, fmt.Appendf(nil, format, name, span, end), 0o600))
	}
	shipped := firstSpan()
	assert.Empty(t, log.String())

	write(1, "}")
	assert.Equal(t, shipped, firstSpan())
	assert.Contains(t, log.String(), "map row 1: for float32, span is 1")
	write(5000, "")
	assert.Equal(t, shipped, firstSpan())
	assert.Contains(t, log.String(), "tuning.json: line 1: unexpected end")

	write(5000, "}")
	assert.Equal(t, 5000, firstSpan())
	assert.Empty(t, log.String())
	assert.Len(t, engine.TunedForAnyDevice(kernels.Map), 1)
	assert.Equal(t, shipped, firstSpan(devtest.With(func(c *engine.Config) { c.Untuned = true })))
	for _, variable := range []string{engine.TuningVariable, "CLNUM_CACHE"} {
		t.Run(variable, func(t *testing.T) {
			t.Setenv(variable, "off")
			assert.Equal(t, shipped, firstSpan())
		})
	}
}
