package dft

import (
	"math"
	"math/big"
	"math/cmplx"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/cmplxs"
)

// exactRoot sums the series of exp(-2πi·k/n) in 256 bits.
func exactRoot(t *testing.T, k, n int) complex128 {
	const precision = 256
	number := func(x int) *big.Float { return new(big.Float).SetPrec(precision).SetInt64(int64(x)) }
	angle, ok := number(0).SetString("3.14159265358979323846264338327950288419716939937510582097494459")
	require.True(t, ok)
	angle.Mul(angle, number(2*k)).Quo(angle, number(n))
	term, sums := number(1), [4]*big.Float{number(0), number(0), number(0), number(0)}
	for j := range 100 {
		sums[j%4].Add(sums[j%4], term)
		term.Mul(term, angle).Quo(term, number(j+1))
	}
	re, _ := sums[0].Sub(sums[0], sums[2]).Float64()
	im, _ := sums[3].Sub(sums[3], sums[1]).Float64()
	return complex(re, im)
}

func TestRoot(t *testing.T) {
	for _, n := range []int{1, 2, 3, 8, 100, 1009, 1<<40 + 15} {
		for k := 0; k < n; k += n/300 + 1 {
			off := Root(k, n) - exactRoot(t, k, n)
			require.LessOrEqual(t, max(math.Abs(real(off)), math.Abs(imag(off))), 0x1p-53, "root %d of %d", k, n)
		}
	}
	require.Equal(t, []complex128{1, -1i, -1, 1i}, Roots(4))
	require.Equal(t, Root(3, 7), Root(24, 7))
}

func TestSplitRoots(t *testing.T) {
	for _, n := range []int{1, 2, 17, 1000, 4096} {
		roots := NewSplitRoots(n)
		for k := range n {
			require.LessOrEqual(t, cmplx.Abs(roots.At(k)-Root(k, n)), 0x1p-51, "root %d of %d", k, n)
		}
	}
}

func TestSplit(t *testing.T) {
	for _, c := range []struct {
		n, limit int
		want     []int
	}{
		{1, 16, []int{1}},
		{16, 16, []int{16}},
		{1000, 16, []int{10, 10, 10}},
		{8192, 16, []int{16, 8, 8, 8}},
		{13 * 8, 4, []int{13, 4, 2}},
		{1 << 40, 2048, []int{1024, 1024, 1024, 1024}},
	} {
		require.Equal(t, c.want, Split(c.n, c.limit))
	}
}

func TestChirpLength(t *testing.T) {
	for n := 1; n < 5000; n++ {
		m := ChirpLength(n)
		require.GreaterOrEqual(t, m, 2*n-1)
		require.Less(t, m, 3*n)
		require.LessOrEqual(t, LargestPrime(m), 5)
	}
}

// The transform of a geometric sequence has a closed form, at any length.
func TestTransform(t *testing.T) {
	for _, n := range []int{1, 2, 97, 101, 362, 1091, 2187, 65537, 3 << 19} {
		x, want := make([]complex128, n), make([]complex128, n)
		for j := range x {
			x[j] = Root(j, 2*n)
			half := Root(2*j+1, 4*n)
			want[j] = complex(1, real(half)/imag(half))
		}
		New(n).Forward(x)
		bound := (2*math.Log2(float64(n)) + 4) * 0x1p-53
		require.LessOrEqual(t, cmplxs.Distance(x, want, 2)/cmplxs.Norm(want, 2), bound, "length %d", n)
	}
}

// An impulse goes through the formula at Rader. That takes three of gonum's transforms, hence twice the bound.
func TestRader(t *testing.T) {
	for _, p := range []int{3, 17, 41, 1009, 1459, 12289} {
		r, a := NewRader(p), make([]complex128, p-1)
		const at = 2
		a[r.In[at-1]] = 1
		inner := New(p - 1)
		inner.Forward(a)
		for k, w := range r.Spectrum {
			a[k] = cmplx.Conj(a[k]) * w
		}
		inner.Forward(a)
		got, want := make([]complex128, p-1), make([]complex128, p-1)
		for k := 1; k < p; k++ {
			got[k-1], want[k-1] = cmplx.Conj(a[r.Out[k-1]]), Root(at*k, p)
		}
		bound := (2*math.Log2(float64(p)) + 4) * 0x1p-53
		require.LessOrEqual(t, cmplxs.Distance(got, want, 2)/cmplxs.Norm(want, 2), 2*bound, "length %d", p)
	}
}
