package lapack_test

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/clnum/clnum/lapack"
)

// spectra are distributions of values from 0 to 1 that strain deflation or the secular equation.
var spectra = []struct {
	name  string
	value func(p precision, x float64) float64
}{
	{"geometric", func(p precision, x float64) float64 { return math.Pow(p.u, x) }},
	{"one large", func(p precision, x float64) float64 { return max(math.Floor(x), p.u) }},
	{"one small", func(p precision, x float64) float64 { return max(math.Ceil(x), p.u) }},
	{"clustered", func(p precision, x float64) float64 { return 1 + 1000*p.u*x }},
	{"three clusters", func(p precision, x float64) float64 { return math.Floor(2.99*x) + math.Sqrt(p.u)*x }},
}

// bands are the diagonals and off-diagonals of matrices that the reduction leaves as they are.
var bands = []struct {
	name string
	at   func(p precision, random *rand.Rand, i, n int) (d, e float64)
}{
	{"Toeplitz", func(precision, *rand.Rand, int, int) (d, e float64) { return 2, -1 }},
	{"Wilkinson", func(_ precision, _ *rand.Rand, i, n int) (d, e float64) { return math.Abs(float64(i - n/2)), 1 }},
	{"glued Wilkinson", func(p precision, _ *rand.Rand, i, _ int) (d, e float64) {
		if i%21 == 20 {
			return 10, math.Sqrt(p.u)
		}
		return math.Abs(float64(i%21 - 10)), 1
	}},
	{"Clement", func(_ precision, _ *rand.Rand, i, n int) (d, e float64) {
		return 0, math.Sqrt(float64((i + 1) * (n - i - 1)))
	}},
	{"barely coupled", func(p precision, random *rand.Rand, _, _ int) (d, e float64) {
		return 1 + 30*p.u*random.Float64(), 30 * p.u * random.Float64()
	}},
	{"graded band", func(p precision, _ *rand.Rand, i, n int) (d, e float64) {
		d = math.Ldexp(1, -p.reach*i/n)
		return d, d / 2
	}},
	{"wild band", func(p precision, random *rand.Rand, _, _ int) (d, e float64) {
		return random.NormFloat64() * math.Pow(p.u, 1.5*random.Float64()), random.NormFloat64() * math.Pow(p.u, 1.5*random.Float64())
	}},
	{"band with zeros", func(_ precision, random *rand.Rand, _, _ int) (d, e float64) {
		return float64(random.IntN(3) - 1), float64(random.IntN(3) - 1)
	}},
}

// spectralKinds returns the matrices for Gesvd, or the symmetric ones for Syev.
func spectralKinds(symmetric bool) []kind {
	constant := func(x float64) func(precision, uint64, int, int) *mat.Dense {
		return func(_ precision, _ uint64, m, n int) *mat.Dense {
			return mat.NewDense(m, n, slices.Repeat([]float64{x}, m*n))
		}
	}
	kinds := append(slices.Clone(generalKinds), kind{name: "zeros", make: constant(0)}, kind{name: "ones", make: constant(1)})
	for _, s := range spectra {
		kinds = append(kinds, kind{name: s.name, make: func(p precision, seed uint64, m, n int) *mat.Dense {
			value := func(x float64) float64 { return s.value(p, x) }
			if symmetric {
				return mixed(seed, mixed(seed, spread(seed, n, n, value)).T())
			}
			return withSingularValues(seed, m, n, value)
		}})
	}
	for _, b := range bands {
		kinds = append(kinds, kind{name: b.name, make: func(p precision, seed uint64, m, n int) *mat.Dense {
			a, k, random := mat.NewDense(m, n, nil), min(m, n), rand.New(rand.NewPCG(seed, 2))
			for i := range k {
				d, e := b.at(p, random, i, k)
				switch a.Set(i, i, d); {
				case i+1 == k:
				case m < n:
					a.Set(i+1, i, e)
				default:
					a.Set(i, i+1, e)
				}
			}
			return a
		}})
	}
	if !symmetric {
		return kinds
	}
	for i, k := range kinds {
		kinds[i].make = func(p precision, seed uint64, n, _ int) *mat.Dense {
			return symmetrised(lapack.Upper, k.make(p, seed, n, n))
		}
	}
	return append(kinds, kind{name: "low rank", make: func(_ precision, seed uint64, n, _ int) *mat.Dense {
		b := gaussian(seed, n, (n+2)/3)
		return symmetrised(lapack.Upper, product(b, b.T()))
	}})
}
