package bench

import (
	"slices"

	gonumblas "gonum.org/v1/gonum/blas"

	"github.com/clnum/clnum/bench/internal/parallel"
)

// linear is a matrix that is known by its products with vectors, which cost n² where one of two matrices costs n³.
type linear struct {
	cols  int
	times func(x []float64) []float64
}

// chain returns the product of some matrices.
func chain(factors ...linear) linear {
	return linear{factors[len(factors)-1].cols, func(x []float64) []float64 {
		for _, f := range slices.Backward(factors) {
			x = f.times(x)
		}
		return x
	}}
}

// identity has ones on its diagonal, and need not be square.
func identity(rows, cols int) linear {
	return linear{cols, func(x []float64) []float64 {
		y := make([]float64, rows)
		copy(y, x)
		return y
	}}
}

// steps returns the product of count matrices of order n, each of which step applies in place. The last acts first,
// unless the product is transposed: each is symmetric.
func steps(n, count int, transposed bool, step func(i int, x []float64)) linear {
	return linear{n, func(x []float64) []float64 {
		x = slices.Clone(x)
		for i := range count {
			at, _ := swapIf(transposed, count-1-i, i)
			step(at, x)
		}
		return x
	}}
}

// grid is a matrix that is known by its elements.
type grid struct {
	rows, cols int
	at         func(i, j int) float64
}

func (g grid) linear() linear {
	const worthSharing = 1 << 16
	return linear{g.cols, func(x []float64) []float64 {
		y := make([]float64, g.rows)
		rows := func(from, to int) {
			for i := from; i < to; i++ {
				sum := 0.0
				for j, xj := range x {
					sum += g.at(i, j) * xj
				}
				y[i] = sum
			}
		}
		if g.rows*g.cols < worthSharing {
			rows(0, g.rows)
		} else {
			parallel.Ranges(g.rows, rows)
		}
		return y
	}}
}

func (g grid) corner(rows, cols int) grid { return grid{rows, cols, g.at} }

func (g grid) transposedIf(transposed bool) grid {
	if !transposed {
		return g
	}
	return grid{g.cols, g.rows, func(i, j int) float64 { return g.at(j, i) }}
}

func outside(uplo gonumblas.Uplo, i, j int) bool {
	return i != j && (i < j) != (uplo == gonumblas.Upper)
}

func (g grid) triangle(uplo gonumblas.Uplo, diag gonumblas.Diag) grid {
	return grid{g.rows, g.cols, func(i, j int) float64 {
		switch {
		case outside(uplo, i, j):
			return 0
		case i == j && diag == gonumblas.Unit:
			return 1
		}
		return g.at(i, j)
	}}
}

func (g grid) mirrored(uplo gonumblas.Uplo) grid {
	return grid{g.rows, g.cols, func(i, j int) float64 { return g.at(swapIf(outside(uplo, i, j), i, j)) }}
}

// reflections returns the Q of the reflectors that lie below g's diagonal, or its transpose.
func (g grid) reflections(tau []float64, transposed bool) linear {
	return steps(g.rows, len(tau), transposed, func(j int, x []float64) {
		sum := x[j]
		for i := j + 1; i < g.rows; i++ {
			sum += g.at(i, j) * x[i]
		}
		x[j] -= tau[j] * sum
		for i := j + 1; i < g.rows; i++ {
			x[i] -= tau[j] * sum * g.at(i, j)
		}
	})
}
