package dft

import (
	"math"
	"math/bits"
)

// quarterPiLow is the part of π/4 that float64 cannot hold.
const quarterPiLow = 3.061616997868383e-17

// Root returns exp(-2πi·k/n) for k ≥ 0, each part within one unit in the last place.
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

// inverseFactorials holds 1/k!, as far as the series need it for angles up to π/4.
var inverseFactorials = func() (table [20]float64) {
	factorial := 1.0
	for k := range table {
		factorial *= float64(max(k, 1))
		table[k] = 1 / factorial
	}
	return table
}()

// sincosOctant returns the sine and cosine of π/4·num/den. math.Sincos of the rounded angle can be off by two units in
// the last place, so this sums the series with the angle and the leading terms carried in two words.
func sincosOctant(num, den float64) (sin, cos float64) {
	q := num / den
	x := float64(q * (math.Pi / 4))
	xLow := math.FMA(q, math.Pi/4, -x) + q*quarterPiLow + math.FMA(-q, den, num)/den*(math.Pi/4)
	square := float64(x * x)
	squareLow := math.FMA(x, x, -square)

	var sinTail, cosTail float64 // 1/3! - x²/5! + …, and 1/4! - x²/6! + …
	for k := len(inverseFactorials) - 2; k >= 4; k -= 2 {
		sinTail = inverseFactorials[k-1] - square*sinTail
		cosTail = inverseFactorials[k] - square*cosTail
	}
	cosHead := 1 - square/2
	cosLow := (1 - cosHead - square/2) - squareLow/2
	sin = x + (xLow*cosHead - x*square*sinTail)
	return sin, cosHead + (cosLow - xLow*sin + square*square*cosTail)
}

// Progression is the roots Root(Start + k·Step, Order), for k below Count.
type Progression struct{ Order, Start, Step, Count int }

// Circle returns the progression of all n-th roots.
func Circle(n int) Progression { return Progression{Order: n, Step: 1, Count: n} }

// Roots returns every root of p.
func (p Progression) Roots() []complex128 {
	roots := make([]complex128, p.Count)
	for k := range roots {
		roots[k] = Root(p.Start+k*p.Step, p.Order)
	}
	return roots
}

// Roots returns Root(k, n) for every k below n.
func Roots(n int) []complex128 { return Circle(n).Roots() }

// SplitRoots holds a progression of n roots in about 2√n entries: root k is the product of
// Table[k mod 2^Shift] and Table[2^Shift + k/2^Shift].
type SplitRoots struct {
	Table []complex128
	Shift int
}

// SplitShift returns the Shift of a progression of n roots.
func SplitShift(n int) int { return (bits.Len(uint(n)) + 1) / 2 }

// Split tabulates p in two parts.
func (p Progression) Split() SplitRoots {
	shift := SplitShift(p.Count)
	fine := Progression{p.Order, p.Start, p.Step, 1 << shift}
	coarse := Progression{p.Order, 0, p.Step << shift, (p.Count-1)>>shift + 1}
	return SplitRoots{append(fine.Roots(), coarse.Roots()...), shift}
}

// NewSplitRoots tabulates the n-th roots of unity.
func NewSplitRoots(n int) SplitRoots { return Circle(n).Split() }

// At returns the k-th root, for 0 ≤ k < n.
func (r SplitRoots) At(k int) complex128 {
	fine := 1 << r.Shift
	return r.Table[k&(fine-1)] * r.Table[fine+k>>r.Shift]
}
