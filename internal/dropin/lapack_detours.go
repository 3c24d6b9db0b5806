package dropin

import (
	"math"

	"gonum.org/v1/gonum/blas"
)

// This file keeps the calls that stay with gonum's LAPACK from its faults.

// The largest orders that are spared the scan for NaN, which would add a twentieth to their time. gonum's SVD does not
// iterate there, and its eigenvalues give up in microseconds.
const mostUnscannedSVD, mostUnscannedEigen = 2, 8

// allFinite keeps NaN and Inf from gonum's iterations, which may then panic, never end, or report success.
func allFinite(m Matrix[float64]) bool {
	for i := range m.Rows {
		from, to := m.within(i, m.Cols)
		for _, x := range m.Data[i*m.Stride:][from:to] {
			if !(math.Abs(x) <= math.MaxFloat64) {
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

// factoriseOnHost has gonum start again, without blocks, if the reflectors turn out to trip them. Only a matrix with
// a zero in its last row is copied for that.
func factoriseOnHost(a Matrix[float64], lwork int, gonum func(lwork int)) {
	k, suspect := min(a.Rows, a.Cols), false
	for j := 0; j < k && k > mostFoundSingly && !suspect; j++ {
		suspect = elementOf(a, a.Rows-1, j) == 0
	}
	if !suspect {
		gonum(lwork)
		return
	}
	rows, cols := a.stored()
	saved := make([]float64, rows*cols)
	nativeLAPACK{}.Dlacpy(blas.All, rows, cols, a.Data, a.Stride, saved, cols)
	if gonum(lwork); tripsBlocks(a, k) {
		nativeLAPACK{}.Dlacpy(blas.All, rows, cols, saved, cols, a.Data, a.Stride)
		gonum(a.Cols)
	}
}
