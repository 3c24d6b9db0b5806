package kernels

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTiers(t *testing.T) {
	for target, want := range map[Target]Tier{
		{Kind: GPU, ComputeUnits: 2}:                 DiscreteGPU,
		{Kind: GPU, ComputeUnits: 24, Unified: true}: ManyUnits,
		{Kind: CPU, ComputeUnits: 8}:                 ManyUnits,
		{Kind: CPU, ComputeUnits: 7}:                 FewUnits,
		{Kind: Host, ComputeUnits: 64}:               FewUnits,
	} {
		assert.Equal(t, want, target.Tier(), "%+v", target)
	}
}
