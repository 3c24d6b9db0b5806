package bench

import (
	"math"
	"math/cmplx"

	"github.com/clnum/clnum/bench/internal/parallel"
)

// lifespans gives, by level, the calls in place that data can take from a conditioned triangular matrix. After them
// a vector is still far from overflow, and the rows of a matrix are alike in size, which the fastest products need.
var lifespans = map[int]int{2: 128, 3: 32}

// condition turns Gaussian elements into a triangular matrix whose powers, and those of its inverse, grow slowly:
// the diagonal has moduli near 1, and the rest of a row has a norm of about 1/8.
func condition(m *matrix, elements []byte) {
	affine(m.typ, elements, 1/(8*math.Sqrt(float64(m.below+m.above+1))), 0)
	if m.unit {
		return
	}
	parallel.Each(len(elements)/m.typ.Size()/m.size()*m.rows, func(row int) {
		at := m.index(row/m.rows, row%m.rows, row%m.rows)
		z := load(m.typ, elements, at)
		store(m.typ, elements, at, z*complex((1+math.Sin(float64(row+1))/32)/cmplx.Abs(z), 0))
	})
}

// fillGaps gives numbers to the triangle of an output that must stay as it is, so that only the rest starts as NaN.
func fillGaps(m *matrix, elements []byte) {
	pool := gaussianPool(m.typ)
	parallel.Each(len(elements)/m.typ.Size()/m.cols, func(row int) {
		for from, to := m.gap(row); from < to; {
			from += copy(elements[from:to], pool[from%len(pool):])
		}
	})
}
