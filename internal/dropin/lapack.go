package dropin

import (
	"errors"
	"math"
	"sort"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/gonum"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/kernels"
)

// NewLAPACK returns a LAPACK that sends calls to d as mode says.
func NewLAPACK(d *device.Device, mode Mode) lapack.Float64 {
	route := func(routine string) lapackRoute { return newLAPACKRoute(d, mode, routine) }
	l := &solver{
		lu: route(kernels.OffloadLU), cholesky: route(kernels.OffloadCholesky), qr: route(kernels.OffloadQR),
		solve: route(kernels.OffloadSolve), invert: route(kernels.OffloadInvert), reflect: route(kernels.OffloadReflect),
		estimate: route(kernels.OffloadEstimate), norm: route(kernels.OffloadNorm),
		eigen: route(kernels.OffloadEigen), svd: route(kernels.OffloadSVD),
	}
	// Larger calls may need a detour.
	l.qr.tiny, l.reflect.tiny = min(l.qr.tiny, mostFoundSingly), min(l.reflect.tiny, mostAppliedSingly)
	return l
}

type nativeLAPACK = gonum.Implementation

// solver overrides the methods that package lapack has a routine for. Each reads: if the call is not tiny, and
// gonum would accept it, and the device serves it, return; or else call gonum.
//
// A workspace query is always gonum's, since gonum may have to finish the call.
type solver struct {
	gonum.Implementation

	lu, cholesky, qr, solve, invert, reflect, estimate, norm, eigen, svd lapackRoute
}

type lapackRoute struct {
	*Route
	tiny int // gonum is sure to keep a call with no larger size, which then pays for one comparison.
}

func newLAPACKRoute(d *device.Device, mode Mode, routine string) lapackRoute {
	const largest, heaviest = 1 << 10, 4 // No call has more than a few times the work of the typical one.
	r := NewRoute(d, mode, routine, kernels.Float64)
	r.cores = int(math.Sqrt(float64(r.cores))) // gonum gains about this much from them, since only its products use more than one.
	return lapackRoute{r, sort.Search(largest, func(n int) bool { return !r.tooSmall(heaviest * SquareCost(routine, n+1).Flops) })}
}

// serves reports whether the device was worth a call, and did it. If not, every input is as it was.
func (r lapackRoute) serves(c Cost, work func(*Job, *device.Stream) error) bool {
	if !r.Offloads(c) || !r.Fits(c.Operands[:]...) {
		return false
	}
	return r.attempt(func(j *Job) error { return work(j, j.Stream()) })
}

// failed reports whether err is an E, which is an answer about the matrix and no fault of the device.
func failed[E error](err error) bool {
	_, is := errors.AsType[E](err)
	return is
}

// declinedIf leaves the call to gonum, with no fallback counted.
func declinedIf(declined bool, err error) error {
	if declined {
		return errDeclined
	}
	return err
}

func dense(rows, cols int, data []float64, stride int) Matrix[float64] {
	return general(blas.NoTrans, rows, cols, data, stride)
}

// stageVector stages all of x with [In] or [Out].
func stageVector(j *Job, how func(*Job, Matrix[float64]) device.Array[float64], x []float64) device.Array[float64] {
	return how(j, dense(1, len(x), x, len(x))).Index(0, 0)
}

// query is the lwork that asks for the best size of workspace. A routine that the device has served makes one, as
// gonum leaves that size in work[0] after any call.
const query = -1

// hasWork is false for a query, and for too little workspace.
func hasWork(work []float64, lwork, least int) bool {
	return lwork >= max(least, 1) && len(work) >= lwork
}

// invertible reports whether a triangle of m has no zero on its diagonal. gonum finds one at once, so it gets those that have.
func invertible(m Matrix[float64], diag blas.Diag) bool {
	for i := 0; i < m.Rows && diag == blas.NonUnit; i++ {
		if m.Data[i*m.Stride+i] == 0 {
			return false
		}
	}
	return validDiag(diag)
}
