package scalars

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestConversions(t *testing.T) {
	const z = 0.1 + 0.2i
	require.Equal(t, complex(float64(float32(0.1)), 0), Wide(From[float32](z)))
	require.Equal(t, complex(0.1, 0), Wide(From[float64](z)))
	require.Equal(t, complex128(complex64(z)), Wide(From[complex64](z)))
	require.Equal(t, []complex128{z}, Widen([]complex128{From[complex128](z)}))
	require.Equal(t, complex64(1-2i), Conj(complex64(1+2i)))
	require.Equal(t, float32(-3), Conj(float32(-3)))
}

func TestGaussianIsSeededAndStandard(t *testing.T) {
	const n = 10_000
	values := Gaussian[complex128](1, n)
	require.Equal(t, values, Gaussian[complex128](1, n))
	require.NotEqual(t, values, Gaussian[complex128](2, n))
	var re, im float64
	for _, z := range values {
		re, im = re+real(z)*real(z), im+imag(z)*imag(z)
	}
	fiveSigma := 5 * math.Sqrt(2.0/n)
	require.InDelta(t, 1, re/n, fiveSigma)
	require.InDelta(t, 1, im/n, fiveSigma)
}
