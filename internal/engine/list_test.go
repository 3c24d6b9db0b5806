package engine_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

func TestSelectorsAmongManyDevices(t *testing.T) {
	var all []engine.Hardware
	for i, target := range []kernels.Target{
		{Kind: kernels.CPU, Name: "pthread-Xeon", Unified: true, Memory: 128 << 30},
		{Kind: kernels.GPU, Name: "Intel Iris Xe", Unified: true, Memory: 64 << 30},
		{Kind: kernels.GPU, Name: "NVIDIA RTX 3060", Memory: 12 << 30},
		{Kind: kernels.GPU, Name: "NVIDIA RTX 4090", Memory: 24 << 30},
		{Kind: kernels.GPU, Name: "NVIDIA RTX 4090", Memory: 24<<30 + 1<<20},
		{Kind: kernels.Host, Name: "host (gonum)", Unified: true, Memory: 256 << 30},
	} {
		all = append(all, engine.Hardware{Target: target, Index: i})
	}
	for selector, want := range map[string][]int{
		"": {3, 4, 2, 1, 0, 5}, "GPU": {3, 4, 2, 1}, "cpu": {0}, "0": {0}, "4": {4}, "5": {5},
		"4090": {3, 4}, "nvidia": {3, 4, 2}, "xe": {1, 0}, "gonum": {5},
	} {
		found, err := engine.Choose(all, nil, selector)
		require.NoError(t, err)
		var got []int
		for _, h := range found {
			got = append(got, h.Index)
		}
		require.Equal(t, want, got, "selector %q", selector)
	}
	for _, selector := range []string{"6", "-1", "60", "radeon"} {
		_, err := engine.Choose(all, []error{errors.New("a broken driver")}, selector)
		require.ErrorContains(t, err, "2: NVIDIA RTX 3060 (gpu)")
		require.ErrorContains(t, err, "not listed: a broken driver")
	}
}
