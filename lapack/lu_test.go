package lapack_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/lapack/gonum"
	"gonum.org/v1/gonum/mat"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/lapack"
)

// checkLU requires that the factors give A back, and that no multiplier is above 1.
func (r *rig[T]) checkLU(a, factors mat.Matrix, pivots []int32) {
	r.Helper()
	m, n := a.Dims()
	all, k := mat.DenseCopyOf(factors), min(m, n)
	l, u := triangleOf(lapack.Lower, lapack.Unit, all.Slice(0, m, 0, k), 0), triangleOf(lapack.Upper, lapack.NonUnit, all.Slice(0, k, 0, n), 0)
	require.LessOrEqual(r, max(mat.Max(l), -mat.Min(l)), 1.0, r.about)
	permuted := mat.DenseCopyOf(a)
	for i, p := range pivots {
		require.True(r, i <= int(p) && int(p) < m, "pivot %d of %s is %d", i, r.about, p)
		row := slices.Clone(permuted.RawRowView(i))
		permuted.SetRow(i, permuted.RawRowView(int(p)))
		permuted.SetRow(int(p), row)
	}
	r.within("L·U", product(l, u), permuted, float64(n), oneNorm(a))
}

// eachShape calls test with Gaussian matrices at the edges of every block, and with every kind at a few sizes.
func (r *rig[T]) eachShape(test func(k kind, a *mat.Dense)) {
	try := func(k kind, m, n int) {
		r.describe("a %s %d×%d matrix", k.name, m, n)
		test(k, sample[T](k, uint64(m+n), m, n))
	}
	for _, n := range r.sizes("WIDE", "SMALL", "block") {
		try(gaussianKind, n, n)
		try(gaussianKind, n, n+r.params["WIDE"]+2)
	}
	for _, m := range r.tallSizes() {
		try(gaussianKind, m, r.params["WIDE"]+3)
	}
	try(gaussianKind, 300, 1)
	try(gaussianKind, 9000, 3)
	if info := r.s.Device().Info(); info.Kind == device.GPU { // Only the second panel has a work-item for each row.
		try(gaussianKind, info.ComputeUnits/2*r.params["ITEMS"]+4, r.params["WIDE"]+3)
	}
	n := r.middling()
	for _, k := range generalKinds {
		try(k, 13, 13)
		try(k, n, n)
		try(k, 19, n)
		try(k, r.tallSizes()[len(r.tallSizes())-2], 9)
	}
}

func TestGetrf(t *testing.T) { bothTypes(t, testGetrf, testGetrf) }

func testGetrf[T lapack.Float](r *rig[T]) {
	r.eachShape(func(k kind, a *mat.Dense) {
		m, n := a.Dims()
		factors, pivots := r.place(a), r.pivots(min(m, n))
		r.run(func() error {
			err := lapack.Getrf(r.s, factors.Array, pivots)
			if singular := new(lapack.SingularError); err != nil && k.name == "rank-deficient" {
				require.ErrorAs(r, err, &singular) // Rounding may leave an exact zero.
				return nil
			}
			return err
		})
		got := devtest.Download(r, r.s, pivots)
		r.checkLU(a, factors.dense(), got)
		if k.name == gaussianKind.name && r.u < 1e-10 {
			require.Equal(r, gonumPivots(a), got, r.about)
		}
	})
}

func TestFactorsOfAnyShape(t *testing.T) {
	onVariants(t, func(r *rig[float32]) {
		shapes := rand.New(rand.NewPCG(6, 0))
		for seed := range uint64(25) {
			m, n := 1+shapes.IntN(300), 1+shapes.IntN(100)
			if seed%3 == 0 {
				m, n = n, m
			}
			r.describe("a %d×%d matrix", m, n)
			a := sample[float32](gaussianKind, seed, m, n)
			lu, pivots := r.place(a), r.pivots(min(m, n))
			r.run(func() error { return lapack.Getrf(r.s, lu.Array, pivots) })
			r.checkLU(a, lu.dense(), devtest.Download(r, r.s, pivots))
			qr, tau := r.geqrf(a)
			r.checkQR(a, qr, tau)
		}
	})
}

func gonumPivots(a mat.Matrix) (pivots []int32) {
	m, n := a.Dims()
	wide := make([]int, min(m, n))
	gonum.Implementation{}.Dgetrf(m, n, mat.DenseCopyOf(a).RawMatrix().Data, n, wide)
	for _, p := range wide {
		pivots = append(pivots, int32(p))
	}
	return pivots
}

func TestGetrfBreaksTiesAsGonumDoes(t *testing.T) { bothTypes(t, testTies, testTies) }

// With elements of ±1 and only a few columns, all arithmetic is exact, and nearly every pivot is a tie.
func testTies[T lapack.Float](r *rig[T]) {
	for _, m := range append(r.tallSizes(), 20) {
		r.describe("%d rows", m)
		a := mapped(gaussian(uint64(m), m, 3), func(i, _ int, x float64) float64 { return math.Copysign(float64(min(3*i/m, 1)), x) })
		pivots := r.pivots(3)
		r.run(func() error { return lapack.Getrf(r.s, r.place(a).Array, pivots) })
		require.Equal(r, gonumPivots(a), devtest.Download(r, r.s, pivots), r.about)
	}
}

func TestSubnormalPivots(t *testing.T) { bothTypes(t, testSubnormalPivots, testSubnormalPivots) }

// A = L·U, with ½ below L's diagonal and 2·unit in all of U's triangle, so every step is exact. unit has no finite inverse.
func testSubnormalPivots[T lapack.Float](r *rig[T]) {
	unit := r.leastNormal() / 4096
	for _, n := range []int{3, r.params["SMALL"] + 1} {
		r.describe("order %d", n)
		want := mapped(identity(n, n), func(i, j int, _ float64) float64 { return []float64{2 * unit, 0.5}[min(max(i-j, 0), 1)] })
		u := triangleOf(lapack.Upper, lapack.NonUnit, want, 0)
		a := product(triangleOf(lapack.Lower, lapack.Unit, want, 0), u)
		x := mapped(gaussian(1, n, 2), func(_, _ int, x float64) float64 { return math.Round(x) })
		factors, pivots, b, bt, bu := r.place(a), r.pivots(n), r.place(product(a, x)), r.place(product(a.T(), x)), r.place(product(u, x))
		r.run(func() error { return lapack.Gesv(r.s, factors.Array, pivots, b.Array) })
		r.run(func() error { return lapack.Getrs(r.s, lapack.Trans, factors.Array, pivots, bt.Array) })
		r.run(func() error { return lapack.Trtrs(r.s, lapack.Upper, lapack.NonUnit, factors.Array, bu.Array) })
		r.same("the factors", want, factors.dense())
		for _, got := range []placed[T]{b, bt, bu} {
			r.same("X", x, got.dense())
		}
	}
}

// eachSquare calls test with the first kind at the edges of the named blocks, and with each kind of full rank at two sizes.
func (r *rig[T]) eachSquare(kinds []kind, names []string, test func(a *mat.Dense)) {
	try := func(k kind, n int) {
		r.describe("a %s matrix of order %d", k.name, n)
		test(sample[T](k, uint64(n), n, n))
	}
	for _, n := range r.sizes(names...) {
		try(kinds[0], n)
	}
	for _, k := range kinds {
		if k.fullRank {
			try(k, 13)
			try(k, r.middling())
		}
	}
}

// widths returns numbers of right sides that take each path: one by one, a few at a time, and past what one launch does.
func (r *rig[T]) widths() []int { return []int{1, 11, r.params["SMALL"] + 1} }

func TestGesvAndGetrs(t *testing.T) { unchained(t, testGesv, testGesv) }

func testGesv[T lapack.Float](r *rig[T]) {
	r.eachSquare(generalKinds, []string{"WIDE", "SMALL"}, func(a *mat.Dense) {
		n, _ := a.Dims()
		for _, columns := range r.widths() {
			b, bt := rightSideFor[T](a, columns), rightSideFor[T](a.T(), columns)
			factors, pivots, x, again, xt := r.place(a), r.pivots(n), r.place(b), r.place(b), r.place(bt)
			r.run(func() error { return lapack.Gesv(r.s, factors.Array, pivots, x.Array) })
			r.run(func() error { return lapack.Getrs(r.s, lapack.NoTrans, factors.Array, pivots, again.Array) })
			r.run(func() error { return lapack.Getrs(r.s, lapack.Trans, factors.Array, pivots, xt.Array) })
			r.checkLU(a, factors.dense(), devtest.Download(r, r.s, pivots))
			r.solves(a, x.dense(), b)
			r.solves(a, again.dense(), b)
			r.solves(a.T(), xt.dense(), bt)
		}
	})
}

// gonum's solves take pivots that Getrf would never give, and so must these.
func TestGetrsTakesAnyRowsAsPivots(t *testing.T) { unchained(t, testAnyPivots, testAnyPivots) }

func testAnyPivots[T lapack.Float](r *rig[T]) {
	for _, n := range []int{7, r.middling()} {
		r.describe("order %d", n)
		b, pivots, wide := rounded[T](gaussian(1, n, 3)), make([]int32, n), make([]int, n)
		for i := range pivots {
			wide[i] = i * i % 5 * (n - 1) / 4
			pivots[i] = int32(wide[i])
		}
		for _, trans := range []lapack.Transpose{lapack.NoTrans, lapack.Trans} {
			x, want := r.place(b), mat.DenseCopyOf(b)
			r.run(func() error {
				return lapack.Getrs(r.s, trans, r.place(identity(n, n)).Array, devtest.Upload(r, r.s, pivots), x.Array)
			})
			gonum.Implementation{}.Dgetrs(trans, n, 3, identity(n, n).RawMatrix().Data, n, wide, want.RawMatrix().Data, 3)
			r.same("X", want, x.dense())
		}
	}
}

func TestGetri(t *testing.T) { unchained(t, testGetri, testGetri) }

func testGetri[T lapack.Float](r *rig[T]) {
	invert := func(a *mat.Dense) {
		n, _ := a.Dims()
		x, pivots := r.place(a), r.pivots(n)
		r.run(func() error { return lapack.Getrf(r.s, x.Array, pivots) })
		r.run(func() error { return lapack.Getri(r.s, x.Array, pivots) })
		r.within("X·A", product(x.dense(), a), identity(n, n), float64(n), oneNorm(a), oneNorm(x.dense()))
	}
	r.eachSquare(generalKinds, []string{"SMALL", "invert"}, invert)
	n := 4*r.params["block"] + 5
	r.describe("two blocks of columns")
	invert(sample[T](gaussianKind, 1, n, n))
}
