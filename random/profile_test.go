package random_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/kernels"
	"github.com/clnum/clnum/profile"
	"github.com/clnum/clnum/random"
)

func TestProfilerSeesEachCallOnceWithItsBytes(t *testing.T) {
	devtest.Variants(t, kernels.Random, kernels.Float32, func(t *testing.T, d *device.Device, _ string) {
		s, g := d.Stream(), random.New(1)
		x, n := devtest.Upload(t, s, make([]float32, 6), 2, 3).T(), devtest.Upload(t, s, make([]int64, 5))
		p, err := profile.Start(d)
		require.NoError(t, err)
		require.NoError(t, errors.Join(g.Bits(s, n), g.Integers(s, n, 0, 9), g.Poisson(s, n, 3),
			g.Uniform(s, x, 0, 1), g.Normal(s, x, 0, 1), g.LogNormal(s, x, 0, 1), g.Exponential(s, x, 1)))
		report, err := p.Stop()
		require.NoError(t, err)
		var got []string
		for _, call := range report {
			if call.Stream == 0 {
				got = append(got, fmt.Sprint(call.Name, " ", call.Bytes))
			}
		}
		require.Equal(t, []string{
			"random.Bits 40", "random.Integers 40", "random.Poisson 40",
			"random.Uniform 24", "random.Normal 24", "random.LogNormal 24", "random.Exponential 24",
		}, got)
	})
}
