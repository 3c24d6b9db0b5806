package lapack

import (
	"cmp"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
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

func (w *worker[T]) norm(norm Norm, a matrices, p pattern) float64 {
	wide, _ := w.widen(a)
	if w.err != nil || a.empty() {
		return 0
	}
	work, uplo, diag := make([]float64, a.n), Lower, NonUnit
	switch {
	case p == whole:
		return reference.Dlange(norm, a.m, a.n, wide.Data, wide.Stride, work)
	case p == symmetric:
		return reference.Dlansy(norm, Lower, a.n, wide.Data, wide.Stride, work)
	case p.below == zeros:
		uplo = Upper
	}
	if p.diagonal == ones {
		diag = Unit
	}
	return reference.Dlantr(norm, uplo, diag, a.m, a.n, wide.Data, wide.Stride, work)
}

// largest returns the largest magnitude in each matrix.
func (w *worker[T]) largest(a matrices, p pattern) []float64 {
	sizes := make([]float64, a.count)
	for i := range sizes {
		sizes[i] = w.norm(MaxAbs, a.items(i, i+1), p)
	}
	return sizes
}
