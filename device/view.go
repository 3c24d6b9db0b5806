package device

// Err returns the error of a view that was made with an index, axis or shape
// that does not fit. Views made from it keep that error, and any routine that
// is given one returns it, so a chain of view calls needs no checks of its own.
func (a Array[T]) Err() error {
	v := a.view()
	return v.Err()
}

// Slice keeps the indices from, ..., to-1 of an axis.
func (a Array[T]) Slice(axis, from, to int) Array[T] {
	return arrayOf[T](a.view().Slice(axis, from, to))
}

// Step keeps the indices 0, step, 2·step, ... of an axis.
func (a Array[T]) Step(axis, step int) Array[T] { return arrayOf[T](a.view().Step(axis, step)) }

// Index removes an axis by fixing its index: of a matrix, Index(0, i) is row i
// and Index(1, j) is column j.
func (a Array[T]) Index(axis, i int) Array[T] { return arrayOf[T](a.view().Index(axis, i)) }

// Reverse turns an axis round.
func (a Array[T]) Reverse(axis int) Array[T] { return arrayOf[T](a.view().Reverse(axis)) }

// T swaps the last two axes, which transposes a matrix or each of a batch.
// It leaves a vector as it is.
func (a Array[E]) T() Array[E] { return arrayOf[E](a.view().T()) }

// Conj conjugates the elements, as they are read and as they are written.
// It leaves a real array as it is.
func (a Array[T]) Conj() Array[T] { return arrayOf[T](a.view().Conjugate()) }

// H is the conjugate transpose, a.T().Conj().
func (a Array[T]) H() Array[T] { return a.T().Conj() }

// Permute reorders the axes: axis i of the result is axis order[i] of a.
func (a Array[T]) Permute(order ...int) Array[T] { return arrayOf[T](a.view().Permute(order...)) }

// Broadcast repeats a to fill shape, along new leading axes and along axes of
// length 1. A view that repeats elements can be read but not written.
func (a Array[T]) Broadcast(shape ...int) Array[T] { return arrayOf[T](a.view().Broadcast(shape...)) }

// Reshape gives the elements, in row-major order, another shape. Where no
// strides can express that, the result has an error: use [Array.Clone] first.
func (a Array[T]) Reshape(shape ...int) Array[T] { return arrayOf[T](a.view().Reshape(shape...)) }

// Strided lays any shape and strides over a contiguous array. Element (i, j, ...)
// of the result is element offset + i·strides[0] + j·strides[1] + ... of a in
// row-major order. It expresses a BLAS leading dimension, an FFT library's
// stride and distance, or overlapping frames of a signal.
func (a Array[T]) Strided(offset int, shape, strides []int) Array[T] {
	return arrayOf[T](a.view().Strided(offset, shape, strides))
}
