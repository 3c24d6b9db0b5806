package sparse_test

import (
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
	"github.com/clnum/clnum/sparse"
)

// requireProduct holds a product with n columns, or with a vector if n is 0, to its error bound.
func (m matrix[T]) requireProduct(t *testing.T, d *device.Device, a *sparse.CSR[T], n int, alpha, beta T, in, out devtest.Layout) {
	t.Helper()
	s, multiply, inShape, outShape := d.Stream(), sparse.MulMat[T], []int{m.cols, n}, []int{m.rows, n}
	if n == 0 {
		n, multiply, inShape, outShape = 1, sparse.MulVec[T], inShape[:1], outShape[:1]
	}
	bs, cs := scalars.Gaussian[T](1, m.cols*n), scalars.Gaussian[T](2, m.rows*n)
	want, size, terms := make([]complex128, len(cs)), make([]float64, len(cs)), make([]float64, m.rows)
	for _, e := range m.entries {
		terms[e.Row]++
		for j := range n {
			term := scalars.Wide(alpha) * scalars.Wide(e.Value) * scalars.Wide(bs[e.Col*n+j])
			want[e.Row*n+j] += term
			size[e.Row*n+j] += cmplx.Abs(term)
		}
	}
	old := cs
	if beta == 0 {
		old = nil
	}
	b, c := devtest.NewGuarded(t, s, bs, in, inShape...), devtest.NewGuarded(t, s, old, out, outShape...)
	devtest.RanKernel(t, d, func() error { return multiply(s, alpha, a, b.Array, beta, c.Array) })
	u := kernels.TypeOf[T]().Roundoff()
	if kernels.TypeOf[T]().IsComplex() {
		u *= 3
	}
	if kernels.TypeOf[T]().IsDouble() {
		u *= 2 // The reference rounds as much.
	}
	for i, got := range c.Result(t, s) {
		kept := scalars.Wide(beta) * scalars.Wide(cs[i])
		if err := cmplx.Abs(scalars.Wide(got) - want[i] - kept); math.IsNaN(err) || err > (terms[i/n]+2)*u*(size[i]+cmplx.Abs(kept)) {
			require.Failf(t, "wrong product", "element (%d, %d) of %d×%d is %v, not %v", i/n, i%n, m.rows, n, got, want[i]+kept)
		}
	}
}

// uneven has rows on each side of every chunk's and tile's length, and runs of rows on each side of a tile's height.
func uneven[T sparse.Scalar]() matrix[T] {
	lengths := []int{0, 0, 1, 15, 16, 17, 31, 32, 33, 0, 700, 2, 511, 512, 513, 1023, 1024, 1025, 2048, 3, 8191, 8192, 8193, 0, 17_000}
	for i := range 300 {
		lengths = append(lengths, 600/(1+i*i%601))
	}
	return withLengths[T](17_000, slices.Concat(lengths, make([]int, 4097), slices.Repeat([]int{1}, 513), slices.Repeat([]int{2}, 513), []int{9000})...)
}

func products[T sparse.Scalar](t *testing.T, d *device.Device) {
	alpha, beta := scalars.From[T](1.5-2i), scalars.From[T](-0.5+1i)
	plain, awkward, byColumns := devtest.Layout{}, devtest.Layout{Offset: 1, Gap: 1, Reverse: []int{0}, Conj: true}, devtest.Layout{Order: []int{1, 0}, Pad: 1}
	small := withLengths[T](40, 3, 0, 40, 17, 1, 0)
	for _, m := range []matrix[T]{withLengths[T](0, 0, 0), withLengths[T](5, 0, 0, 0), withLengths[T](1, 1), small, uneven[T]()} {
		a := m.on(t, d.Stream())
		m.requireProduct(t, d, a, 0, 1, 0, plain, plain)
		m.requireProduct(t, d, a, 0, alpha, beta, awkward, awkward)
		m.requireProduct(t, d, a, 2, alpha, beta, byColumns, plain)
		m.requireProduct(t, d, a, 5, alpha, beta, awkward, byColumns)
		m.requireProduct(t, d, a, 33, alpha, 0, plain, plain)

		want := make([]T, min(m.rows, m.cols))
		for _, e := range m.entries {
			if e.Row == e.Col {
				want[e.Row] = e.Value
			}
		}
		diagonal := devtest.NewGuarded[T](t, d.Stream(), nil, awkward, len(want))
		require.NoError(t, a.Diagonal(d.Stream(), diagonal.Array))
		require.Equal(t, want, diagonal.Result(t, d.Stream()))
	}
	a := small.on(t, d.Stream())
	for _, n := range []int{1, 3, 4, 7, 8, 9, 15, 16, 17, 31, 32, 64, 65, 127, 128, 129, 257} {
		small.requireProduct(t, d, a, n, alpha, beta, devtest.Layout{Offset: 1, Pad: 1, Conj: true}, awkward)
	}
}

func eachVariant[T sparse.Scalar](t *testing.T, test func(*testing.T, *device.Device)) {
	typ := kernels.TypeOf[T]()
	t.Run(typ.String(), func(t *testing.T) {
		devtest.Variants(t, kernels.Sparse, typ, func(t *testing.T, d *device.Device, variant string) {
			test(t, d)
			require.Equal(t, variant, devtest.LastVariant(d.Stream()))
		})
	})
}

func TestProductsKeepTheirBound(t *testing.T) {
	eachVariant[float64](t, products[float64])
	eachVariant[complex64](t, products[complex64])
}

func TestProductsFitASmallGPU(t *testing.T) {
	d := devtest.OpenCL(t, devtest.Pose(func(t *kernels.Target) {
		devtest.SmallGPU(t)
		t.MaxGroup, t.LocalMemory = 64, 16<<10
	}))
	products[complex128](t, d)
	require.Equal(t, kernels.Portable, devtest.LastVariant(d.Stream()))
}

func TestOnlyStoredEntriesMeetNaN(t *testing.T) {
	eachVariant[float64](t, func(t *testing.T, d *device.Device) {
		s, m := d.Stream(), matrix[float64]{rows: 3, cols: 2}
		m.add(0, 0, 0)
		m.add(2, 1, 2)
		y := devtest.Upload(t, s, devtest.NaNs[float64](3))
		require.NoError(t, sparse.MulVec(s, 1, m.on(t, s), devtest.Upload(t, s, []float64{math.Inf(1), 3}), 0, y))
		got := devtest.Download(t, s, y)
		require.True(t, math.IsNaN(got[0]))
		require.Equal(t, []float64{0, 6}, got[1:])
	})
}

func TestInfStaysInItsPart(t *testing.T) {
	eachVariant[complex64](t, func(t *testing.T, d *device.Device) {
		s, inf := d.Stream(), float32(math.Inf(1))
		y := devtest.Upload(t, s, []complex64{complex(inf, 1)})
		require.NoError(t, sparse.MulVec(s, 1, withLengths[complex64](1, 0).on(t, s), devtest.Upload(t, s, []complex64{1}), 2, y))
		require.Equal(t, []complex64{complex(inf, 2)}, devtest.Download(t, s, y))
	})
}

func TestZeroAlphaOnlyScales(t *testing.T) {
	hostAndDevice(t, func(t *testing.T, d *device.Device) {
		s := d.Stream()
		a, x, y := withLengths[float64](2, 2, 1).on(t, s), devtest.Upload(t, s, devtest.NaNs[float64](2)), devtest.Upload(t, s, []float64{1, 2})
		require.NoError(t, sparse.MulVec(s, 0, a, x, 3, y))
		require.Equal(t, []float64{3, 6}, devtest.Download(t, s, y))
		require.NoError(t, sparse.MulVec(s, 0, a, y, 0, x))
		require.Equal(t, []float64{0, 0}, devtest.Download(t, s, x))
	})
}

func TestVeryLongRowIsSharedAndRepeats(t *testing.T) {
	eachVariant[float64](t, func(t *testing.T, d *device.Device) {
		const n = 140_000 // More pieces than a work-group has items.
		s, m := d.Stream(), withLengths[float64](n, 1, n)
		a := m.on(t, s)
		m.requireProduct(t, d, a, 0, 1, 1, devtest.Layout{}, devtest.Layout{})
		x, y := devtest.Upload(t, s, []float64{0.1}).Broadcast(n), devtest.Upload(t, s, make([]float64, 4), 2, 2)
		require.NoError(t, sparse.MulVec(s, 1, a, x, 0, y.Index(0, 0)))
		require.NoError(t, sparse.MulVec(s, 1, a, x, 0, y.Index(0, 1)))
		got := devtest.Download(t, s, y)
		require.Equal(t, got[:2], got[2:])
	})
}

func TestRefusedProductsChangeNothing(t *testing.T) {
	hostAndDevice(t, func(t *testing.T, d *device.Device) {
		s, m := d.Stream(), withLengths[float64](3, 1, 2)
		a, closed, foreign := m.on(t, s), m.on(t, s), m.on(t, devtest.Open(t, device.Select("host")).Stream())
		require.NoError(t, closed.Close())
		x, y := devtest.Upload(t, s, []float64{1, 2, 3}), devtest.Upload(t, s, []float64{4, 5})
		for text, err := range map[string]error{
			"sparse.MulVec: wrong shape: a is [2 3], x is [2] and y is [3]": sparse.MulVec(s, 1, a, y, 0, x),
			"they must be m×k, k and m":                                     sparse.MulVec(s, 1, a, x.Reshape(3, 1), 0, y.Reshape(2, 1)),
			"sparse.MulMat: wrong shape: a is [2 3], b is [3] and c is [2]": sparse.MulMat(s, 1, a, x, 0, y),
			"b is [3 2] and c is [2 1]":                                     sparse.MulMat(s, 1, a, x.Broadcast(2, 3).T(), 0, y.Reshape(2, 1)),
			"y: it shares elements with x":                                  sparse.MulVec(s, 1, a, x, 0, x.Slice(0, 1, 3)),
			"y: it shares elements with a":                                  sparse.MulVec(s, 1, a, x, 0, a.Values().Slice(0, 0, 2)),
			"MulVec: y: ":                                                   sparse.MulVec(s, 1, a, x, 0, y.Slice(0, 0, 1).Broadcast(2)),
			"x: the array is the zero value":                                sparse.MulVec(s, 1, a, device.Array[float64]{}, 0, y),
			"a: the matrix is nil":                                          sparse.MulVec(s, 1, nil, x, 0, y),
			"a: the array is the zero value":                                sparse.MulVec(s, 1, new(sparse.CSR[float64]), x, 0, y),
			"a: the array: use after close":                                 sparse.MulVec(s, 1, closed, x, 0, y),
			"a: the array belongs to another device":                        sparse.MulVec(s, 1, foreign, x, 0, y),
			"the stream is nil":                                             sparse.MulVec(nil, 1, a, x, 0, y),
			"d must be [2]":                                                 a.Diagonal(s, x),
		} {
			require.ErrorContains(t, err, text)
		}
		require.Equal(t, []float64{1, 2, 3}, devtest.Download(t, s, x))
		require.Equal(t, []float64{4, 5}, devtest.Download(t, s, y))
	})
}
