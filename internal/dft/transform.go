package dft

import (
	"math/cmplx"
	"sync"

	"gonum.org/v1/gonum/dsp/fourier"
)

// gonumLongest is a length up to which gonum accepts all.
const gonumLongest = 1 << 20

// Transform is a forward transform of one length on the host, in O(n log n) time. It is safe for concurrent use.
type Transform interface {
	// Forward replaces x, which has the transform's length, by its transform.
	Forward(x []complex128)
}

// New returns the transform of length n ≥ 1.
func New(n int) Transform {
	switch {
	case chirpSteps(n) < GonumSteps(n):
		chirp := NewChirp(n)
		m := len(chirp.Spectrum)
		return &bluestein{Chirp: chirp, inner: New(m), work: newSlicePool[complex128](m)}
	case n > gonumLongest:
		rows := Split(n, gonumLongest)[0]
		return &fourStep{
			rows: rows, cols: n / rows, down: New(rows), along: New(n / rows),
			roots: NewSplitRoots(n), work: newSlicePool[complex128](n),
		}
	default:
		return &direct{plans: sync.Pool{New: func() any { return fourier.NewCmplxFFT(n) }}}
	}
}

// direct is gonum's transform. Its plans hold work space, so each caller borrows one.
type direct struct{ plans sync.Pool }

func (t *direct) Forward(x []complex128) {
	plan := t.plans.Get().(*fourier.CmplxFFT)
	defer t.plans.Put(plan)
	plan.Coefficients(x, x)
}

// bluestein follows the formula at Chirp.
type bluestein struct {
	Chirp
	inner Transform
	work  *slicePool[complex128]
}

func (t *bluestein) Forward(x []complex128) {
	held := t.work.get()
	defer t.work.put(held)
	y := *held
	for j, w := range t.Weights {
		y[j] = x[j] * w
	}
	clear(y[len(x):])
	t.inner.Forward(y)
	for k, w := range t.Spectrum {
		y[k] = cmplx.Conj(y[k]) * w
	}
	t.inner.Forward(y)
	for k, w := range t.Weights {
		x[k] = cmplx.Conj(y[k]) * w
	}
}

// fourStep sees a signal as a matrix: it transforms the columns, multiplies by twiddles and transforms the rows.
type fourStep struct {
	rows, cols  int
	down, along Transform
	roots       SplitRoots
	work        *slicePool[complex128]
}

func (t *fourStep) Forward(x []complex128) {
	held := t.work.get()
	defer t.work.put(held)
	transposed := *held
	for j := range t.cols {
		column := transposed[j*t.rows:][:t.rows]
		for i := range column {
			column[i] = x[i*t.cols+j]
		}
		t.down.Forward(column)
		for k := range column {
			column[k] *= t.roots.At(j * k)
		}
	}
	row := make([]complex128, t.cols)
	for k := range t.rows {
		for j := range row {
			row[j] = transposed[j*t.rows+k]
		}
		t.along.Forward(row)
		for j, z := range row {
			x[j*t.rows+k] = z
		}
	}
}

// slicePool lends slices of one length.
type slicePool[T float64 | complex128] struct{ pool sync.Pool }

func newSlicePool[T float64 | complex128](n int) *slicePool[T] {
	return &slicePool[T]{sync.Pool{New: func() any { return new(make([]T, n)) }}}
}

func (p *slicePool[T]) get() *[]T  { return p.pool.Get().(*[]T) }
func (p *slicePool[T]) put(x *[]T) { p.pool.Put(x) }
