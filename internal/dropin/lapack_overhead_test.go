package dropin

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/scalars"
)

// matCalls returns each way in which mat reaches LAPACK, on matrices of order n.
func matCalls(n int) map[string]func() {
	gaussian := func(rows, cols int) *mat.Dense {
		return mat.NewDense(rows, cols, scalars.Gaussian[float64](1, rows*cols))
	}
	a, tall, wide, b := gaussian(n, n), gaussian(4*n, n), gaussian(n, 4*n), gaussian(4*n, 1)
	short := b.Slice(0, n, 0, 1)
	var spd mat.SymDense
	var lu mat.LU
	var qr mat.QR
	var cholesky mat.Cholesky
	spd.SymOuterK(1, wide)
	lu.Factorize(a)
	qr.Factorize(a)
	cholesky.Factorize(&spd)
	return map[string]func(){
		"Solve":          func() { _ = new(mat.Dense).Solve(a, short) },
		"SolveTall":      func() { _ = new(mat.Dense).Solve(tall, b) },
		"SolveWide":      func() { _ = new(mat.Dense).Solve(wide, short) },
		"Inverse":        func() { _ = new(mat.Dense).Inverse(a) },
		"LUSolveOne":     func() { _ = lu.SolveTo(new(mat.Dense), false, short) },
		"LUSolveMany":    func() { _ = lu.SolveTo(new(mat.Dense), false, a) },
		"Cholesky":       func() { new(mat.Cholesky).Factorize(&spd) },
		"CholeskyInvert": func() { _ = cholesky.InverseTo(new(mat.SymDense)) },
		"QR":             func() { new(mat.QR).Factorize(a) },
		"QRSolveOne":     func() { _ = qr.SolveTo(new(mat.Dense), false, short) },
		"Eigenvalues":    func() { new(mat.EigenSym).Factorize(&spd, false) },
		"Eigenvectors":   func() { new(mat.EigenSym).Factorize(&spd, true) },
		"SingularValues": func() { new(mat.SVD).Factorize(a, mat.SVDNone) },
		"SVD":            func() { new(mat.SVD).Factorize(a, mat.SVDThin) },
		"Norm":           func() { a.Norm(1) },
	}
}

// BenchmarkMatAgainstGonum is [BenchmarkAgainstGonum] for mat, with both the BLAS and the LAPACK installed.
func BenchmarkMatAgainstGonum(b *testing.B) {
	d := devtest.Open(b)
	under := func(l lapack.Float64, bl blas.Float64, call func()) func() {
		return func() {
			lapack64.Use(l)
			blas64.Use(bl)
			call()
		}
	}
	restore := under(gonumLAPACK, native{}, func() {})
	l, bl := NewLAPACK(d, Auto), NewBLAS(d, Auto)
	for _, n := range []int{1, 2, 3, 4, 8, 16, 32, 48, 64, 96, 128, 160, 192, 256, 320, 384, 512} {
		calls := matCalls(n)
		for _, name := range slices.Sorted(maps.Keys(calls)) {
			b.Run(fmt.Sprintf("%s/%d", name, n), func(b *testing.B) {
				defer restore()
				launches := d.Stats().Launches
				report(b, newRace(under(gonumLAPACK, native{}, calls[name]), under(l, bl, calls[name])))
				b.ReportMetric(float64(min(d.Stats().Launches-launches, 1)), "offloaded")
			})
		}
	}
}
