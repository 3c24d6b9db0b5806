// Package reference measures results against answers in twice float64's
// precision, and against the error bounds that clnum promises. Tests, check
// and bench share it.
package reference

import (
	"math"
	"math/cmplx"
	"math/rand/v2"

	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

// Gemm is the input of Batch products C = Alpha·A·B + Beta·C. Each slice holds
// Batch contiguous row-major matrices. C may be nil when Beta is 0.
type Gemm[T kernels.Scalar] struct {
	M, N, K, Batch int
	Alpha, Beta    T
	A, B, C        []T
}

// Error is how far a result is from the exact one.
type Error struct {
	// OfBound is the largest error of an element, divided by its bound. It is
	// +Inf if an element is not finite where the exact one is, or the reverse.
	OfBound float64
	// Relative is the 2-norm of the errors over that of the exact elements.
	Relative float64
}

// GemmBound returns the multiple of |Alpha||A||B| + |Beta||C| within which each element stays.
func GemmBound(t kernels.Type, k int) float64 {
	bound := float64(k+2) * t.Roundoff()
	if t.IsComplex() {
		return 3 * bound // Each part sums 2k products: 2√2 times the real bound.
	}
	return bound
}

// gemmBudget is the number of multiplications after which a product is sampled.
const gemmBudget = 1 << 24

// Error compares got with the exact product. Of a large product it takes a
// fixed sample: the corners of the first and last matrix, and random elements.
func (g Gemm[T]) Error(got []T) Error {
	var worst, errors, norm float64
	visit := func(index int) {
		want, size := g.element(index)
		have := scalars.Wide(got[index])
		if !scalars.Finite(want.Value()) || !scalars.Finite(have) {
			if !sameKind[T](want.Value(), have) {
				worst, errors = math.Inf(1), math.Inf(1)
			}
			return
		}
		// A product that underflows is off by up to the smallest subnormal.
		t := kernels.TypeOf[T]()
		tiny := math.SmallestNonzeroFloat64
		if !t.IsDouble() {
			tiny = math.SmallestNonzeroFloat32
		}
		bound := GemmBound(t, g.K)*size + 2*float64(g.K+2)*tiny*max(1, cmplx.Abs(scalars.Wide(g.Alpha)))
		miss := cmplx.Abs(want.minus(have))
		worst, errors, norm = max(worst, miss/bound), math.Hypot(errors, miss), math.Hypot(norm, cmplx.Abs(want.Value()))
	}
	total, samples := g.Batch*g.M*g.N, min(max(gemmBudget/max(g.K, 1), 16), 1<<18)
	if total <= samples {
		for index := range total {
			visit(index)
		}
	} else {
		for _, corner := range []int{0, g.N - 1, (g.M - 1) * g.N, g.M*g.N - 1} {
			visit(corner)
			visit(total - 1 - corner)
		}
		rng := rand.New(rand.NewPCG(1, 2))
		for range samples {
			visit(rng.IntN(total))
		}
	}
	if errors == 0 || math.IsInf(errors, 1) {
		return Error{worst, errors}
	}
	return Error{worst, errors / norm}
}

// element returns one exact element, and its |Alpha||A||B| + |Beta||C|.
func (g Gemm[T]) element(index int) (result Sum, size float64) {
	alpha, beta := scalars.Wide(g.Alpha), scalars.Wide(g.Beta)
	if alpha != 0 && g.K > 0 {
		a, b := g.A[index/g.N*g.K:], g.B[index/(g.M*g.N)*g.K*g.N+index%g.N:]
		var dot Sum
		for l := range g.K {
			x, y := scalars.Wide(a[l]), scalars.Wide(b[l*g.N])
			dot.Add(x, y)
			size += magnitude(x) * magnitude(y)
		}
		result.Add(alpha, complex(dot.re.high, dot.im.high))
		if scalars.Finite(dot.Value()) {
			result.Add(alpha, complex(dot.re.low, dot.im.low))
		}
		size *= cmplx.Abs(alpha)
	}
	if beta != 0 {
		c := scalars.Wide(g.C[index])
		result.Add(beta, c)
		size += cmplx.Abs(beta) * cmplx.Abs(c)
	}
	return result, size
}

// sameKind reports whether two values, of which one is not finite, agree. In
// complex arithmetic, whether a part is NaN or Inf depends on the formula.
func sameKind[T kernels.Scalar](want, have complex128) bool {
	if kernels.TypeOf[T]().IsComplex() {
		return scalars.Finite(want) == scalars.Finite(have)
	}
	return real(want) == real(have) || math.IsNaN(real(want)) && math.IsNaN(real(have))
}
