package array

import "math"

// These step around the arguments at which package math is far from C's library, and so from the other devices.

const (
	leastNormal = 0x1p-1022 // On amd64, math.Log is wrong below this,
	largePower  = 709       // and math.Exp overflows too soon above this.
)

// scaledExp returns scale·exp(x) for a large x.
func scaledExp(scale, x float64) float64 {
	root := math.Exp(x / 2)
	return scale * root * root
}

func exp(x float64) float64 {
	if x > largePower {
		return scaledExp(1, x)
	}
	return math.Exp(x)
}

func sinh(x float64) float64 {
	if math.Abs(x) > largePower {
		return scaledExp(math.Copysign(0.5, x), math.Abs(x))
	}
	return math.Sinh(x)
}

func cosh(x float64) float64 {
	if math.Abs(x) > largePower {
		return scaledExp(0.5, math.Abs(x))
	}
	return math.Cosh(x)
}

func log(x float64) float64 {
	if x < leastNormal {
		return math.Log(x*0x1p54) - 54*math.Ln2
	}
	return math.Log(x)
}

// math.Log2 cancels just above 1.
func log2(x float64) float64 {
	if 1 < x && x < 2 {
		return math.Log(x) * math.Log2E
	}
	return math.Log2(x)
}

// math.Log10 puts some powers of ten just below their exponents, where Floor would be out by one.
func log10(x float64) float64 {
	y := log(x) * math.Log10E
	if whole := math.Round(y); math.Abs(y-whole) < 1e-12 && whole > -308 && x == math.Pow10(int(whole)) {
		return whole
	}
	return y
}

// math.Acos cancels near 1.
func acos(x float64) float64 { return 2 * math.Atan2(math.Sqrt(1-x), math.Sqrt(1+x)) }

// math.Atan2 loses the sign of y where y/x underflows.
func atan2(y, x float64) float64 { return math.Copysign(math.Atan2(y, x), y) }

func pow(x, y float64) float64 {
	if 0 < x && x < leastNormal && math.Abs(y) < 2 {
		return math.Pow(x*0x1p54, y) * math.Pow(0x1p-54, y)
	}
	return math.Pow(x, y)
}

func lgamma(x float64) float64 {
	switch size := math.Abs(x); {
	case math.IsInf(x, 0):
		return size
	case size < leastNormal:
		return -log(size)
	}
	y, _ := math.Lgamma(x)
	return y
}
