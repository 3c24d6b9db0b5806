package sparse

import (
	"math"
	"math/cmplx"

	"github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/scalars"
)

// BiCGSTAB is [CG] for a square A that need not be symmetric or definite, by van der Vorst's stabilised biconjugate
// gradients. An iteration takes two products, and is preconditioned on the right. An inverse is no promise
// of convergence: a skew-symmetric A defeats it.
func BiCGSTAB[T Scalar](s *device.Stream, a *CSR[T], b, x device.Array[T], settings Settings) (Result, error) {
	result, err := solve(s, "BiCGSTAB", a, b, x, settings, stabilisedGradients[T])
	return result, refusal("BiCGSTAB", err)
}

func stabilisedGradients[T Scalar](w *solver[T]) func(float64) bool {
	const shadowR, shadowV, tr, tt = 0, 1, 2, 3 // Inner products.
	shadow, p, v, t := w.vector(), w.vector(), w.vector(), w.vector()
	preconditionP, preconditionR, one := w.preconditioner(), w.preconditioner(), blas.Ratio[T]{Const: 1}
	return func(start float64) bool {
		w.combine(1, w.r, 0, shadow)
		w.combine(1, w.r, 0, p)
		w.gain = 1
		// The first step divides by shadowᴴ·v. Where r makes that vanish, as at a saddle point, the shadow leans towards v.
		w.apply(preconditionP(p), v)
		rho, dot, length := complex(start*start, 0), scalars.Wide(w.dot(v, w.r)), w.norm(v)
		if cmplx.Abs(dot) < math.Sqrt(w.roundoff)*start*length {
			lean := complex(start/length, 0)
			w.combine(scalars.From[T](lean), v, 1, shadow)
			rho += lean * dot
		}
		w.gain = powerNear[T](length / start) // tᴴ·t would otherwise square the scale of A.
		for rho := scalars.From[T](rho); ; {
			y := preconditionP(p)
			w.apply(y, v)
			w.combineRatios(blas.Ratio[T]{Const: -rho, Den: w.inner(shadowV, shadow, v)}, v, one, w.r)
			z := preconditionR(w.r)
			w.apply(z, t)
			// The new residual takes the place of t, since z may be the old one.
			w.combineRatios(one, w.r, blas.Ratio[T]{Const: -1, Num: w.inner(tr, t, w.r), Den: w.inner(tt, t, t)}, t)
			w.r, t = t, w.r
			w.inner(shadowR, shadow, w.r)
			numbers, norm, ok := w.await()
			if !ok {
				return false
			}
			alpha, omega := rho/numbers[shadowV], T(0)
			if numbers[tr] != 0 {
				omega = numbers[tr] / numbers[tt]
			}
			w.step(alpha, y)
			if w.step(omega, z); !w.advance(norm) {
				return true
			}
			if omega == 0 || cmplx.Abs(scalars.Wide(numbers[shadowR])) <= w.roundoff*w.roundoff*start*norm {
				return false
			}
			w.combine(-omega, v, 1, p)
			w.combine(1, w.r, numbers[shadowR]/rho*(alpha/omega), p)
			rho = numbers[shadowR]
		}
	}
}
