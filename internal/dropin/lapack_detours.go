package dropin

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/floats"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/kernels"
)

// This file keeps the calls that stay with gonum's LAPACK from its faults.

// The largest orders that are spared the scan for NaN, which would add a twentieth to their time. gonum's SVD does not
// iterate there, and its eigenvalues give up in microseconds.
const mostUnscannedSVD, mostUnscannedEigen = 2, 8

// allFinite keeps NaN and Inf from gonum's iterations, which may then panic, never end, or report success.
func allFinite(m Matrix[float64]) bool { return allWithin(m, math.MaxFloat64) }

// mostUnscaled is the largest element of a matrix that gonum's Dgels leaves as it is. It scales a larger one down,
// and does not undo that in the solution.
const mostUnscaled = 0x1p970

// isScaled reports whether gonum's Dgels would scale a up, or b either way. For the transpose of a wide matrix it
// does not undo that either.
func isScaled(a, b Matrix[float64]) bool {
	small := func(m Matrix[float64]) bool { return allWithin(m, 1/mostUnscaled) && !allWithin(m, 0) }
	return small(a) || small(b) || !allWithin(b, mostUnscaled)
}

func allWithin(m Matrix[float64], limit float64) bool {
	rows, cols := m.stored()
	for i := range rows {
		from, to := m.within(i, cols)
		for _, x := range m.Data[i*m.Stride:][from:to] {
			if !(math.Abs(x) <= limit) {
				return false
			}
		}
	}
	return true
}

// noSpectrum is the answer for a matrix that is not finite.
func noSpectrum(values []float64) (ok bool) {
	for i := range values {
		values[i] = math.NaN()
	}
	return false
}

// The most reflectors that gonum takes one at a time when it applies them, and when it finds or multiplies them out.
const mostAppliedSingly, mostFoundSingly = 32, 128

// blockWork is the workspace that gonum needs for a block's triangle, when it applies reflectors.
const blockWork = 64 * 64

// onHost is the route to the host device, whose routines in package lapack are slower than gonum's, and have none of its faults.
var onHost = sync.OnceValues(func() (*Route, error) {
	d, err := device.Open(device.Select(string(device.Host)))
	if err != nil {
		return nil, err
	}
	return NewRoute(d, Never, "", kernels.Float64), nil
})

// detour reports whether the host device did a call. If not, every input is as it was.
func detour(work func(*Job, *device.Stream) error) bool {
	r, err := onHost()
	return err == nil && r.attempt(func(j *Job) error { return work(j, j.Stream()) })
}

// originals holds memory for inputs that may have to be put back.
var originals = sync.Pool{New: func() any { return new([]float64) }}

// tried runs a call of gonum's, which reports whether its blocks were sound. If not, the inputs are put back.
func tried(gonum func() (sound bool), inputs ...Matrix[float64]) (sound bool) {
	for _, m := range inputs {
		rows, cols := m.stored()
		room := originals.Get().(*[]float64)
		defer originals.Put(room)
		saved := slices.Grow((*room)[:0], rows*cols)
		for i := range rows {
			saved = append(saved, m.Data[i*m.Stride:][:cols]...)
		}
		*room = saved
		defer func() {
			if !sound {
				nativeLAPACK{}.Dlacpy(blas.All, rows, cols, saved, cols, m.Data, m.Stride)
			}
		}()
	}
	return gonum()
}

// normOf returns the Frobenius norm of a general matrix.
func normOf(m Matrix[float64]) (norm float64) {
	squares := 0.0
	for i := 0; i < m.Rows && m.Cols > 0; i++ {
		row := m.Data[i*m.Stride:][:m.Cols]
		squares += floats.Dot(row, row)
	}
	if squares > 0x1p-900 && squares <= math.MaxFloat64 { // Else it needs the slower, scaled sum.
		return math.Sqrt(squares)
	}
	for i := 0; i < m.Rows && m.Cols > 0; i++ {
		norm = math.Hypot(norm, native{}.Dnrm2(m.Cols, m.Data[i*m.Stride:], 1))
	}
	return norm
}

// hasNorm finds a wrong block where its reflectors are gone: it is not orthogonal, so it changes the norms of what it meets.
// size is the longest side in the call. A false alarm only costs time.
func hasNorm(m Matrix[float64], norm float64, size int) bool {
	return math.Abs(normOf(m)-norm) <= float64(size)*0x1p-52*norm
}

func isOrthonormal(m Matrix[float64], size int) bool {
	return hasNorm(m, math.Sqrt(float64(min(m.Rows, m.Cols))), size)
}

// tripsBlocks reports whether one of the k reflectors in v ends in more zeros than the one before, as columns of
// dummy variables do. gonum's Dlarft may then join them into a wrong block. With the least workspace it is not called.
func tripsBlocks(v Matrix[float64], k int) bool {
	before := 0
	for j := range k {
		end := v.Rows - 1
		for end > j && elementOf(v, end, j) == 0 {
			end--
		}
		if end < before {
			return true
		}
		before = end
	}
	return false
}

func elementOf(m Matrix[float64], i, j int) float64 {
	i, j = transposedIf(m.Trans, i, j)
	return m.Data[i*m.Stride+j]
}

// factoriseOnHost has gonum start again, without blocks, if the reflectors turn out to trip them.
func factoriseOnHost(a Matrix[float64], lwork int, gonum func(lwork int)) {
	k := min(a.Rows, a.Cols)
	if k <= mostFoundSingly {
		gonum(lwork)
	} else if !tried(func() bool { gonum(lwork); return !tripsBlocks(a, k) }, a) {
		gonum(a.Cols)
	}
}
