package bench

import (
	"cmp"
	"errors"
	"math"
	"slices"

	gonumblas "gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/floats"
	gonumlapack "gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/gonum"
	"gonum.org/v1/gonum/stat"

	"github.com/clnum/clnum/bench/internal/peer"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

var errOrder = errors.New("the values are out of order")

// judge puts results back into the equations that define them, for some items of the batch and some random vectors.
func (c *lapackCall) judge(operands data, result []byte) Accuracy {
	const mostItems = 33
	it := &lapackItem{lapackCall: c, before: operands, after: append(slices.Clone(operands[:len(operands)-1]), result)}
	items := min(c.Batch, mostItems)
	for i := range items {
		it.item = i * (c.Batch - 1) / max(items-1, 1)
		c.routine.judge(it)
	}
	a := Accuracy{Error: Number(stat.Mean(it.residuals, nil)), fault: it.fault}
	a.Worst, a.Bound = Number(slices.Max(it.residuals)), Number(4*float64(max(c.M, c.N)+8)*c.Type.Roundoff())
	return a
}

// lapackItem judges one matrix of a batch after another.
type lapackItem struct {
	*lapackCall
	before, after data
	item          int

	residuals []float64
	fault     error
}

func (it *lapackItem) grid(d data, name string) grid {
	b, shape := it.part(d, name, it.item), it.shape(name)
	rows, cols := shape[0], shape[1]
	if it.Type.IsDouble() {
		elements := values[float64](b)
		return grid{rows, cols, func(i, j int) float64 { return elements[i*cols+j] }}
	}
	elements := values[float32](b)
	return grid{rows, cols, func(i, j int) float64 { return float64(elements[i*cols+j]) }}
}

func (it *lapackItem) given(name string) grid { return it.grid(it.before, name) }
func (it *lapackItem) found(name string) grid { return it.grid(it.after, name) }

// foundIn returns x if the routine has it, and else the operand that it overwrites.
func (it *lapackItem) foundIn(name string) grid {
	if _, ok := it.Arrays["x"]; ok {
		name = "x"
	}
	return it.found(name)
}

func (it *lapackItem) wide(d data, name string) []float64 {
	b := it.part(d, name, it.item)
	x := make([]float64, len(b)/it.Type.Size())
	for i := range x {
		x[i] = real(load(it.Type, b, i))
	}
	return x
}

// probe notes the ratio of a residual to its scale, each over a few random vectors of length n.
func (it *lapackItem) probe(n int, measure func(x []float64) (residual, scale float64)) {
	const vectors = 3
	var residuals, scales float64
	for seed := range uint64(vectors) {
		residual, scale := measure(scalars.Gaussian[float64](seed, n))
		residuals, scales = math.Hypot(residuals, residual), math.Hypot(scales, scale)
	}
	it.residuals = append(it.residuals, residuals/scales)
}

func length(x []float64) float64 { return floats.Norm(x, 2) }

// equal notes how far got is from want. A residual may be as large as some factor makes it.
func (it *lapackItem) equal(want, got linear, factors ...linear) {
	it.probe(want.cols, func(x []float64) (residual, scale float64) {
		y := want.times(x)
		scale = length(y)
		for _, f := range factors {
			scale = max(scale, length(f.times(x)))
		}
		return floats.Distance(y, got.times(x), 2), scale
	})
}

// gain returns how much a lengthens a typical vector.
func gain(a linear) float64 {
	x := scalars.Gaussian[float64](0, a.cols)
	return length(a.times(x)) / length(x)
}

// solves notes the backward error of A·X = B.
func (it *lapackItem) solves(a, x, b linear) {
	size := gain(a)
	it.probe(x.cols, func(y []float64) (residual, scale float64) {
		xy, by := x.times(y), b.times(y)
		return floats.Distance(a.times(xy), by, 2), size*length(xy) + length(by)
	})
}

func (it *lapackItem) keepsOtherTriangle() {
	given, found := it.given("a"), it.found("a")
	for i := range given.rows {
		for j := range given.cols {
			if outside(it.Uplo, i, j) && given.at(i, j) != found.at(i, j) {
				it.fault = errOtherTriangle
			}
		}
	}
}

// These return the matrix that a stands for.

func (it *lapackItem) transposed() bool  { return it.Trans == gonumblas.Trans }
func (it *lapackItem) general() linear   { return it.given("a").linear() }
func (it *lapackItem) symmetric() linear { return it.given("a").mirrored(it.Uplo).linear() }

func (it *lapackItem) triangular() linear {
	return it.given("a").triangle(it.Uplo, it.Diag).transposedIf(it.transposed()).linear()
}

func (it *lapackItem) fromLU() linear       { return chain(it.luFactors(it.given("a"))...) }
func (it *lapackItem) fromCholesky() linear { return it.choleskyProduct(it.given("a")) }

// luFactors returns P, L and U, or the factors of the transpose.
func (it *lapackItem) luFactors(a grid) []linear {
	k, pivots, transposed := min(it.M, it.N), values[int32](it.part(it.after, "pivots", it.item)), it.transposed()
	factors := []linear{
		steps(it.M, k, transposed, func(i int, x []float64) {
			if row := int(pivots[i]); row < i || row >= len(x) {
				it.fault = errWrongIndex
			} else {
				x[i], x[row] = x[row], x[i]
			}
		}),
		a.corner(it.M, k).triangle(gonumblas.Lower, gonumblas.Unit).transposedIf(transposed).linear(),
		a.corner(k, it.N).triangle(gonumblas.Upper, gonumblas.NonUnit).transposedIf(transposed).linear(),
	}
	if transposed {
		slices.Reverse(factors)
	}
	return factors
}

func (it *lapackItem) choleskyProduct(a grid) linear {
	factor, upper := a.triangle(it.Uplo, gonumblas.NonUnit), it.Uplo == gonumblas.Upper
	return chain(factor.transposedIf(upper).linear(), factor.transposedIf(!upper).linear())
}

// These are the judges.

func solvesWith(matrix func(*lapackItem) linear) func(*lapackItem) {
	return func(it *lapackItem) { it.solves(matrix(it), it.foundIn("b").linear(), it.given("b").linear()) }
}

func inverts(matrix func(*lapackItem) linear) func(*lapackItem) {
	return func(it *lapackItem) { it.solves(matrix(it), it.foundIn("a").linear(), identity(it.N, it.N)) }
}

func (it *lapackItem) isLU() {
	factors := it.luFactors(it.found("a"))
	it.equal(it.general(), chain(factors...), factors[2])
}

func (it *lapackItem) isCholesky() {
	it.equal(it.symmetric(), it.choleskyProduct(it.found("a")))
	it.keepsOtherTriangle()
}

func (it *lapackItem) isSymmetricInverse() {
	it.solves(it.fromCholesky(), it.found("a").mirrored(it.Uplo).linear(), identity(it.N, it.N))
	it.keepsOtherTriangle()
}

func (it *lapackItem) isTriangularInverse() {
	it.solves(it.triangular(), it.found("a").triangle(it.Uplo, it.Diag).linear(), identity(it.N, it.N))
	it.keepsOtherTriangle()
}

func (it *lapackItem) q(a grid) linear {
	return a.reflections(it.wide(it.after, "tau"), it.transposed())
}

func (it *lapackItem) isQR() {
	a := it.found("a")
	it.equal(it.general(), chain(it.q(a), a.triangle(gonumblas.Upper, gonumblas.NonUnit).linear()))
}

func (it *lapackItem) isQ() {
	it.equal(chain(it.q(it.given("a")), identity(it.M, it.N)), it.found("a").linear())
}

func (it *lapackItem) isReflected() {
	it.equal(chain(it.q(it.given("a")), it.given("b").linear()), it.found("b").linear())
}

// isLeastSquares holds the solution for a tall matrix to the normal equations.
func (it *lapackItem) isLeastSquares() {
	a, x, b := it.general(), it.foundIn("b").corner(it.N, it.K).linear(), it.given("b").corner(it.M, it.K).linear()
	if it.M <= it.N {
		it.solves(a, x, b)
		return
	}
	size, transpose := gain(a), it.given("a").transposedIf(true).linear()
	it.probe(it.K, func(y []float64) (residual, scale float64) {
		xy, by := x.times(y), b.times(y)
		misfit := a.times(xy)
		floats.Sub(misfit, by)
		return length(transpose.times(misfit)), size * (size*length(xy) + length(by))
	})
}

func (it *lapackItem) isGonumsNumber() {
	reference := *it.lapackCall
	reference.Arrays = map[string]peer.Array{"a": {Stride: it.M * it.N, Type: kernels.Float64}}
	reference.inGonum(gonum.Implementation{}, data{engine.Bytes(it.wide(it.before, "a"))})()
	it.residuals = append(it.residuals, math.Abs(it.wide(it.after, "result")[0]/reference.number-1))
}

func (it *lapackItem) isEigen() {
	a, spectrum := it.given("a").mirrored(it.Uplo), it.wide(it.after, "values")
	if !slices.IsSorted(spectrum) {
		it.fault = errOrder
	}
	if size := it.keepsNorm(a, spectrum); it.Vectors == gonumlapack.SVDNone {
		trace := 0.0
		for i := range it.N {
			trace += a.at(i, i)
		}
		it.residuals = append(it.residuals, math.Abs(floats.Sum(spectrum)-trace)/size)
		return
	}
	it.decomposes(a, it.found("vectors"), spectrum, it.found("vectors").transposedIf(true))
}

func (it *lapackItem) isSVD() {
	a, spectrum := it.given("a"), it.wide(it.after, "values")
	if !slices.IsSortedFunc(append(spectrum, 0), func(x, y float64) int { return cmp.Compare(y, x) }) {
		it.fault = errOrder
	}
	if it.keepsNorm(a, spectrum); it.Vectors != gonumlapack.SVDNone {
		it.decomposes(a, it.found("u"), spectrum, it.found("vt"))
	}
}

// keepsNorm notes how far the values' squares are from adding up to those of a, and returns its Frobenius norm.
func (it *lapackItem) keepsNorm(a grid, spectrum []float64) float64 {
	squares := grid{a.rows, a.cols, func(i, j int) float64 { return a.at(i, j) * a.at(i, j) }}
	size := math.Sqrt(floats.Sum(squares.linear().times(slices.Repeat([]float64{1}, a.cols))))
	it.residuals = append(it.residuals, math.Abs(length(spectrum)/size-1))
	return size
}

// decomposes notes how far A is from U·diag(spectrum)·Vᵀ, and U and V from having orthonormal columns.
func (it *lapackItem) decomposes(a, u grid, spectrum []float64, vt grid) {
	scaling := linear{vt.rows, func(x []float64) []float64 {
		y := make([]float64, u.cols)
		floats.MulTo(y[:len(spectrum)], spectrum, x[:len(spectrum)])
		return y
	}}
	it.equal(a.linear(), chain(u.linear(), scaling, vt.linear()))
	for _, q := range []grid{u, vt.transposedIf(true)} {
		it.equal(identity(q.cols, q.cols), chain(q.transposedIf(true).linear(), q.linear()))
	}
}
