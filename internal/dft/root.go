package dft

import (
	"math"
	"math/bits"
)

// quarterPiLow is the part of π/4 that float64 cannot hold.
const quarterPiLow = 3.061616997868383e-17

// Root returns exp(-2πi·k/n) for k ≥ 0, each part within about one unit in the last place.
func Root(k, n int) complex128 {
	// Integer arithmetic folds the angle into [0, π/4], so that symmetric roots agree to the bit
	// and those on the axes are exact.
	eighths := 8 * (k % n)
	octant, rest := eighths/n, eighths%n
	if octant%2 == 1 {
		rest = n - rest
	}
	sin, cos := sincosOctant(float64(rest), float64(n))
	if (octant+1)&2 != 0 {
		sin, cos = cos, sin
	}
	if (octant+2)&4 != 0 {
		cos = -cos
	}
	if octant < 4 {
		sin = -sin
	}
	return complex(cos, sin)
}

// sincosOctant returns the sine and cosine of π/4·num/den. The angle is carried in two words, because its rounding
// would otherwise be the largest error.
func sincosOctant(num, den float64) (sin, cos float64) {
	q := num / den
	qLow := math.FMA(-q, den, num) / den
	angle := float64(q * (math.Pi / 4))
	low := math.FMA(q, math.Pi/4, -angle) + q*quarterPiLow + qLow*(math.Pi/4)
	sin, cos = math.Sincos(angle)
	return sin + low*cos, cos - low*sin
}

// Roots returns Root(k, n) for every k below n.
func Roots(n int) []complex128 {
	roots := make([]complex128, n)
	for k := range roots {
		roots[k] = Root(k, n)
	}
	return roots
}

// SplitRoots holds the n-th roots of unity in about 2√n entries: Root(k, n) is the product of
// Table[k mod 2^Shift] and Table[2^Shift + k/2^Shift].
type SplitRoots struct {
	Table []complex128
	Shift int
}

// SplitShift returns the Shift of NewSplitRoots(n).
func SplitShift(n int) int { return (bits.Len(uint(n)) + 1) / 2 }

// NewSplitRoots tabulates the n-th roots of unity.
func NewSplitRoots(n int) SplitRoots {
	r := SplitRoots{Shift: SplitShift(n)}
	for k := range 1 << r.Shift {
		r.Table = append(r.Table, Root(k, n))
	}
	for k := 0; k < n; k += 1 << r.Shift {
		r.Table = append(r.Table, Root(k, n))
	}
	return r
}

// At returns the k-th root, for 0 ≤ k < n.
func (r SplitRoots) At(k int) complex128 {
	fine := 1 << r.Shift
	return r.Table[k&(fine-1)] * r.Table[fine+k>>r.Shift]
}
