package lapack

import (
	"cmp"
	"math"
	"slices"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

// Lange waits for a norm of one matrix. That is NaN if the matrix holds one, and 0 if it is empty.
func Lange[T Float](s *device.Stream, norm Norm, a device.Array[T]) (float64, error) {
	return measure(s, "Lange", checkNorm(norm), args.In("a", a, "mn"), func(w *worker[T], a matrices) float64 { return w.norm(norm, a, whole) })
}

// Lansy is [Lange] for a symmetric matrix, of which one triangle is read.
func Lansy[T Float](s *device.Stream, norm Norm, uplo Uplo, a device.Array[T]) (float64, error) {
	return measure(s, "Lansy", cmp.Or(checkNorm(norm), args.Uplo(uplo)), args.In("a", a, "nn"), func(w *worker[T], a matrices) float64 {
		return w.norm(norm, a.lower(uplo), symmetric)
	})
}

// Lantr is [Lange] for a triangular matrix, which need not be square.
func Lantr[T Float](s *device.Stream, norm Norm, uplo Uplo, diag Diag, a device.Array[T]) (float64, error) {
	options := cmp.Or(checkNorm(norm), args.Uplo(uplo), args.Diag(diag))
	return measure(s, "Lantr", options, args.In("a", a, "mn"), func(w *worker[T], a matrices) float64 {
		return w.norm(norm, a, triangle(uplo, diag))
	})
}

// reduction has the values of the enum in pattern.cl.
type reduction int

const (
	largestMagnitude reduction = iota
	sumOfMagnitudes
	sumOfSquares
)

func (w *worker[T]) norm(norm Norm, a matrices, p pattern) float64 {
	switch {
	case w.onHost():
		return w.normOnHost(norm, a, p)
	case a.empty():
		return 0
	case norm == MaxRowSum:
		return w.largestRowSum(a, p)
	case norm == MaxColumnSum:
		return w.largestRowSum(a.transposed(), p.transposed())
	}
	largest := w.largest(a, p)[0]
	if norm == MaxAbs || largest == 0 || !scalars.Finite(largest) {
		return largest
	}
	_, e := math.Frexp(largest)
	e = min(max(e, -safeExponent[T]()), safeExponent[T]())
	var sum float64
	a, p = fewerRows(a, p)
	for _, squares := range w.reduceRows(sumOfSquares, a, p, T(math.Ldexp(1, -e))) {
		sum += squares
	}
	return math.Ldexp(math.Sqrt(sum), e)
}

// largestRowSum sums again with a scaling if a slice has overflowed, since float64 may have room for what T has not.
func (w *worker[T]) largestRowSum(a matrices, p pattern) float64 {
	sum := slices.Max(w.reduceRows(sumOfMagnitudes, a, p, 1))
	if math.IsInf(sum, 0) {
		const room = 2 * slice
		return room * slices.Max(w.reduceRows(sumOfMagnitudes, a, p, 1.0/room))
	}
	return sum
}

// largest returns the largest magnitude in each matrix.
func (w *worker[T]) largest(a matrices, p pattern) []float64 {
	sizes := make([]float64, a.count)
	switch {
	case a.empty():
	case w.onHost():
		for i := range sizes {
			sizes[i] = w.normOnHost(MaxAbs, a.items(i, i+1), p)
		}
	default:
		a, p = fewerRows(a, p)
		for i, size := range w.reduceRows(largestMagnitude, a, p, 1) {
			sizes[i/a.m] = max(sizes[i/a.m], size)
		}
	}
	return sizes
}

func fewerRows(a matrices, p pattern) (matrices, pattern) {
	if a.m > a.n {
		return a.transposed(), p.transposed()
	}
	return a, p
}

// slice is the most elements that the device reduces to one.
const slice = 256

// reduceRows waits for one number for each row of each matrix. The device reduces short slices, and the host joins them in float64.
func (w *worker[T]) reduceRows(op reduction, a matrices, p pattern, scale T) []float64 {
	parts := w.scratch(kernels.TypeOf[T](), a.count, engine.CeilDiv(a.n, slice), a.m)
	defer parts.release()
	items := parts.count * parts.m * engine.CeilDiv(a.m, w.params["LINES"])
	w.launch("measure", engine.CeilDiv(items, w.params["GANG"]), engine.In(a.buf), a.layout(), p.arg(),
		engine.Value([4]int{a.count, a.m, a.n, slice}), engine.Int(int(op)), engine.Value(scale), engine.Out(parts.buf))
	results := make([]float64, a.count*a.m)
	for i, part := range fetch[T](w, parts) {
		if result := &results[i/parts.next*a.m+i%a.m]; op == largestMagnitude {
			*result = max(*result, float64(part))
		} else {
			*result += float64(part)
		}
	}
	return results
}
