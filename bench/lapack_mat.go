package bench

import (
	gonumlapack "gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/mat"

	"github.com/clnum/clnum/kernels"
)

func describeMat(r lapackRoutine) func(spec) (*problem, error) {
	return func(s spec) (*problem, error) {
		c, err := newLAPACKCall(r, kernels.Float64, s)
		if err != nil {
			return nil, err
		}
		p := c.problem()
		var collect func()
		p.gonum = func(d data) func() {
			call := c.inMat(d)
			return func() { collect = call() }
		}
		p.collect = func(data) {
			if collect != nil {
				collect()
			}
			collect = nil // It holds the factors.
		}
		return p, nil
	}
}

// inMat returns the code that a user of gonum writes. That in turn returns what takes any results from the
// factorisation. The judge finds a call that has failed, so errors are dropped.
func (c *lapackCall) inMat(d data) func() (collect func()) {
	dense := func(name string) *mat.Dense {
		if shape := c.shape(name); c.part(d, name, 0) != nil {
			return mat.NewDense(shape[0], shape[1], values[float64](c.part(d, name, 0)))
		}
		return nil
	}
	a, b, x, spectrum := dense("a"), dense("b"), dense("x"), values[float64](c.part(d, "values", 0))
	symmetric := func() mat.Symmetric { return mat.NewSymDense(c.N, a.RawMatrix().Data) }
	wanted := c.Vectors != gonumlapack.SVDNone
	kind := map[gonumlapack.SVDJob]mat.SVDKind{gonumlapack.SVDStore: mat.SVDThin, gonumlapack.SVDAll: mat.SVDFull}[c.Vectors]
	return map[string]func() func(){
		"solve": func() func() {
			_ = x.Solve(a, b)
			return nil
		},
		"inverse": func() func() {
			_ = x.Inverse(a)
			return nil
		},
		"lu": factorising[mat.LU](a, b, x), "qr": factorising[mat.QR](a, b, x), "lq": factorising[mat.LQ](a, b, x),
		"cholesky": func() func() {
			var f mat.Cholesky
			if !f.Factorize(symmetric()) {
				return nil
			}
			return func() { _ = f.SolveTo(x, b) }
		},
		"eigensym": func() func() {
			var f mat.EigenSym
			if !f.Factorize(symmetric(), wanted) {
				return nil
			}
			return func() {
				if f.Values(spectrum); wanted {
					f.VectorsTo(dense("vectors"))
				}
			}
		},
		"svd": func() func() {
			var f mat.SVD
			if !f.Factorize(a, kind) {
				return nil
			}
			return func() {
				if f.Values(spectrum); wanted {
					var v mat.Dense
					f.UTo(dense("u"))
					f.VTo(&v)
					dense("vt").Copy(v.T())
				}
			}
		},
	}[c.Stem]
}

func factorising[F any, P interface {
	*F
	mat.SolveToer
	Factorize(mat.Matrix)
}](a, b, x *mat.Dense) func() func() {
	return func() func() {
		f := P(new(F))
		f.Factorize(a)
		return func() { _ = f.SolveTo(x, false, b) }
	}
}
