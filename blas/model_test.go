package blas_test

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

// dense is a batch of row-major matrices, on which the tests work out what a routine should do.
type dense[T blas.Scalar] struct {
	batch, m, n int
	values      []T
}

func build[T blas.Scalar](batch, m, n int, at func(item, i, j int) T) dense[T] {
	d := dense[T]{batch, m, n, make([]T, batch*m*n)}
	for index := range d.values {
		d.values[index] = at(index/n/m, index/n%m, index%n)
	}
	return d
}

func (d dense[T]) at(item, i, j int) T { return d.values[(item*d.m+i)*d.n+j] }

func (d dense[T]) transposed(conj bool) dense[T] {
	return build(d.batch, d.n, d.m, func(item, i, j int) T { return conjIf(conj, d.at(item, j, i)) })
}

// beside returns the matrices [d e].
func (d dense[T]) beside(e dense[T]) dense[T] {
	return build(d.batch, d.m, d.n+e.n, func(item, i, j int) T {
		if j < d.n {
			return d.at(item, i, j)
		}
		return e.at(item, i, j-d.n)
	})
}

func conjIf[T blas.Scalar](conj bool, v T) T {
	if conj {
		return scalars.Conj(v)
	}
	return v
}

func nan[T blas.Scalar]() T { return devtest.NaNs[T](1)[0] }

func isNaN[T blas.Scalar](v T) bool { return v*0 != 0 }

// shape says which elements of a matrix are stored, and what stands for the others.
type shape struct {
	kl, ku                    int
	unit, mirrored, hermitian bool
}

func triangleShape(uplo blas.Uplo, depth int) shape {
	if uplo == blas.Upper {
		return shape{ku: depth}
	}
	return shape{kl: depth}
}

func (s shape) holds(i, j int) bool { return -s.kl <= j-i && j-i <= s.ku }

// poisoned puts NaN wherever a routine must not read.
func poisoned[T blas.Scalar](a dense[T], s shape) dense[T] {
	return build(a.batch, a.m, a.n, func(item, i, j int) T {
		switch v := a.at(item, i, j); {
		case !s.holds(i, j) || i == j && s.unit:
			return nan[T]()
		case i == j && s.hermitian:
			return scalars.From[T](complex(real(scalars.Wide(v)), math.NaN()))
		default:
			return v
		}
	})
}

// meant returns the matrices that the stored elements stand for.
func meant[T blas.Scalar](a dense[T], s shape) dense[T] {
	return build(a.batch, a.m, a.n, func(item, i, j int) T {
		switch {
		case i == j && s.unit:
			return 1
		case i == j && s.hermitian:
			return of[T](real(scalars.Wide(a.at(item, i, j))))
		case s.holds(i, j):
			return a.at(item, i, j)
		case s.mirrored && s.holds(j, i):
			return conjIf(s.hermitian, a.at(item, j, i))
		}
		return 0
	})
}

// trial is one random case on one variant.
type trial[T blas.Scalar] struct {
	*testing.T
	target
	random *rand.Rand
	s      *device.Stream
	batch  int
	large  bool // Its sizes pass those at which work is cut into parts.
	arrays []devtest.Guarded[T]
}

// trials runs seeded cases. One in eight is large.
func trials[T blas.Scalar](t *testing.T, on target, count int, test func(*trial[T])) {
	t.Helper()
	for seed := range count {
		c := &trial[T]{T: t, target: on, random: rand.New(rand.NewPCG(uint64(seed), 7)), s: on.Stream(), large: seed%8 == 7}
		c.batch = pick(c, 1, 1, 2, 3)
		if c.large {
			c.batch = pick(c, 1, 1, 1, 2)
		}
		func() {
			defer func() {
				for _, a := range c.arrays {
					require.NoError(t, a.Close())
				}
				if t.Failed() {
					t.Logf("seed %d", seed)
				}
			}()
			test(c)
		}()
	}
}

func pick[T blas.Scalar, V any](c *trial[T], options ...V) V {
	return options[c.random.IntN(len(options))]
}

func (c *trial[T]) coin() bool { return pick(c, true, false) }

func (c *trial[T]) uplo() blas.Uplo { return pick(c, blas.Upper, blas.Lower) }

// size returns one up to about 80, or in a large trial one near the given size.
func (c *trial[T]) size(large int) int {
	if c.large {
		return large - c.random.IntN(large/2)
	}
	return 1 + c.random.IntN(pick(c, 3, 20, 80))
}

func (c *trial[T]) factor() T {
	return scalars.From[T](pick[T, complex128](c, 1, 0, -1.5, 0.25+2i, 0.5-1i))
}

func (c *trial[T]) gaussian(m, n int) dense[T] {
	return dense[T]{c.batch, m, n, scalars.Gaussian[T](c.random.Uint64(), c.batch*m*n)}
}

// wellConditioned returns matrices whose triangles have small inverses, with a unit diagonal or without.
func (c *trial[T]) wellConditioned(n int) dense[T] {
	a := c.gaussian(n, n)
	return build(c.batch, n, n, func(item, i, j int) T {
		if v := a.at(item, i, j); i != j {
			return v * of[T](1/math.Sqrt(float64(4*n)))
		} else if cmplx.Abs(scalars.Wide(v)) > 0.7 {
			return v
		}
		return -2
	})
}

// place puts matrices among guard cells, in a random layout.
func (c *trial[T]) place(d dense[T]) devtest.Guarded[T] {
	layout := devtest.Layout{
		Offset: pick(c, 0, 0, 1, 3), Pad: pick(c, 0, 0, 1, 3), Gap: pick(c, 0, 0, 0, 0, 0, 2), Conj: c.coin(),
		Order:   pick(c, nil, nil, nil, []int{0, 2, 1}, []int{0, 2, 1}, []int{1, 0, 2}, []int{2, 1, 0}),
		Reverse: pick(c, nil, nil, nil, nil, nil, []int{0}, []int{1}, []int{2}, []int{1, 2}),
	}
	g := devtest.NewGuarded(c, c.s, d.values, layout, d.batch, d.m, d.n)
	c.arrays = append(c.arrays, g)
	return g
}

// vector is place for matrices of one column, which it shows as vectors.
func (c *trial[T]) vector(d dense[T]) devtest.Guarded[T] {
	g := c.place(dense[T]{d.batch, 1, d.m, d.values})
	g.Array = g.Index(1, 0)
	return g
}

// unless returns d, or NaN if its factor is 0.
func unless[T blas.Scalar](factor T, d dense[T]) dense[T] {
	if factor == 0 {
		d.values = devtest.NaNs[T](len(d.values))
	}
	return d
}

// must requires a call to succeed, and if it has work to do, to launch a kernel of the forced variant.
func (c *trial[T]) must(works bool, call func() error) {
	c.Helper()
	if !works {
		require.NoError(c, call())
		return
	}
	devtest.RanKernel(c, c.Device, call)
	require.Equal(c, c.variant, devtest.LastVariant(c.s))
}

// near requires |got - want| to be within this many roundoffs of size, or three times that if complex.
func (c *trial[T]) near(index int, got T, want complex128, size float64, roundoffs int) {
	bound := float64(roundoffs) * (kernels.TypeOf[T]().Roundoff() + 0x1p-53) * size // The model rounds too.
	if kernels.TypeOf[T]().IsComplex() {
		bound *= 3
	}
	if !(cmplx.Abs(scalars.Wide(got)-want) <= bound) {
		c.Helper()
		c.Fatalf("element %d is %v, and should be within %.2g of %v", index, got, bound, want)
	}
}

// isProduct requires got to be alpha·A·B + beta·C within the shape, and the untouched NaN outside it.
// It searches all of a large result for NaN, and samples it for accuracy.
func (c *trial[T]) isProduct(got []T, alpha T, a, b dense[T], beta T, old dense[T], within shape) {
	c.Helper()
	step := len(got)*a.n>>20 | 1
	for index, have := range got {
		item, i, j := index/b.n/a.m, index/b.n%a.m, index%b.n
		if !within.holds(i, j) {
			if !isNaN(have) {
				c.Fatalf("(%d, %d) is outside the triangle, and was set to %v", i, j, have)
			}
			continue
		}
		if index%step != 0 && i != j && !isNaN(have) {
			continue
		}
		var sum complex128
		var size float64
		for k := range a.n {
			term := scalars.Wide(a.at(item, i, k)) * scalars.Wide(b.at(item, k, j))
			sum, size = sum+term, size+math.Sqrt(real(term)*real(term)+imag(term)*imag(term))
		}
		before := scalars.Wide(beta) * scalars.Wide(old.values[index])
		c.near(index, have, scalars.Wide(alpha)*sum+before, cmplx.Abs(scalars.Wide(alpha))*size+cmplx.Abs(before), a.n+4)
		if i == j && within.hermitian && imag(scalars.Wide(have)) != 0 {
			c.Fatalf("element %d of the diagonal is %v", i, have)
		}
	}
}

var everywhere = shape{kl: math.MaxInt32, ku: math.MaxInt32}

// solves requires A·X to be alpha·B within the bound on the residual.
func (c *trial[T]) solves(got []T, a dense[T], alpha T, b dense[T]) {
	c.Helper()
	require.False(c, slices.ContainsFunc(got, isNaN[T]), "the solution holds NaN or Inf")
	want := build(b.batch, b.m, b.n, func(item, i, j int) T { return alpha * b.at(item, i, j) })
	c.isProduct(want.values, 1, a, dense[T]{b.batch, b.m, b.n, got}, 0, b, everywhere)
}
