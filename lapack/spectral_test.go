package lapack_test

import (
	"errors"
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/kernels"
	"github.com/clnum/clnum/lapack"
)

// spectralTypes is [bothTypes] for the variants of [kernels.Spectral]. A rig's parameters are that family's.
func spectralTypes(t *testing.T, single func(*rig[float32]), double func(*rig[float64])) {
	t.Helper()
	onSpectralVariants(t, single)
	onSpectralVariants(t, double)
}

func onSpectralVariants[T lapack.Float](t *testing.T, test func(*rig[T])) {
	t.Helper()
	typ := kernels.TypeOf[T]()
	t.Run(typ.String(), func(t *testing.T) {
		devtest.Variants(t, kernels.Spectral, typ, func(t *testing.T, d *device.Device, variant string) {
			r := newRig[T](t, d, variant)
			if variant != "host" {
				choices := must(devtest.Engine(d).Choices(kernels.Spectral, typ))
				require.Equal(t, variant, choices[0].Variant)
				r.params = choices[0].Params
				r.params["columns"] = r.params["PANEL"] / 2
			}
			test(r)
		})
	})
}

// spectralSizes are on both sides of each block size, with room for the row that a reduction or a merge adds or drops.
func (r *rig[T]) spectralSizes() []int {
	sizes := r.sizes("columns", "PANEL", "small", "ITEMS")
	for _, n := range sizes {
		sizes = append(sizes, n+1)
	}
	slices.Sort(sizes)
	return slices.DeleteFunc(slices.Compact(sizes), func(n int) bool { return n == 0 })
}

// output returns a matrix of NaN, or the zero Array if it would be empty.
func (r *rig[T]) output(m, n int) placed[T] {
	if m*n == 0 {
		return placed[T]{}
	}
	return r.place(mat.NewDense(m, n, devtest.NaNs[float64](m*n)))
}

// wanted is [placed.dense], but nil for the zero Array.
func (p placed[T]) wanted() *mat.Dense {
	if p.r == nil {
		return nil
	}
	return p.dense()
}

// decompose requires that a call succeeds by kernels, leaves its input as it was, and keeps no memory.
func (r *rig[T]) decompose(a *mat.Dense, call func(a device.Array[T]) error) {
	r.Helper()
	in, d := r.place(a), r.s.Device()
	before := d.Stats().LiveBytes
	devtest.RanKernel(r, d, func() error { return call(in.Array) })
	require.LessOrEqual(r, d.Stats().LiveBytes, before, "scratch memory was kept")
	r.same("the input", a, in.dense())
}

func (r *rig[T]) orthonormalColumns(what string, q mat.Matrix) {
	r.Helper()
	m, n := q.Dims()
	r.within("the orthogonality of "+what, product(q.T(), q), identity(n, n), float64(m))
}

// spans requires that A·Aᵀ = Q·diag(values)²·Qᵀ for an orthonormal Q.
func (r *rig[T]) spans(what string, a, q mat.Matrix, values []float64) {
	r.Helper()
	m, n := a.Dims()
	scaled, gram := timesValues(q, values), product(a, a.T())
	r.within("the residual of "+what, product(scaled, scaled.T()), gram, float64(max(m, n)), oneNorm(gram))
	r.orthonormalColumns(what, q)
}

// timesValues returns the first columns of q, each times a value.
func timesValues(q mat.Matrix, values []float64) *mat.Dense {
	m, _ := q.Dims()
	return mapped(mat.NewDense(m, len(values), nil), func(i, j int, _ float64) float64 { return q.At(i, j) * values[j] })
}

// sameValues compares values that were found with and without vectors. On an OpenCL device they have the same bits.
func (r *rig[T]) sameValues(with, without []float64) {
	r.Helper()
	want, got := mat.NewVecDense(len(with), with), mat.NewVecDense(len(without), without)
	if r.variant == "host" {
		r.within("the values alone", got, want, float64(len(with)), oneNorm(want))
	} else {
		r.same("the values alone", want, got)
	}
}

// decompositions are both routines, with one square matrix of vectors.
func decompositions[T lapack.Float](s *device.Stream) map[string]func(a, values, z device.Array[T]) error {
	return map[string]func(a, values, z device.Array[T]) error{
		"Syev":  func(a, values, z device.Array[T]) error { return lapack.Syev(s, lapack.Lower, a, values, z) },
		"Gesvd": func(a, values, z device.Array[T]) error { return lapack.Gesvd(s, a, values, z, device.Array[T]{}) },
	}
}

func TestSpectralBatchSkipsMatricesThatAreNotFinite(t *testing.T) {
	spectralTypes(t, testSpectralBatch, testSpectralBatch)
}

func testSpectralBatch[T lapack.Float](r *rig[T]) {
	const n = 5
	bad, matrices := map[int]float64{1: math.NaN(), 2: math.Inf(1), 5: math.Inf(-1)}, make([]mat.Matrix, 6)
	for i := range matrices {
		a := symmetrised(lapack.Lower, shifted(sample[T](gaussianKind, uint64(i), n, n), 10*i))
		if x, ok := bad[i]; ok {
			a.Set(n-1, i%n, x)
		}
		matrices[i] = a
	}
	batch := r.guard(narrowed[T](matrices...), devtest.Layout{Order: []int{1, 0, 2, 3}}, 2, 3, n, n)
	for name, decompose := range decompositions[T](r.s) {
		values, z := r.guard(nil, devtest.Layout{}, 2, 3, n), r.guard(nil, devtest.Layout{}, 2, 3, n, n)
		err := decompose(batch.Array, values.Array, z.Array)
		var failed *lapack.ConvergenceError
		require.ErrorAs(r, err, &failed)
		require.Equal(r, &lapack.ConvergenceError{Matrix: 1, NonFinite: true, All: []int{1, 2, 5}}, failed)
		require.EqualError(r, err, "lapack."+name+": matrix 1 cannot be decomposed: it holds a NaN or Inf (3 matrices of the batch failed)")

		allValues, allVectors := values.dense(), z.dense()
		for i, a := range matrices {
			r.describe("%s, matrix %d", name, i)
			values, z := allValues.RawRowView(i), mat.DenseCopyOf(allVectors.Slice(i*n, i*n+n, 0, n))
			if _, ok := bad[i]; !ok {
				r.spans("Z", a, z, values)
				continue
			}
			written := func(x float64) bool { return !math.IsNaN(x) }
			require.False(r, slices.ContainsFunc(slices.Concat(values, z.RawMatrix().Data), written), "%s was written", r.about)
		}
	}
}

func TestSpectralRefusals(t *testing.T) {
	s := devtest.Open(t, device.Select("host")).Stream()
	array := func(shape ...int) device.Array[float32] { return must(device.New[float32](s, shape...)) }
	var none device.Array[float32]
	a, closed := array(3, 3), array(3, 3)
	require.NoError(t, closed.Close())
	for want, err := range map[string]error{
		"lapack.Syev: uplo: 'x' is not Upper or Lower":  lapack.Syev(s, 'x', a, array(3), none),
		"a is [3 2] and values is [3]: they must be":    lapack.Syev(s, lapack.Lower, array(3, 2), array(3), none),
		"and vectors is [3 2]: they must be":            lapack.Syev(s, lapack.Lower, a, array(3), array(3, 2)),
		"vectors: it shares elements with a":            lapack.Syev(s, lapack.Lower, a, array(3), a),
		"lapack.Syev: values:":                          lapack.Syev(s, lapack.Lower, a, none, none),
		"lapack.Syev: vectors:":                         lapack.Syev(s, lapack.Lower, a, array(3), closed),
		"values must have min(m, n) elements":           lapack.Gesvd(s, array(4, 2), array(4), none, none),
		"u is [4 3]: u must be m×k or m×m":              lapack.Gesvd(s, array(4, 2), array(2), array(4, 3), none),
		"vt is [3 4]: u must be m×k or m×m, and vt k×n": lapack.Gesvd(s, array(2, 4), array(2), none, array(3, 4)),
		"vt is [4 4]: they must be":                     lapack.Gesvd(s, array(4, 2), array(2), none, array(4, 4)),
		"lapack.Gesvd: u:":                              lapack.Gesvd(s, a, array(3), array(3, 3).Slice(0, 0, 4), none),
		"lapack.Gesvd: a:":                              lapack.Gesvd(s, none, array(3), none, none),
	} {
		require.ErrorContains(t, err, want)
	}
}

func TestSpectralEmptyMatrices(t *testing.T) {
	onSpectralVariants(t, func(r *rig[float32]) {
		array := func(shape ...int) device.Array[float32] { return must(device.New[float32](r.s, shape...)) }
		require.NoError(r, lapack.Syev(r.s, lapack.Upper, array(0, 0), array(0), array(0, 0)))
		require.NoError(r, lapack.Syev(r.s, lapack.Upper, array(0, 2, 2), array(0, 2), array(0, 2, 2)))
		require.NoError(r, lapack.Gesvd(r.s, array(3, 0), array(0), array(3, 0), array(0, 0)))
		vt := r.output(3, 3)
		require.NoError(r, lapack.Gesvd(r.s, array(0, 3), array(0), array(0, 0), vt.Array))
		r.same("a full Vᵀ", identity(3, 3), vt.dense())
	})
}

func TestSpectralValuesOfADiagonalMatrixAreExact(t *testing.T) {
	spectralTypes(t, testExactOnDiagonals, testExactOnDiagonals)
}

func testExactOnDiagonals[T lapack.Float](r *rig[T]) {
	a := mat.DenseCopyOf(mat.NewDiagDense(6, []float64{3, 0, -0x1p-70, 3, -7, 0x1p-40}))
	eigenvalues, _ := r.syev(lapack.Upper, a, 0)
	require.Equal(r, []float64{-7, -0x1p-70, 0, 0x1p-40, 3, 3}, eigenvalues)
	singular, _, _ := r.gesvd(a, 0, 0)
	require.Equal(r, []float64{7, 3, 3, 0x1p-40, 0x1p-70, 0}, singular)
}

func TestSpectralAtTheEndsOfTheRange(t *testing.T) {
	spectralTypes(t, func(r *rig[float32]) { testAtTheEnds(r, -149, 125) }, func(r *rig[float64]) { testAtTheEnds(r, -1074, 1021) })
}

// The values are ±5 times a power of two, which is exact even among the subnormal numbers.
func testAtTheEnds[T lapack.Float](r *rig[T], exponents ...int) {
	for _, e := range exponents {
		r.describe("a matrix times 2^%d", e)
		a := shifted(mat.NewDense(2, 2, []float64{3, 4, 4, -3}), e)
		eigenvalues, z := r.syev(lapack.Upper, a, 2)
		singular, u, _ := r.gesvd(a, 2, 0)
		r.within("the values", shifted(mat.NewDense(1, 4, append(eigenvalues, singular...)), -e), mat.NewDense(1, 4, []float64{-5, 5, 5, 5}), 5)
		r.orthonormalColumns("Z", z)
		r.orthonormalColumns("U", u)
	}
}

// Large enough for gonum to work in blocks, these have a short second reflector between long ones. See spectral_host.go.
func TestSpectralOnReflectorsOfUnevenLength(t *testing.T) {
	const n = 170
	uneven := func(m, top int) *mat.Dense {
		return mapped(gaussian(0, m, n), func(i, j int, x float64) float64 {
			switch {
			case j == 0 && (i == top || i == n-1), j == 1 && (i == top+1 || i == top+2):
				return 1
			case j < 2 || i == 0 || j == n-1 && top == 1:
				return 0
			}
			return x
		})
	}
	onSpectralVariants(t, func(r *rig[float64]) {
		r.describe("uneven reflectors")
		r.checkGesvd(uneven(2*n, 0), false)
		r.checkSyev(lapack.Lower, symmetrised(lapack.Lower, uneven(n, 1)))
	})
}

func TestSpectralResultsRepeatAcrossStreams(t *testing.T) {
	onSpectralVariants(t, func(r *rig[float64]) {
		const n = 40
		a := r.place(definite(1, n, 1e-3))
		for name := range decompositions[float64](r.s) {
			var all sync.WaitGroup
			var errs [3]error
			var vectors [3]placed[float64]
			for i := range errs {
				s, values, z := must(r.s.Device().NewStream()), r.vector(n), r.guard(nil, devtest.Layout{}, n, n)
				vectors[i] = z
				all.Go(func() {
					errs[i] = errors.Join(decompositions[float64](s)[name](a.Array, values.Array, z.Array), s.Close())
				})
			}
			all.Wait()
			require.NoError(r, errors.Join(errs[:]...))
			r.describe("%s", name)
			r.same("the second vectors", vectors[0].dense(), vectors[1].dense())
			r.same("the third vectors", vectors[0].dense(), vectors[2].dense())
		}
	})
}

// There is room for the reduction, and not for the vectors.
func TestSpectralWithoutRoomIsAnError(t *testing.T) {
	const n = 200
	d := devtest.OpenCL(t, devtest.Pose(func(t *kernels.Target) { t.Memory, t.MaxAlloc = 1<<20, 1<<20 }))
	s := d.Stream()
	a := devtest.Upload(t, s, narrowed[float32](definite(1, n, 0.1)), n, n)
	values, z := must(device.New[float32](s, n)), must(device.New[float32](s, n, n))
	for name, decompose := range decompositions[float32](s) {
		before := d.Stats().LiveBytes
		require.ErrorIs(t, decompose(a, values, z), device.ErrOutOfMemory, name)
		require.Equal(t, before, d.Stats().LiveBytes, name)
		require.NoError(t, decompose(a, values, device.Array[float32]{}), name)
	}
}
