package clnum_test

import (
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/cblas128"
	"gonum.org/v1/gonum/blas/cblas64"
	"gonum.org/v1/gonum/mat"

	"github.com/clnum/clnum"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/scalars"
)

// onDevice runs a subtest on each device that has float64, and requires that it launches kernels.
func onDevice(t *testing.T, test func(*testing.T, *device.Device)) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		if !d.Info().Float64 {
			t.Skip("the device has no float64")
		}
		devtest.RanKernel(t, d, func() error {
			test(t, d)
			return nil
		})
	})
}

// skipIfPosing spares a CPU that poses as a GPU a long test, which takes it ten times longer still.
func skipIfPosing(t *testing.T) {
	if strings.HasSuffix(t.Name(), "-as-gpu") {
		t.Skip("too slow on a CPU that poses as a GPU")
	}
}

func gaussian(seed uint64, rows, cols int) *mat.Dense {
	return mat.NewDense(rows, cols, scalars.Gaussian[float64](seed, rows*cols))
}

func TestDenseMul(t *testing.T) {
	a, b := gaussian(1, 300, 700).Slice(3, 290, 5, 690).T(), gaussian(2, 287, 640)
	var want mat.Dense
	want.Mul(a, b)
	onDevice(t, func(t *testing.T, d *device.Device) {
		defer clnum.Use(d, clnum.Offload(clnum.Always))()
		var got, again mat.Dense
		got.Mul(a, b)
		again.Mul(a, b)
		require.True(t, mat.EqualApprox(&want, &got, 1e-11))
		require.True(t, mat.Equal(&got, &again))
	})
}

// LAPACK passes parts of one matrix as input and output, and is large enough here to work in blocks.
func TestMatOnTheDevice(t *testing.T) {
	const large, small = 150, 20
	a, b := gaussian(1, large, large), gaussian(2, large, 3)
	var spd mat.SymDense
	spd.SymOuterK(1, gaussian(3, large, 2*large))
	band := mat.NewSymBandDense(large, 40, nil)
	for i := range large {
		for j := i; j < min(i+41, large); j++ {
			band.SetSymBand(i, j, 1/float64(1+(j-i)*(j-i)))
		}
	}
	values := func(v []float64) mat.Matrix { return mat.NewVecDense(len(v), v) }
	for name, compute := range map[string]func(t *testing.T, x *mat.Dense){
		"LU":          func(t *testing.T, x *mat.Dense) { require.NoError(t, x.Solve(a, b)) },
		"inverse":     func(t *testing.T, x *mat.Dense) { require.NoError(t, x.Inverse(a)) },
		"QR":          func(t *testing.T, x *mat.Dense) { require.NoError(t, x.Solve(a.Slice(0, large, 0, 140), b)) },
		"LQ":          func(t *testing.T, x *mat.Dense) { require.NoError(t, x.Solve(gaussian(4, large, 170), b)) },
		"exponential": func(_ *testing.T, x *mat.Dense) { x.Exp(gaussian(4, 8, 8)) },
		"mixed product": func(_ *testing.T, x *mat.Dense) {
			x.Product(&spd, mat.NewTriDense(large, mat.Upper, a.RawMatrix().Data), b)
		},
		"Cholesky": func(t *testing.T, x *mat.Dense) {
			var c mat.Cholesky
			require.True(t, c.Factorize(&spd) && c.SymRankOne(&c, 2, b.ColView(0)))
			require.NoError(t, c.SolveTo(x, b))
		},
		"band Cholesky": func(t *testing.T, x *mat.Dense) {
			var c mat.BandCholesky
			require.True(t, c.Factorize(band))
			require.NoError(t, c.SolveTo(x, b))
		},
		"SVD": func(t *testing.T, x *mat.Dense) {
			var svd mat.SVD
			require.True(t, svd.Factorize(a.Slice(0, large, 0, small), mat.SVDThin))
			svd.SolveTo(x, b, small)
		},
		"symmetric eigenvalues": func(t *testing.T, x *mat.Dense) {
			var e mat.EigenSym
			require.True(t, e.Factorize(spd.SliceSym(0, 4*small), true))
			x.CloneFrom(values(e.Values(nil)))
		},
		"eigenvectors": func(t *testing.T, x *mat.Dense) {
			var e mat.Eigen
			var vectors mat.CDense
			require.True(t, e.Factorize(a.Slice(0, small, 0, small), mat.EigenRight))
			e.VectorsTo(&vectors)
			var sizes []float64
			for _, v := range vectors.RawCMatrix().Data {
				sizes = append(sizes, cmplx.Abs(v))
			}
			slices.Sort(sizes) // Rounding may reorder the vectors.
			x.CloneFrom(values(sizes))
		},
	} {
		t.Run(name, func(t *testing.T) {
			var want mat.Dense
			compute(t, &want)
			onDevice(t, func(t *testing.T, d *device.Device) {
				defer clnum.Use(d, clnum.Offload(clnum.Always))()
				var got mat.Dense
				compute(t, &got)
				require.True(t, mat.EqualApprox(&want, &got, 1e-9))
			})
		})
	}
}

// verdicts returns what mat says of a matrix that has some fault, by every way of solving with it.
func verdicts(a *mat.Dense) map[string]error {
	n, _ := a.Dims()
	var x, inverse mat.Dense
	var qr mat.QR
	var lq mat.LQ
	var cholesky mat.Cholesky
	var triangleInverse mat.TriDense
	b, data := gaussian(9, n, 2), a.RawMatrix().Data
	qr.Factorize(a)
	lq.Factorize(a)
	all := map[string]error{
		"Solve": x.Solve(a, b), "Inverse": inverse.Inverse(a), "QR": qr.SolveTo(&x, false, b), "LQ": lq.SolveTo(&x, false, b),
		"InverseTri": triangleInverse.InverseTri(mat.NewTriDense(n, mat.Upper, data)), "Cholesky": mat.ErrNotPSD,
	}
	if cholesky.Factorize(mat.NewSymDense(n, data)) {
		all["Cholesky"] = cholesky.SolveTo(&x, b)
	}
	return all
}

func TestMatReportsWhatGonumReports(t *testing.T) {
	const n, last = 40, 39
	scale := func(a *mat.Dense, factor func(i int) float64) {
		a.Apply(func(i, j int, v float64) float64 { return v * factor(i) * factor(j) }, a)
	}
	for name, spoil := range map[string]func(a *mat.Dense){
		"sound":      func(*mat.Dense) {},
		"zero":       func(a *mat.Dense) { a.Zero() },
		"singular":   func(a *mat.Dense) { scale(a, func(i int) float64 { return min(math.Abs(float64(i-7)), 1) }) },
		"indefinite": func(a *mat.Dense) { a.Set(last, last, -1) },
		"graded":     func(a *mat.Dense) { scale(a, func(i int) float64 { return math.Ldexp(1, -i) }) },
		"overflows":  func(a *mat.Dense) { scale(a, func(i int) float64 { return math.Ldexp(1, 280-14*i) }) },
		"tiny":       func(a *mat.Dense) { a.Scale(1e-300, a) },
		"huge":       func(a *mat.Dense) { a.Scale(1e300, a) },
		"NaN":        func(a *mat.Dense) { a.Set(3, 5, math.NaN()) },
		"Inf":        func(a *mat.Dense) { a.Set(last, last, math.Inf(1)) },
	} {
		t.Run(name, func(t *testing.T) {
			a, factor := new(mat.Dense), gaussian(1, n, 2*n)
			a.Mul(factor, factor.T())
			spoil(a)
			want := verdicts(a)
			onDevice(t, func(t *testing.T, d *device.Device) {
				skipIfPosing(t)
				defer clnum.Use(d, clnum.Offload(clnum.Always))()
				for call, got := range verdicts(a) {
					require.Equal(t, fmt.Sprint(want[call]), fmt.Sprint(got), call) // A condition number has five digits there.
				}
			})
		})
	}
}

// Each side solves with what the other has factorised.
func TestFactorsServeBothSides(t *testing.T) {
	const n = 70
	a, wide, b := gaussian(1, n, n), gaussian(2, n, n+9), gaussian(3, n, 2)
	var spd mat.SymDense
	spd.SymOuterK(1, wide)
	factorise := func() (solve func() []mat.Dense) {
		var lu mat.LU
		var qr mat.QR
		var lq mat.LQ
		var cholesky mat.Cholesky
		lu.Factorize(a)
		qr.Factorize(wide.T())
		lq.Factorize(wide)
		require.True(t, cholesky.Factorize(&spd))
		return func() []mat.Dense {
			x := make([]mat.Dense, 6)
			require.NoError(t, errors.Join(lu.SolveTo(&x[0], true, b), qr.SolveTo(&x[1], true, b), lq.SolveTo(&x[2], false, b), cholesky.SolveTo(&x[3], b)))
			qr.QTo(&x[4])
			lq.QTo(&x[5])
			return x
		}
	}
	want := factorise()()
	onDevice(t, func(t *testing.T, d *device.Device) {
		skipIfPosing(t)
		gonums := factorise()
		undo := clnum.Use(d, clnum.Offload(clnum.Always))
		defer undo()
		ours, got := factorise(), gonums()
		undo()
		for i, x := range slices.Concat(got, ours()) {
			require.True(t, mat.EqualApprox(&want[i%len(want)], &x, 1e-9), i)
		}
	})
}

// gonum's own blocked routines give residuals near 1 on these.
func TestLeastSquaresWithDummyVariables(t *testing.T) {
	const rows, groups = 600, 200
	a, x := mat.NewDense(rows, groups, nil), gaussian(1, groups, 2)
	for i := range rows {
		a.Set(i, (rows-1-i)*7%groups, 1)
	}
	var b mat.Dense
	b.Mul(a, x)
	onDevice(t, func(t *testing.T, d *device.Device) {
		skipIfPosing(t)
		defer clnum.Use(d, clnum.Offload(clnum.Always))()
		var qr mat.QR
		var lq mat.LQ
		var byQR, byLQ, q, r, product mat.Dense
		qr.Factorize(a)
		lq.Factorize(a.T())
		require.NoError(t, errors.Join(qr.SolveTo(&byQR, false, &b), lq.SolveTo(&byLQ, true, &b)))
		require.True(t, mat.EqualApprox(x, &byQR, 1e-12) && mat.EqualApprox(x, &byLQ, 1e-12))
		qr.QTo(&q)
		qr.RTo(&r)
		product.Mul(&q, &r)
		require.True(t, mat.EqualApprox(a, &product, 1e-12))
		lq.QTo(&q)
		product.Mul(q.T(), &r)
		require.True(t, mat.EqualApprox(a, &product, 1e-12))
	})
}

func TestUndoRestoresTheEarlierLAPACK(t *testing.T) {
	d := devtest.OpenCL(t)
	if !d.Info().Float64 {
		t.Skip("the device has no float64")
	}
	offloads := func() bool {
		before := d.Stats().BytesUp
		require.InDelta(t, 2.0, mat.NewDense(1, 1, []float64{-2}).Norm(1), 0)
		return d.Stats().BytesUp > before
	}
	undoOuter := clnum.Use(d, clnum.Offload(clnum.Always))
	defer undoOuter()
	undoInner := clnum.Use(d, clnum.Offload(clnum.Never))
	require.False(t, offloads())
	undoInner()
	require.True(t, offloads())
	undoOuter()
	require.False(t, offloads())
}

func TestModeIsReadWhenTheAdapterIsMade(t *testing.T) {
	d := devtest.OpenCL(t)
	launches := func(variable string, opts ...clnum.Option) bool {
		t.Setenv("CLNUM_OFFLOAD", variable)
		impl := clnum.BLAS(d, opts...)
		t.Setenv("CLNUM_OFFLOAD", "never")
		before, c := d.Stats().Launches, []float32{0}
		impl.Sgemm('N', 'N', 1, 1, 1, 1, []float32{2}, 1, []float32{3}, 1, 0, c, 1)
		require.Equal(t, []float32{6}, c)
		return d.Stats().Launches > before
	}
	require.False(t, launches(""))
	require.True(t, launches("always"))
	require.False(t, launches("always", clnum.Offload(clnum.Never)))
}

func TestUndoRestoresWhatCameBefore(t *testing.T) {
	installed := func() [4]any {
		return [4]any{blas32.Implementation(), blas64.Implementation(), cblas64.Implementation(), cblas128.Implementation()}
	}
	d, original := devtest.Open(t, device.Select("host")), installed()
	undoOuter := clnum.Use(d)
	outer := installed()
	for i := range outer {
		require.NotEqual(t, original[i], outer[i])
	}
	undoInner := clnum.Use(d)
	require.False(t, outer == installed())
	undoInner()
	require.True(t, outer == installed())
	undoOuter()
	undoInner() // A second call changes nothing.
	require.Equal(t, original, installed())
}

func TestNilDeviceIsReportedAtOnce(t *testing.T) {
	require.PanicsWithValue(t, "clnum: the device is nil; check the error of device.Open", func() { clnum.Use(nil) })
}
