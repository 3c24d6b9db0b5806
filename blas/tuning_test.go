package blas_test

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

func TestRowThatDoesNotBuild(t *testing.T) {
	log := devtest.Log(t)
	target := devtest.Engine(devtest.OpenCL(t)).Target
	open := func(origin string) subject[float32] {
		tables := map[string][]kernels.Choice{}
		for _, f := range []*kernels.Family{kernels.Gemm, kernels.Map} {
			rows, err := f.Choices(target, kernels.Float32, nil, kernels.Portable)
			require.NoError(t, err)
			params := maps.Clone(rows[0].Params)
			params["A\n#error refused\n#define B"] = 1
			tables[f.Name] = []kernels.Choice{{Variant: kernels.Portable, Params: params, Origin: origin}}
		}
		return subject[float32]{t, devtest.OpenCL(t, devtest.With(func(c *engine.Config) { c.Tuning = tables })).Stream()}
	}

	c := open("") // As a shipped row is, or a candidate of the tuner.
	a, out := c.matrix(2, 1, 2, 3, 4), c.matrix(2, 0, 0, 0, 0)
	require.ErrorIs(t, blas.Gemm(c.s, 1, a, a, 0, out), cl.BuildProgramFailure)
	require.ErrorIs(t, blas.Scal(c.s, 2, c.vector(1, 2)), cl.BuildProgramFailure)
	assert.Empty(t, log.String())

	c = open("tuning.json: row 7")
	for range 2 {
		a, out, x := c.matrix(2, 1, 2, 3, 4), c.matrix(2, 0, 0, 0, 0), c.vector(1, 2)
		c.leaves(blas.Gemm(c.s, 1, a, a, 0, out), out, 7, 10, 15, 22)
		c.leaves(blas.Scal(c.s, 2, x), x, 2, 4)
	}
	assert.Regexp(t, `^.*tuning.json: row 7.*building gemm/portable.*refused.*\n.*tuning.json: row 7.*building map/portable.*refused.*\n$`, log.String())
}
