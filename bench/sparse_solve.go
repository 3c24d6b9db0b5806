package bench

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/cmplxs"
	"gonum.org/v1/gonum/floats"

	"github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
	"github.com/clnum/clnum/sparse"
)

// sparseSolve solves a stencil's system from a guess of zero, by CG if it is symmetric and otherwise by BiCGSTAB.
func sparseSolve[T sparse.Scalar](s spec, symmetric bool) (*problem, error) {
	solve, drift, typ := sparse.BiCGSTAB[T], 0.3, kernels.TypeOf[T]()
	if symmetric {
		solve, drift = sparse.CG[T], 0
	}
	tolerance := halfTheDigits(typ) / 4
	p, err := sparseProblem(s, "N", func(s *device.Stream, a *sparse.CSR[T], b, x device.Array[T]) error {
		cleared := blas.Axpby(s, 0, x, 0, x)
		_, err := solve(s, a, b, x, sparse.Settings{Tolerance: tolerance})
		return cmp.Or(cleared, err)
	})
	if err != nil {
		return nil, err
	}
	p.work, p.unit = 1e3*float64(p.operands[3].shape[0]), "M unknowns/s"
	place := p.tidy
	p.tidy = func(d data) {
		place(d)
		for i := range p.operands[3].shape[0] {
			columns, values := csrOf[T](d).row(i)
			for e, j := range columns {
				values[e] = scalars.From[T](complex([]float64{-1 - drift, 4.1 + float64(i%3)/10, -1 + drift}[1+cmp.Compare(int(j), i)], 0))
			}
		}
	}
	p.judge = func(d data, result []byte) Accuracy {
		b := scalars.Widen(values[T](d[3]))
		r, a := make([]complex128, len(b)), csrOf[T](d)
		hostCSR[complex128]{scalars.Widen(a.values), a.starts, a.columns}.mulVec(scalars.Widen(values[T](result)), r)
		residual := Number(cmplxs.Distance(r, b, 2) / cmplxs.Norm(b, 2))
		return Accuracy{Error: residual, Worst: residual, Bound: Number(tolerance + 64*typ.Roundoff())}
	}
	if symmetric && typ == kernels.Float64 {
		p.plain = func(d data) func() {
			return func() { plainCG(csrOf[float64](d), values[float64](d[3]), values[float64](d[4]), tolerance) }
		}
	}
	return p, nil
}

// plainCG has Jacobi's preconditioner.
func plainCG(a hostCSR[float64], b, x []float64, tolerance float64) {
	r, p, q, inverse := slices.Clone(b), make([]float64, len(b)), make([]float64, len(b)), make([]float64, len(b))
	clear(x)
	for i := range b {
		columns, values := a.row(i)
		inverse[i] = 1 / values[slices.Index(columns, int32(i))]
	}
	goal, before := tolerance*floats.Norm(b, 2), math.Inf(1)
	for {
		var rho, square float64
		for i, v := range r {
			rho, square = rho+v*v*inverse[i], square+v*v
		}
		if square <= goal*goal {
			return
		}
		beta := rho / before
		for i, v := range r {
			p[i] = v*inverse[i] + beta*p[i]
		}
		a.mulVec(p, q)
		alpha := rho / floats.Dot(p, q)
		floats.AddScaled(x, alpha, p)
		floats.AddScaled(r, -alpha, q)
		before = rho
	}
}
