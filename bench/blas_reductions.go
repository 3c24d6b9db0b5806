package bench

import (
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/floats"

	"github.com/clnum/clnum/bench/internal/parallel"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/internal/reference"
	"github.com/clnum/clnum/kernels"
)

// beyondGaussian exceeds |re| + |im| of every generated element.
const beyondGaussian = 20

func (c *blasCall) dot() {
	x, y := c.vector("x", c.n), c.vector("y", c.n)
	typ, _ := swapIf(c.traits.has(widens), c.typ, kernels.Float64)
	conjugate := c.traits.has(conjugated)
	c.reduce(typ, reference.GemmBound(typ, c.n), false, func(d data, at int) complex128 {
		z := load(c.typ, d[x.operand], at)
		if conjugate {
			z = cmplx.Conj(z)
		}
		return z * load(c.typ, d[y.operand], at)
	})
}

func (c *blasCall) sum() {
	x := c.vector("x", c.n)
	c.reduce(c.typ, reference.GemmBound(c.typ, c.n), false, func(d data, at int) complex128 { return load(c.typ, d[x.operand], at) })
}

func (c *blasCall) asum() {
	c.norm(false, func(re, im float64) float64 { return math.Abs(re) + math.Abs(im) })
}

func (c *blasCall) nrm2() { c.norm(true, func(re, im float64) float64 { return re*re + im*im }) }

func (c *blasCall) norm(root bool, term func(re, im float64) float64) {
	x := c.vector("x", c.n)
	c.reduce(c.typ.Real(), float64(c.n+4)*c.typ.Roundoff(), root, func(d data, at int) complex128 {
		z := load(c.typ, d[x.operand], at)
		return complex(term(real(z), imag(z)), 0)
	})
}

// reduce judges the sum of a term for each element, or its root. So that missing terms show however long the vector,
// its elements have a mean of 1, and half the digits must be right even where the promise allows less.
func (c *blasCall) reduce(typ kernels.Type, bound float64, root bool, term func(d data, at int) complex128) {
	inputs := c.arrays
	c.scalar("result", typ)
	c.problem.tidy = func(d data) {
		for _, a := range inputs {
			affine(a.typ, d[a.operand], 1, 1)
		}
	}
	c.problem.judge = func(d data, result []byte) Accuracy {
		const chunk = 2048
		chunks := engine.CeilDiv(c.n, chunk)
		sums := newTermSums(c.spec.batch * chunks)
		parallel.Ranges(len(sums[0]), func(first, end int) {
			terms := newTermSums(chunk)
			for i := first; i < end; i++ {
				item, from := i/chunks, i%chunks*chunk
				count := min(chunk, c.n-from)
				for l := range count {
					z := term(d, item*c.n+from+l)
					terms[0][l], terms[1][l], terms[2][l] = real(z), imag(z), math.Sqrt(real(z)*real(z)+imag(z)*imag(z))
				}
				sums[0][i], sums[1][i], sums[2][i] = terms.total(0, count)
			}
		})
		tallies := make([]tally, c.spec.batch)
		for item := range tallies {
			re, im, size := sums.total(item*chunks, (item+1)*chunks)
			if root {
				re, size = math.Sqrt(re), math.Sqrt(size)
			}
			miss := cmplx.Abs(load(typ, result, item) - complex(re, im))
			tallies[item] = tally{miss, math.Hypot(re, im), miss / size}
		}
		return accuracyOf(tallies, min(bound, halfTheDigits(typ)))
	}
}

// termSums holds real parts, imaginary parts and magnitudes.
type termSums [3][]float64

func newTermSums(n int) termSums {
	return termSums{make([]float64, n), make([]float64, n), make([]float64, n)}
}

func (t termSums) total(from, to int) (re, im, size float64) {
	return floats.SumCompensated(t[0][from:to]), floats.SumCompensated(t[1][from:to]), floats.Sum(t[2][from:to])
}

// search plants the extreme that must be found, at another place in each item.
func (c *blasCall) search(extreme complex128) {
	x := c.vector("x", c.n)
	c.scalar("result", kernels.Int64)
	place := func(item int) int { return (c.n*5/7 + item*(c.n/3+1)) % c.n }
	c.problem.tidy = func(d data) {
		for item := range c.spec.batch {
			store(c.typ, d[x.operand], x.index(item, place(item), 0), extreme)
		}
	}
	c.problem.judge = func(_ data, result []byte) Accuracy {
		for item, index := range values[int64](result) {
			if index != int64(place(item)) {
				return exactIf(false, errWrongIndex)
			}
		}
		return Accuracy{}
	}
}
