package bench

import (
	gonumblas "gonum.org/v1/gonum/blas"
	gonumlapack "gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/gonum"

	"github.com/clnum/clnum/internal/dropin"
)

// installedLAPACK returns whichever LAPACK gonum uses now.
func installedLAPACK() gonumlapack.Float64 {
	if use := dropin.InUse.Load(); use != nil {
		return use.LAPACK
	}
	return gonum.Implementation{}
}

// inGonum returns the call on float64 data, one item after another, with the workspace that it asks for.
func (c *lapackCall) inGonum(impl gonumlapack.Float64, d data) func() {
	const unaskedPerRow = 4
	g := &gonumCall{lapackCall: c, impl: impl, work: make([]float64, unaskedPerRow*max(c.M, c.N)), ints: make([]int, min(c.M, c.N))}
	items := make([]gonumOperands, c.Batch)
	for i := range items {
		named := func(name string) []float64 { return values[float64](c.part(d, name, i)) }
		items[i] = gonumOperands{
			named("a"), named("b"), named("tau"), named("values"), named("vectors"), named("u"), named("vt"), values[int32](c.part(d, "pivots", i)),
		}
	}
	call, asks := g.bind()
	if g.gonumOperands, g.lwork = items[0], -1; asks {
		call()
		g.work = make([]float64, max(len(g.work), int(g.work[0])))
	}
	g.lwork = len(g.work)
	return func() {
		for _, g.gonumOperands = range items {
			call()
		}
	}
}

type gonumOperands struct {
	a, b, tau, values, vectors, u, vt []float64
	pivots                            []int32
}

// gonumCall holds the arguments for one item.
type gonumCall struct {
	*lapackCall
	gonumOperands
	impl  gonumlapack.Float64
	work  []float64
	lwork int
	ints  []int
}

// bind returns the call, and whether it takes a workspace query. The judge finds a call that has failed.
func (g *gonumCall) bind() (call func(), asks bool) {
	l, m, n, k := g.impl, g.M, g.N, g.K
	getrf := func() {
		l.Dgetrf(m, n, g.a, n, g.ints)
		for i, row := range g.ints {
			g.pivots[i] = int32(row)
		}
	}
	getrs := func() { l.Dgetrs(g.Trans, n, k, g.a, n, g.widePivots(), g.b, k) }
	potrf := func() { l.Dpotrf(g.Uplo, n, g.a, n) }
	potrs := func() { l.Dpotrs(g.Uplo, n, k, g.a, n, g.b, k) }
	jobz, _ := swapIf(g.Vectors == gonumlapack.SVDNone, gonumlapack.EVCompute, gonumlapack.EVNone)
	if call, ok := map[string]func(){
		"getrf": getrf, "getrs": getrs, "gesv": func() { getrf(); getrs() },
		"potrf": potrf, "potrs": potrs, "posv": func() { potrf(); potrs() },
		"potri": func() { l.Dpotri(g.Uplo, n, g.a, n) },
		"trtrs": func() { l.Dtrtrs(g.Uplo, g.Trans, g.Diag, n, k, g.a, n, g.b, k) },
		"trtri": func() { l.Dtrtri(g.Uplo, g.Diag, n, g.a, n) },
		"gecon": func() { g.number = l.Dgecon(g.Norm, n, g.a, n, g.ANorm, g.work, g.ints) },
		"pocon": func() { g.number = l.Dpocon(g.Uplo, n, g.a, n, g.ANorm, g.work, g.ints) },
		"trcon": func() { g.number = l.Dtrcon(g.Norm, g.Uplo, g.Diag, n, g.a, n, g.work, g.ints) },
		"lange": func() { g.number = l.Dlange(g.Norm, m, n, g.a, n, g.work) },
		"lansy": func() { g.number = l.Dlansy(g.Norm, g.Uplo, n, g.a, n, g.work) },
		"lantr": func() { g.number = l.Dlantr(g.Norm, g.Uplo, g.Diag, m, n, g.a, n, g.work) },
	}[g.Stem]; ok {
		return call, false
	}
	return map[string]func(){
		"getri": func() { l.Dgetri(n, g.a, n, g.widePivots(), g.work, g.lwork) },
		"geqrf": func() { l.Dgeqrf(m, n, g.a, n, g.tau, g.work, g.lwork) },
		"orgqr": func() { l.Dorgqr(m, n, n, g.a, n, g.tau, g.work, g.lwork) },
		"ormqr": func() { l.Dormqr(gonumblas.Left, g.Trans, m, k, n, g.a, n, g.tau, g.b, k, g.work, g.lwork) },
		"gels":  func() { l.Dgels(g.Trans, m, n, k, g.a, n, g.b, k, g.work, g.lwork) },
		"syev": func() {
			l.Dsyev(jobz, g.Uplo, n, g.a, n, g.values, g.work, g.lwork)
			copy(g.vectors, g.a)
		},
		"gesvd": func() {
			l.Dgesvd(g.Vectors, g.Vectors, m, n, g.a, n, g.values, g.u, max(len(g.u)/m, 1), g.vt, n, g.work, g.lwork)
		},
	}[g.Stem], true
}

func (g *gonumCall) widePivots() []int {
	for i, row := range g.pivots {
		g.ints[i] = int(row)
	}
	return g.ints
}
