package lapack_test

import (
	"errors"
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
	"github.com/clnum/clnum/lapack"
)

func errorOf(_ float64, err error) error { return err }

func TestRefusalsNameTheCauseAndChangeNothing(t *testing.T) {
	onVariants(t, func(r *rig[float32]) {
		s, values := r.s, rounded[float32](gaussian(1, 8, 8))
		all := r.guard(narrowed[float32](values), devtest.Layout{}, 8, 8)
		a, b := all.Slice(0, 0, 3).Slice(1, 0, 3), all.Slice(0, 4, 7).Slice(1, 0, 2)
		tau, pivots := all.Index(0, 7).Slice(0, 0, 3), devtest.Upload(r, s, []int32{0, 1, 2})
		closed := devtest.Upload(r, s, make([]float32, 9), 3, 3)
		require.NoError(r, closed.Close())
		for _, c := range []struct {
			err  error
			want string
		}{
			{lapack.Getrf(nil, a, pivots), "lapack.Getrf: the stream is nil"},
			{lapack.Getrf(s, closed, pivots), "a: the array: use after close"},
			{lapack.Getrf(s, a, device.Array[int32]{}), "pivots: the array is the zero value"},
			{lapack.Getrf(s, b, pivots), "a is [3 2] and pivots is [3]: the vector must have min(m, n) elements, which is 2"},
			{lapack.Getrf(s, tau, pivots), "they must be m×n and k"},
			{lapack.Getrf(s, a.Broadcast(2, 3, 3), pivots.Broadcast(2, 3)), "an output cannot be a broadcast view"},
			{lapack.Gesv(s, a, pivots, b.T()), "b is [2 3]: they must be n×n, n and n×k"},
			{lapack.Gesv(s, a, pivots, a.Index(1, 0)), "a: it shares elements with b"},
			{lapack.Gesv(s, a.Broadcast(1, 3, 3), pivots.Broadcast(1, 3), b), "a must have the same batch axes as b"},
			{lapack.Getrs(s, 'x', a, pivots, b), `trans: 'x' is not NoTrans or Trans`},
			{lapack.Getrs(s, lapack.Trans, a, devtest.Upload(r, s, []int32{0, 3, 2}), b), "pivots: element 1 is 3, and must be from 0 to 2"},
			{lapack.Getri(s, a, devtest.Upload(r, s, []int32{0, 1, -1})), "pivots: element 2 is -1"},
			{lapack.Potrf(s, 'A', a), `uplo: 'A' is not Upper or Lower`},
			{lapack.Potrf(s, lapack.Lower, b), "a is [3 2]: it must be n×n"},
			{lapack.Potrs(s, lapack.Lower, a.Broadcast(2, 3, 3), b), "the batch axes of a must broadcast to those of b"},
			{lapack.Posv(s, lapack.Lower, a, b.Slice(0, 0, 9)), "b: wrong shape: no range [0:9]"},
			{lapack.Potri(s, 0, a), "uplo"},
			{lapack.Trtri(s, lapack.Lower, 'x', a), "diag"},
			{lapack.Trtrs(s, lapack.Lower, lapack.Unit, a, a), "b: it shares elements with a"},
			{lapack.Geqrf(s, b, tau), "min(m, n) elements"},
			{lapack.Geqrf(s, a, a.Index(0, 0)), "a: it shares elements with tau"},
			{lapack.Orgqr(s, b, tau), "k ≤ n ≤ m"},
			{lapack.Orgqr(s, b.T(), tau.Slice(0, 0, 2)), "k ≤ n ≤ m"},
			{lapack.Ormqr(s, 'x', lapack.Trans, a, tau, b), "side"},
			{lapack.Ormqr(s, lapack.Right, lapack.Trans, a, tau, b), "they must be m×n, k and p×m"},
			{lapack.Ormqr(s, lapack.Left, lapack.Trans, b, tau, a), "tau must be no longer than the diagonal of a"},
			{lapack.Gels(s, a.Slice(0, 0, 2), b.Slice(0, 0, 2)), "b must have max(m, n) rows"},
			{errorOf(lapack.Lange(s, 'x', a)), `norm: 'x' is not MaxAbs`},
			{errorOf(lapack.Lange(s, lapack.MaxAbs, a.Broadcast(2, 3, 3))), "it must be one matrix"},
			{errorOf(lapack.Lansy(s, lapack.MaxAbs, lapack.Lower, b)), "n×n"},
			{errorOf(lapack.Lantr(s, lapack.MaxAbs, lapack.Lower, 0, b)), "diag"},
			{errorOf(lapack.Gecon(s, lapack.Frobenius, a, 1)), "is not MaxColumnSum or MaxRowSum"},
			{errorOf(lapack.Pocon(s, lapack.Lower, a, -1)), "anorm: -1 is negative"},
			{errorOf(lapack.Trcon(s, lapack.MaxRowSum, lapack.Lower, lapack.Unit, closed)), "use after close"},
		} {
			assert.ErrorContains(r, c.err, c.want)
		}
		r.same("the arguments", values, all.dense())
		require.Equal(r, []int32{0, 1, 2}, devtest.Download(r, s, pivots))
	})
}

func TestFailuresSayWhere(t *testing.T) {
	all := []lapack.Failure{{Matrix: 2, Index: 5}, {Matrix: 3}}
	require.EqualError(t, &lapack.SingularError{Failure: all[0], All: all[:1]}, "matrix 2 is singular: element 5 of the triangle's diagonal is zero")
	require.EqualError(t, &lapack.IndefiniteError{Failure: all[0], All: all},
		"matrix 2 is not positive definite: pivot 5 is not above zero (2 matrices of the batch failed)")
}

// system is the arguments of every routine, for a square matrix.
type system[T lapack.Float] struct {
	a, b, tau device.Array[T]
	pivots    device.Array[int32]
}

// routines returns a call of each that takes a batch.
func routines[T lapack.Float](s *device.Stream) map[string]func(system[T]) error {
	return map[string]func(system[T]) error{
		"Getrf": func(x system[T]) error { return lapack.Getrf(s, x.a, x.pivots) },
		"Getrs": func(x system[T]) error { return lapack.Getrs(s, lapack.Trans, x.a, x.pivots, x.b) },
		"Gesv":  func(x system[T]) error { return lapack.Gesv(s, x.a, x.pivots, x.b) },
		"Getri": func(x system[T]) error { return lapack.Getri(s, x.a, x.pivots) },
		"Potrf": func(x system[T]) error { return lapack.Potrf(s, lapack.Upper, x.a) },
		"Potrs": func(x system[T]) error { return lapack.Potrs(s, lapack.Upper, x.a, x.b) },
		"Posv":  func(x system[T]) error { return lapack.Posv(s, lapack.Lower, x.a, x.b) },
		"Potri": func(x system[T]) error { return lapack.Potri(s, lapack.Lower, x.a) },
		"Trtrs": func(x system[T]) error { return lapack.Trtrs(s, lapack.Upper, lapack.NonUnit, x.a, x.b) },
		"Trtri": func(x system[T]) error { return lapack.Trtri(s, lapack.Upper, lapack.NonUnit, x.a) },
		"Geqrf": func(x system[T]) error { return lapack.Geqrf(s, x.a, x.tau) },
		"Orgqr": func(x system[T]) error { return lapack.Orgqr(s, x.a, x.tau) },
		"Ormqr": func(x system[T]) error { return lapack.Ormqr(s, lapack.Left, lapack.Trans, x.a, x.tau, x.b) },
		"Gels":  func(x system[T]) error { return lapack.Gels(s, x.a, x.b) },
	}
}

func TestEmptyOperands(t *testing.T) {
	onVariants(t, func(r *rig[float64]) {
		s := r.s
		for _, c := range []struct{ batch, n, columns int }{{0, 3, 2}, {2, 0, 2}, {1, 3, 0}, {1, 70, 0}} {
			for name, call := range routines[float64](s) {
				a := devtest.Upload(r, s, slices.Repeat(identity(70, 70).RawMatrix().Data, 2), 2, 70, 70)
				require.NoError(r, call(system[float64]{
					a: a.Slice(0, 0, c.batch).Slice(1, 0, c.n).Slice(2, 0, c.n), b: must(device.New[float64](s, c.batch, c.n, c.columns)),
					tau: must(device.New[float64](s, c.batch, c.n)), pivots: must(device.New[int32](s, c.batch, c.n)),
				}), "%s of %+v", name, c)
			}
		}
		flat, none := must(device.New[float64](s, 0, 4)), must(device.New[float64](s, 0))
		require.NoError(r, lapack.Getrf(s, flat, must(device.New[int32](s, 0))))
		require.NoError(r, lapack.Geqrf(s, flat.T(), none))
		x := r.vector(4)
		require.NoError(r, lapack.Gels(s, flat, x.Array))
		require.Equal(r, make([]float64, 4), x.Result(r, s))
		require.Zero(r, must(lapack.Lange(s, lapack.Frobenius, flat)))
		require.Equal(r, 1.0, must(lapack.Gecon(s, lapack.MaxRowSum, flat.Slice(1, 0, 0), 0)))
	})
}

// apply runs a routine on a, and returns all that it may have written.
func (r *rig[T]) apply(call func(system[T]) error, a mat.Matrix) ([]T, error) {
	n, _ := a.Dims()
	x, b := r.guard(narrowed[T](a), devtest.Layout{}, n, n), r.guard(narrowed[T](gaussian(1, n, 3)), devtest.Layout{}, n, 3)
	tau, pivots := r.guard(slices.Repeat([]T{1}, n), devtest.Layout{}, n), must(device.New[int32](r.s, n))
	r.Cleanup(func() { _ = pivots.Close() })
	before := r.s.Device().Stats().LiveBytes
	err := call(system[T]{x.Array, b.Array, tau.Array, pivots})
	require.LessOrEqual(r, r.s.Device().Stats().LiveBytes, before, "scratch memory was kept")
	for _, p := range devtest.Download(r, r.s, pivots) {
		require.True(r, 0 <= p && int(p) < n)
	}
	return slices.Concat(x.Result(r, r.s), b.Result(r, r.s), tau.Result(r, r.s)), err
}

func TestNaNAndInfEndAndStayInBounds(t *testing.T) { bothTypes(t, testNaNAndInf, testNaNAndInf) }

func testNaNAndInf[T lapack.Float](r *rig[T]) {
	for _, n := range []int{5, r.middling()} {
		for _, bad := range []float64{math.NaN(), math.Inf(-1)} {
			a := definite(1, n, 0.1)
			a.Set(n/2, 1, bad)
			a.Set(1, n/2, bad)
			for name, call := range routines[T](r.s) {
				got, err := r.apply(call, a)
				if name == "Potrf" || name == "Posv" {
					var indefinite *lapack.IndefiniteError
					require.ErrorAs(r, err, &indefinite)
					require.Equal(r, n/2, indefinite.Index)
				} else {
					require.NoError(r, err, name)
				}
				require.True(r, slices.ContainsFunc(got, func(x T) bool { return x*0 != 0 }), "%s hid %v", name, bad)
			}
		}
	}
}

func TestResultsRepeatAcrossGoroutines(t *testing.T) {
	onVariants(t, func(r *rig[float32]) {
		n := r.middling()
		a := definite(1, n, 0.1)
		var results [3]map[string][]float32
		var group sync.WaitGroup
		for i := range results {
			s := r.s
			if i > 0 {
				s = must(s.Device().NewStream())
				defer s.Close()
			}
			results[i] = map[string][]float32{}
			group.Go(func() {
				for name, call := range routines[float32](s) {
					both := must(device.Upload(s, narrowed[float32](a, a), 2, n, n))
					b := both.Index(0, 1)
					assert.NoError(r, call(system[float32]{both.Index(0, 0), b.Slice(1, 0, 3), b.Index(1, 4), must(device.New[int32](s, n))}), name)
					results[i][name] = values(s, both)
				}
			})
		}
		group.Wait()
		for name, first := range results[0] {
			for _, other := range results[1:] {
				require.True(r, slices.Equal(engine.Bytes(first), engine.Bytes(other[name])), name)
			}
		}
	})
}

func TestNoRoomForScratchIsAnError(t *testing.T) {
	const n = 200
	d := devtest.OpenCL(t, devtest.Pose(func(t *kernels.Target) { t.Memory, t.MaxAlloc = 1<<20, 1<<20 }))
	s := d.Stream()
	a, tau := devtest.Upload(t, s, narrowed[float32](gaussian(1, n, n)), n, n), must(device.New[float32](s, n))
	var ballast []device.Array[float32]
	for more, err := device.New[float32](s, 4096); !errors.Is(err, device.ErrOutOfMemory); more, err = device.New[float32](s, 4096) {
		ballast = append(ballast, more)
	}
	require.ErrorIs(t, lapack.Geqrf(s, a, tau), device.ErrOutOfMemory)
	for _, b := range ballast {
		require.NoError(t, b.Close())
	}
	require.NoError(t, lapack.Geqrf(s, a, tau))
}

// Only some group meets the NaN, and all must still agree on each step.
func TestNaNInATallPanel(t *testing.T) {
	onVariants(t, func(r *rig[float64]) {
		m, n := r.tallSizes()[len(r.tallSizes())-1], 6
		a := gaussian(1, m, n)
		a.Set(m-2, 1, math.NaN())
		a.Set(m/2, 3, math.Inf(1))
		lu, pivots := r.place(a), r.pivots(n)
		r.run(func() error { return lapack.Getrf(r.s, lu.Array, pivots) })
		for i, p := range devtest.Download(r, r.s, pivots) {
			require.True(r, i <= int(p) && int(p) < m)
		}
		qr, _ := r.geqrf(a)
		require.True(r, math.IsNaN(mat.Sum(lu.dense())) && math.IsNaN(qr.At(1, 1)))
	})
}
