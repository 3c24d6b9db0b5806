package dropin

import (
	"cmp"
	"math/bits"

	"gonum.org/v1/gonum/blas"

	clblas "github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// visit is the job of a routine of level 1 or 2. It checks each operand as it stages it.
type visit[T kernels.Scalar] struct{ *Job }

// try reports whether work did the call on the device. If not, every operand is as it was.
func (r *routes[T]) try(work func(visit[T], *device.Stream) error) bool {
	return r.vector.attempt(func(j *Job) error { return work(visit[T]{j}, j.Stream()) })
}

// require declines the call unless ok, and reports whether the visit goes on.
func (v visit[T]) require(ok bool) bool {
	if !ok {
		v.err = errDeclined
	}
	return v.err == nil
}

// access says what a routine does with an operand. An output is always uploaded,
// and so left alone until the visit has succeeded, because it may overlap an input.
type access bool

const (
	reads  access = false
	writes access = true
)

func (v visit[T]) matrix(how access, m Matrix[T]) device.Array[T] {
	switch {
	case !v.require(m.usable()):
		return device.Array[T]{}
	case how == writes:
		return InOut(v.Job, m)
	}
	return In(v.Job, m)
}

func (v visit[T]) vector(how access, n int, x []T, inc int) device.Array[T] {
	a := v.matrix(how, general(blas.NoTrans, n, 1, x, max(inc, -inc))).Index(1, 0)
	if inc < 0 {
		return a.Reverse(0)
	}
	return a
}

// band stages an m×n matrix with kl diagonals below the main one and ku above.
func (v visit[T]) band(trans blas.Transpose, m, n, kl, ku int, a []T, lda int) clblas.Band[T] {
	// The caller need not store the rows that lie wholly below the band.
	stored := general(blas.NoTrans, min(m, n+kl), kl+ku+1, a, lda)
	if !v.require(validTrans(trans) && n > 0 && kl >= 0 && ku >= 0 && stored.usable()) {
		return clblas.Band[T]{}
	}
	rows := stage(v.Job, general[T](blas.NoTrans, m, stored.Cols, nil, 0), false)
	v.err = cmp.Or(v.err, v.stream.Write(rows.Slice(0, 0, stored.Rows), stored.memory()))
	return Applied(trans, clblas.BandOf(device.Array[T](engine.ArrayOf[T](rows)), n, kl, ku))
}

// halfBand stages the k diagonals on one side of the main one, and that too.
func (v visit[T]) halfBand(uplo blas.Uplo, trans blas.Transpose, n, k int, a []T, lda int) clblas.Band[T] {
	v.require(validUplo(uplo))
	if uplo == blas.Upper {
		return v.band(trans, n, n, 0, k, a, lda)
	}
	return v.band(trans, n, n, k, 0, a, lda)
}

func (v visit[T]) packed(how access, uplo blas.Uplo, trans blas.Transpose, n int, ap []T) clblas.Packed[T] {
	overflow, twice := bits.Mul(uint(n), uint(n+1))
	v.require(validUplo(uplo) && validTrans(trans) && n > 0 && overflow == 0)
	return Applied(trans, clblas.PackedOf(uplo, v.vector(how, int(twice/2), ap, 1)))
}

// transposable is a view of a matrix in any storage.
type transposable[M any] interface {
	T() M
	H() M
}

// Applied returns the view of m that a transpose flag names.
func Applied[M transposable[M]](trans blas.Transpose, m M) M {
	switch trans {
	case blas.Trans:
		return m.T()
	case blas.ConjTrans:
		return m.H()
	}
	return m
}

// conjugatedIf serves the routines that come in pairs, such as dotu and dotc.
func conjugatedIf[T kernels.Scalar](c conjugation, a device.Array[T]) device.Array[T] {
	if c == conjugated {
		return a.Conj()
	}
	return a
}

type conjugation bool

const (
	plain      conjugation = false
	conjugated conjugation = true
)
