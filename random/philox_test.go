package random

import (
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat/distuv"
)

// The answers are those published with Random123.
func TestPhiloxGivesTheKnownAnswers(t *testing.T) {
	const ones = 0xffffffff
	require.Equal(t, block{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}, philox(block{}, 0))
	require.Equal(t, block{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}, philox(block{ones, ones, ones, ones}, ones<<32|ones))

	digitsOfPi := block{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}
	require.Equal(t, digitsOfPi, philox(block{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, 0x299f31d0_a4093822))
}

func TestCounterIsTheBlockAndThenTheSequence(t *testing.T) {
	require.Equal(t, philox(block{1, 2, 3, 4}, 9), New(9).Sequence(4<<32|3).block(4*(2<<32|1)))
}

func TestPoissonStepsAreTheDistribution(t *testing.T) {
	for _, mean := range []float64{1e-300, 1e-9, 0.3, 1, 7.5, 64, 1000, 1e5} {
		low, steps := poissonSteps(mean)
		exact := distuv.Poisson{Lambda: mean}
		require.Less(t, exact.CDF(float64(low)-1), 1e-17, mean)
		for i, step := range steps {
			require.InDelta(t, exact.CDF(float64(low)+float64(i)), float64(step)*0x1p-63, 1e-12, "mean %v, step %d", mean, i)
		}
		require.InDelta(t, 1, exact.CDF(float64(low)+float64(len(steps))), 1e-15, mean)
	}
}
